"""Batches that depend only on their number, so that a run can resume at any of them."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Generic, TypeVar

from hybridsp.training.splits import split

T = TypeVar("T")

# Sorting this many batches' worth of items by length saves most of the padding.
_BATCHES_IN_A_POOL = 20


class Batches(Generic[T]):
    """Endless shuffled passes over some items, in batches of about equal size and length."""

    def __init__(
        self, items: Sequence[T], size: int, length: Callable[[T], int], seed: int
    ) -> None:
        self._items = items
        self._size = size
        self._length = length
        self._seed = seed
        self._current = 0, self._shuffled(0)

    def __getitem__(self, number: int) -> list[T]:
        lap, place = divmod(number, len(self._current[1]))
        if lap != self._current[0]:
            self._current = lap, self._shuffled(lap)
        return self._current[1][place]

    def _shuffled(self, lap: int) -> list[list[T]]:
        random = Random(f"{self._seed} {lap}")
        items = random.sample(self._items, len(self._items))
        pools = split(items, self._size * _BATCHES_IN_A_POOL)
        batches = [b for pool in pools for b in split(sorted(pool, key=self._length), self._size)]
        return random.sample(batches, len(batches))
