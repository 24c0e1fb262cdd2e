"""Tables of variable bindings."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from hybridsp.execution.members import Mask, codes_of, distinct
from hybridsp.kb.arrays import Codes, run_starts
from hybridsp.kb.relation import row_keys

GROUP = -1
"""The column that says which of the caller's groups a row belongs to."""


class Table(NamedTuple):
    columns: dict[int, Codes]
    """Keyed by the depth of the variable's binder, which stays the same under further binders."""
    size: int

    @classmethod
    def empty(cls, levels: Iterable[int]) -> "Table":
        return cls(dict.fromkeys(levels, np.empty(0, np.int64)), 0)

    @classmethod
    def of(cls, level: int, column: Codes) -> "Table":
        return cls({level: column}, len(column))

    def take(self, rows: Codes) -> "Table":
        return Table({level: column[rows] for level, column in self.columns.items()}, len(rows))

    def where(self, mask: Mask) -> "Table":
        rows = mask.nonzero()[0]
        return self if len(rows) == self.size else self.take(rows)

    def bind(self, level: int, column: Codes) -> "Table":
        return Table(self.columns | {level: column}, self.size)

    def select(self, levels: Iterable[int]) -> "Table":
        """The distinct rows of some columns."""
        columns = {level: self.columns[level] for level in levels}
        if self.size <= 1 or not columns:
            return Table(columns, min(self.size, 1))
        keys = row_keys(list(columns.values()))
        if len(columns) == 1:
            return Table.of(next(iter(columns)), codes_of(distinct(keys)))
        if _is_rising(keys):
            return Table(columns, self.size)
        order = keys.argsort()
        return Table(columns, self.size).take(order[run_starts(keys[order])])

    def group(self, levels: Sequence[int]) -> tuple["Table", Codes]:
        """The distinct rows of some columns, numbered in `GROUP`, and each row's number."""
        if not levels:
            return Table.of(GROUP, np.zeros(1, np.int64)), np.zeros(self.size, np.int64)
        table = Table({level: self.columns[level] for level in levels}, self.size)
        keys = row_keys(list(table.columns.values()))
        if _is_rising(keys):
            numbers = np.arange(self.size)
            return table.bind(GROUP, numbers), numbers
        order = keys.argsort()
        starts, numbers = run_starts(keys[order]), np.empty(self.size, np.int64)
        numbers[order] = starts.cumsum() - 1
        table = table.take(order[starts])
        return table.bind(GROUP, np.arange(table.size)), numbers


UNIT = Table({}, 1)
"""No variable is bound yet."""


def union(tables: Sequence[Table]) -> Table:
    levels = tables[0].columns
    columns = {level: np.concatenate([t.columns[level] for t in tables]) for level in levels}
    return Table(columns, sum(table.size for table in tables)).select(levels)


def _is_rising(keys: Codes) -> bool:
    return not np.count_nonzero(keys[1:] <= keys[:-1])
