"""From a question to its scored, executed parses, by the lexicon or by what a gold form allows."""

from collections import Counter
from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from hybridsp.ccg.chart import Beam, Branch, Chart, Item, Leaf, Quota
from hybridsp.ccg.derivation import meaning_of
from hybridsp.ccg.features import (
    Context,
    Span,
    answer_features,
    attachment_features,
    empty_word_feature,
    step_features,
)
from hybridsp.ccg.lexicon import Lexicon, spans, triggered_symbols
from hybridsp.ccg.senses import Head, Symbol
from hybridsp.ccg.steps import Step, Steps
from hybridsp.errors import BudgetError, FormError
from hybridsp.execution import Denotation, Executor
from hybridsp.lexicon import Question, Source, Token, Triggers
from hybridsp.lexicon.general import FUNCTION_WORDS
from hybridsp.logic.canonical import canonical
from hybridsp.logic.terms import Term
from hybridsp.logic.trees import Predicate
from hybridsp.scoring import Feature, Weights

BEAM = Beam(size=24, margin=9.0)

# Longer phrases come from the triggers; the features of a word see its neighbours.
_MAX_GENERATED_WORDS = 1
_BONUS_OF_A_GOLD_SYMBOL = 3.0
_CACHED_STEP_SCORES = 1 << 17


@dataclass(frozen=True)
class Parse:
    item: Item
    form: Term
    denotation: Denotation
    features: list[Feature]
    score: float


class Search:
    def __init__(
        self,
        lexicon: Lexicon,
        weights: Weights,
        executor: Executor,
        triggers: Triggers,
        insertable: Iterable[Symbol] = (),
        rare: Container[str] = (),
    ) -> None:
        """The last two serve training.

        `insertable` are the predicates that type shifts may insert in `generate`. The `rare` stems
        count as unseen, so that the model learns how far to trust a guess at a new word.
        """
        self._rare = rare
        self._lexicon = lexicon
        self._weights = weights
        self._executor = executor
        self._triggers = triggers
        sorts = [sort.name for sort in executor.kb.schema.sorts]
        self._steps = Steps(lexicon.shifts(), sorts)
        self._generated_steps = Steps(lexicon.shifts(insertable), sorts)
        self._score_step = lru_cache(_CACHED_STEP_SCORES)(self._step_score)

    def parse(self, question: Question, count: int, beam: Beam = BEAM) -> Iterator[Parse]:
        """Up to `count` parses by the lexicon and the triggers, roughly the best first."""
        context = self._context(question)
        symbols = {span: dict.fromkeys(s) for span, s in self._lexicon.symbols(question).items()}
        for (start, end), sources in context.triggered.items():
            symbols.setdefault((start, end), {}).update(
                (symbol, None)
                for symbol, source in sources.items()
                if source is not Source.OPEN
                or (start in context.new and isinstance(symbol, Predicate))
            )
        items = self._items(context, symbols, self._steps, beam, Quota())
        return islice(self._parses(context, items[: 2 * count]), count)

    def generate(self, question: Question, gold: Counter[Symbol], count: int) -> Iterator[Parse]:
        """GENLEX (Zettlemoyer and Collins): any span may have any symbol of the gold form.

        A parse uses none more often than the form does, and those that use the most come first.
        """
        context, quota = self._context(question), Quota(gold)
        symbols = {
            span: [symbol for symbol in sources if symbol in gold]
            for span, sources in context.triggered.items()
        }
        for start, end in spans(len(question.tokens), _MAX_GENERATED_WORDS):
            triggered = symbols.get((start, end), ())
            words = {token.word for token in question.tokens[start:end]}
            symbols[start, end] = [
                symbol
                for symbol in gold
                if symbol in triggered or _is_connective(symbol) or not words <= FUNCTION_WORDS
            ]
        items = self._items(context, symbols, self._generated_steps, BEAM, quota)
        items.sort(key=lambda item: -item.score - _BONUS_OF_A_GOLD_SYMBOL * quota.used(item.spent))
        return self._parses(context, items[:count])

    def _context(self, question: Question) -> Context:
        triggers = self._triggers.find(question, self._triggers.predicates(question))
        new = [place for place, token in enumerate(question.tokens) if self._is_new(token)]
        return Context(question, triggered_symbols(question, triggers), new)

    def _is_new(self, token: Token) -> bool:
        is_known = token.word in self._lexicon or empty_word_feature(token.stem) in self._weights
        return token.stem in self._rare or not is_known

    def _items(
        self,
        context: Context,
        symbols: Mapping[tuple[int, int], Collection[Symbol]],
        steps: Steps,
        beam: Beam,
        quota: Quota,
    ) -> list[Item]:
        score, length = self._weights.score, len(context.question.tokens)
        as_empty = list(map(score, _empty_word_features(context)))
        leaves = (
            (score(leaf.features) - sum(as_empty[leaf.start : leaf.end]), leaf)
            for leaf in self._lexicon.leaves(context, symbols)
        )
        return Chart(steps, self._score_step, beam.narrowed(length), quota).parse(leaves, length)

    def _step_score(self, step: Step, functor: Head, argument: Head) -> float:
        return self._weights.score(step_features(step, functor, argument))

    def _parses(self, context: Context, items: Iterable[Item]) -> Iterator[Parse]:
        as_empty = _empty_word_features(context)
        for item in items:
            try:
                form = canonical(meaning_of(item))
                denotation = self._executor.execute(form)
            except (FormError, BudgetError):  # such as all numbers over 300, which have no end
                continue
            features = _derivation_features(item, as_empty)
            features += answer_features(context.question, item.shape, item.head, denotation)
            yield Parse(item, form, denotation, features, self._weights.score(features))


def _is_connective(symbol: Symbol) -> bool:
    """Whether a function word could mean it. Otherwise "the" would soak up every spare symbol."""
    return symbol.arity == 2 if isinstance(symbol, Predicate) else symbol in ("and", "exists")


def _empty_word_features(context: Context) -> list[list[Feature]]:
    return [Span(context, *span).as_empty() for span in spans(len(context.question.tokens), 1)]


def _derivation_features(item: Item, as_empty: list[list[Feature]]) -> list[Feature]:
    features: list[Feature] = []
    empty_words = dict(enumerate(as_empty))
    for part in item.parts():
        match part:
            case Branch(step, functor, argument):
                features += step_features(step, functor.head, argument.head)
                features += attachment_features(part)
            case Leaf(start, end):
                features += part.features
                for place in range(start, end):
                    del empty_words[place]
    return features + [feature for word in empty_words.values() for feature in word]
