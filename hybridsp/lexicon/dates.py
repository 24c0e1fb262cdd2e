"""Days, months, years and times of day as people write them in a question."""

import re
from calendar import monthrange
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from typing import NamedTuple

import numpy as np

from hybridsp.kb import KnowledgeBase
from hybridsp.kb.arrays import Arrays
from hybridsp.kb.facts import DATE_ORDER_NOTE
from hybridsp.kb.number_words import read_number_words
from hybridsp.lexicon.general import MONTHS
from hybridsp.lexicon.names import stated_codes
from hybridsp.lexicon.numbers import read_ordinal
from hybridsp.lexicon.question import Match, Mention
from hybridsp.lexicon.tokens import Token
from hybridsp.logic.values import Kind, Sort, Value, kind_of

_ARRAYS = "days-1"
_MAX_YEARS_OF_A_DAY = 8
_YEAR = re.compile(r"[12]\d{3}")
_DECADE = re.compile(r"([12]\d\d0)['’]?s\b")
_CLOCK = re.compile(r"(\d\d?)(?::(\d\d))?(?::(\d\d))?")
_YEAR_FIRST = re.compile(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
_MONTH_IN_DIGITS = (
    re.compile(r"(?P<year>[12]\d{3})[-/](?P<month>0[1-9]|1[0-2])(?![-/]?\d)"),
    re.compile(r"(?P<month>0?[1-9]|1[0-2])/(?P<year>[12]\d{3})(?!\d)"),
)


class _Days(NamedTuple):
    end: int
    days: list[date]
    is_one_reading: bool = False
    """Whether the words mean all of the days, as "March 3" does, or only one, as 03/04/2020."""


class Calendar:
    """The days that the facts speak of, which supply the year that a question leaves out."""

    def __init__(self, kb: KnowledgeBase | None) -> None:
        arrays = kb.derived(_ARRAYS, lambda: _stated_days(kb)) if kb else _days_of([])
        self._days = arrays["days"]
        self._has_dates, self._has_moments = arrays["kinds"].tolist()
        self._order = kb.notes.get(DATE_ORDER_NOTE) if kb else None

    def read(self, text: str, tokens: Sequence[Token], start: int) -> list[Mention]:
        """The readings of a day, month, decade or time of day that begins at this token."""
        words = [token.word for token in tokens] + [""] * 6
        found = self._day_in_digits(text, tokens, start) or self._day_in_words(words, start)
        if found and found.days:
            return list(self._day_mentions(words, start, found))
        if clock := _time(words, start):
            return [_literal(start, clock[0], (clock[1],))]
        return list(self._months(text, tokens, words, start) or self._decade(text, tokens, start))

    def year(self, word: str, start: int) -> list[Mention]:
        """A number that may also be a year."""
        if not _YEAR.fullmatch(word):
            return []
        return self._period(start, start + 1, date(int(word), 1, 1), date(int(word), 12, 31))

    def _day_mentions(self, words: Sequence[str], start: int, found: _Days) -> Iterator[Mention]:
        end, days = found.end, found.days
        if self._has_moments and (clock := _time(words, end + (words[end] in ("at", "t")))):
            for day in days:
                yield _literal(start, clock[0], (datetime.combine(day, clock[1]),))
            return
        if self._has_dates or not self._has_moments:
            for group in [days] if found.is_one_reading else [[day] for day in days]:
                yield _literal(start, end, tuple(group))
        for day in days[-_MAX_YEARS_OF_A_DAY:] if self._has_moments else ():
            yield from self._period(start, end, day, day)

    def _day_in_digits(self, text: str, tokens: Sequence[Token], start: int) -> _Days | None:
        """Reads 2020-03-25, 3/25/2020 and 25.03.20, in each way that nothing rules out."""
        if found := _YEAR_FIRST.match(text, tokens[start].start):
            year, month, day = map(int, found.group(1, 3, 4))
            return _Days(_end_of(found, tokens), _real_days([(year, month, day)]))
        if not (found := _YEAR_LAST.match(text, tokens[start].start)):
            return None
        first, second, year = map(int, found.group(1, 3, 4))
        years = [year] if len(found[4]) == 4 else self._years_ending(year)
        month_first = _real_days((year, first, second) for year in years)
        day_first = _real_days((year, second, first) for year in years)
        if self._order == "month-first":
            days = month_first or day_first
        elif self._order == "day-first" or found[2] == ".":
            days = day_first or month_first
        else:
            days = list(dict.fromkeys(month_first + day_first))
        return _Days(_end_of(found, tokens), days)

    def _years_ending(self, digits: int) -> list[int]:
        """Of this century and the last, unless only one lies among the facts' years."""
        years = [2000 + digits, 1900 + digits]
        if not len(self._days):
            return years
        first, last = (date.fromordinal(self._days[end]).year for end in (0, -1))
        return [year for year in years if first <= year <= last] or years

    def _day_in_words(self, words: Sequence[str], start: int) -> _Days | None:
        """Reads "January 2nd, 2015", "2 Jan 2015", "the second of January" and "Jan 2"."""
        if words[start] in MONTHS:
            month, day = MONTHS[words[start]], _day(words, start + 1 + (words[start + 1] == "the"))
            if not day:
                return None
            end = day[0]
        elif day := _day(words, start):
            end = day[0] + (words[day[0]] == "of") + 1
            month = MONTHS.get(words[end - 1], 0)
        if not day or not month:
            return None
        if _YEAR.fullmatch(words[end]):
            return _Days(end + 1, _real_days([(int(words[end]), month, day[1])]))
        known = map(date.fromordinal, self._days.tolist())
        return _Days(end, [d for d in known if (d.month, d.day) == (month, day[1])], True)

    def _months(
        self, text: str, tokens: Sequence[Token], words: Sequence[str], start: int
    ) -> list[Mention]:
        """Reads "March 2020", "March of 2020", "2020-03" and "3/2020"."""
        end = start + 2 + (words[start + 1] == "of")
        matches = (pattern.match(text, tokens[start].start) for pattern in _MONTH_IN_DIGITS)
        if words[start] in MONTHS and _YEAR.fullmatch(words[end - 1]):
            year, month = int(words[end - 1]), MONTHS[words[start]]
        elif found := next(filter(None, matches), None):
            year, month, end = int(found["year"]), int(found["month"]), _end_of(found, tokens)
        else:
            return []
        last = date(year, month, monthrange(year, month)[1])
        return self._period(start, end, last.replace(day=1), last)

    def _decade(self, text: str, tokens: Sequence[Token], start: int) -> Iterator[Mention]:
        """Reads "the 1990s", also for facts that hold years as numbers."""
        if found := _DECADE.match(text, tokens[start].start):
            year, end = int(found[1]), _end_of(found, tokens)
            yield Mention(start, end, (year, year + 9), Sort.whole(Kind.NUMBER), Match.YEAR)
            yield from self._period(start, end, date(year, 1, 1), date(year + 9, 12, 31))

    def _period(self, start: int, end: int, first: date, last: date) -> list[Mention]:
        if not len(self._days):
            return []
        if self._has_moments:
            last = datetime.combine(last, time.max)
        return [Mention(start, end, (first, last), Sort.whole(Kind.DATE), Match.YEAR)]


def _stated_days(kb: KnowledgeBase) -> Arrays:
    values = kb.dictionary.decode(stated_codes(kb, Kind.DATE))
    return _days_of([value for value in values if isinstance(value, date)])


def _days_of(values: Sequence[date]) -> Arrays:
    types = set(map(type, values))
    return {
        "days": np.array(sorted({value.toordinal() for value in values}), np.int64),
        "kinds": np.array([date in types, datetime in types]),
    }


def _real_days(readings: Iterable[tuple[int, int, int]]) -> list[date]:
    days = []
    for reading in dict.fromkeys(readings):
        with suppress(ValueError):
            days.append(date(*reading))
    return days


def _day(words: Sequence[str], start: int) -> tuple[int, int] | None:
    """Where a day of the month ends, and its number."""
    if words[start].isdecimal() and len(words[start]) <= 2:
        return start + 1, int(words[start])
    return read_ordinal(words, start)


def _time(words: Sequence[str], start: int) -> tuple[int, time] | None:
    clock = _CLOCK.fullmatch(str(read_number_words(words[start]) or words[start]))
    half_day = words[start + 1] in ("am", "pm")
    if not clock or not (half_day or clock[2]):
        return None
    hour, minute, second = (int(part or 0) for part in clock.groups())
    if half_day:
        hour = hour % 12 + 12 * (words[start + 1] == "pm")
    with suppress(ValueError):
        return start + 1 + half_day, time(hour, minute, second)
    return None


def _end_of(found: re.Match[str], tokens: Sequence[Token]) -> int:
    return sum(token.start < found.end() for token in tokens)


def _literal(start: int, end: int, values: tuple[Value, ...]) -> Mention:
    return Mention(start, end, values, Sort.whole(kind_of(values[0])), Match.LITERAL)
