"""Sets of codes: Python sets while they are small, since a NumPy call costs as much as 30 members.

Every function takes either form, so nothing depends on which one a set has.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hybridsp.kb.arrays import Codes, run_starts

Mask = NDArray[np.bool_]

FEW = 64
"""The most codes that are worth moving from an array into a Python set."""
_SPARSE = 48  # codes for each member, above which a mask costs more than sorting or searching


class Many:
    """A large set, as sorted codes, as a mask by code, or as both once both were needed."""

    __slots__ = ("_codes", "_mask", "_size")

    def __init__(self, *, codes: Codes | None = None, mask: Mask | None = None) -> None:
        """A mask ends in False, which stands for all the codes beyond it."""
        self._codes, self._mask = codes, mask
        self._size = int(np.count_nonzero(self.mask)) if codes is None else len(codes)

    def __len__(self) -> int:
        return self._size

    @property
    def codes(self) -> Codes:
        if self._codes is None:
            self._codes = self.mask.nonzero()[0]
        return self._codes

    @property
    def mask(self) -> Mask:
        if self._mask is None:
            self._mask = _mask_of(self.codes, int(self.codes[-1]))
        return self._mask

    @property
    def weight(self) -> int:
        """Its memory, counted in members. A long mask may hold few."""
        return self._size if self._mask is None else max(self._size, len(self._mask) // _SPARSE)

    @property
    def is_dense(self) -> bool:
        return self._mask is not None or self._size * _SPARSE > int(self.codes[-1])


Members = frozenset[int] | Many
NOTHING: Members = frozenset()


def distinct(codes: Codes) -> Members:
    """The set of codes that may repeat, in any order."""
    if len(codes) <= FEW:
        return frozenset(codes.tolist())
    top = int(codes.max())
    if len(codes) * _SPARSE > top:
        return _from_mask(_mask_of(codes, top))
    codes = np.sort(codes)
    return from_sorted(codes[run_starts(codes)])


def from_sorted(codes: Codes) -> Members:
    return frozenset(codes.tolist()) if len(codes) <= FEW else Many(codes=codes)


def codes_of(members: Members) -> Codes:
    """The members in order."""
    if isinstance(members, Many):
        return members.codes
    codes = np.fromiter(members, np.int64, len(members))
    codes.sort()
    return codes


def contains(members: Members, values: Codes) -> Mask:
    """Which values are members."""
    if not members:
        return np.zeros(len(values), np.bool_)
    if isinstance(members, Many) and members.is_dense:
        return members.mask.take(values, mode="clip")
    codes = codes_of(members)
    if len(codes) > 1 and len(values) * _SPARSE * 8 > codes[-1]:
        return _mask_of(codes, int(codes[-1])).take(values, mode="clip")
    found: Mask = values == (
        codes.take(codes.searchsorted(values), mode="clip") if len(codes) > 1 else codes[0]
    )
    return found


def intersection(first: Members, second: Members) -> Members:
    if isinstance(first, frozenset) and isinstance(second, frozenset):
        return first & second
    small, large = (first, second) if len(first) < len(second) else (second, first)
    if isinstance(small, Many) and isinstance(large, Many) and small.is_dense and large.is_dense:
        size = min(len(small.mask), len(large.mask))
        return _from_mask(small.mask[:size] & large.mask[:size])
    codes = codes_of(small)
    inside = codes[contains(large, codes)]
    return small if len(inside) == len(codes) else from_sorted(inside)


def difference(first: Members, second: Members) -> Members:
    if isinstance(first, frozenset) and isinstance(second, frozenset):
        return first - second
    codes = codes_of(first)
    return from_sorted(codes[~contains(second, codes)])


def union(sets: Sequence[Members]) -> Members:
    small = [members for members in sets if isinstance(members, frozenset)]
    if len(small) == len(sets):
        return frozenset().union(*small)
    return distinct(np.concatenate([codes_of(members) for members in sets]))


def _mask_of(codes: Codes, top: int) -> Mask:
    mask = np.zeros(top + 2, np.bool_)
    mask[codes] = True
    return mask


def _from_mask(mask: Mask) -> Members:
    members = Many(mask=mask)
    return members if len(members) > FEW else frozenset(members.codes.tolist())
