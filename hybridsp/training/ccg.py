"""Learning a CCG from forms, after Zettlemoyer and Collins.

Each round parses with every entry that the gold form suggests, and with the lexicon so far. It fits
the weights to those parses, and keeps the entries of each question's best right one.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from hybridsp.ccg import CcgProposer, Entry
from hybridsp.ccg.chart import Leaf
from hybridsp.ccg.features import PRIOR, lexeme_feature
from hybridsp.ccg.lexicon import Lexicon
from hybridsp.ccg.search import Parse, Search
from hybridsp.ccg.senses import Symbol
from hybridsp.ccg.templates import symbols_of
from hybridsp.errors import TrainingError
from hybridsp.execution import Executor
from hybridsp.lexicon import Match, Question, Triggers
from hybridsp.lexicon.question import places_of
from hybridsp.logic.terms import Const
from hybridsp.logic.trees import Predicate
from hybridsp.logic.typecheck import type_of
from hybridsp.logic.types import TRUTH
from hybridsp.progress import log
from hybridsp.scoring import Choice, Feature, Weights
from hybridsp.scoring.learner import fit
from hybridsp.training.ccg_alignment import align
from hybridsp.training.lessons import Lesson
from hybridsp.training.parallel import map_in_chunks

_ROUNDS = 4
_FURTHER_ROUNDS = 2
_L2 = 0.2
_GENERATED_PARSES = 8
_LEXICON_PARSES = 16
_WEIGHT_OF_ALIGNMENT = 4.0
_MIN_ALIGNMENT = 0.05


class _Candidate(NamedTuple):
    features: tuple[Feature, ...]
    reward: float
    entries: tuple[Entry, ...]
    """Kept only if the parse is right."""


_Pool = dict[tuple[Feature, ...], _Candidate]
"""A question's candidates from all rounds, so that a mistake once corrected stays so."""


def train_ccg(
    lessons: Sequence[Lesson],
    executor: Executor,
    triggers: Triggers,
    start: CcgProposer | None = None,
) -> CcgProposer:
    """Learn from the lessons that have forms. No step is random."""
    lessons = [lesson for lesson in lessons if lesson.form is not None]
    if not lessons:
        raise TrainingError("the CCG parser learns from forms, and no example has one")
    golds = list(map(_gold_symbols, lessons))
    insertable = sorted({s for gold in golds for s in gold if isinstance(s, Predicate)})
    seen = Counter(s for lesson in lessons for s in {t.stem for t in lesson.question.tokens})
    rare = frozenset(stem for stem, count in seen.items() if count == 1)
    weights = prior = Weights(_aligned(lessons, golds) | (start.weights if start else PRIOR))
    entries = inherited = start.lexicon.entries if start else []
    pools: list[_Pool] = [{} for _ in lessons]
    rounds = _FURTHER_ROUNDS if start else _ROUNDS
    for number in range(1, rounds + 1):
        description = f"CCG round {number} of {rounds}"
        search = _Round(entries, weights, executor, triggers, insertable, rare)
        for pool, found in zip(pools, map_in_chunks(search, lessons, description), strict=True):
            pool.update((candidate.features, candidate) for candidate in found)
        choices = (
            _choices(pool, lesson, rare) for pool, lesson in zip(pools, lessons, strict=True)
        )
        weights = fit(chain.from_iterable(choices), prior, _L2, weights)
        best = [candidate for pool in pools if (candidate := _best_right(pool, weights))]
        entries = list(dict.fromkeys(chain(inherited, *(c.entries for c in best))))
        share = len(best) / len(lessons)
        log.info("%s: %.1f%% of examples have a right candidate", description, 100 * share)
    entries = sorted(entries, key=lambda entry: entry.phrase)
    return CcgProposer(entries, executor, triggers, weights)


@dataclass(frozen=True)
class _Round:
    """The search of one round, as it travels to each core."""

    entries: list[Entry]
    weights: Weights
    executor: Executor
    triggers: Triggers
    insertable: list[Predicate]
    rare: frozenset[str]

    def __call__(self, lessons: list[Lesson]) -> list[list[_Candidate]]:
        lexicon = Lexicon(self.entries, self.executor.kb.schema)
        search = Search(
            lexicon, self.weights, self.executor, self.triggers, self.insertable, self.rare
        )
        return [list(_candidates(search, lesson)) for lesson in lessons]


def _candidates(search: Search, lesson: Lesson) -> Iterator[_Candidate]:
    question = lesson.question
    generated = search.generate(question, _gold_symbols(lesson), _GENERATED_PARSES)
    for parse in chain(generated, search.parse(question, _LEXICON_PARSES)):
        reward = lesson.reward(parse.form, parse.denotation)
        entries = tuple(_entries(parse, question)) if reward else ()
        yield _Candidate(tuple(parse.features), reward, entries)


def _entries(parse: Parse, question: Question) -> Iterator[Entry]:
    """The entries and type shifts of a parse that came from templates."""
    words = tuple(token.word for token in question.tokens)
    for part in parse.item.parts():
        if isinstance(part, Leaf):
            phrase, sense = words[part.start : part.end], part.sense
        elif part.step.functor.shift:
            phrase, sense = (), part.step.functor.shift
        else:
            continue
        if sense.symbols:
            yield Entry(phrase, sense.shape.category, sense.meaning)


def _gold_symbols(lesson: Lesson) -> Counter[Symbol]:
    """The symbols that the words must account for: not linked constants, nor mere glue."""
    assert lesson.form is not None
    symbols = symbols_of(lesson.form)
    for mention in lesson.question.mentions:
        for value in mention.values:
            del symbols[Const(value)]
    is_shared = any(isinstance(s, Predicate) and s.arity == 2 and n > 1 for s, n in symbols.items())
    symbols["and"] = int(is_shared)  # "borders A and B"
    symbols["exists"] = int(type_of(lesson.form) is TRUTH)
    symbols["forall"] = symbols["not"] // 2  # as the canonical form spells it
    return +symbols


def _aligned(lessons: Sequence[Lesson], golds: Sequence[Counter[Symbol]]) -> Weights:
    """Initial weights for lexemes, without which the first beam would be chosen blindly."""
    pairs = [
        (_unlinked_stems(lesson.question), list(gold.elements()))
        for lesson, gold in zip(lessons, golds, strict=True)
    ]
    return Weights(
        (lexeme_feature(stem, symbol), round(_WEIGHT_OF_ALIGNMENT * probability, 3))
        for (stem, symbol), probability in align(pairs).items()
        if probability >= _MIN_ALIGNMENT
    )


def _unlinked_stems(question: Question) -> list[str]:
    named = places_of(m for m in question.mentions if m.match in (Match.EXACT, Match.LITERAL))
    return [token.stem for place, token in enumerate(question.tokens) if place not in named]


def _choices(pool: _Pool, lesson: Lesson, rare: frozenset[str]) -> Iterator[Choice]:
    """The choice among a lesson's candidates, and again as if its rare words were unseen."""
    rewards = [candidate.reward for candidate in pool.values()]
    yield Choice.among(list(map(Counter, pool)), rewards, lesson.weight)
    tokens = [token for token in lesson.question.tokens if token.stem in rare]
    if unseen := {spelling for token in tokens for spelling in (token.word, token.stem)}:
        general = [Counter(f for f in features if unseen.isdisjoint(f[1:])) for features in pool]
        yield Choice.among(general, rewards, lesson.weight)


def _best_right(pool: _Pool, weights: Weights) -> _Candidate | None:
    right = (candidate for candidate in pool.values() if candidate.reward)
    return max(right, key=lambda c: weights.score(c.features) + math.log(c.reward), default=None)
