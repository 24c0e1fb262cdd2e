"""The kind of each column of text cells, and the values that its cells stand for."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hybridsp.errors import FileError
from hybridsp.files import place
from hybridsp.kb.loaders import literals
from hybridsp.logic.values import Kind, Value
from hybridsp.progress import log

# Fewer than the placeholders among numbers, since "NA", "None" and "Unknown" can be names.
_MISSING = re.compile(r"|[-–—]|NULL|null|NaN|\\N|(?i:#?n/a)|#(DIV/0!|NAME\?|NUM!|REF!|VALUE!)")
_QUANTITY = re.compile(r"([-−]?)([$€£¥₹]?) ?(.*\d)( ?[%$€£¥₹]| [^\W\d]+|)")
_SHORT_YEAR = re.compile(r"\d\d?/\d\d?/\d\d")
# A column is still of one kind if no more than one cell in this many is not.
_CELLS_PER_STRAY = 3


class Convention(StrEnum):
    """A way of writing numbers or dates that one cell alone may not reveal."""

    DECIMAL_POINT = "a decimal point"
    DECIMAL_COMMA = "a decimal comma"
    DAY_FIRST = "the day first"
    MONTH_FIRST = "the month first"


_READERS: dict[Kind, dict[Convention | None, Callable[[str], Value | None]]] = {
    Kind.NUMBER: {
        Convention.DECIMAL_POINT: literals.read_number,
        Convention.DECIMAL_COMMA: partial(literals.read_number, decimal_comma=True),
    },
    Kind.DATE: {
        Convention.DAY_FIRST: partial(literals.read_date, day_first=True),
        Convention.MONTH_FIRST: literals.read_date,
    },
    Kind.TIME: {None: literals.read_time},
    Kind.BOOLEAN: {None: literals.read_boolean},
}
_REMEDIES = {
    Kind.NUMBER: "remove thousands separators, or add a trailing zero to a decimal",
    Kind.DATE: "write dates as YYYY-MM-DD",
}


class TextColumn(NamedTuple):
    name: str
    cells: Sequence[str]
    """As `clean` leaves them."""
    lines: Sequence[int]

    def locate(self, cell: str, path: Path) -> str:
        """The opening of a message about the first cell with this text."""
        return f"{place(path, self.lines[self.cells.index(cell)])}: {cell!r} in {self.name!r}"


@dataclass(frozen=True, eq=False)
class Column:
    source: TextColumn
    kind: Kind
    values: Sequence[Value | None]
    """None where the value is missing. A stray cell that is not of the kind stays text."""

    @property
    def name(self) -> str:
        return self.source.name


class _Readings(NamedTuple):
    """The value of each distinct cell, under each of the conventions that fit a column best."""

    kind: Kind
    by_convention: Mapping[Convention | None, Mapping[str, Value]]


def clean(cell: str) -> str:
    """The text with single spaces and composed accents, so that what looks the same is the same."""
    return unicodedata.normalize("NFC", " ".join(cell.split()))


def type_columns(columns: Sequence[TextColumn], path: Path, delimiter: str) -> list[Column]:
    """What one column leaves open (1,200; 03/04/2020), the file's other columns may settle."""
    readings = [_best_readings(column, path) for column in columns]
    shown = {
        next(iter(found.by_convention))
        for found in readings
        if found and len(found.by_convention) == 1
    }
    # Semicolons are what spreadsheets use where the comma is the decimal mark.
    if Convention.DECIMAL_COMMA not in shown and delimiter != ";":
        shown.add(Convention.DECIMAL_POINT)
    return [
        _typed(column, found.kind, _settle(column, found, shown, path), path)
        if found
        else text_column(column)
        for column, found in zip(columns, readings, strict=True)
    ]


def text_column(column: TextColumn) -> Column:
    values = [None if _MISSING.fullmatch(cell) else cell for cell in column.cells]
    return Column(column, Kind.TEXT, values)


def _is_unknown(cell: str) -> bool:
    return literals.is_placeholder(cell) or bool(_MISSING.fullmatch(cell))


def _best_readings(column: TextColumn, path: Path) -> _Readings | None:
    """None if the column is text."""
    counts = {cell: n for cell, n in Counter(column.cells).items() if not _is_unknown(cell)}
    if not counts or any(map(literals.has_leading_zero, counts)):
        return None
    if all(map(_SHORT_YEAR.fullmatch, counts)):
        where = column.locate(next(iter(counts)), path)
        raise FileError(f"{where} has a year of two digits; {_REMEDIES[Kind.DATE]}")
    for kind, readers in _READERS.items():
        texts = _without_unit(counts) if kind == Kind.NUMBER else {}
        # "Yes", "no" and "maybe" are three categories, not two booleans and a stray cell.
        allowed = 0 if kind == Kind.BOOLEAN else sum(counts.values()) // _CELLS_PER_STRAY
        attempts = {
            convention: values
            for convention, read in readers.items()
            if (values := _read_cells(counts, texts, read, allowed))
        }
        if attempts:
            most = max(map(len, attempts.values()))
            return _Readings(
                kind, {c: cells for c, cells in attempts.items() if len(cells) == most}
            )
    return None


def _without_unit(cells: Mapping[str, int]) -> dict[str, str]:
    """Each cell's numeral, if all cells carry the same unit or currency sign."""
    numerals, units = {}, set()
    for cell in cells:
        found = _QUANTITY.fullmatch(cell)
        if not found:
            return {}
        sign, prefix, numeral, suffix = found.groups()
        numerals[cell] = sign + numeral
        units.add(prefix + suffix.strip().casefold())
    # "3 pm" is a time of day.
    return numerals if len(units) == 1 and units.isdisjoint({"am", "pm"}) else {}


def _read_cells(
    counts: Mapping[str, int],
    texts: Mapping[str, str],
    read: Callable[[str], Value | None],
    allowed_failures: int,
) -> dict[str, Value] | None:
    values, failures = {}, 0
    for cell, count in counts.items():
        if (value := read(texts.get(cell, cell))) is not None:
            values[cell] = value
        elif (failures := failures + count) > allowed_failures:
            return None
    return values


def _settle(
    column: TextColumn, readings: _Readings, shown: set[Convention | None], path: Path
) -> Mapping[str, Value]:
    choices = readings.by_convention
    first, *others = [choices[c] for c in choices if c in shown] or choices.values()
    if not others or first == others[0]:
        return first
    disputed = next(cell for cell in column.cells if first.get(cell) != others[0].get(cell))
    raise FileError(
        f"{column.locate(disputed, path)} is ambiguous: nothing shows whether it is written with "
        f"{' or '.join(map(str, choices))}; {_REMEDIES[readings.kind]}"
    )


def _typed(column: TextColumn, kind: Kind, values: Mapping[str, Value], path: Path) -> Column:
    strays = [cell for cell in column.cells if cell not in values and not _is_unknown(cell)]
    if strays:
        where = column.locate(strays[0], path)
        log.warning("%s is not a %s and stays text (%d such in all)", where, kind, len(strays))
    known = {cell: cell for cell in strays} | dict(values)
    return Column(column, kind, [known.get(cell) for cell in column.cells])
