"""Settling the kind of each column, and reading its cells as values of that kind."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, time
from functools import cached_property, partial
from itertools import chain
from pathlib import Path

from hybridsp.errors import FileError
from hybridsp.kb import literals
from hybridsp.kb.loaders.tables.cells import (
    Cell,
    Convention,
    Readings,
    are_clean,
    clean,
    missing_among,
    read_as,
)
from hybridsp.kb.loaders.tables.columns import Column, Conversion, Format, RawColumn
from hybridsp.kb.loaders.tables.day_numbers import names_a_date, read_day_numbers
from hybridsp.kb.loaders.tables.headers import words
from hybridsp.logic.values import Kind, Value, kind_of
from hybridsp.progress import log

_KINDS = (Kind.NUMBER, Kind.DATE, Kind.TIME, Kind.BOOLEAN)
_SHORT_YEAR = re.compile(r"\d\d?/\d\d?/\d\d(?: .*)?|\d\d\.\d\d\.\d\d|\d\d?-[A-Z][a-z]{2}-\d\d")
_CODE_WORDS = frozenset({"id", "code", "zip", "zipcode", "postcode", "phone", "fax", "isbn", "sku"})
_FLAG_WORDS = frozenset({"is", "has", "can"})
_BITS: dict[Cell, Value] = {0: False, 1: True, "0": False, "1": True}
# A column is still of one kind if no more than one cell in this many is not.
_CELLS_PER_STRAY = 3
_REMEDIES = {
    Kind.NUMBER: 'set decimal_mark = "." or "," in the settings file',
    Kind.DATE: 'set date_order = "day-first" or "month-first" in the settings file, '
    "or write dates as YYYY-MM-DD",
}


def type_columns(
    columns: Sequence[RawColumn],
    source: Path | str,
    delimiter: str = "",
    format_of: Callable[[str], Format] = lambda name: Format(),
) -> list[Column]:
    """What one column leaves open (1,200; 03/04/2020), the file's other columns may settle."""
    drafts = [_Draft(column, source, format_of(column.name)) for column in columns]
    readings = [draft.best_readings() for draft in drafts]
    shown = {
        next(iter(found.by_convention))
        for found in readings
        if found and len(found.by_convention) == 1
    }
    # Semicolons are what spreadsheets use where the comma is the decimal mark.
    if Convention.DECIMAL_COMMA not in shown and delimiter != ";":
        shown.add(Convention.DECIMAL_POINT)
    return [
        draft.typed(found, shown) if found else draft.as_text()
        for draft, found in zip(drafts, readings, strict=True)
    ]


def text_column(column: RawColumn) -> Column:
    return _Draft(column, "", Format()).as_text()


class _Draft:
    """A column's distinct cells, on which all the work of typing it is done."""

    def __init__(self, column: RawColumn, source: Path | str, format: Format) -> None:
        self.column, self.source, self.format = column, source, format
        counts = Counter(column.cells)
        self.texts = {cell: n for cell, n in counts.items() if type(cell) is str}
        self.stored = {
            cell: n
            for cell, n in (counts.items() if len(counts) > len(self.texts) else ())
            if not (cell is None or isinstance(cell, str))
            and (not isinstance(cell, int | float) or abs(cell) <= sys.float_info.max)
        }
        self.untidy: dict[str, str] = {}
        if not are_clean(self.texts):
            self.untidy = {text: tidy for text in self.texts if (tidy := clean(text)) != text}
            for text, tidy in self.untidy.items():
                self.texts[tidy] = self.texts.get(tidy, 0) + self.texts.pop(text)

    @cached_property
    def unknown(self) -> set[str]:
        return missing_among(self.texts, Kind.NUMBER)

    def best_readings(self) -> Readings | None:
        """None if the column is text."""
        wanted = self.format.kind
        known = dict(self.texts)
        for text in self.unknown:
            del known[text]
        if wanted == Kind.TEXT or not (known or self.stored):
            return None
        if self._is_flag() and all(cell in _BITS for cell in (*known, *self.stored)):
            return Readings(Kind.BOOLEAN, {None: {text: _BITS[text] for text in known}})
        is_date = wanted == Kind.DATE or (not wanted and names_a_date(self.column.name))
        if is_date and (days := read_day_numbers(chain(known, self.stored))):
            return days
        if not wanted and any(map(literals.has_leading_zero, known)):
            return None
        self._check_years(known)
        stored = Counter[Kind]()
        for cell, count in self.stored.items():
            stored[kind_of(cell)] += count
        total = sum(known.values()) + stored.total()
        for kind in [wanted] if wanted else _KINDS:
            strays = self._allowed_strays(kind, total) - (stored.total() - stored[kind])
            if strays < 0:
                continue
            if known and (found := read_as(kind, known, strays, self.format.first_year)):
                return found
            if stored[kind] and sum(known.values()) <= strays:
                return Readings(kind, {None: {}})
        if wanted:
            raise FileError(f"{self._locate(next(iter(known or self.stored)))} is not a {wanted}")
        return None

    def as_text(self) -> Column:
        missing = missing_among(self.texts, Kind.TEXT)
        meanings: dict[Cell, Value] = dict(zip(self.texts, self.texts, strict=True))
        for text in missing:
            del meanings[text]
        meanings.update({cell: str(cell).removesuffix(".0") for cell in self.stored})
        return self._column(Conversion(Kind.TEXT, missing=tuple(sorted(missing))), meanings)

    def typed(self, readings: Readings, shown: set[Convention | None]) -> Column:
        kind = readings.kind
        convention = self._settle(readings, shown)
        read = readings.by_convention.get(convention) or next(iter(readings.by_convention.values()))
        meanings: dict[Cell, Value] = {
            cell: _BITS.get(cell, cell) if kind == Kind.BOOLEAN else cell for cell in self.stored
        }
        meanings.update(read.items())
        strays = self.texts.keys() - read.keys() - self.unknown
        count = sum(self.texts[text] for text in strays)
        if strays:
            where = self._locate(next(text for text in self.texts if text in strays))
            log.warning("%s is not a %s and stays text (%d such in all)", where, kind, count)
        meanings.update({text: text for text in strays})
        days = _days(meanings) if kind == Kind.DATE else {}
        meanings.update(days)
        conversion = Conversion(
            kind,
            from_text=len(self.texts) > len(strays) + len(self.unknown),
            convention=convention,
            unit=readings.unit or self.column.unit,
            missing=tuple(sorted(self.unknown)),
            strays=count,
            drops_midnight=bool(days),
        )
        return self._column(conversion, meanings)

    def _column(self, conversion: Conversion, meanings: dict[Cell, Value]) -> Column:
        meanings.update({raw: meanings[t] for raw, t in self.untidy.items() if t in meanings})
        return Column(self.column, conversion, meanings)

    def _is_flag(self) -> bool:
        if self.format.kind:
            return self.format.kind == Kind.BOOLEAN
        return self.column.is_flag or not _FLAG_WORDS.isdisjoint(words(self.column.name)[:1])

    def _allowed_strays(self, kind: Kind, total: int) -> int:
        if self.format.kind:
            return total
        # "Yes", "no" and "maybe" are three categories, and "SW1" is as good a code as "10115".
        is_code = not _CODE_WORDS.isdisjoint(words(self.column.name)[-1:])
        return 0 if kind == Kind.BOOLEAN or is_code else total // _CELLS_PER_STRAY

    def _check_years(self, known: Mapping[str, int]) -> None:
        def is_day(text: str) -> bool:
            read = partial(literals.read_date, text, first_year=2000)
            return bool(_SHORT_YEAR.fullmatch(text) and (read() or read(day_first=True)))

        if known and self.format.first_year is None and all(map(is_day, known)):
            raise FileError(
                f"{self._locate(next(iter(known)))} has a year of two digits; set first_year = "
                "1950, say, in the settings file for 1950 to 2049, or write dates as YYYY-MM-DD"
            )

    def _settle(self, readings: Readings, shown: set[Convention | None]) -> Convention | None:
        """None if it makes no difference."""
        choices = readings.by_convention
        first, *others = (
            [c for c in choices if c in self.format.conventions]
            or [c for c in choices if c in shown]
            or choices
        )
        if not others:
            return first
        one, other = choices[first], choices[others[0]]
        if one == other:
            return None
        disputed = next(text for text in self.texts if one.get(text) != other.get(text))
        raise FileError(
            f"{self._locate(disputed)} is ambiguous: nothing shows whether it is written with "
            f"{' or '.join(map(str, choices))}; {_REMEDIES[readings.kind]}"
        )

    def _locate(self, cell: Cell) -> str:
        raw = next((raw for raw, tidy in self.untidy.items() if tidy == cell), cell)
        return self.column.locate(self.column.cells.index(raw), self.source)


def _days(meanings: Mapping[Cell, Value]) -> dict[Cell, Value]:
    """The day of each moment, if all are at midnight: that is how many programs store a day."""
    moments = {cell: value for cell, value in meanings.items() if isinstance(value, datetime)}
    if any(moment.time() != time() for moment in moments.values()):
        return {}
    return {cell: moment.date() for cell, moment in moments.items()}
