"""What a question's own writing says of where its names are: capitals, quotes and plain words."""

import re
from collections.abc import Sequence

from hybridsp.kb import KnowledgeBase
from hybridsp.lexicon.general import FUNCTION_WORDS, Phrase
from hybridsp.lexicon.linking_words import COMMON_WORDS, DETERMINERS
from hybridsp.lexicon.tokens import Token, identifier_words, stem

_QUOTED = re.compile(r"""(?<!\w)(?:["“„«].+?["”“»]|['‘`].+?['’`](?!\w))""")


class SchemaWords:
    """The stems of the predicates' names."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self.phrases: set[Phrase] = {
            tuple(map(stem, identifier_words(spelling)))
            for name, _ in kb.relations
            for spelling in (name, *kb.predicate_words.get(name, ()))
        }
        self.stems = {part for phrase in self.phrases for part in phrase}


class Wording:
    """Spans are `[start, end)` in tokens."""

    def __init__(self, text: str, tokens: Sequence[Token], schema: SchemaWords) -> None:
        self.tokens = tokens
        self._text = text
        self._schema = schema
        self._quoted = {self._span_within(*found.span()) for found in _QUOTED.finditer(text)}
        self._capitals = self._telling_capitals()

    def typed(self, start: int, end: int) -> str:
        return self._text[self.tokens[start].start : self.tokens[end - 1].end]

    def is_common(self, place: int) -> bool:
        return self.tokens[place].word in COMMON_WORDS

    def is_telling(self, place: int) -> bool:
        """Whether the word is neither a common one, nor the schema's, nor a number."""
        token = self.tokens[place]
        is_plain = self.is_common(place) or token.stem in self._schema.stems
        return token.word[:1].isalpha() and not is_plain

    def is_quoted(self, start: int, end: int) -> bool:
        return (start, end) in self._quoted

    def stands_out(self, start: int, end: int) -> bool:
        """Whether quotes or capitals mark the span as a name."""
        return self.is_quoted(start, end) or not self._capitals.isdisjoint(range(start, end))

    def is_played_down(self, start: int, end: int) -> bool:
        """Whether the span has no capital, in a question that bothers with them."""
        is_lower = self.typed(start, end).islower()
        return bool(self._capitals) and is_lower and not self.is_quoted(start, end)

    def reads_as_common(self, start: int, end: int) -> bool:
        return all(map(self.is_common, range(start, end))) and not self.stands_out(start, end)

    def reads_as_schema(self, start: int, end: int) -> bool:
        if tuple(token.stem for token in self.tokens[start:end]) not in self._schema.phrases:
            return False
        if start and self.tokens[start - 1].word in DETERMINERS:
            return not self.is_quoted(start, end)
        return not self.stands_out(start, end)

    def _span_within(self, first: int, last: int) -> tuple[int, int]:
        return sum(t.start < first for t in self.tokens), sum(t.end <= last for t in self.tokens)

    def _telling_capitals(self) -> set[int]:
        """The words with a capital, unless it is owed to their place, a headline or caps lock."""
        later = list(enumerate(self.tokens))[1:]
        lower = {token.word for _, token in later if token.text.islower()}
        capitals = {p for p, token in later if token.text not in (token.text.lower(), "I")}
        raised = [p for p in capitals if self.tokens[p].text.istitle() and not self.is_telling(p)]
        is_headline = lower <= FUNCTION_WORDS and any(p - min(raised) > 1 for p in raised)
        return set() if is_headline or self._text.isupper() else capitals
