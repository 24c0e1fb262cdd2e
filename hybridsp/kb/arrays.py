"""Grouping and counting in arrays of codes, mostly by sorting, at which NumPy is fastest."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Codes = NDArray[np.int64]
"""Numbers below 2**31, so that two of them pack into one."""
Arrays = dict[str, NDArray[Any]]

LOW_HALF = 2**32 - 1

Key = TypeVar("Key", bound=Hashable)


class Numbering(Generic[Key]):
    """Numbers things in their order of first appearance."""

    def __init__(self) -> None:
        self.numbers: defaultdict[Key, int] = defaultdict()
        self.numbers.default_factory = self.numbers.__len__

    def __call__(self, keys: Sequence[Key]) -> Codes:
        return np.fromiter(map(self.numbers.__getitem__, keys), np.int64, len(keys))

    def __del__(self) -> None:
        self.numbers.default_factory = None  # a cycle, which would keep millions of keys alive


class Multimap:
    """From a code to the numbers filed under it, in the order of filing."""

    def __init__(self, keys: NDArray[np.int32], values: NDArray[np.int32]) -> None:
        self._keys, self._values = keys, values

    @staticmethod
    def pack(name: str, keys: ArrayLike, values: ArrayLike) -> Arrays:
        """The arrays that `unpack` reads under the same name."""
        ordered, order = sort_with_order(np.asarray(keys, np.int64))
        return {
            f"{name}.keys": ordered.astype(np.int32),
            f"{name}.values": np.asarray(values, np.int32)[order],
        }

    @classmethod
    def unpack(cls, name: str, arrays: Arrays) -> "Multimap":
        return cls(arrays[f"{name}.keys"], arrays[f"{name}.values"])

    def __getitem__(self, key: int) -> NDArray[np.int32]:
        needle = np.int32(key)  # given a wider type, NumPy would convert every key to search them
        start, end = self._keys.searchsorted(needle), self._keys.searchsorted(needle, "right")
        return self._values[start:end]


def run_starts(keys: NDArray[Any]) -> NDArray[np.bool_]:
    """Where a sorted array holds a new value."""
    starts = np.empty(len(keys), np.bool_)
    starts[:1] = True
    np.not_equal(keys[1:], keys[:-1], out=starts[1:])
    return starts


def distinct(codes: Codes) -> Codes:
    """The different codes, sorted."""
    ordered = np.sort(codes)
    return ordered[run_starts(ordered)]


def sort_with_order(codes: Codes) -> tuple[Codes, Codes]:
    """The codes sorted, and where each stood. Equal codes keep their order."""
    packed = codes << 32
    packed |= np.arange(len(codes))
    packed.sort()
    return packed >> 32, packed & LOW_HALF


def group_positions(codes: Codes) -> Iterator[tuple[int, Codes]]:
    """Each different code with its positions, both in rising order."""
    keys, order = sort_with_order(codes)
    for start, end in pairwise([*np.flatnonzero(run_starts(keys)).tolist(), len(keys)]):
        yield int(keys[start]), order[start:end]


def ranges(starts: Codes, counts: Codes) -> Codes:
    """Every position in the given ranges, one range after another."""
    shifts: Codes = (starts - counts.cumsum() + counts).repeat(counts)
    return shifts + np.arange(len(shifts))
