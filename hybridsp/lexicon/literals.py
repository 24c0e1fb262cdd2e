"""Numbers, dates and times as people write them in a question."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from datetime import date, time

from hybridsp.kb.loaders.literals import read_number
from hybridsp.kb.number_words import read_number_words
from hybridsp.lexicon.general import MONTHS, ORDINALS
from hybridsp.lexicon.question import Match, Mention
from hybridsp.logic.values import Sort, Value, kind_of

_MAX_NUMBER_WORDS = 8
_ORDINAL = re.compile(r"(\d{1,9})(st|nd|rd|th)")
_YEAR = re.compile(r"[12]\d{3}")
_CLOCK = re.compile(r"(\d\d?)(?::(\d\d))?(?::(\d\d))?")

_Literal = tuple[int, tuple[Value, ...]]
"""How many words were read, and what they may mean."""


def find_literals(words: Sequence[str], known_dates: Collection[date]) -> Iterator[Mention]:
    """`known_dates` are those in the facts, which supply the year that a question leaves out."""
    covered = 0
    for start in range(len(words)):
        if start < covered:
            continue
        rest = [*words[start:], "", ""]
        if reading := _date(rest, known_dates) or _time(rest) or _number(words[start:]):
            covered, values = start + reading[0], reading[1]
            yield Mention(start, covered, values, Sort.whole(kind_of(values[0])), Match.LITERAL)
        if known_dates and covered == start + 1 and _YEAR.fullmatch(rest[0]):
            days = date(int(rest[0]), 1, 1), date(int(rest[0]), 12, 31)
            yield Mention(start, covered, days, Sort.whole(kind_of(days[0])), Match.YEAR)


def ordinal(word: str) -> int | None:
    numeral = _ORDINAL.fullmatch(word)
    return int(numeral[1]) if numeral else ORDINALS.get(word)


def _number(words: Sequence[str]) -> _Literal | None:
    """Reads "1200", "twenty five", "1.5 million" and "two hundred thousand"."""
    for length in range(min(len(words), _MAX_NUMBER_WORDS), 0, -1):
        text = " ".join(words[:length])
        number = read_number(text) if length == 1 else None
        if (number := read_number_words(text) if number is None else number) is not None:
            return length, (number,)
    return None


def _time(words: Sequence[str]) -> _Literal | None:
    clock = _CLOCK.fullmatch(str(read_number_words(words[0]) or words[0]))
    half_day = words[1] in ("am", "pm")
    if not clock or not (half_day or clock[2]):
        return None
    hour, minute, second = (int(part or 0) for part in clock.groups())
    if half_day:
        hour = hour % 12 + 12 * (words[1] == "pm")
    with suppress(ValueError):
        return 1 + half_day, (time(hour, minute, second),)
    return None


def _date(words: Sequence[str], known_dates: Collection[date]) -> _Literal | None:
    """Reads "2015-01-02", "January 2nd, 2015", "2 Jan 2015" and "Jan 2"."""
    with suppress(ValueError):
        if words[0].count("-") == 2:
            return 1, (date.fromisoformat(words[0]),)
        month_word, day_word = words[:2] if words[0] in MONTHS else words[1::-1]
        if month_word in MONTHS:
            month, day = MONTHS[month_word], ordinal(day_word) or int(day_word)
            if _YEAR.fullmatch(words[2]):
                return 3, (date(int(words[2]), month, day),)
            if days := sorted(d for d in known_dates if (d.month, d.day) == (month, day)):
                return 2, tuple(days)
    return None
