"""Feature weights, and the probabilities that scores stand for."""

import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np

from hybridsp.files import read_text

Feature = tuple[str, ...]
"""The name of a template, then what fills it."""


class Weights(dict[Feature, float]):
    """A feature that is not listed weighs nothing."""

    def score(self, features: Iterable[Feature]) -> float:
        return sum(map(self.get, features, repeat(0.0)))

    def dot(self, values: Mapping[Feature, float]) -> float:
        return sum(self.get(feature, 0.0) * value for feature, value in values.items())

    def save(self, path: Path) -> None:
        """One feature a line, so that two models can be compared with `diff`."""
        rows = (
            json.dumps(row, ensure_ascii=False, separators=(",", ":")) for row in self.to_json()
        )
        path.write_text("[\n" + ",\n".join(rows) + "\n]\n", encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> "Weights":
        return cls.from_json(json.loads(read_text(path)))

    def to_json(self) -> list[list[Any]]:
        return [[*feature, weight] for feature, weight in sorted(self.items())]

    @classmethod
    def from_json(cls, rows: Iterable[Sequence[Any]]) -> "Weights":
        return cls((tuple(row[:-1]), float(row[-1])) for row in rows)


def log_softmax(scores: Sequence[float]) -> list[float]:
    values = np.array(scores, np.float64)
    normalised: list[float] = (values - np.logaddexp.reduce(values)).tolist()
    return normalised
