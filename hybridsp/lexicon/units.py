"""Units of measure: those that predicates' names state, and those that follow a number."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from hybridsp.kb import KnowledgeBase
from hybridsp.lexicon.general import FUNCTION_WORDS
from hybridsp.lexicon.linking_words import CURRENCIES, MONEY_WORDS, UNITS
from hybridsp.lexicon.numbers import has_currency_sign, is_attached
from hybridsp.lexicon.tokens import Token, identifier_words
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Kind

_MAX_UNIT_WORDS = 3
_MAX_ABBREVIATION_LENGTH = 3


class Unit(NamedTuple):
    dimension: str
    size: Fraction


def _units(*, in_questions: bool) -> dict[str, Unit]:
    units: dict[str, Unit] = {}
    for dimension, entries in UNITS.items():
        for entry in entries:
            everywhere, _, only_in_questions = entry.partition("|")
            size, *spellings = everywhere.split()
            spellings += only_in_questions.split() if in_questions else []
            units |= dict.fromkeys(spellings, Unit(dimension, Fraction(size)))
    return units


_IN_NAMES, _IN_QUESTIONS = _units(in_questions=False), _units(in_questions=True)
PERCENT = _IN_NAMES["percent"]
PROPORTION = Unit(PERCENT.dimension, Fraction(1))
"""No name states it: it is guessed where all of a predicate's numbers lie between 0 and 1."""
MONEY = Unit("money", Fraction(1))
"""Of any currency: none is converted."""


def read_unit(text: str, tokens: Sequence[Token], start: int) -> tuple[int, Unit] | None:
    """Where the unit ends that follows a number ending at `start`, and which it is."""
    if text[tokens[start - 1].end :].lstrip().startswith("%"):
        return start, PERCENT
    if start < len(tokens) and tokens[start].word in CURRENCIES:
        return start + 1, MONEY
    for end in range(min(start + _MAX_UNIT_WORDS, len(tokens)), start, -1):
        spelling = "".join(token.word for token in tokens[start:end])
        leads_on = end < len(tokens) and not is_attached(tokens, start)
        is_plain_word = spelling in FUNCTION_WORDS and leads_on  # "the top 5 in Ohio"
        cuts_a_number = tokens[end - 1].word.isdecimal() and not is_attached(tokens, end - 1)
        if spelling in _IN_QUESTIONS and not (is_plain_word or cuts_a_number):
            return end, _IN_QUESTIONS[spelling]
    return None


class Measures:
    """The predicates whose numbers are in a known unit."""

    def __init__(self, kb: KnowledgeBase | None) -> None:
        self._kb = kb

    def convert(self, amount: Fraction, unit: Unit) -> Iterator[tuple[Fraction, Unit, list[str]]]:
        """The amount in each unit of its dimension that predicates use, with their names."""
        for target, names in self._predicates.items():
            if target.dimension == unit.dimension:
                yield amount * unit.size / target.size, target, names

    @cached_property
    def _predicates(self) -> dict[Unit, list[str]]:
        predicates = defaultdict(list)
        if kb := self._kb:
            for predicate, signature in kb.schema.signatures.items():
                is_numeric = any(row[-1].kind is Kind.NUMBER for row in signature)
                if is_numeric and (unit := _unit_of(kb, predicate)):
                    predicates[unit].append(predicate.name)
        return predicates


def _unit_of(kb: KnowledgeBase, predicate: Predicate) -> Unit | None:
    for spelling in (*kb.predicate_words.get(predicate.name, ()), predicate.name):
        words = identifier_words(spelling.replace("%", " percent "))
        # Beside `temp_max`, `temp_min` is not in minutes.
        if words[-1:] == ("min",) and _has_twin(kb, (*words[:-1], "max")):
            continue
        if unit := _stated_unit(words):
            return unit
    is_for_money = not MONEY_WORDS.isdisjoint(identifier_words(predicate.name))
    relation = kb.relations[predicate]
    numbers = kb.dictionary.magnitudes[relation.columns[-1]]
    is_proportion = ((numbers >= 0) & (numbers <= 1)).all() and (numbers % 1).any()
    if is_proportion:
        return PROPORTION
    return MONEY if is_for_money or has_currency_sign(predicate.name) else None


def _has_twin(kb: KnowledgeBase, words: tuple[str, ...]) -> bool:
    return any(identifier_words(name)[-len(words) :] == words for name, _ in kb.relations)


def _stated_unit(words: Sequence[str]) -> Unit | None:
    """A unit spelled out anywhere in a name, or abbreviated at its end."""
    for length in range(_MAX_UNIT_WORDS, 0, -1):
        for start in range(len(words) - length, -1, -1):
            spelling = "".join(words[start : start + length])
            is_clear = len(spelling) > _MAX_ABBREVIATION_LENGTH or start + length == len(words)
            if spelling in _IN_NAMES and is_clear and "per" not in words[:start]:
                return _IN_NAMES[spelling]
    return None
