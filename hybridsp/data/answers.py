"""Whether an executed answer is the gold answer, however a person typed that."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from hybridsp.folding import fold
from hybridsp.kb.literals import read_boolean, read_date, read_number, read_time
from hybridsp.kb.names import AnswerItem
from hybridsp.kb.number_words import read_number_words

# Sums and averages differ in their last digits with the order of the terms.
_FLOAT_NOISE = 1e-12
_fold = lru_cache(maxsize=1 << 17)(fold)
_TRUTH_WORDS = {True: ("true", "yes"), False: ("false", "no")}

Meaning = bool | int | float | date | time | str


class _Number(NamedTuple):
    value: float
    tolerance: float
    position: int


@dataclass(frozen=True, eq=False)
class GoldAnswer:
    """The items are read once, into every spelling that matches, so that a test is a look-up."""

    items: Sequence[AnswerItem]
    _meanings: frozenset[tuple[bool, Meaning]] = field(init=False, repr=False)
    """The distinct items. The flag tells True from 1."""
    _positions: dict[str | bool, int] = field(init=False, repr=False)
    """Which distinct item each folded text or truth value stands for."""
    _numbers: list[_Number] = field(init=False, repr=False)
    """In order of value."""

    def __post_init__(self) -> None:
        distinct: dict[tuple[bool, Meaning], int] = {}
        positions: dict[str | bool, int] = {}
        numbers = []
        for item in self.items:
            text = _fold(str(item))
            meaning = _meaning(text) if isinstance(item, str) else item
            position = distinct.setdefault((isinstance(meaning, bool), meaning), len(distinct))
            positions |= dict.fromkeys((text, *_spellings(meaning)), position)
            if isinstance(meaning, int | float) and not isinstance(meaning, bool):
                numbers.append(_Number(meaning, _tolerance(meaning, text), position))
        object.__setattr__(self, "_meanings", frozenset(distinct))
        object.__setattr__(self, "_positions", positions)
        object.__setattr__(self, "_numbers", sorted(numbers))

    def __len__(self) -> int:
        """The number of distinct items."""
        return len(self._meanings)

    @property
    def item_type(self) -> type:
        """`bool` or `float` if it is one truth value or one number, and otherwise `object`."""
        if len(self) != 1:
            return object
        return float if self._numbers else bool if next(iter(self._meanings))[0] else object

    def matches(self, items: Iterable[AnswerItem]) -> bool:
        """Whether the two are equal as sets. Reads no further than the first wrong item."""
        found = set()
        for item in items:
            if isinstance(item, str):
                position = self._positions.get(_fold(item))
            elif isinstance(item, bool):
                position = self._positions.get(item)
            else:
                position = self._find_number(item)
            if position is None:
                return False
            found.add(position)
        return len(found) == len(self._meanings)

    def agrees_with(self, other: "GoldAnswer") -> bool:
        """Whether two typed answers say the same."""
        is_same = self._meanings == other._meanings
        return is_same or self.matches(other.items) or other.matches(self.items)

    def _find_number(self, value: float) -> int | None:
        """The position of the nearest gold number to which the value rounds."""
        above = bisect_left(self._numbers, (value,))
        near = [
            (distance, gold.position)
            for gold in self._numbers[max(above - 1, 0) : above + 1]
            if (distance := abs(gold.value - value)) <= gold.tolerance
            or (isinstance(value, float) and math.isclose(gold.value, value, rel_tol=_FLOAT_NOISE))
        ]
        return min(near)[1] if near else None


def names_meant(item: str) -> list[str] | None:
    """The folded texts that match a typed item; None for what a form may compute, as a count."""
    meaning = _meaning(text := _fold(item))
    if isinstance(meaning, int | float):
        return None
    return [text, *map(str, _spellings(meaning))]


def is_ambiguous_date(item: str) -> bool:
    return len(_dates(item.strip())) > 1


def _meaning(text: str) -> Meaning:
    readings = (
        read_boolean(text),
        read_number(text),
        read_number(text, decimal_comma=True),
        read_number_words(text),
        read_time(text.upper()),
        _unambiguous_date(text.upper()),
    )
    return next((reading for reading in readings if reading is not None), text)


def _unambiguous_date(text: str) -> date | None:
    return days.pop() if len(days := _dates(text)) == 1 else None


def _dates(text: str) -> set[date | None]:
    return {read_date(text, day_first=day_first) for day_first in (True, False)} - {None}


def _spellings(meaning: Meaning) -> list[str | bool]:
    """The folded items, other than numbers, by which a knowledge base may give this meaning."""
    match meaning:
        case bool():
            return [meaning, *_TRUTH_WORDS[meaning]]
        case int() | float():
            return [str(meaning).removesuffix(".0")]
        case datetime() | time():
            return [_fold(meaning.isoformat())]
        case date():
            return [meaning.isoformat(), *_spellings(datetime.combine(meaning, time()))]
    return []


def _tolerance(number: float, text: str) -> float:
    """Half a unit in the last decimal place that was typed. A whole number must be exact."""
    if isinstance(number, int):
        return 0
    typed = re.search(r"[.,](\d+)$", text)
    places = len(typed[1]) if typed else max(1, -int(Decimal(repr(number)).as_tuple().exponent))
    return 0.5 * 10.0**-places + math.ulp(number)
