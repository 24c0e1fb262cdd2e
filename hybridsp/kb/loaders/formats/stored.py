"""The values that typed formats store, as the few types that a cell may have."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from types import NoneType
from typing import Any

from hybridsp.kb.loaders.tables.cells import Cell

_PLAIN = frozenset({str, bool, int, date, datetime, time, NoneType})


def plain_cells(cells: Sequence[Any]) -> Sequence[Cell]:
    return cells if _PLAIN.issuperset(map(type, cells)) else list(map(_plain, cells))


def _plain(cell: Any) -> Cell:
    if type(cell) in _PLAIN:
        plain: Cell = cell
        return plain
    match cell:
        case float():  # a spreadsheet has no other numbers
            return int(cell) if cell.is_integer() and abs(cell) < 2**53 else cell
        case Decimal():
            return int(cell) if cell.is_finite() and cell == int(cell) else float(cell)
        case timedelta():
            return _plain(cell.total_seconds())
        case datetime():  # with pandas installed, Arrow gives a subclass
            return datetime.combine(cell.date(), cell.timetz())
    return str(cell)
