"""The work budget, which stops a form before it takes all the time or memory."""

from hybridsp.errors import BudgetError

DEFAULT_BUDGET = 30_000_000
"""Rows that one form may make, in all."""

# A table takes 8 bytes for each cell, and about as much as six more columns to join or group.
_WORKING_COLUMNS = 6
_MAX_CELLS = 80_000_000


class Budget:
    def __init__(self, rows: int, facts: int) -> None:
        self._rows = self._left = rows
        self._cells = max(_MAX_CELLS, facts * (2 + _WORKING_COLUMNS))

    def spend(self, rows: int, columns: int = 1) -> None:
        """Pay for a table before it is made."""
        self._left -= rows
        if self._left < 0:
            raise BudgetError(f"the form is over the work budget of {self._rows:,} rows")
        if rows * (columns + _WORKING_COLUMNS) > self._cells:
            raise BudgetError(
                f"the form is over the work budget: it needs {rows:,} rows in memory at once"
            )
