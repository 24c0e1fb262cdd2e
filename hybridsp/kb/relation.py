"""The encoded rows of one predicate, with a sorted index on each place that a query uses."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hybridsp.kb.arrays import LOW_HALF, Codes, distinct, sort_with_order


def row_keys(columns: Sequence[Codes]) -> Codes:
    """One integer for each row, equal exactly where the rows are, and in their order."""
    keys = columns[0]
    for position, column in enumerate(columns[1:]):
        if position:  # renumbered densely, so that the product cannot overflow
            keys = np.unique(keys, return_inverse=True)[1]
        keys = (keys << 32) | column
    return keys


class Index(NamedTuple):
    keys: Codes
    """One column, sorted."""
    rows: Codes
    """The row that each key came from."""
    fanout: float
    """The mean number of rows for a key."""

    @classmethod
    def over(cls, column: Codes) -> "Index":
        is_sorted = (column[1:] >= column[:-1]).all()
        keys, rows = (column, np.arange(len(column))) if is_sorted else sort_with_order(column)
        return cls(keys, rows, len(keys) / (1 + np.count_nonzero(keys[1:] != keys[:-1])))


class Relation:
    def __init__(self, columns: Sequence[Codes]) -> None:
        """The rows must be distinct."""
        self.columns = tuple(columns)
        self._indexes: dict[int, Index] = {}

    @classmethod
    def distinct(cls, columns: Sequence[Codes]) -> "Relation":
        """The different rows, sorted."""
        if len(columns) <= 2:
            keys = distinct(row_keys(columns))
            return cls([keys] if len(columns) == 1 else [keys >> 32, keys & LOW_HALF])
        first = np.unique(row_keys(columns), return_index=True)[1]
        return cls([column[first] for column in columns])

    def __len__(self) -> int:
        return len(self.columns[0])

    def index(self, place: int) -> Index:
        if place not in self._indexes:
            self._indexes[place] = Index.over(self.columns[place])
        return self._indexes[place]
