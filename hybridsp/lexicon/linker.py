"""Entity linking: every span of a raw question that names a constant, under each of its sorts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property

import numpy as np

from hybridsp.errors import QuestionError
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.dictionary import KIND_CODES
from hybridsp.lexicon.general import FUNCTION_WORDS, OPENERS, OPERATOR_PHRASES, Phrase
from hybridsp.lexicon.literals import find_literals
from hybridsp.lexicon.question import Match, Mention, Question
from hybridsp.lexicon.tokens import Token, identifier_words, stem, tokenize, words
from hybridsp.logic.values import Entity, Kind, Sort, Value

MAX_QUESTION_WORDS = 50
MAX_QUESTION_CHARACTERS = 2_000

_MAX_NAME_WORDS = 20
_MAX_KEY_LENGTH = 12
# A word that more names than this contain does not point to any of them.
_MAX_NAMES_OF_A_PART = 2

Name = tuple[Value, str]
"""A constant, and a name of it as the knowledge base spells it."""


class Linker:
    def __init__(self, kb: KnowledgeBase | None) -> None:
        """With no knowledge base, only numbers, dates and times are linked."""
        self._kb = kb
        self._names: dict[Phrase, list[Name]] = defaultdict(list)
        self._keys: dict[Phrase, list[Name]] = defaultdict(list)
        self._dates: list[date] = []
        if kb:
            self._index(kb)

    def link(self, text: str) -> Question:
        tokens = tokenize(text[: MAX_QUESTION_CHARACTERS + 1])
        if len(tokens) > MAX_QUESTION_WORDS or len(text) > MAX_QUESTION_CHARACTERS:
            raise QuestionError(
                f"the question is longer than the limit of {MAX_QUESTION_WORDS} words "
                f"or {MAX_QUESTION_CHARACTERS:,} characters"
            )
        if not tokens:
            raise QuestionError("the question is empty: it has no words")
        if (
            OPENERS.get(tokens[0].word) == "truth"
            and tokens[1:]
            and tokens[1].start == tokens[0].end
        ):
            tokens = (tokens[0], *tokens[2:])  # "Isn't it?" asks the same as "Is it?"
        mentions = list(self._whole_names(tokens))
        mentions += find_literals([token.word for token in tokens], self._dates)
        mentions = [_marked_if_nested(mention, mentions) for mention in mentions]
        mentions += self._partial_names(tokens, mentions)
        return Question(text, tokens, tuple(mentions))

    def _index(self, kb: KnowledgeBase) -> None:
        for entity in kb.entities:
            if entity in kb.labels:
                self._names[words(kb.labels[entity])].append((entity, kb.labels[entity]))
            elif kb.schema.sort_of(entity) not in kb.schema.events:
                self._names[identifier_words(entity.local_name)].append((entity, kb.label(entity)))
            for alias in kb.aliases.get(entity, ()):
                self._names[words(alias)].append((entity, alias))
        for value in kb.dictionary.values:
            if isinstance(value, date):
                self._dates.append(value)
            elif isinstance(value, str) and value.count(" ") < _MAX_NAME_WORDS:
                self._names[words(value)].append((value, value))
        for entity, key in _keys(kb):
            self._keys[words(key)].append((entity, key))

    def _whole_names(self, tokens: Sequence[Token]) -> Iterator[Mention]:
        uses_capitals = any(token.text != token.text.lower() for token in tokens[1:])
        for start in range(len(tokens)):
            for end in range(start + 1, min(start + _MAX_NAME_WORDS, len(tokens)) + 1):
                phrase = tuple(token.word for token in tokens[start:end])
                if phrase in self._names:
                    typed = " ".join(token.text for token in tokens[start:end])
                    common = _is_common(phrase) and (not start or typed.islower())
                    for sort, values, match in self._readings(phrase, typed, uses_capitals, common):
                        yield Mention(start, end, values, sort, match)

    def _readings(
        self, phrase: Phrase, typed: str, uses_capitals: bool, common: bool
    ) -> Iterator[tuple[Sort, tuple[Value, ...], Match]]:
        names = self._names[phrase]
        if common:  # "in" is not the abbreviation of Indiana, though "IN" is
            for sort, group in self._by_sort(name for name in names if isinstance(name[0], Entity)):
                yield sort, _values(group), Match.COMMON
            return
        # Case is evidence only where the question bothers with it.
        fitting = {name for name in names if name[1].islower() == typed.islower()}
        if not uses_capitals or not (fitting or typed.islower()):
            fitting = set(names)
        for sort, group in self._by_sort(names):
            exact = [name for name in group if name in fitting]
            yield sort, _values(exact or group), Match.EXACT if exact else Match.CASELESS
        keys = (key for key in self._keys.get(phrase, ()) if key[0] not in _values(names))
        for sort, group in self._by_sort(keys):
            yield sort, _values(group), Match.KEY

    def _partial_names(self, tokens: Sequence[Token], found: list[Mention]) -> list[Mention]:
        covered = {place for mention in found for place in range(mention.start, mention.end)}
        return [
            Mention(place, place + 1, (value,), sort, Match.PARTIAL)
            for place, token in enumerate(tokens)
            if place not in covered and not _is_common((token.word,))
            for sort, group in self._by_sort(self._parts.get(token.stem, ()))
            for value in _values(group)
        ]

    @cached_property
    def _parts(self) -> dict[str, list[Name]]:
        """The names that each telling word is part of."""
        parts: dict[str, list[Phrase]] = defaultdict(list)
        for phrase in self._names:
            for word in phrase:
                if len(word) > 2 and word.isalpha():
                    parts[stem(word)].append(phrase)
        for predicate in self._kb.relations if self._kb else ():
            for word in identifier_words(predicate.name):
                parts.pop(stem(word), None)
        return {
            part: [name for phrase in phrases for name in self._names[phrase]]
            for part, phrases in parts.items()
            if len(phrases) <= _MAX_NAMES_OF_A_PART
        }

    def _by_sort(self, names: Iterable[Name]) -> Iterable[tuple[Sort, list[Name]]]:
        groups = defaultdict(list)
        for name in names:
            assert self._kb
            groups[self._kb.schema.sort_of(name[0])].append(name)
        return groups.items()


def _keys(kb: KnowledgeBase) -> Iterator[tuple[Entity, str]]:
    """The short texts of each property that never gives two entities the same one."""
    for relation in kb.relations.values():
        owners, texts = relation.columns[0], relation.columns[-1]
        is_text = (kb.dictionary.kinds[texts] == KIND_CODES[Kind.TEXT]).all()
        if is_text and len(np.unique(texts)) == len(texts):
            for owner, text in zip(*map(kb.dictionary.decode, (owners, texts)), strict=True):
                if isinstance(owner, Entity) and len(str(text)) <= _MAX_KEY_LENGTH:
                    yield owner, str(text)


def _values(names: Iterable[Name]) -> tuple[Value, ...]:
    return tuple(dict.fromkeys(value for value, _ in names))


def _is_common(phrase: Phrase) -> bool:
    return all(word in FUNCTION_WORDS or (word,) in OPERATOR_PHRASES for word in phrase)


def _marked_if_nested(mention: Mention, others: Iterable[Mention]) -> Mention:
    length = mention.end - mention.start
    is_nested = mention.match is not Match.YEAR and any(
        other.start <= mention.start and mention.end <= other.end
        for other in others
        if other.end - other.start > length and other.match is not Match.COMMON
    )
    return replace(mention, match=Match.NESTED) if is_nested else mention
