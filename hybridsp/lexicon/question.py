"""A question as the proposers see it: its tokens, and the constants that they may name."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from hybridsp.lexicon.tokens import Token
from hybridsp.logic.terms import Term, constants
from hybridsp.logic.values import Sort, Value


class Match(StrEnum):
    """How a mention's words match what it names. Of a name's matches, earlier ones are better."""

    EXACT = "exact"
    CASELESS = "caseless"  # the question uses capitals, but not as the name does
    NESTED = "nested"  # inside a longer name
    COMMON = "common"  # common words, as in "It", or a predicate's name
    KEY = "key"  # a text that only this entity has, such as an abbreviation
    PARTIAL = "partial"  # part of a name, or another form of its word
    TYPO = "typo"  # a name, or part of one, with a slip or two
    LITERAL = "literal"  # a number, date or time
    YEAR = "year"  # a period (a year, a month, a decade, a day), as its first and last points


FIRM_MATCHES = (Match.EXACT, Match.LITERAL, Match.KEY, Match.YEAR)
GUESSED_MATCHES = (Match.PARTIAL, Match.TYPO)


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    """`[start, end)` in tokens. Mentions may overlap, and a parse need not use them all."""
    values: tuple[Value, ...]
    """All of this sort that bear the name."""
    sort: Sort
    match: Match
    measures: tuple[str, ...] = ()
    """For a quantity such as "5 minutes", the predicates in whose unit the value is given."""


def places_of(mentions: Iterable[Mention]) -> set[int]:
    """The positions of their words."""
    return {place for mention in mentions for place in range(mention.start, mention.end)}


@dataclass(frozen=True)
class Question:
    text: str
    tokens: tuple[Token, ...]
    mentions: tuple[Mention, ...]

    def phrase(self, start: int, end: int) -> str:
        return " ".join(token.word for token in self.tokens[start:end])

    def typed(self, start: int, end: int) -> str:
        """Those words as the user wrote them, where `phrase` has them folded or glossed."""
        return self.text[self.tokens[start].start : self.tokens[end - 1].end]

    def quoted(self, start: int, end: int) -> str:
        """Those words for a message, which must not show a gloss."""
        is_glossed = any(token.foreign for token in self.tokens[start:end])
        typed = self.typed(start, min(end, len(self.tokens))) if is_glossed else None
        return f'"{typed or self.phrase(start, end)}"'

    def places_naming(self, form: Term) -> set[int]:
        """The positions of the words that name the form's constants."""
        used = set(constants(form))
        return places_of(m for m in self.mentions if not used.isdisjoint(m.values))
