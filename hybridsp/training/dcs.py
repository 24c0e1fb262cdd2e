"""Training the DCS parser: k-best search and L-BFGS in turn (Liang, Jordan and Klein)."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from math import inf
from typing import NamedTuple

from hybridsp.dcs import DcsProposer
from hybridsp.dcs.chart import Beam
from hybridsp.dcs.derivation import Derivation
from hybridsp.dcs.features import PRIOR, answer_features
from hybridsp.progress import log
from hybridsp.scoring import Feature
from hybridsp.scoring.learner import Choice, fit
from hybridsp.training.lessons import Lesson
from hybridsp.training.parallel import map_in_chunks

_L2 = 0.2
_BEAMS = (Beam(width=40, margin=14.0), Beam(width=150, margin=22.0))
"""The wider one is for questions to which the first finds no right tree."""
_MEANINGS_PER_PLACE = 3
_DERIVATIONS_PER_MEANING = 3
_MAX_RIVALS = 60
_NEGLIGIBLE = 10.0

_FIRST_ROUND = 150
_GROWTH = 3
_MIN_FULL_ROUNDS = 2
_MAX_FULL_ROUNDS = 4
_FULL_ROUND_SEARCHES = 3000


class _Verdict(NamedTuple):
    reward: float
    features: tuple[Feature, ...]


class _Study(NamedTuple):
    """A lesson, with what its searches have found."""

    lesson: Lesson
    verdicts: dict[int, _Verdict | None]
    """By meaning, so that no later round executes a tree again."""


class DcsTrainer:
    """Keeps what it has searched, so that lessons can be added to a run."""

    def __init__(self, proposer: DcsProposer, seed: int) -> None:
        self.proposer = proposer
        self._random = random.Random(seed)
        self._studies: list[_Study] = []
        # The last two searches of each lesson: rivals that fell from the beam must stay down.
        self._choices: list[list[Choice]] = []
        self._rounds = 0

    def learn(self, lessons: Sequence[Lesson]) -> None:
        """Begin with short questions, whose search is small, and widen to all."""
        self._add(_curriculum(lessons, self._random))
        for size in _round_sizes(len(lessons)):
            self._round(size)

    def extend(self, lessons: Sequence[Lesson]) -> None:
        """Add lessons to a finished run, searching only those."""
        self._add(lessons)
        self._round(len(lessons))

    def _add(self, lessons: Sequence[Lesson]) -> None:
        self._studies[:0] = [_Study(lesson, {}) for lesson in lessons]
        self._choices[:0] = [[] for _ in lessons]

    def _round(self, size: int) -> None:
        self._rounds += 1
        title = f"DCS round {self._rounds}"
        results = map_in_chunks(partial(_search, self.proposer), self._studies[:size], title)
        for place, (study, choice) in enumerate(results):
            self._studies[place] = study
            self._choices[place] = [*self._choices[place][-1:], choice]
        solved = sum(choice.rewards.any() for _, choice in results)
        choices = (choice for recent in self._choices for choice in recent)
        weights = fit(choices, PRIOR, _L2, self.proposer.weights)
        log.info(
            "%s: a right candidate for %d of %d (%.1f%%)", title, solved, size, 100 * solved / size
        )
        self.proposer = DcsProposer(self.proposer.executor, self.proposer.triggers, weights)


def _curriculum(lessons: Sequence[Lesson], chance: random.Random) -> list[Lesson]:
    shuffled = chance.sample(lessons, len(lessons))
    first, later = shuffled[: _GROWTH * _FIRST_ROUND], shuffled[_GROWTH * _FIRST_ROUND :]
    return sorted(first, key=lambda lesson: len(lesson.question.tokens)) + later


def _round_sizes(count: int) -> Iterator[int]:
    size = _FIRST_ROUND
    while 2 * size < count:
        yield size
        size *= _GROWTH
    yield from [count] * min(max(_FULL_ROUND_SEARCHES // count, _MIN_FULL_ROUNDS), _MAX_FULL_ROUNDS)


def _search(proposer: DcsProposer, studies: list[_Study]) -> list[tuple[_Study, Choice]]:
    return [(study, _choice(proposer, study)) for study in studies]


def _choice(proposer: DcsProposer, study: _Study) -> Choice:
    for beam in _BEAMS:
        chart = proposer.chart(study.lesson.question, beam)
        readings = proposer.readings(chart, _MEANINGS_PER_PLACE * beam.width)
        judged = list(_judge(proposer, study, readings))
        if any(verdict.reward for _, verdict in judged):
            break
    else:
        judged = []
    candidates = [Counter([*chart.features(d), *verdict.features]) for d, verdict in judged]
    return Choice.among(candidates, [verdict.reward for _, verdict in judged], study.lesson.weight)


def _judge(
    proposer: DcsProposer, study: _Study, readings: list[list[Derivation]]
) -> Iterator[tuple[Derivation, _Verdict]]:
    """The right derivations and their strongest rivals, down to where scores stop mattering."""
    lesson, verdicts = study
    floor, rivals = -inf, 0
    for derivations in readings:
        best = derivations[0]
        if best.score < floor:
            break
        if best.meaning not in verdicts:
            outcome = proposer.run(best)
            verdicts[best.meaning] = outcome and _Verdict(
                lesson.reward(outcome.form, outcome.denotation),
                answer_features(lesson.question, outcome.denotation),
            )
        verdict = verdicts[best.meaning]
        if verdict is None:
            continue
        if verdict.reward:
            floor = max(floor, best.score - _NEGLIGIBLE)
        rivals += not verdict.reward
        if verdict.reward or rivals <= _MAX_RIVALS:
            yield from ((d, verdict) for d in derivations[:_DERIVATIONS_PER_MEANING])
