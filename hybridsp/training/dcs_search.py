"""One k-best search for each lesson, with every tree judged by its answer or its form."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import exp, inf
from typing import NamedTuple

from hybridsp.dcs import DcsProposer
from hybridsp.dcs.chart import Beam, Chart
from hybridsp.dcs.derivation import Derivation
from hybridsp.logic.patterns import Patterns
from hybridsp.scoring import Choice, Feature, log_softmax
from hybridsp.training.lessons import Lesson

_MEANINGS_PER_PLACE = 3  # executed, for each place in the beam
_DERIVATIONS_PER_MEANING = 3
_RIGHT_TREES_KEPT = 6
_MASTERY = 0.9
_NEGLIGIBLE = 10.0  # how far below the best right tree a score stops mattering

_LOWERED = Patterns(20_000)  # more than parsing keeps, since training lowers far more trees


class _Verdict(NamedTuple):
    reward: float
    features: tuple[Feature, ...]


class Study(NamedTuple):
    """A lesson, with what its searches have found."""

    lesson: Lesson
    verdicts: dict[int, _Verdict | None]
    """By meaning, so that no later round executes a tree again."""
    right: Sequence[tuple[Counter[Feature], float]] = ()
    """The features and rewards of the last right derivations that were found."""
    is_solved: bool = False
    """Whether the latest search found one."""
    is_mastered: bool = False
    """Whether that search gave the best rewarded trees nearly all the probability."""


@dataclass(frozen=True)
class Search:
    """What a worker does with its share of the lessons."""

    proposer: DcsProposer
    beam: Beam
    max_rivals: float

    def __call__(self, studies: list[Study]) -> list[tuple[Study, Choice]]:
        return [self._study(study) for study in studies]

    def _study(self, study: Study) -> tuple[Study, Choice]:
        chart = self.proposer.chart(study.lesson.question, self.beam)
        judged = list(self._judge(study, chart))
        is_solved = any(verdict.reward for _, verdict in judged)
        candidates = [
            (Counter([*chart.features(derivation), *verdict.features]), verdict.reward)
            for derivation, verdict in (judged if is_solved or study.right else ())
        ]
        if is_solved:
            right = [(features, reward) for features, reward in candidates if reward]
            study = study._replace(right=right[:_RIGHT_TREES_KEPT])
        else:  # wrong trees have pushed the right ones out, and the learner must see that
            candidates += study.right
        features, rewards = [f for f, _ in candidates], [reward for _, reward in candidates]
        choice = Choice.among(features, rewards, study.lesson.weight)
        is_mastered = is_solved and self._share_of_the_best(judged) >= _MASTERY
        return study._replace(is_solved=is_solved, is_mastered=is_mastered), choice

    def _share_of_the_best(self, judged: Sequence[tuple[Derivation, _Verdict]]) -> float:
        score = self.proposer.weights.score
        logs = log_softmax([d.score + score(verdict.features) for d, verdict in judged])
        rewards = [verdict.reward for _, verdict in judged]
        best = max(rewards)
        return sum(exp(log) for log, reward in zip(logs, rewards, strict=True) if reward == best)

    def _judge(self, study: Study, chart: Chart) -> Iterator[tuple[Derivation, _Verdict]]:
        """The right derivations and their strongest rivals, down to where scores stop mattering."""
        floor, rivals = -inf, 0
        for derivations in self.proposer.readings(chart, _MEANINGS_PER_PLACE * self.beam.width):
            best = derivations[0]
            if best.score < floor:
                break
            if best.meaning not in study.verdicts:
                study.verdicts[best.meaning] = self._verdict(study.lesson, chart, best)
            verdict = study.verdicts[best.meaning]
            if verdict is None:
                continue
            if verdict.reward:
                floor = max(floor, best.score - _NEGLIGIBLE)
            rivals += not verdict.reward
            if verdict.reward or rivals <= self.max_rivals:
                yield from ((d, verdict) for d in derivations[:_DERIVATIONS_PER_MEANING])

    def _verdict(self, lesson: Lesson, chart: Chart, derivation: Derivation) -> _Verdict | None:
        outcome = self.proposer.run(chart, derivation, _LOWERED)
        if outcome is None:
            return None
        reward = lesson.reward(outcome.form, outcome.denotation)
        return _Verdict(reward, outcome.features)
