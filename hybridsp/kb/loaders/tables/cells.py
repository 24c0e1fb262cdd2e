"""The ways in which a column's texts can be read as numbers, dates, times or booleans."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import date, time
from enum import StrEnum
from functools import partial
from typing import Any, NamedTuple

from hybridsp.kb import literals
from hybridsp.logic.values import Kind, Value

# Fewer than the placeholders among numbers, since "NA", "None" and "Unknown" can be names.
_MISSING = frozenset(
    {"", "-", "–", "—", "NULL", "null", "NaN", "\\N", "N/A", "n/a", "N/a", "n/A", "#N/A", "#n/a"}
    | {"#DIV/0!", "#NAME?", "#NUM!", "#REF!", "#VALUE!"}
)
_UNKNOWN = _MISSING.union(
    *(map(case, literals.PLACEHOLDERS) for case in (str.lower, str.upper, str.capitalize))
)
_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺₪]|USD|EUR|GBP|CHF|JPY|INR|CAD|AUD)"
_QUANTITY = re.compile(
    rf"([-−]?)({_CURRENCY}?) ?([-−+]?[\d.,'’ ]*\d)( ?%| ?{_CURRENCY}| [^\W\d]+|)"
)
# Accountants write -5.00 as (5.00) or 5.00-.
_DEBIT = re.compile(r"\((?P<enclosed>.*\d.*)\)|(?P<before>.*\d)-")
_YEAR_MARK = re.compile(r"\([12]\d{3}\)|[12]\d{3}-")
_MAY_BE_QUANTITY = re.compile(rf"[-−+(]*{_CURRENCY}?[-−+(. ]*\d")
_MARKED = re.compile(r"[^-0-9.,\n]|-$", re.MULTILINE)
LETTER = re.compile(r"[^\W\d_]")
_WIDE_DIGIT = re.compile("[０-９]")
_WHOLE_NUMBERS = re.compile(r"(?:-?(?:0|[1-9][0-9]{0,17})\0)*+")
_UNTIDY = re.compile(r"[^\S ]| [ \0]|\0 ")
_FLAGS = ({"y": True, "n": False}, {"t": True, "f": False})
_SAMPLE = 500

Cell = str | bool | int | float | date | time | None
"""As a file holds it: text that may need reading, or a value that the format has typed."""
Reader = Callable[[str], Value | None]


class Convention(StrEnum):
    """A way of writing numbers or dates that one cell alone may not reveal."""

    DECIMAL_POINT = "a decimal point"
    DECIMAL_COMMA = "a decimal comma"
    DAY_FIRST = "the day first"
    MONTH_FIRST = "the month first"
    SPREADSHEET_DAYS = "a spreadsheet's serial numbers"
    DIGITS = "eight digits"
    UNIX_SECONDS = "seconds since 1970"
    UNIX_MILLISECONDS = "milliseconds since 1970"


class Readings(NamedTuple):
    """The value of each distinct cell, under each of the conventions that fit a column best."""

    kind: Kind
    by_convention: Mapping[Convention | None, Mapping[Any, Value]]
    unit: str = ""


def clean(cell: str) -> str:
    """The text with single spaces and composed accents, so that what looks the same is the same."""
    return unicodedata.normalize("NFC", " ".join(cell.split()))


def folded(name: str) -> str:
    """What two spellings of one table's or column's name have in common."""
    return clean(name).casefold()


def is_filled(cell: Cell) -> bool:
    return bool(cell.strip()) if isinstance(cell, str) else cell is not None


def are_clean(texts: Iterable[str]) -> bool:
    """One search through all the texts, which is much faster than cleaning each."""
    joined = "\0{}\0".format("\0".join(texts))
    return not _UNTIDY.search(joined) and unicodedata.is_normalized("NFC", joined)


def missing_among(texts: Collection[str], kind: Kind) -> set[str]:
    """The texts that stand for no value in a column of this kind."""
    return {text for text in (_MISSING if kind == Kind.TEXT else _UNKNOWN) if text in texts}


def read_as(
    kind: Kind, counts: Mapping[str, int], strays: int, first_year: int | None = None
) -> Readings | None:
    """How the texts, each with its count, read as a kind. None if more than `strays` do not."""
    if kind == Kind.NUMBER and _WHOLE_NUMBERS.fullmatch("\0".join([*counts, ""])):
        return Readings(kind, {None: dict(zip(counts, map(int, counts), strict=True))})
    if kind == Kind.BOOLEAN and (flags := _read_flags(counts)):
        return Readings(kind, {None: flags})
    sample = list(counts)[:: len(counts) // _SAMPLE + 1]
    unit, numerals = "", dict[str, str]()
    if kind == Kind.NUMBER and any(map(_MAY_BE_QUANTITY.match, sample)):
        unit, numerals = _numerals(counts) if _MARKED.search("\n".join(counts)) else ("", {})
    attempts = {
        convention: values
        for convention, read in _promising(_readers(kind, first_year), sample, numerals).items()
        if (values := _read_all(counts, numerals, read, strays))
    }
    if not attempts:
        return None
    most = max(map(len, attempts.values()))
    return Readings(kind, {c: cells for c, cells in attempts.items() if len(cells) == most}, unit)


def _readers(kind: Kind, first_year: int | None) -> dict[Convention | None, Reader]:
    match kind:
        case Kind.NUMBER:
            return {
                Convention.DECIMAL_POINT: literals.read_number,
                Convention.DECIMAL_COMMA: partial(literals.read_number, decimal_comma=True),
            }
        case Kind.DATE:
            read = partial(literals.read_date, first_year=first_year)
            return {
                Convention.DAY_FIRST: partial(read, day_first=True),
                Convention.MONTH_FIRST: read,
            }
    return {None: literals.read_time if kind == Kind.TIME else literals.read_boolean}


def _promising(
    readers: dict[Convention | None, Reader], sample: Sequence[str], numerals: Mapping[str, str]
) -> dict[Convention | None, Reader]:
    """Spare a long column the readers that a sample of it rules out."""
    if len(sample) < _SAMPLE // 2:
        return readers
    hits = {
        convention: sum(read(numerals.get(text, text)) is not None for text in sample)
        for convention, read in readers.items()
    }
    return {c: read for c, read in readers.items() if 2 * hits[c] > max(hits.values())}


def _read_flags(texts: Collection[str]) -> dict[str, Value] | None:
    """A lone Y or F could be any code, but a column of Y and N could not."""
    letters = {text.casefold() for text in texts} if len(texts) <= 4 else None
    flags = next((flags for flags in _FLAGS if flags.keys() == letters), None)
    return {text: flags[text.casefold()] for text in texts} if flags else None


def _numerals(texts: Iterable[str]) -> tuple[str, dict[str, str]]:
    """The unit or currency sign that the texts share, and the numerals of those that need it."""
    numerals, units = {}, set()
    for text in texts:
        plain = unicodedata.normalize("NFKC", text) if _WIDE_DIGIT.search(text) else text
        if debit := _DEBIT.fullmatch(plain):
            plain = f"-{debit['enclosed'] or debit['before']}"
        if found := _QUANTITY.fullmatch(plain):
            sign, prefix, numeral, suffix = found.groups()
            units.add(prefix + suffix.strip())
            if sign + numeral != text:
                numerals[text] = sign + numeral
    named = {unit.casefold(): unit for unit in sorted(units) if unit}
    # "3 pm" is a time of day.
    if len(named) > 1 or not named.keys().isdisjoint({"am", "pm"}):
        return "", {}
    unit = next(iter(named.values()), "")
    # "(1999)" and "2001-" are years, not debts.
    if not unit and all(_YEAR_MARK.fullmatch(text) for text in numerals):
        return "", {}
    # People leave out a currency sign here and there, but "2 million" beside "950" is no unit.
    is_shared = not unit or "" not in units or re.fullmatch(_CURRENCY, unit)
    return (unit, numerals) if is_shared else ("", {})


def _read_all(
    counts: Mapping[str, int], numerals: Mapping[str, str], read: Reader, strays: int
) -> dict[str, Value] | None:
    values, failures = {}, 0
    for text, count in counts.items():
        if (value := read(numerals.get(text, text))) is not None:
            values[text] = value
        elif (failures := failures + count) > strays:
            return None
    return values
