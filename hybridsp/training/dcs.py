"""Training the DCS parser: k-best search and L-BFGS in turn (Liang, Jordan and Klein)."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from math import inf
from typing import NamedTuple

from hybridsp.dcs import DcsProposer
from hybridsp.dcs.chart import Beam
from hybridsp.dcs.derivation import Derivation
from hybridsp.dcs.features import answer_features
from hybridsp.execution import Executor
from hybridsp.lexicon import Triggers
from hybridsp.progress import log
from hybridsp.scoring import Feature, Weights
from hybridsp.scoring.learner import Choice, fit
from hybridsp.training.dcs_prior import Start, start_for
from hybridsp.training.lessons import Lesson
from hybridsp.training.parallel import map_in_chunks

_L2 = 0.2
_FIRST_L2 = 1.5
_BEAM = Beam(width=40, margin=14.0)
_WIDE_BEAM = Beam(width=150, margin=22.0)
_RETRIED_SHARE = 0.06
_MIN_RETRIES = 24
_MEANINGS_PER_PLACE = 3
_DERIVATIONS_PER_MEANING = 3
_MAX_RIVALS = 60
_RIGHT_TREES_KEPT = 6
_NEGLIGIBLE = 10.0

_FIRST_ROUND = 150
_GROWTH = 3
_MIN_FULL_ROUNDS = 2
_FULL_ROUNDS = 4
_MAX_FULL_ROUNDS = 8
_GAIN_WORTH_A_ROUND = 0.03
_FULL_ROUND_SEARCHES = 3000


class _Verdict(NamedTuple):
    reward: float
    features: tuple[Feature, ...]


class _Study(NamedTuple):
    """A lesson, with what its searches have found."""

    lesson: Lesson
    verdicts: dict[int, _Verdict | None]
    """By meaning, so that no later round executes a tree again."""
    right: Sequence[tuple[Counter[Feature], float]] = ()
    """The features and rewards of the last right derivations that were found."""
    is_solved: bool = False
    """Whether the latest search found one."""


class DcsTrainer:
    """Keeps what it has searched, so that lessons can be added to a run."""

    def __init__(self, executor: Executor, triggers: Triggers, seed: int) -> None:
        self.proposer = DcsProposer(executor, triggers)
        self._start = Start(self.proposer.weights)
        self._random = random.Random(seed)
        self._studies: list[_Study] = []
        # The last two searches of each lesson: rivals that fell from the beam must stay down.
        self._choices: list[list[Choice]] = []
        self._rounds = 0

    def learn(self, lessons: Sequence[Lesson]) -> None:
        """Begin with short questions, whose search is small, and widen to all."""
        self._start = start_for([lesson.question for lesson in lessons])
        self._use(self._start.prior)
        self._add(_curriculum(lessons, self._random))
        size = _FIRST_ROUND
        while 1.5 * size < len(lessons):
            self._round(size)
            size *= _GROWTH
        planned = min(max(_FULL_ROUND_SEARCHES // len(lessons), _MIN_FULL_ROUNDS), _FULL_ROUNDS)
        shares = [self._round(len(lessons)) for _ in range(planned)]
        while shares[-1] - shares[-2] >= _GAIN_WORTH_A_ROUND and len(shares) < _MAX_FULL_ROUNDS:
            shares.append(self._round(len(lessons)))

    def extend(self, lessons: Sequence[Lesson]) -> None:
        """Add lessons to a finished run, searching only those."""
        self._add(lessons)
        self._round(len(lessons))

    def _add(self, lessons: Sequence[Lesson]) -> None:
        self._studies[:0] = [_Study(lesson, {}) for lesson in lessons]
        self._choices[:0] = [[] for _ in lessons]

    def _round(self, size: int) -> float:
        """Search the first lessons and fit the weights. Returns the share with a right tree."""
        self._rounds += 1
        title = f"DCS round {self._rounds}"
        found = self._search(range(size), _BEAM, title)
        failed = [place for place in found if not self._studies[place].is_solved]
        retried = self._random.sample(failed, min(len(failed), _max_retries(size)))
        found |= self._search(retried, _WIDE_BEAM, f"{title}, wider")
        for place, choice in found.items():
            self._choices[place] = [*self._choices[place][-1:], choice]
        solved = sum(study.is_solved for study in self._studies[:size])
        log.info(f"{title}: a right candidate for {solved} of {size} ({solved / size:.1%})")
        # Early searches have seen few of the trees that new weights would favour: move less.
        l2 = max(_L2, _FIRST_L2 / self._rounds**2)
        prior, fixed = self._start
        self._use(fit(chain.from_iterable(self._choices), prior, l2, self.proposer.weights, fixed))
        return solved / size

    def _search(self, places: Sequence[int], beam: Beam, title: str) -> dict[int, Choice]:
        studies = [self._studies[place] for place in places]
        results = map_in_chunks(partial(_search, self.proposer, beam), studies, title)
        for place, (study, _) in zip(places, results, strict=True):
            self._studies[place] = study
        return {place: choice for place, (_, choice) in zip(places, results, strict=True)}

    def _use(self, weights: Weights) -> None:
        self.proposer = DcsProposer(self.proposer.executor, self.proposer.triggers, weights)


def _curriculum(lessons: Sequence[Lesson], chance: random.Random) -> list[Lesson]:
    shuffled = chance.sample(lessons, len(lessons))
    first, later = shuffled[: _GROWTH * _FIRST_ROUND], shuffled[_GROWTH * _FIRST_ROUND :]
    return sorted(first, key=lambda lesson: len(lesson.question.tokens)) + later


def _max_retries(size: int) -> int:
    """A wide search costs ten narrow ones. Where many fail, another round helps more."""
    return max(_MIN_RETRIES, round(_RETRIED_SHARE * size))


def _search(
    proposer: DcsProposer, beam: Beam, studies: list[_Study]
) -> list[tuple[_Study, Choice]]:
    return [_search_one(proposer, beam, study) for study in studies]


def _search_one(proposer: DcsProposer, beam: Beam, study: _Study) -> tuple[_Study, Choice]:
    chart = proposer.chart(study.lesson.question, beam)
    readings = proposer.readings(chart, _MEANINGS_PER_PLACE * beam.width)
    judged = list(_judge(proposer, study, readings))
    is_solved = any(verdict.reward for _, verdict in judged)
    candidates = [
        (Counter([*chart.features(derivation), *verdict.features]), verdict.reward)
        for derivation, verdict in (judged if is_solved or study.right else ())
    ]
    if is_solved:
        right = [candidate for candidate in candidates if candidate[1]][:_RIGHT_TREES_KEPT]
        study = study._replace(right=right, is_solved=True)
    else:  # wrong trees have pushed the right ones out, and the learner must see that
        study = study._replace(is_solved=False)
        candidates += study.right
    features, rewards = [c[0] for c in candidates], [c[1] for c in candidates]
    return study, Choice.among(features, rewards, study.lesson.weight)


def _judge(
    proposer: DcsProposer, study: _Study, readings: list[list[Derivation]]
) -> Iterator[tuple[Derivation, _Verdict]]:
    """The right derivations and their strongest rivals, down to where scores stop mattering."""
    lesson, verdicts = study.lesson, study.verdicts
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
