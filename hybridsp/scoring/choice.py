"""One question's candidates, as the learner takes them. Search workers need no torch to make it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress

import numpy as np
from numpy.typing import NDArray

from hybridsp.scoring.weights import Feature


@dataclass(frozen=True)
class Choice:
    """A sparse matrix that is cheap to send and to keep."""

    features: list[Feature]
    columns: NDArray[np.integer]
    """Into `features`, for one candidate after another."""
    values: NDArray[np.float32]
    lengths: NDArray[np.int32]
    rewards: NDArray[np.float64]
    """For each candidate, from 0 if it is wrong to 1 if it is right."""
    weight: float = 1.0

    @classmethod
    def among(
        cls, candidates: Sequence[Mapping[Feature, float]], rewards: Sequence[float], weight: float
    ) -> "Choice":
        used = list(chain.from_iterable(candidates))
        numbers = {feature: number for number, feature in enumerate(dict.fromkeys(used))}
        return cls(
            list(numbers),
            np.fromiter(map(numbers.__getitem__, used), np.min_scalar_type(len(numbers))),
            np.fromiter(chain.from_iterable(c.values() for c in candidates), np.float32),
            np.fromiter(map(len, candidates), np.int32),
            np.array(rewards, np.float64),
            weight,
        )

    def restricted(self, keeps: Callable[[Feature], bool]) -> "Choice":
        """The same candidates, with only some of their features."""
        is_kept = np.fromiter(map(keeps, self.features), bool)
        cells = is_kept[self.columns]
        rows = np.arange(len(self.lengths)).repeat(self.lengths)
        return replace(
            self,
            features=list(compress(self.features, is_kept)),
            columns=(is_kept.cumsum() - 1)[self.columns[cells]].astype(self.columns.dtype),
            values=self.values[cells],
            lengths=np.bincount(rows[cells], minlength=len(self.lengths)).astype(np.int32),
        )
