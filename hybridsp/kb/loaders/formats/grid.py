"""How a grid of cells, from delimited text or a spreadsheet, becomes named columns."""

import re
from collections.abc import Sequence
from statistics import median_low

from hybridsp.errors import FileError
from hybridsp.kb.literals import is_placeholder, read_number
from hybridsp.kb.loaders.formats.margins import only_records
from hybridsp.kb.loaders.tables.cells import Cell, clean, is_filled
from hybridsp.kb.loaders.tables.columns import RawColumn
from hybridsp.progress import log

_UNIT = re.compile(r"\D{1,15}[23]?\)?(?<![-+.$€£][23])")
_YEARS = range(1000, 3000)
_SAMPLE_ROWS = 40
_MAX_STACKED_ROWS = 500


def header_position(rows: Sequence[Sequence[Cell]], lines: Sequence[int]) -> int:
    """Pass over titles and notes: rows that are sparse, or short ones above a gap or a header."""
    filled = [sum(map(is_filled, row)) for row in rows[:_SAMPLE_ROWS]]
    usual = median_low(filled)

    def is_header(position: int) -> bool:
        """A full row of words, with a number in the next."""
        below = (_number(str(cell)) for row in rows[position + 1 : position + 2] for cell in row)
        return sum(map(_is_word, rows[position])) >= usual and any(n is not None for n in below)

    def is_title(position: int) -> bool:
        if filled[position] <= usual / 2:
            return True
        if position + 1 == len(filled):
            return False
        first, is_short = rows[position][0], filled[position] < usual
        is_set_off = lines[position + 1] > lines[position] + 1
        if is_short and (is_set_off or str(first).strip().endswith(":")):
            return True
        is_narrower = is_filled(first) and filled[position] < filled[position + 1]
        is_aside = is_narrower or str(first).startswith("# ")
        return is_aside and is_header(position + 1)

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
    found = only_records(found, source)
    if position := _second_header(found):
        where = f"{source}, {counted_in} {found[0].lines[position]}"
        raise FileError(f"{where}: a second table seems to start here; give it a file of its own")
    return found


def _second_header(columns: Sequence[RawColumn]) -> int | None:
    """After a blank line, a row of words where the rows above it have numbers."""
    lines = columns[0].lines[:_MAX_STACKED_ROWS]
    for position in range(2, len(lines) - 1):
        if lines[position] > lines[position - 1] + 1:
            above = (c for c in columns if _holds_numbers(c._replace(cells=c.cells[:position])))
            row = [cell for c in columns if is_filled(cell := c.cells[position])]
            is_worded = len(row) > 1 and all(map(_is_word, row))
            if is_worded and any(_turns_to_words(c.cells[: position + 1]) for c in above):
                return position
    return None


def _turns_to_words(cells: Sequence[Cell]) -> bool:
    return _is_word(cells[-1]) and not any(map(_is_word, cells[:-1]))


def _is_word(cell: Cell) -> bool:
    return isinstance(cell, str) and cell.strip()[:1].isalpha() and not is_placeholder(cell.strip())


def _starts_with_units(columns: Sequence[RawColumn]) -> bool:
    """Whether the first row has nothing but words or signs, and those only above numbers."""
    firsts = [(str(c.cells[0]).strip(), c) for c in columns if is_filled(c.cells[0])]
    units = [(text, column) for text, column in firsts if not is_placeholder(text)]
    return 0 < len(units) < len(columns) and all(
        _UNIT.fullmatch(text) and _holds_numbers(column) for text, column in units
    )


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
