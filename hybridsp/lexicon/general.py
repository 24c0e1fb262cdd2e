"""The general lexicon in `grammars/english.toml`, arranged for look-up."""

import tomllib
from collections import defaultdict

from hybridsp.logic.trees import Builtin
from hybridsp.resources import GRAMMARS

Phrase = tuple[str, ...]

_LEXICON = tomllib.loads((GRAMMARS / "english.toml").read_text(encoding="utf-8"))
_ADJECTIVES = [
    (Builtin(direction), entry.split())
    for direction, entries in _LEXICON["adjectives"].items()
    for entry in entries
]


def _numbered(key: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * place for place, word in enumerate(_LEXICON[key].split())}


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
OPERATOR_PHRASES = _operators()
OPENERS: dict[str, str] = {
    word: kind for kind, words in _LEXICON["openers"].items() for word in words
}
PLAIN_ADJECTIVES: dict[str, str] = {
    graded: words[0] for _, words in _ADJECTIVES for graded in words[:3]
}
DIMENSIONS: dict[str, list[str]] = {words[0]: words[3:] for _, words in _ADJECTIVES}
ORDINALS = _numbered("ordinals", 1)
MONTHS = {
    spelling: number
    for month, number in _numbered("months", 1).items()
    for spelling in (month, month[:3], month[:4])
}
NUMBERS = _numbered("units", 0) | _numbered("tens", 20, 10)
SCALES: dict[str, int] = _LEXICON["scales"]
