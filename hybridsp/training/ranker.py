"""Fitting the ranker and its confidence, on lessons that are new to the proposers."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from hybridsp.hybrid import Model, calibration, ranking
from hybridsp.hybrid.candidates import Candidate
from hybridsp.progress import log, track
from hybridsp.scoring import Choice, Weights
from hybridsp.scoring.learner import fit
from hybridsp.training.lessons import Lesson

_RANKER_L2 = 10.0
_CALIBRATION_L2 = 2.0


class Trial(NamedTuple):
    """One lesson's valid candidates."""

    features: dict[Candidate, ranking.Features]
    right: frozenset[Candidate]
    weight: float


def fit_ranker(model: Model, lessons: Sequence[Lesson]) -> Model:
    log.info("Fitting the ranker on %d held-out examples", len(lessons))
    ahead = model.read_ahead(lessons, lambda lesson: lesson.question.text)
    trials = [_trial(model, lesson) for lesson in track(ahead, "Pooling candidates", len(lessons))]
    ranker = fit(map(_among_candidates, trials), model.ranker, _RANKER_L2, model.ranker)
    verdicts = (_right_or_wrong(trial, ranker) for trial in trials if trial.features)
    sureness = fit(verdicts, calibration.prior(), _CALIBRATION_L2, calibration.prior())
    return replace(model, ranker=ranker, calibration=sureness)


def _trial(model: Model, lesson: Lesson) -> Trial:
    valid = [c for c in model.candidates(lesson.question) if not c.rejection]
    features = dict(zip(valid, model.describe(lesson.question, valid), strict=True))
    right = frozenset(c for c in valid if lesson.reward(c.form, c.denotation))
    return Trial(features, right, lesson.weight)


def _among_candidates(trial: Trial) -> Choice:
    rewards = [float(candidate in trial.right) for candidate in trial.features]
    return Choice.among(list(trial.features.values()), rewards, trial.weight)


def _right_or_wrong(trial: Trial, ranker: Weights) -> Choice:
    reading = ranking.rank(list(trial.features), list(trial.features.values()), ranker)[0]
    is_right = reading.best in trial.right
    signs = calibration.signs(reading, trial.features[reading.best])
    return Choice.among([signs, {}], [float(is_right), float(not is_right)], 1.0)
