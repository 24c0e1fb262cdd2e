"""From the ranker's share for the best answer to the chance that it is right.

The shares sum to 1 even where every candidate is wrong, so a logistic model corrects them.
"""

import math
from collections.abc import Mapping, Sequence

from hybridsp.hybrid.candidates import Reading
from hybridsp.scoring import Feature, Weights

_ODDS: Feature = ("odds",)
_MAX_SHARE = 0.9999
# The ranker's features that say how good a form is in itself, and what each is divided by.
_TELLING = {"answer": 4.0, "assessment": 8.0, "unexplained": 2.0, "unsaid": 2.0, "empty": 1.0}


def prior() -> Weights:
    """It leaves the shares as they are."""
    return Weights({_ODDS: 1.0})


def signs(best: Reading, features: Mapping[Feature, float]) -> dict[Feature, float]:
    """The `features` are the ranker's, of the reading's best form."""
    share = min(best.confidence, _MAX_SHARE)
    telling = {f: value / _TELLING[f[0]] for f, value in features.items() if f[0] in _TELLING}
    return {("bias",): 1.0, _ODDS: math.log(share / (1 - share)), **telling}


def calibrated(
    readings: Sequence[Reading], features: Mapping[Feature, float], weights: Weights
) -> list[Reading]:
    """The readings keep their order, and their confidences sum to at most 1."""
    best, *others = readings
    confidence = (1 + math.tanh(weights.dot(signs(best, features)) / 2)) / 2
    rest = sum(reading.confidence for reading in others)
    scale = min(confidence / best.confidence, (1 - confidence) / rest if rest else 1.0)
    rescaled = (reading._replace(confidence=scale * reading.confidence) for reading in others)
    return [best._replace(confidence=confidence), *rescaled]
