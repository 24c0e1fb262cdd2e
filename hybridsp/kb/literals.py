"""Numbers, dates, times and booleans as people write them. Other text reads as None."""

import math
import re
from datetime import date, datetime, time

PLACEHOLDERS = frozenset(
    {"", "-", "--", "–", "—", "?", ".", "..", "..."}
    | {"n/a", "n.a.", "na", "nan", "nat", "inf", "-inf"}
    | {"none", "null", "unknown", "missing", "tbd"}
)
_MAX_DIGITS = 4300
# Spreadsheets write true and false in the language of their user.
_BOOLEANS = dict.fromkeys(("true", "yes", "wahr", "vrai", "verdadero"), True) | dict.fromkeys(
    ("false", "no", "falsch", "faux", "falso"), False
)
_MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTHS = {
    spelling: number for number, name in enumerate(_MONTH_NAMES, 1) for spelling in (name, name[:3])
}

_NUMBER = re.compile(
    r"[-+]?(?=\.?\d)"
    r"(?:0|[1-9]\d*|[1-9]\d{0,2}(?P<group>[, '’])\d{3}(?:(?P=group)\d{3})*)?"
    r"(?:\.\d+)?(?:[eE][-+]?\d+)?"
)
_PLAIN_DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]{0,17})\.[0-9]+")
_SWAP_MARKS = str.maketrans(".,", ",.")
_TO_PYTHON = str.maketrans("", "", ", '’")

_DAYS = [
    re.compile(pattern + r"(?:(?:T|,? )(?P<time>\d.*))?", re.IGNORECASE)
    for pattern in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4}|\d\d)",
        r"(?P<first>\d\d?)[-/](?P<second>\d\d?)[-/](?P<year>\d{4}|\d\d)",
        r"(?P<day>\d\d?)(?:st|nd|rd|th)?[- ](?P<month>[a-z]+)\.?,?[- ](?P<year>\d{4}|\d\d)",
        r"(?P<month>[a-z]+)\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})",
    )
]
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d(?P<time>[T ]\d\d:\d\d:\d\d(?:\.\d+)?Z?)?")
_TIME = re.compile(
    r"(?P<hour>\d\d?)(?P<rest>(?::\d\d){0,2}(?:\.\d+)?(?:Z|[-+]\d\d(?::?\d\d)?)?)"
    r" ?(?P<half>[ap]\.?m\.?)?",
    re.IGNORECASE,
)


def is_placeholder(text: str) -> bool:
    """Whether the text, found among numbers or dates, says that the value is not known."""
    return text.casefold() in PLACEHOLDERS


def has_leading_zero(text: str) -> bool:
    """Such digits are a code (02134), which reading them as a number would damage."""
    return len(text) > 1 and text[0] == "0" and text.isdecimal()


def read_number(text: str, *, decimal_comma: bool = False) -> int | float | None:
    """Read 1,200.50 or, with `decimal_comma`, 1.200,50."""
    if not decimal_comma and _PLAIN_DECIMAL.fullmatch(text):
        return float(text)
    text = text.replace("−", "-")
    if decimal_comma:
        text = text.translate(_SWAP_MARKS)
    return finite_number(text.translate(_TO_PYTHON)) if _NUMBER.fullmatch(text) else None


def finite_number(numeral: str) -> int | float | None:
    """The value of a well-formed numeral, exact if it is whole; None beyond a float's range."""
    value = float(numeral)
    if not math.isfinite(value):
        return None
    is_whole = numeral.lstrip("+-").isdecimal()
    # Only leading zeros make a finite number longer than int() will read.
    return int(numeral) if is_whole and len(numeral) <= _MAX_DIGITS else value


def read_boolean(text: str) -> bool | None:
    return _BOOLEANS.get(text.casefold())


def read_time(text: str) -> time | None:
    """Read 15:30, 15:30:00+01:00 or 3:30 pm."""
    found = _TIME.fullmatch(text)
    if not found or not (found["half"] or found["rest"].startswith(":")):
        return None
    hour = int(found["hour"])
    if half := found["half"]:
        if not 1 <= hour <= 12:
            return None
        hour = hour % 12 + (12 if half[0] in "pP" else 0)
    try:
        return time.fromisoformat(f"{hour:02}{found['rest']}")
    except ValueError:
        return None


def read_date(text: str, *, day_first: bool = False, first_year: int | None = None) -> date | None:
    """Read a day, with its time if it has one. `day_first` settles only the likes of 03/04/2020.

    A year of two digits is read only as one of the hundred from `first_year` on.
    """
    try:
        if iso := _ISO_DAY.fullmatch(text):
            return datetime.fromisoformat(text) if iso["time"] else date.fromisoformat(text)
        found = next(filter(None, (pattern.fullmatch(text) for pattern in _DAYS)), None)
        return _date(found.groupdict(), day_first, first_year) if found else None
    except ValueError:
        return None


def _date(parts: dict[str, str], day_first: bool, first_year: int | None) -> date | None:
    if "first" in parts:
        pair = parts["first"], parts["second"]
        parts["day"], parts["month"] = pair if day_first else pair[::-1]
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        if first_year is None:
            return None
        year = first_year + (year - first_year) % 100
    month = _MONTHS.get(parts["month"].lower()) or int(parts["month"])
    day = date(year, month, int(parts["day"]))
    if not parts["time"]:
        return day
    clock = read_time(parts["time"])
    return None if clock is None else datetime.combine(day, clock)
