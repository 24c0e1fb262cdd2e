"""Cardinal and ordinal numbers as people write them in a question."""

import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from itertools import takewhile
from typing import NamedTuple

from hybridsp.kb.literals import read_number
from hybridsp.kb.number_words import SCALES, is_number_word, read_number_words
from hybridsp.lexicon.general import ORDINALS
from hybridsp.lexicon.linking_words import SUFFIXES
from hybridsp.lexicon.tokens import Token

_MAX_NUMBER_WORDS = 10
_ORDINAL = re.compile(r"(\d{1,9})(st|nd|rd|th)")
_ORDINAL_ENDINGS = {"ieth": "y", "fth": "ve", "th": ""}
_SUFFIXES_OF_MONEY = {suffix.lower(): scale for suffix, scale in SUFFIXES.items()}


class Number(NamedTuple):
    end: int
    value: Fraction
    scale: int = 1
    """What its last word multiplied it by, as "million" does."""


def read_cardinal(text: str, tokens: Sequence[Token], start: int) -> Number | None:
    """Reads "1,200", "twenty five", "1.5 million", "half a million" and "5k"."""
    words = [token.word for token in tokens]
    longest = start + len(list(takewhile(is_number_word, words[start : start + _MAX_NUMBER_WORDS])))
    for end in range(longest, start, -1):
        if not SCALES.keys().isdisjoint(words[end : end + 1]):
            continue  # "a hundred and five" is no number in "between a hundred and five hundred"
        phrase = " ".join(words[start:end])
        value = read_number(phrase) if end == start + 1 else None
        if (value := read_number_words(phrase) if value is None else value) is None:
            continue
        if end == start + 1 and (scale := _suffix(text, tokens, start)):
            return Number(end + 1, Fraction(str(value)) * scale, scale)
        return Number(end, Fraction(str(value)), SCALES.get(words[end - 1], 1))
    return None


def ordinal(word: str) -> int | None:
    """Reads "3rd", "third" and "twentieth"."""
    if numeral := _ORDINAL.fullmatch(word):
        return int(numeral[1])
    for ending, cardinal in _ORDINAL_ENDINGS.items():
        if word.endswith(ending) and (n := read_number_words(word.removesuffix(ending) + cardinal)):
            return int(n)
    return ORDINALS.get(word)


def read_ordinal(words: Sequence[str], start: int) -> tuple[int, int] | None:
    """Where an ordinal such as "third" or "twenty-first" ends, and its number."""
    if number := ordinal(words[start]):
        return start + 1, number
    unit = ORDINALS.get(words[start + 1], 10) if words[start + 1 :] else 10
    if unit < 10 and words[start].endswith("ty") and (tens := read_number_words(words[start])):
        return start + 2, int(tens) + unit
    return None


def is_attached(tokens: Sequence[Token], place: int) -> bool:
    """Whether a token follows the one before with nothing between them."""
    return 0 < place < len(tokens) and tokens[place].start == tokens[place - 1].end


def has_currency_sign(text: str) -> bool:
    return any(unicodedata.category(character) == "Sc" for character in text)


def follows_currency_sign(text: str, token: Token) -> bool:
    return has_currency_sign(text[: token.start].rstrip()[-1:])


def _suffix(text: str, tokens: Sequence[Token], place: int) -> int | None:
    if not is_attached(tokens, place + 1) or is_attached(tokens, place + 2):
        return None
    suffix = tokens[place + 1]
    if follows_currency_sign(text, tokens[place]):
        return _SUFFIXES_OF_MONEY.get(suffix.word)
    return SUFFIXES.get(suffix.text) or SUFFIXES.get(suffix.word)
