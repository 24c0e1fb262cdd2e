"""How a grid of cells, from delimited text or a spreadsheet, becomes named columns."""

import math
import re
from collections.abc import Sequence
from statistics import median_low

from hybridsp.errors import FileError
from hybridsp.kb.loaders.cells import Cell, clean
from hybridsp.kb.loaders.columns import RawColumn, type_columns
from hybridsp.kb.loaders.literals import is_placeholder, read_number
from hybridsp.progress import log

_TOTAL_WORDS = frozenset({"total", "totals", "grand total", "sum"})
_UNIT = re.compile(r"\D{1,15}[23]?\)?(?<![-+.$€£][23])")
_YEARS = range(1000, 3000)
_SAMPLE_ROWS = 40


def header_position(rows: Sequence[Sequence[Cell]], lines: Sequence[int]) -> int:
    """Pass over titles and notes: rows that are sparse, or short and set off by a blank line."""
    filled = [sum(map(is_filled, row)) for row in rows[:_SAMPLE_ROWS]]
    usual = median_low(filled)

    def is_title(position: int) -> bool:
        set_off = position + 1 < len(rows) and lines[position + 1] > lines[position] + 1
        return filled[position] <= usual / 2 or (filled[position] < usual and set_off)

    return next(position for position in range(len(filled)) if not is_title(position))


def grid_columns(
    header: Sequence[str],
    columns: Sequence[Sequence[Cell]],
    lines: Sequence[int],
    source: str,
    counted_in: str = "line",
) -> list[RawColumn]:
    """`lines` numbers the header and then each row. Empty columns are left out."""
    where = f"{source}, {counted_in} {lines[0]}"
    if len(lines) == 1:
        raise FileError(f"{where}: a header with no rows below it")
    named: dict[str, RawColumn] = {}
    row_lines = lines[1:]
    for number, (title, cells) in enumerate(zip(header, columns, strict=True), 1):
        if any(map(is_filled, cells)):
            name = clean(title) or f"column_{number}"
            if name.casefold() in named:
                raise FileError(f"{where}: two columns are named {name!r}")
            named[name.casefold()] = RawColumn(name, cells, row_lines, counted_in)
    found = list(named.values())
    if _header_is_data(found):
        raise FileError(f"{where}: this looks like data; add a row of column names above it")
    if _starts_with_units(found):
        log.warning("%s, %s %d: taken for a row of units", source, counted_in, lines[1])
        found = [
            c._replace(
                cells=c.cells[1:], lines=lines[2:], unit=str(c.cells[0] or "").strip(" ()[]-")
            )
            for c in found
        ]
    if _ends_with_totals(found, source):
        log.warning("%s, %s %d: left out as a row of totals", source, counted_in, lines[-1])
        return [column._replace(cells=column.cells[:-1]) for column in found]
    return found


def is_filled(cell: Cell) -> bool:
    return bool(cell.strip()) if isinstance(cell, str) else cell is not None


def _starts_with_units(columns: Sequence[RawColumn]) -> bool:
    """Whether the first row has nothing but words or signs, and those only above numbers."""
    firsts = [(str(c.cells[0]).strip(), c) for c in columns if is_filled(c.cells[0])]
    units = [(text, column) for text, column in firsts if not is_placeholder(text)]
    return 0 < len(units) < len(columns) and all(
        _UNIT.fullmatch(text) and _holds_numbers(column) for text, column in units
    )


def _ends_with_totals(columns: Sequence[RawColumn], source: str) -> bool:
    """The word alone does not show it, since Total can be a name: some column must add up."""

    def adds_up(column: RawColumn) -> bool:
        try:
            *parts, last = type_columns([column], source)[0].values
        except FileError:  # the settings, or the other columns, may yet settle it
            return False
        total = sum(part for part in parts if isinstance(part, int | float))
        return isinstance(last, int | float) and math.isclose(total, last, rel_tol=1e-3)

    last_row = {str(column.cells[-1]).strip(" :").casefold() for column in columns}
    return not last_row.isdisjoint(_TOTAL_WORDS) and any(map(adds_up, columns))


def _header_is_data(columns: Sequence[RawColumn]) -> bool:
    """Whether numbers head all the columns of numbers. Years are good headers, though."""
    headers = [_number(column.name) for column in columns if _holds_numbers(column)]
    return None not in headers and any(header not in _YEARS for header in headers)


def _holds_numbers(column: RawColumn) -> bool:
    cells = [str(cell) for cell in column.cells[:_SAMPLE_ROWS] if is_filled(cell)]
    return 2 * sum(_number(cell) is not None for cell in cells) > len(cells)


def _number(text: str) -> float | None:
    number = read_number(text.strip())
    return read_number(text.strip(), decimal_comma=True) if number is None else number
