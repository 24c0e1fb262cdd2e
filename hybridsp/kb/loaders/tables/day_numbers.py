"""Dates that programs store as numbers: 43894, 20200304 or 1583280000 for 4 March 2020."""

from collections.abc import Callable, Iterable
from datetime import date, datetime, timedelta
from typing import NamedTuple

from hybridsp.kb.literals import read_number
from hybridsp.kb.loaders.tables.cells import Cell, Convention, Readings
from hybridsp.kb.loaders.tables.headers import words
from hybridsp.logic.values import Kind, Value

_DATE_WORDS = frozenset({"date", "datum", "fecha", "birthday", "birthdate", "dob", "timestamp"})
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_UNIX_EPOCH = datetime(1970, 1, 1)


class _Numbering(NamedTuple):
    convention: Convention
    low: float
    high: float
    read: Callable[[float], date]


_NUMBERINGS = (
    _Numbering(
        Convention.SPREADSHEET_DAYS,
        *(1e4, 8e4),
        lambda days: _SPREADSHEET_EPOCH + timedelta(seconds=round(days * 86400)),
    ),
    _Numbering(Convention.DIGITS, 1e7, 3e7, lambda digits: date.fromisoformat(f"{digits:.0f}")),
    _Numbering(Convention.UNIX_SECONDS, 1e8, 5e9, lambda s: _UNIX_EPOCH + timedelta(seconds=s)),
    _Numbering(
        Convention.UNIX_MILLISECONDS,
        1e11,
        5e12,
        lambda ms: _UNIX_EPOCH + timedelta(seconds=ms / 1e3),
    ),
)


def names_a_date(header: str) -> bool:
    """`date_of_birth` and `created_at` do, but `sales_to_date` does not."""
    found = words(header)
    is_dated = not _DATE_WORDS.isdisjoint(found[:1] + found[-1:]) and found[-2:-1] != ["to"]
    return is_dated or (len(found) > 1 and found[-1] == "at")


def read_day_numbers(cells: Iterable[Cell]) -> Readings | None:
    """None unless every cell is a number in the range of one way of counting."""
    numbers: dict[Cell, float] = {}
    for cell in cells:
        number = read_number(cell) if isinstance(cell, str) else cell
        if not isinstance(number, int | float):
            return None
        numbers[cell] = number
    low, high = min(numbers.values()), max(numbers.values())
    for numbering in _NUMBERINGS:
        if numbering.low <= low and high < numbering.high:
            try:
                days: dict[Cell, Value] = {c: numbering.read(n) for c, n in numbers.items()}
            except ValueError:
                return None
            return Readings(Kind.DATE, {numbering.convention: days})
    return None
