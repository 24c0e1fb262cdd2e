"""Delimited text, as people and spreadsheets save it, split into a header and rows."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from hybridsp.errors import FileError
from hybridsp.files import place, refuse_nul, stem_of, suffix_of
from hybridsp.kb.loaders.formats.grid import grid_columns, header_position
from hybridsp.kb.loaders.formats.margins import end_of_table
from hybridsp.kb.loaders.limits import MAX_CELL_LENGTH, check_cells
from hybridsp.kb.loaders.suffixes import DELIMITED_SUFFIXES
from hybridsp.kb.loaders.tables.columns import RawColumn
from hybridsp.kb.loaders.tables.table import Table

_DELIMITERS = ",;\t|"
_SAMPLE_LINES = 40
_SAMPLE_CHARACTERS = 20_000


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    """Blank rows, and titles above the header, are left out."""

    path: Path
    delimiter: str
    records: Sequence[list[str]]
    """The header and then each row, with any padding that follows a cell's text."""
    lines: Sequence[int]

    @cached_property
    def header(self) -> Row:
        return self._row(0)

    @cached_property
    def rows(self) -> Sequence[Row]:
        return list(map(self._row, range(1, len(self.records))))

    def columns(self) -> list[Sequence[str]]:
        """The cells below each of the header's, padding included."""
        width, body = len(self.header.cells), self.records[1:]
        check_cells(width * len(body), self.path)
        if set(map(len, body)) - {width}:
            body = [self.cells(row) for row in self.rows]
        return [list(map(itemgetter(place), body)) for place in range(width)]

    def _row(self, position: int) -> Row:
        return Row(self.lines[position], [cell.strip() for cell in self.records[position]])

    def place(self, row: Row) -> str:
        return place(self.path, row.line)

    def cells(self, row: Row) -> list[str]:
        """One cell for each of the header's. Only empty cells at a row's end may differ."""
        width = len(self.header.cells)
        if len(row.cells) == width:
            return row.cells
        if any(row.cells[width:]) or any(self.header.cells[len(row.cells) :]):
            raise FileError(
                f"{self.place(row)}: {len(row.cells)} cells, but line {self.header.line} has "
                f"{width}; fill in what is missing, or quote a cell that holds {self.delimiter!r}"
            )
        return (row.cells + [""] * width)[:width]


def parse_sheet(text: str, path: Path) -> Sheet:
    """Split the text of the file at `path`."""
    refuse_nul(text, path)
    delimiter = _detect_delimiter(text) or DELIMITED_SUFFIXES.get(suffix_of(path), "\t")
    try:
        records, lines = _split(text, path, delimiter, quoted=True)
    except FileError:
        if delimiter in ",;":
            raise
        # Files with tabs or bars are often written with no quoting: "Weird Al" Yankovic.
        records, lines = _split(text, path, delimiter, quoted=False)
    if not records:
        raise FileError(f"{path}: the file is empty")
    start = header_position(records, lines)
    return Sheet(path, delimiter, records[start:], lines[start:])


def sheet_table(sheet: Sheet) -> Table[RawColumn]:
    end = end_of_table(sheet.records, sheet.lines, f"{sheet.path}, line")
    sheet = replace(sheet, records=sheet.records[:end], lines=sheet.lines[:end])
    columns = grid_columns(sheet.header.cells, sheet.columns(), sheet.lines, str(sheet.path))
    size = len(columns[0].cells)
    return Table(stem_of(sheet.path), sheet.path, size, columns, delimiter=sheet.delimiter)


def _detect_delimiter(text: str) -> str | None:
    # Imported here, since it would add 0.1 s to the start of commands that read no table.
    from clevercsv import Detector

    sample = "\n".join(text[:_SAMPLE_CHARACTERS].split("\n")[:_SAMPLE_LINES])
    dialect = Detector().detect(sample, delimiters=list(_DELIMITERS))
    return dialect.delimiter if dialect else None


def _split(
    text: str, path: Path, delimiter: str, *, quoted: bool
) -> tuple[list[list[str]], list[int]]:
    """The rows that are not blank, and the line that each starts on."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_LENGTH))
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    records, lines = [], [1]
    try:
        for record in reader:
            records.append(record)
            lines.append(reader.line_num + 1)
    except csv.Error as error:
        raise FileError(f"{place(path, lines[-1])}: {error}; check the quotation marks") from error
    filled = list(map(bool, map(str.strip, map("".join, records))))
    return list(compress(records, filled)), list(compress(lines, filled))
