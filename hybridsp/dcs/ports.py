"""The slots or offers of many derivations as one array, so that they are paired all at once."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hybridsp.dcs.derivation import Derivation
from hybridsp.dcs.shapes import Shape

Floats = NDArray[np.float64]

COLUMNS = SCORE, SORTS, CHANNELS, NUMBER, TRACE = range(5)
"""What describes a slot or an offer. Floats hold them all, to make one array."""


class Ports(NamedTuple):
    rows: Floats
    owners: list[Derivation]
    """One for each row."""

    @classmethod
    def of(cls, derivations: Sequence[Derivation], rows_of: Callable[[Shape], Floats]) -> "Ports":
        tables = [rows_of(derivation.shape) for derivation in derivations]
        owners = [d for d, rows in zip(derivations, tables, strict=True) for _ in range(len(rows))]
        rows = np.concatenate(tables)
        rows[:, SCORE] += [owner.score for owner in owners]
        return cls(rows, owners)

    @classmethod
    def best_of(cls, pools: Sequence["Ports"], limit: int | None = None) -> "Ports":
        rows = np.concatenate([np.empty((0, len(COLUMNS))), *(pool.rows for pool in pools)])
        merged = cls(rows, [owner for pool in pools for owner in pool.owners])
        return merged.take(np.argsort(-rows[:, SCORE], kind="stable")[:limit])

    def take(self, places: NDArray[np.intp]) -> "Ports":
        return Ports(self.rows[places], [self.owners[place] for place in places.tolist()])


def fitting(slots: Floats, offers: Floats, count: int) -> Floats:
    """The best pairs that fit: the score, then the slot's place and number, then the offer's."""
    wanted = slots[:, SORTS : CHANNELS + 1].astype(np.int64)
    given = offers[:, SORTS : CHANNELS + 1].astype(np.int64)
    fits = ((wanted[:, :1] & given[:, 0]) != 0) & ((wanted[:, 1:] & given[:, 1]) != 0)
    slot, offer = fits.nonzero()
    scores = slots[slot, SCORE] + offers[offer, SCORE]
    if len(scores) > count:
        best = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
        slot, offer, scores = slot[best], offer[best], scores[best]
    return np.stack([scores, slot, slots[slot, NUMBER], offer, offers[offer, NUMBER]], axis=1)
