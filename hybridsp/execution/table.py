"""Tables of variable bindings, and the few array operations that queries reduce to."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hybridsp.kb.dictionary import Codes
from hybridsp.kb.relation import row_keys

Mask = NDArray[np.bool_]

GROUP = -1
"""The column that says which of the caller's groups a row belongs to."""


class Table(NamedTuple):
    columns: dict[int, Codes]
    """Keyed by the depth of the variable's binder, which stays the same under further binders."""
    size: int

    @classmethod
    def empty(cls, levels: Iterable[int]) -> "Table":
        return cls(dict.fromkeys(levels, np.empty(0, np.int64)), 0)

    def take(self, rows: Codes) -> "Table":
        return Table({level: column[rows] for level, column in self.columns.items()}, len(rows))

    def where(self, mask: Mask) -> "Table":
        return self.take(mask.nonzero()[0])

    def bind(self, level: int, column: Codes) -> "Table":
        return Table(self.columns | {level: column}, self.size)

    def select(self, levels: Iterable[int]) -> "Table":
        """The distinct rows of some columns."""
        columns = {level: self.columns[level] for level in levels}
        if self.size <= 1 or not columns:
            return Table(columns, min(self.size, 1))
        keys = row_keys(list(columns.values()))
        order = keys.argsort()
        return Table(columns, self.size).take(order[run_starts(keys[order])])

    def group(self, levels: Sequence[int]) -> tuple["Table", Codes]:
        """The distinct rows of some columns, numbered in `GROUP`, and each row's number."""
        if not levels:
            return Table({GROUP: np.zeros(1, np.int64)}, 1), np.zeros(self.size, np.int64)
        columns = {level: self.columns[level] for level in levels}
        keys = row_keys(list(columns.values()))
        _, first, numbers = np.unique(keys, return_index=True, return_inverse=True)
        return Table(columns, self.size).take(first).bind(GROUP, np.arange(len(first))), numbers


UNIT = Table({}, 1)
"""No variable is bound yet."""


def union(tables: Sequence[Table]) -> Table:
    levels = tables[0].columns
    columns = {level: np.concatenate([t.columns[level] for t in tables]) for level in levels}
    return Table(columns, sum(table.size for table in tables)).select(levels)


def run_starts(keys: NDArray[np.generic]) -> Mask:
    """Where a sorted array holds a new value."""
    starts = np.ones(len(keys), np.bool_)
    starts[1:] = keys[1:] != keys[:-1]
    return starts


def contains(members: Codes, values: Codes) -> Mask:
    """Which values are among the sorted members."""
    if not len(members):
        return np.zeros(len(values), np.bool_)
    found: Mask = members.take(members.searchsorted(values), mode="clip") == values
    return found


def expand(starts: Codes, counts: Codes) -> tuple[Codes, Codes]:
    """Every position in the given ranges, each with the number of its range."""
    owners = np.arange(len(starts)).repeat(counts)
    return owners, np.arange(len(owners)) + (starts - counts.cumsum() + counts)[owners]
