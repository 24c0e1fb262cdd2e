"""The general lexicon in `grammars/english.toml`, arranged for look-up."""

import tomllib
from collections import defaultdict
from itertools import chain

from hybridsp.logic.trees import Builtin
from hybridsp.resources import GRAMMARS

Phrase = tuple[str, ...]

_LEXICON = tomllib.loads((GRAMMARS / "english.toml").read_text(encoding="utf-8"))
_ADJECTIVES = [
    (Builtin(direction), entry.split())
    for direction, entries in _LEXICON["adjectives"].items()
    for entry in entries
]


def _numbered(key: str) -> dict[str, int]:
    return {word: number for number, word in enumerate(_LEXICON[key].split(), 1)}


def _phrases(key: str) -> list[Phrase]:
    return [tuple(phrase.split()) for phrase in _LEXICON[key]]


def _operators() -> dict[Phrase, list[Builtin]]:
    operators = defaultdict(list)
    for name, phrases in _LEXICON["operators"].items():
        for phrase in phrases:
            operators[tuple(phrase.split())].append(Builtin(name))
    for direction, (_, comparative, superlative, *_) in _ADJECTIVES:
        order = Builtin.GREATER_THAN if direction is Builtin.ARGMAX else Builtin.LESS_THAN
        # A comparative also picks a winner, as in "which is larger, A or B?".
        operators[comparative,] += [order, direction]
        operators[superlative,].append(direction)
    return dict(operators)


FUNCTION_WORDS = frozenset(_LEXICON["function_words"].split())
SHARED_WORDS = frozenset(_LEXICON["shared_words"].split())
LIGHT_WORDS = frozenset(_LEXICON["light_words"].split())
LIKENESS_WORDS = frozenset(_LEXICON["likeness_words"].split())
QUALIFIERS = frozenset(_LEXICON["qualifiers"].split())
LIMIT_WORDS = frozenset(_LEXICON["limit_words"].split())
NAME_PREPOSITIONS = frozenset(_LEXICON["name_prepositions"].split())
INEXPRESSIBLE_PHRASES = _phrases("inexpressible")
RANKING_PHRASES = _phrases("ranking_words")
RANGE_WORDS = _phrases("range_words")
WORD_CLASSES: dict[str, str] = {
    word: name for name, words in _LEXICON["word_classes"].items() for word in words.split()
}
CHOICE_WORDS = frozenset(_LEXICON["choice_words"].split())
OPERATOR_PHRASES = _operators()
OPERATOR_CLASSES: dict[Phrase, str] = {
    tuple(phrase.split()): name
    for name, phrases in _LEXICON["operator_classes"].items()
    for phrase in phrases
}
OPENERS: dict[str, str] = {
    word: kind for kind, words in _LEXICON["openers"].items() for word in words
}
PLAIN_ADJECTIVES: dict[str, str] = {
    graded: words[0] for _, words in _ADJECTIVES for graded in words[:3]
}
DIMENSIONS: dict[str, list[str]] = {
    words[0]: [noun for noun in words[3:] if noun[0] != "-"] for _, words in _ADJECTIVES
}
OPPOSITE_DIMENSIONS: dict[str, list[str]] = {
    words[0]: [noun[1:] for noun in words[3:] if noun[0] == "-"] for _, words in _ADJECTIVES
}
DEGREES: dict[str, str] = {
    word: degree
    for _, words in _ADJECTIVES
    for word, degree in zip(words, ("adjective", "comparative", "superlative"), strict=False)
}
ORDINALS = _numbered("ordinals")
MONTHS = {
    spelling: number
    for month, number in _numbered("months").items()
    for spelling in (month, month[:3], month[:4])
}
OPERATOR_WORDS = frozenset(chain.from_iterable(OPERATOR_PHRASES)).difference(PLAIN_ADJECTIVES)
"""The words that have an operator's meaning and no other."""
