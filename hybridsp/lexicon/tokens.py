"""Splitting text into words. Names go through the same steps, so case and punctuation drop out."""

import re
from functools import lru_cache
from typing import NamedTuple

from snowballstemmer.english_stemmer import EnglishStemmer

from hybridsp.folding import fold
from hybridsp.lexicon.general import PLAIN_ADJECTIVES

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # scripts written without spaces: a character is a word
# Python's \w leaves out combining marks, which many scripts need inside a word.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u0e31-\u0e4e"
_LETTER = rf"(?:[^\W\d_{_UNSPACED}]|[{_MARKS}])"
_TOKEN = re.compile(
    rf"""
      \d{{4}}-\d\d-\d\d                    # date
    | \d\d?:\d\d(?::\d\d)?                 # time
    | (?:(?<!\S)[-−])? \d+ (?:,\d{{3}}(?!\d))* (?:\.\d+)? (?:(?:st|nd|rd|th)\b)?
    | (?<![\w.])\.\d+
    | [<>]=? | != | [≤≥]
    | \b[a-z]{{1,2}}-(?![\w-])              # A- is not A
    | (?:{_LETTER}\.)+{_LETTER}\b          # U.S.A.
    | {_LETTER}+?(?=n['’]t\b) | n['’]t\b
    | {_LETTER}+ [+\#]*                    # C++ is not C
    | [{_UNSPACED}] | &
    """,
    re.VERBOSE | re.IGNORECASE,
)
_RESPELLED = {"n't": "not", "&": "and", "≥": ">=", "≤": "<=", "!=": "not"}
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


class Token(NamedTuple):
    text: str
    word: str
    """In lower case, without accents."""
    start: int
    end: int
    foreign: str = ""
    """The word as it was, if `word` is its English gloss."""

    @property
    def stem(self) -> str:
        return stem(self.foreign or self.word)

    @property
    def is_plural(self) -> bool:
        return has_plural_ending(self.word)


def tokenize(text: str) -> tuple[Token, ...]:
    return tuple(Token(m[0], _normalise(m[0]), m.start(), m.end()) for m in _TOKEN.finditer(text))


def words(text: str) -> tuple[str, ...]:
    return tuple(map(_normalise, _TOKEN.findall(text)))


def identifier_words(name: str) -> tuple[str, ...]:
    """The words of `date_of_birth` or `UnitPrice`."""
    return words(spaced_identifier(name))


def spaced_identifier(name: str) -> str:
    return _CAMEL_HUMP.sub(" ", name).replace("_", " ")


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    # A stemmer has state, so threads cannot share one.
    return str(EnglishStemmer().stemWord(PLAIN_ADJECTIVES.get(word, word)))


def has_plural_ending(word: str) -> bool:
    """A guess, good enough for a feature."""
    return word.endswith("s") and not stem(word).endswith("s")


@lru_cache(maxsize=1 << 12)
def inflections(word: str) -> tuple[str, ...]:
    """The word, and the regular forms that have its stem. Not all of them are English."""
    root = stem(word)
    bases = (word, word.removesuffix("s"), root, f"{root}e", f"{root[:-1]}y")
    forms = (base + ending for base in bases for ending in ("", "s", "es", "ed", "ing"))
    return tuple(form for form in dict.fromkeys(forms) if stem(form) == root)


@lru_cache(maxsize=1 << 16)
def _normalise(text: str) -> str:
    word = fold(text)
    word = word.replace("." if word[:1].isalpha() else ",", "")
    return _RESPELLED.get(word, word)
