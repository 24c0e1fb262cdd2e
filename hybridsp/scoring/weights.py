"""Feature weights, and the probabilities that scores stand for."""

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Any

import numpy as np

Feature = tuple[str, ...]
"""The name of a template, then what fills it."""


class Weights(dict[Feature, float]):
    """A feature that is not listed weighs nothing."""

    def score(self, features: Iterable[Feature]) -> float:
        return sum(map(self.get, features, repeat(0.0)))

    def to_json(self) -> list[list[Any]]:
        return [[*feature, weight] for feature, weight in sorted(self.items())]

    @classmethod
    def from_json(cls, rows: Iterable[Sequence[Any]]) -> "Weights":
        return cls((tuple(row[:-1]), float(row[-1])) for row in rows)


def log_softmax(scores: Sequence[float]) -> list[float]:
    values = np.array(scores, np.float64)
    normalised: list[float] = (values - np.logaddexp.reduce(values)).tolist()
    return normalised
