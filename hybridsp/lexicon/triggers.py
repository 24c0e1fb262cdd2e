"""Lexical triggers: the predicates and operators that each phrase of a question may stand for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from hybridsp.kb import KnowledgeBase
from hybridsp.lexicon.general import (
    DEGREES,
    FUNCTION_WORDS,
    OPENERS,
    OPERATOR_PHRASES,
    PLAIN_ADJECTIVES,
    Phrase,
)
from hybridsp.lexicon.question import Match, Question
from hybridsp.lexicon.shortlist import Shortlist
from hybridsp.lexicon.thesaurus import base
from hybridsp.lexicon.tokens import words
from hybridsp.lexicon.vocabulary import Vocabulary
from hybridsp.logic.trees import Builtin, Predicate

Prototypes = Mapping[str, Sequence[str]]
"""The user's words for each predicate or operator, by its name."""

LEARNABLE_OPERATORS = tuple(
    dict.fromkeys(operator for operators in OPERATOR_PHRASES.values() for operator in operators)
)
_NEGATED = {
    Builtin.GREATER_THAN: Builtin.AT_MOST,
    Builtin.LESS_THAN: Builtin.AT_LEAST,
}
_REVERSALS = (
    (Builtin.ARGMAX, Builtin.ARGMIN),
    (Builtin.GREATER_THAN, Builtin.LESS_THAN),
    (Builtin.AT_LEAST, Builtin.AT_MOST),
)
_REVERSED = dict(_REVERSALS) | {other: one for one, other in _REVERSALS}


class Source(StrEnum):
    """Why a phrase may trigger something, from the best reason to the worst."""

    NAME = "name"  # it is the predicate's name or alias, or a prototype word
    GENERAL = "general"  # the general lexicon lists it
    OPPOSITE = "opposite"  # the reverse of that, for a measure that runs the other way
    PART = "part"  # it is one word of the predicate's name
    SIMILAR = "similar"  # it has the root of such a word, or is an adjective for it
    RELATED = "related"  # the thesaurus leads from it to such a word
    LOOKALIKE = "lookalike"  # it begins like such a word
    OPEN = "open"  # a content word may mean anything


def best_source(sources: Iterable[Source]) -> Source | None:
    return min(sources, key=list(Source).index, default=None)


class Trigger(NamedTuple):
    start: int
    end: int
    head: Predicate | Builtin
    source: Source


class Triggers:
    def __init__(self, kb: KnowledgeBase, prototypes: Prototypes) -> None:
        self.vocabulary = vocabulary = Vocabulary(kb)
        self._named: dict[Phrase, list[Predicate | Builtin]] = defaultdict(list)
        for predicate in kb.relations:
            phrases = [*vocabulary.names.get(predicate, ())]
            self._name(predicate, phrases + list(map(words, prototypes.get(predicate.name, ()))))
        for operator in LEARNABLE_OPERATORS:
            self._name(operator, map(words, prototypes.get(operator.value, ())))
        self._longest = max(map(len, (*self._named, *OPERATOR_PHRASES)))
        self._shortlist = Shortlist(kb.schema, vocabulary.stems)

    def predicates(self, question: Question) -> list[Predicate]:
        """The predicates that a word of the question may mean with no evidence."""
        return self._shortlist.select(question)

    def find(self, question: Question, predicates: Sequence[Predicate]) -> list[Trigger]:
        """Each pairing of a span with a predicate or operator, once, under its best source."""
        return _distinct([*self.listed(question), *_open(question, predicates)])

    def listed(self, question: Question) -> list[Trigger]:
        """The triggers for which the lexicon has a reason."""
        return _distinct([*self._phrases(question), *self._suggested(question)])

    def _name(self, head: Predicate | Builtin, phrases: Iterable[Phrase]) -> None:
        for phrase in dict.fromkeys(tuple(map(base, phrase)) for phrase in phrases):
            self._named[phrase].append(head)

    def _phrases(self, question: Question) -> Iterator[Trigger]:
        spoken = tuple(token.word for token in question.tokens)
        unglossed = tuple(token.foreign or token.word for token in question.tokens)
        wordings = [tuple(map(base, said)) for said in dict.fromkeys((spoken, unglossed))]
        for start in range(len(spoken)):
            for end in range(start + 1, min(start + self._longest, len(spoken)) + 1):
                for bases in wordings:
                    for head in self._named.get(bases[start:end], ()):
                        yield Trigger(start, end, head, Source.NAME)
                for operator in _general_operators(spoken[start:end]):
                    yield Trigger(start, end, operator, Source.GENERAL)
                    if self.vocabulary.opposite_measures(PLAIN_ADJECTIVES.get(spoken[end - 1], "")):
                        yield Trigger(start, end, _REVERSED[operator], Source.OPPOSITE)

    def _suggested(self, question: Question) -> Iterator[Trigger]:
        vocabulary = self.vocabulary
        has_begun = False
        for place, token in enumerate(question.tokens):
            word = token.word
            # Once the question has begun, "who" and "where" only open a relative clause.
            if word in FUNCTION_WORDS or (has_begun and word in OPENERS):
                continue
            has_begun = True
            plain, is_graded = PLAIN_ADJECTIVES.get(word, ""), DEGREES.get(word) != "adjective"
            suggestions = {
                Source.PART: vocabulary.containing(word),
                Source.SIMILAR: vocabulary.sharing_root(word)
                + vocabulary.measures(plain, opposite_too=is_graded),
                Source.RELATED: vocabulary.related_to(word)
                + vocabulary.measures(plain, opposite_too=is_graded, loosely=True),
                Source.LOOKALIKE: vocabulary.looking_like(word),
            }
            for source, predicates in suggestions.items():
                yield from (Trigger(place, place + 1, p, source) for p in predicates)


def _open(question: Question, predicates: Sequence[Predicate]) -> Iterator[Trigger]:
    for place, token in enumerate(question.tokens):
        if token.word not in FUNCTION_WORDS and not _is_surely_a_constant(question, place):
            heads: list[Predicate | Builtin] = [*predicates, *LEARNABLE_OPERATORS]
            yield from (Trigger(place, place + 1, head, Source.OPEN) for head in heads)


def _distinct(triggers: Iterable[Trigger]) -> list[Trigger]:
    found: dict[tuple[int, int, Predicate | Builtin], Trigger] = {}
    for trigger in triggers:
        found.setdefault(trigger[:3], trigger)
    return list(found.values())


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
