"""The numbers, quantities, dates and times of a question."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from hybridsp.kb import KnowledgeBase
from hybridsp.kb.number_words import read_number_words
from hybridsp.lexicon.dates import Calendar
from hybridsp.lexicon.general import OPERATOR_PHRASES
from hybridsp.lexicon.linking_words import COMMON_WORDS, RANGE_JOINERS
from hybridsp.lexicon.numbers import (
    Number,
    follows_currency_sign,
    is_attached,
    read_cardinal,
    read_ordinal,
)
from hybridsp.lexicon.question import Match, Mention
from hybridsp.lexicon.tokens import Token
from hybridsp.lexicon.units import MONEY, PROPORTION, Measures, Unit, read_unit
from hybridsp.logic.values import Kind, Sort

_SHARES_OF_A_UNIT = {("half", "an"): Fraction(1, 2), ("half", "a"): Fraction(1, 2)} | {
    (article,): Fraction(1) for article in ("a", "an")
}


class Literals:
    def __init__(self, kb: KnowledgeBase | None) -> None:
        self._calendar = Calendar(kb)
        self._measures = Measures(kb)

    def mentions(self, text: str, tokens: Sequence[Token]) -> Iterator[Mention]:
        start = 0
        while start < len(tokens):
            found = (
                self._calendar.read(text, tokens, start)
                or _position(text, tokens, start)
                or self._amounts(text, tokens, start)
            )
            yield from found
            start = max((mention.end for mention in found), default=start + 1)

    def _amounts(self, text: str, tokens: Sequence[Token], start: int) -> list[Mention]:
        """A number as it stands, as a year, and in each unit that predicates use."""
        number = None if _is_in_a_code(tokens, start) else read_cardinal(text, tokens, start)
        if not number:
            return self._unit_alone(text, tokens, start)
        quantity = _quantity(text, tokens, number)
        if not quantity and (upper := _upper_end(text, tokens, number)):
            if number.scale == 1 and number.value * upper.scale < upper.value:
                number = number._replace(value=number.value * upper.scale)
            if shared := read_unit(text, tokens, upper.end):
                quantity = number.end, number.value, shared[1]
        if not quantity and follows_currency_sign(text, tokens[start]):
            quantity = number.end, number.value, MONEY
        converted = list(self._converted(start, *quantity)) if quantity else []
        is_stated = any(unit != PROPORTION for _, unit in converted)
        bare = _number(
            start, number.end, number.value, Match.NESTED if is_stated else Match.LITERAL
        )
        if converted:  # a proportion is a guess, so it does not cover the bare number
            return [*(mention for mention, _ in converted), bare]
        is_one_word = number.end == start + 1
        return [bare, *(self._calendar.year(tokens[start].word, start) if is_one_word else ())]

    def _unit_alone(self, text: str, tokens: Sequence[Token], start: int) -> list[Mention]:
        """Reads "an hour" and "half a mile", after a comparison: "5 visits a day" is a rate."""
        if not start or not (
            tokens[start - 1].word == "than" or (tokens[start - 1].word,) in OPERATOR_PHRASES
        ):
            return []
        for phrase, share in _SHARES_OF_A_UNIT.items():
            end = start + len(phrase)
            if tuple(token.word for token in tokens[start:end]) != phrase:
                continue
            if quantity := _quantity(text, tokens, Number(end, share)):
                return [mention for mention, _ in self._converted(start, *quantity)]
        return []

    def _converted(
        self, start: int, end: int, amount: Fraction, unit: Unit
    ) -> Iterator[tuple[Mention, Unit]]:
        for value, target, names in self._measures.convert(amount, unit):
            yield _number(start, end, value, Match.LITERAL, tuple(names)), target


def _quantity(
    text: str, tokens: Sequence[Token], number: Number
) -> tuple[int, Fraction, Unit] | None:
    """The end, amount and unit of "5 minutes", or of "6 feet 2 inches" in feet."""
    if not (found := read_unit(text, tokens, number.end)):
        return None
    end, unit = found
    after = end + (end < len(tokens) and tokens[end].word == "and")
    following = read_cardinal(text, tokens, after)
    if following and (rest := _quantity(text, tokens, following)):
        rest_end, amount, smaller = rest
        share = amount * smaller.size / unit.size
        if smaller.dimension == unit.dimension and smaller.size < unit.size and share < 1:
            return rest_end, number.value + share, unit
    return end, number.value, unit


def _upper_end(text: str, tokens: Sequence[Token], lower: Number) -> Number | None:
    """The number that lends its scale and unit to the 3 of "3 to 5 million" or "3-5 minutes"."""
    if lower.end == len(tokens):
        return None
    if tokens[lower.end].word in RANGE_JOINERS:
        return read_cardinal(text, tokens, lower.end + 1)
    between = text[tokens[lower.end - 1].end : tokens[lower.end].start].strip()
    return read_cardinal(text, tokens, lower.end) if between in ("-", "–") else None


def _position(text: str, tokens: Sequence[Token], start: int) -> list[Mention]:
    """The 4 of "the fourth floor". In "fourth largest" it is a rank, which the parsers read."""
    words = [token.word for token in tokens]
    if not (found := read_ordinal(words, start)):
        return []
    end, number = found
    if start and read_unit(text, tokens, start) and _precedes_a_unit(words[start - 1]):
        return []  # "a 30 second song", "frames per second"
    if tuple(words[end : end + 1]) in OPERATOR_PHRASES:
        return []
    match = Match.COMMON if words[start] in COMMON_WORDS else Match.LITERAL
    return [_number(start, end, Fraction(number), match)]


def _precedes_a_unit(word: str) -> bool:
    return word in ("a", "per") or word.isdecimal() or read_number_words(word) is not None


def _is_in_a_code(tokens: Sequence[Token], place: int) -> bool:
    """As the 3 of "MP3" is. Scripts without spaces have no capitals either."""
    before = tokens[place - 1].word
    lacks_a_space = len(before) > 1 and before in COMMON_WORDS  # "in2004"
    return is_attached(tokens, place) and before != before.upper() and not lacks_a_space


def _number(
    start: int, end: int, value: Fraction, match: Match, measures: tuple[str, ...] = ()
) -> Mention:
    plain = int(value) if value.denominator == 1 else float(value)
    return Mention(start, end, (plain,), Sort.whole(Kind.NUMBER), match, measures)
