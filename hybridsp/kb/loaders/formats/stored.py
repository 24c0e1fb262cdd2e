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


def plain_column(cells: Sequence[Any]) -> Sequence[Cell]:
    """Python takes True for 1, so among numbers that are not all 0 or 1, booleans become text."""
    types = set(map(type, cells))
    plain = cells if types <= _PLAIN else list(map(_plain, cells))
    if bool in types and any(type(cell) in (int, float) and cell not in (0, 1) for cell in plain):
        return [str(cell) if isinstance(cell, bool) else cell for cell in plain]
    return plain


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
