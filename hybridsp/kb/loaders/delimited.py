"""Delimited text, as people and spreadsheets save it, split into a header and rows."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from hybridsp.errors import FileError
from hybridsp.files import place

DELIMITED_SUFFIXES = {".csv": ",", ".tsv": "\t"}
"""With the delimiter that each implies where the text shows none."""

_DELIMITERS = ",;\t|"
_SAMPLE_LINES = 40
_SAMPLE_CHARACTERS = 20_000


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


@dataclass(frozen=True)
class Sheet:
    """Cells are stripped of padding. Blank rows, and titles above the header, are left out."""

    path: Path
    delimiter: str
    header: Row
    rows: Sequence[Row]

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
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise FileError(f"{place(path, line)}: a NUL character; save the file as UTF-8 text")
    delimiter = _detect_delimiter(text) or DELIMITED_SUFFIXES.get(path.suffix.lower(), "\t")
    try:
        rows = _split(text, path, delimiter, quoted=True)
    except FileError:
        if delimiter in ",;":
            raise
        # Files with tabs or bars are often written with no quoting: "Weird Al" Yankovic.
        rows = _split(text, path, delimiter, quoted=False)
    if not rows:
        raise FileError(f"{path}: the file is empty")
    start = _header_position(rows)
    return Sheet(path, delimiter, rows[start], rows[start + 1 :])


def _detect_delimiter(text: str) -> str | None:
    # Imported here, since it would add 0.1 s to the start of commands that read no table.
    from clevercsv import Detector

    sample = "\n".join(text[:_SAMPLE_CHARACTERS].split("\n")[:_SAMPLE_LINES])
    dialect = Detector().detect(sample, delimiters=list(_DELIMITERS))
    return dialect.delimiter if dialect else None


def _split(text: str, path: Path, delimiter: str, *, quoted: bool) -> list[Row]:
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    rows, line = [], 1
    try:
        for padded in reader:
            if any(cells := [cell.strip() for cell in padded]):
                rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise FileError(f"{place(path, line)}: {error}; check the quotation marks") from error
    return rows


def _header_position(rows: Sequence[Row]) -> int:
    """Pass over titles and notes: rows that are sparse, or short and set off by a blank line."""
    usual = median_low(row.filled for row in rows[:_SAMPLE_LINES])

    def is_title(position: int) -> bool:
        row = rows[position]
        set_off = position + 1 < len(rows) and rows[position + 1].line > row.line + 1
        return row.filled <= usual / 2 or (row.filled < usual and set_off)

    return next(position for position in range(len(rows)) if not is_title(position))
