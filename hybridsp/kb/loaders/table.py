"""A table of typed columns, whatever format it came in, and how a sheet of text becomes one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hybridsp.errors import FileError
from hybridsp.kb.loaders.columns import Column, TextColumn, clean, type_columns
from hybridsp.kb.loaders.delimited import Sheet
from hybridsp.kb.loaders.literals import read_number
from hybridsp.logic.values import Kind
from hybridsp.progress import log

_TOTAL_WORDS = frozenset({"total", "totals", "grand total", "sum"})
_YEARS = range(1000, 3000)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    path: Path
    columns: Sequence[Column]

    def __len__(self) -> int:
        return len(self.columns[0].values)


def read_table(sheet: Sheet) -> Table:
    rows = [list(map(clean, sheet.cells(row))) for row in sheet.rows]
    lines = [row.line for row in sheet.rows]
    columns = _columns(sheet, rows, lines)
    if _ends_with_totals(columns):
        log.warning("%s: left out as a row of totals", sheet.place(sheet.rows[-1]))
        columns = _columns(sheet, rows[:-1], lines[:-1])
    if _header_is_data(columns):
        raise FileError(
            f"{sheet.place(sheet.header)}: this looks like data; add a row of column names above it"
        )
    return Table(clean(sheet.path.stem), sheet.path, columns)


def _columns(sheet: Sheet, rows: Sequence[Sequence[str]], lines: Sequence[int]) -> list[Column]:
    if not rows:
        raise FileError(f"{sheet.place(sheet.header)}: a header with no rows below it")
    columns: dict[str, TextColumn] = {}
    for number, (header, *cells) in enumerate(zip(sheet.header.cells, *rows, strict=True), 1):
        if not any(cells):
            continue
        name = clean(header) or f"column_{number}"
        if name.casefold() in columns:
            raise FileError(f"{sheet.place(sheet.header)}: two columns are named {name!r}")
        columns[name.casefold()] = TextColumn(name, cells, lines)
    return type_columns(list(columns.values()), sheet.path, sheet.delimiter)


def _ends_with_totals(columns: Sequence[Column]) -> bool:
    """The word alone does not show it, since Total can be a name: some column must add up."""

    def adds_up(column: Column) -> bool:
        *parts, last = column.values
        total = sum(part for part in parts if isinstance(part, int | float))
        return isinstance(last, int | float) and math.isclose(total, last, rel_tol=1e-3)

    last_row = {column.source.cells[-1].rstrip(":").casefold() for column in columns}
    return not last_row.isdisjoint(_TOTAL_WORDS) and any(
        adds_up(column) for column in columns if column.kind == Kind.NUMBER
    )


def _header_is_data(columns: Sequence[Column]) -> bool:
    """Whether numbers head all the columns of numbers. Years are good headers, though."""
    headers = [read_number(column.name) for column in columns if column.kind == Kind.NUMBER]
    return None not in headers and any(header not in _YEARS for header in headers)
