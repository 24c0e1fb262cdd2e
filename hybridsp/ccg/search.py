"""From a question to its scored, executed parses, by the lexicon or by what a gold form allows."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from hybridsp.ccg.chart import Beam, Branch, Chart, Item, Leaf, Quota
from hybridsp.ccg.derivation import meaning_of
from hybridsp.ccg.features import Span, answer_features, empty_word_feature, step_features
from hybridsp.ccg.lexicon import Lexicon, Spans, spans, triggered_symbols
from hybridsp.ccg.senses import Head, Symbol
from hybridsp.ccg.steps import Step, Steps
from hybridsp.errors import BudgetError, FormError
from hybridsp.execution import Denotation, Executor
from hybridsp.lexicon import Question, Source, Triggers
from hybridsp.logic.canonical import canonical
from hybridsp.logic.terms import Term
from hybridsp.logic.trees import Predicate
from hybridsp.scoring import Feature, Weights

BEAM = Beam(size=24, margin=9.0)

_MAX_GENERATED_WORDS = 1
_BONUS_OF_A_GOLD_SYMBOL = 3.0
# The work grows with the cube of the length, so past this one the beam narrows to match.
_MAX_WORDS_AT_FULL_BEAM = 18
_MIN_BEAM_SIZE = 4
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
    ) -> None:
        """`insertable` are the predicates that type shifts may insert in `generate`."""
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
        triggered = self._triggered(question)
        symbols = {span: dict.fromkeys(s) for span, s in self._lexicon.symbols(question).items()}
        for (start, end), sources in triggered.items():
            is_new = self._is_new(question.tokens[start].word, question.tokens[start].stem)
            symbols.setdefault((start, end), {}).update(
                (symbol, None)
                for symbol, source in sources.items()
                if source is not Source.OPEN or (is_new and isinstance(symbol, Predicate))
            )
        items = self._items(question, symbols, triggered, self._steps, beam, Quota())
        return islice(self._parses(question, items[: 2 * count]), count)

    def generate(self, question: Question, gold: Counter[Symbol], count: int) -> Iterator[Parse]:
        """GENLEX (Zettlemoyer and Collins): any span may have any symbol of the gold form.

        A parse uses none more often than the form does, and those that use the most come first.
        """
        triggered = self._triggered(question)
        symbols = {span: [s for s in sources if s in gold] for span, sources in triggered.items()}
        symbols |= {span: list(gold) for span in spans(len(question.tokens), _MAX_GENERATED_WORDS)}
        quota = Quota(gold)
        items = self._items(question, symbols, triggered, self._generated_steps, BEAM, quota)
        items.sort(key=lambda item: -item.score - _BONUS_OF_A_GOLD_SYMBOL * quota.used(item.spent))
        return self._parses(question, items[:count])

    def _triggered(self, question: Question) -> Spans:
        predicates = self._triggers.predicates(question)
        return triggered_symbols(question, self._triggers.find(question, predicates))

    def _is_new(self, word: str, stem: str) -> bool:
        return word not in self._lexicon and empty_word_feature(stem) not in self._weights

    def _items(
        self,
        question: Question,
        symbols: Mapping[tuple[int, int], Collection[Symbol]],
        triggered: Spans,
        steps: Steps,
        beam: Beam,
        quota: Quota,
    ) -> list[Item]:
        score, length = self._weights.score, len(question.tokens)
        as_empty = list(map(score, _empty_word_features(question)))
        leaves = (
            (score(leaf.features) - sum(as_empty[leaf.start : leaf.end]), leaf)
            for leaf in self._lexicon.leaves(question, symbols, triggered)
        )
        narrowing = min(1.0, _MAX_WORDS_AT_FULL_BEAM / length) ** 1.5
        beam = beam._replace(size=max(round(beam.size * narrowing), _MIN_BEAM_SIZE))
        return Chart(steps, self._score_step, beam, quota).parse(leaves, length)

    def _step_score(self, step: Step, functor: Head, argument: Head) -> float:
        return self._weights.score(step_features(step, functor, argument))

    def _parses(self, question: Question, items: Iterable[Item]) -> Iterator[Parse]:
        as_empty = _empty_word_features(question)
        for item in items:
            try:
                form = canonical(meaning_of(item))
                denotation = self._executor.execute(form)
            except (FormError, BudgetError):  # such as all numbers over 300, which have no end
                continue
            features = _derivation_features(item, as_empty)
            features += answer_features(question, item.shape, item.head, denotation)
            yield Parse(item, form, denotation, features, self._weights.score(features))


def _empty_word_features(question: Question) -> list[list[Feature]]:
    return [Span(question, place, place + 1).as_empty() for place in range(len(question.tokens))]


def _derivation_features(item: Item, as_empty: list[list[Feature]]) -> list[Feature]:
    features: list[Feature] = []
    empty_words = dict(enumerate(as_empty))
    for part in item.parts():
        match part:
            case Branch(step, functor, argument):
                features += step_features(step, functor.head, argument.head)
            case Leaf(start, end):
                features += part.features
                for place in range(start, end):
                    del empty_words[place]
    return features + [feature for word in empty_words.values() for feature in word]
