"""Dividing examples: into those held out and the rest, or into parts of one size."""

import math
from collections.abc import Sequence
from random import Random
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class HoldOut(NamedTuple):
    share: float
    least: int
    """Fewer would tell nothing, so then none are held out."""
    most: int

    def divide(self, items: Sequence[T], seed: int, *, is_needed: bool) -> tuple[list[T], list[T]]:
        """Those held out and the rest, shuffled."""
        shuffled = Random(seed).sample(items, len(items))
        count = min(round(self.share * len(items)), self.most)
        count = count if is_needed and count >= self.least else 0
        return shuffled[:count], shuffled[count:]


def split(items: list[T], size: int) -> list[list[T]]:
    """As few parts of at most `size` as possible, evenly filled."""
    total = len(items)
    parts = math.ceil(total / size)
    return [items[total * part // parts : total * (part + 1) // parts] for part in range(parts)]
