"""A question as the network divides it. Punctuation counts, since a name may include it."""

from collections.abc import Sequence
from typing import NamedTuple

from hybridsp.lexicon import Question, Token

Span = tuple[int, int]
"""`[start, end)` character offsets."""


class Words(NamedTuple):
    question: Question
    tokens: Sequence[Token]

    @classmethod
    def of(cls, question: Question) -> "Words":
        covered = {place for token in question.tokens for place in range(token.start, token.end)}
        marks = [
            Token(character, character, place, place + 1)
            for place, character in enumerate(question.text)
            if place not in covered and not character.isspace()
        ]
        return cls(question, sorted([*question.tokens, *marks], key=lambda token: token.start))

    def within(self, span: Span) -> range:
        """The places of the words that the characters touch."""
        start, end = span
        places = [
            i for i, token in enumerate(self.tokens) if token.start < end and start < token.end
        ]
        return range(places[0], places[-1] + 1) if places else range(0)

    def of_tokens(self, start: int, end: int) -> range:
        """The places of the words from one of the linker's tokens up to another."""
        return self.within((self.question.tokens[start].start, self.question.tokens[end - 1].end))

    def span(self, places: range) -> Span:
        return self.tokens[places[0]].start, self.tokens[places[-1]].end
