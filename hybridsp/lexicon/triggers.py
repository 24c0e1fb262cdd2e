"""Lexical triggers: the predicates and operators that each phrase of a question may stand for."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from hybridsp.kb import KnowledgeBase
from hybridsp.lexicon.general import (
    DIMENSIONS,
    FUNCTION_WORDS,
    OPERATOR_PHRASES,
    PLAIN_ADJECTIVES,
    Phrase,
)
from hybridsp.lexicon.question import Match, Question
from hybridsp.lexicon.shortlist import Shortlist
from hybridsp.lexicon.tokens import identifier_words, stem, words
from hybridsp.logic.trees import Builtin, Predicate

Prototypes = Mapping[str, Sequence[str]]
"""The user's words for each predicate or operator, by its name."""

LEARNABLE_OPERATORS = tuple(
    dict.fromkeys(operator for operators in OPERATOR_PHRASES.values() for operator in operators)
)
_TELLING_PREFIX = 5
_NEGATED = {
    Builtin.GREATER_THAN: Builtin.AT_MOST,
    Builtin.LESS_THAN: Builtin.AT_LEAST,
}


class Source(StrEnum):
    """Why a phrase may trigger something, from the best reason to the worst."""

    NAME = "name"  # it is the predicate's name or alias, or a prototype word
    GENERAL = "general"  # the general lexicon lists it
    PART = "part"  # it is one word of the predicate's name
    SIMILAR = "similar"  # it begins like such a word, or is an adjective for it
    OPEN = "open"  # a content word may mean anything


class Trigger(NamedTuple):
    start: int
    end: int
    head: Predicate | Builtin
    source: Source


class Triggers:
    def __init__(self, kb: KnowledgeBase, prototypes: Prototypes) -> None:
        self._named: dict[Phrase, list[Predicate | Builtin]] = defaultdict(list)
        self._words: dict[Predicate, dict[str, str]] = {}  # of its names, each with its stem
        for predicate in kb.relations:
            spellings = (*kb.predicate_words.get(predicate.name, ()), predicate.name)
            phrases = [identifier_words(spelling) for spelling in spellings]
            content = (word for phrase in phrases for word in phrase if word not in FUNCTION_WORDS)
            self._words[predicate] = {word: stem(word) for word in content}
            phrases += map(words, prototypes.get(predicate.name, ()))
            for phrase in dict.fromkeys(tuple(map(stem, phrase)) for phrase in phrases):
                self._named[phrase].append(predicate)
        for operator in LEARNABLE_OPERATORS:
            for spelling in prototypes.get(operator.value, ()):
                self._named[tuple(map(stem, words(spelling)))].append(operator)
        self._longest = max(map(len, (*self._named, *OPERATOR_PHRASES)))
        self._shortlist = Shortlist(kb.schema, {p: [*w.values()] for p, w in self._words.items()})

    def predicates(self, question: Question) -> list[Predicate]:
        """The predicates that a parse of the question may use."""
        return self._shortlist.select(question)

    def find(self, question: Question, predicates: Sequence[Predicate]) -> list[Trigger]:
        """Each pairing of a span with a predicate or operator, once, under its best source."""
        found: dict[tuple[int, int, Predicate | Builtin], Trigger] = {}
        for trigger in (*self._listed(question), *self._guessed(question, predicates)):
            found.setdefault(trigger[:3], trigger)
        return list(found.values())

    def _listed(self, question: Question) -> Iterator[Trigger]:
        tokens = question.tokens
        for start in range(len(tokens)):
            for end in range(start + 1, min(start + self._longest, len(tokens)) + 1):
                for head in self._named.get(tuple(t.stem for t in tokens[start:end]), ()):
                    yield Trigger(start, end, head, Source.NAME)
                for operator in _general_operators(tuple(t.word for t in tokens[start:end])):
                    yield Trigger(start, end, operator, Source.GENERAL)

    def _guessed(self, question: Question, predicates: Sequence[Predicate]) -> Iterator[Trigger]:
        for place, token in enumerate(question.tokens):
            if token.word in FUNCTION_WORDS:
                continue
            dimensions = DIMENSIONS.get(PLAIN_ADJECTIVES.get(token.word, ""), ())
            likenesses = [token.word, *dimensions]
            is_open = not _is_surely_a_constant(question, place)
            for predicate in predicates:
                names = self._words[predicate]
                if token.stem in names.values():
                    yield Trigger(place, place + 1, predicate, Source.PART)
                elif any(_are_alike(one, other) for one in likenesses for other in names):
                    yield Trigger(place, place + 1, predicate, Source.SIMILAR)
                elif is_open:
                    yield Trigger(place, place + 1, predicate, Source.OPEN)
            for operator in LEARNABLE_OPERATORS if is_open else ():
                yield Trigger(place, place + 1, operator, Source.OPEN)


def _general_operators(phrase: Phrase) -> list[Builtin]:
    operators = list(OPERATOR_PHRASES.get(phrase, ()))
    if Builtin.NO in OPERATOR_PHRASES.get(phrase[:1], ()):  # "no later than"
        operators += [_NEGATED[op] for op in OPERATOR_PHRASES.get(phrase[1:], ()) if op in _NEGATED]
    return operators


def _is_surely_a_constant(question: Question, place: int) -> bool:
    """A one-word name may also be a plain word, but a longer name or a number hardly is."""
    return any(
        mention.start <= place < mention.end
        and (
            mention.match is Match.LITERAL
            or (mention.match is Match.EXACT and mention.end - mention.start > 1)
        )
        for mention in question.mentions
    )


def _are_alike(word: str, name: str) -> bool:
    """Whether they share a long beginning, or the name is the word cut short, as in `len`."""
    return len(name) >= 3 and word.startswith(name[:_TELLING_PREFIX])
