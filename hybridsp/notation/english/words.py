"""The English for a schema's predicates and values: their words, part of speech and inflections."""

import re
import tomllib
from collections.abc import Iterable
from datetime import date, datetime, time
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity, Kind, Sort, Value
from hybridsp.notation.names import KnownNames, Names, Slot
from hybridsp.resources import GRAMMARS

_ENGLISH = tomllib.loads((GRAMMARS / "verbaliser.toml").read_text(encoding="utf-8"))
_PREPOSITIONS, _VERBS, _PAST_VERBS = (
    frozenset(_ENGLISH[key].split()) for key in ("prepositions", "verbs", "past_verbs")
)
_WORD_BREAK = re.compile(r"[\s_]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_OPAQUE = re.compile(r"[A-Za-z]{0,3}_?\d+")
_ORDINALS = "second third fourth fifth sixth seventh eighth ninth tenth"
_LARGEST_YEAR = 9999
# With more facts than this for each subject, a property is spoken of in the plural.
_MANY = 1.2


class Speech(Enum):
    NOUN = auto()  # capital: "the capital of", "whose capital is"
    VERB = auto()  # border, flow through: kept in the form that follows "they"
    PAST = auto()  # wrote
    ADJECTIVE = auto()  # located in, important: follows "is"


class Word(NamedTuple):
    text: str
    speech: Speech = Speech.NOUN
    is_many: bool = False
    """For a noun, whether one thing tends to have several."""


class Wording:
    """Words for the predicates and values of one knowledge base, or of none."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._kb = names.kb if isinstance(names, KnownNames) else None
        self.word = lru_cache(maxsize=1 << 12)(self._word)

    def sorts(self, slot: Slot) -> frozenset[Sort]:
        rows = self._kb.schema.signatures.get(slot.predicate, ()) if self._kb else ()
        return frozenset(row[slot.position] for row in rows)

    def sort_of(self, value: Value) -> Sort | None:
        return self._kb.schema.sort_of(value) if self._kb else None

    def is_sort(self, name: str) -> bool:
        """Whether a class says what its members are, as "city" does and "major" does not."""
        return self._kb is not None and Sort(Kind.ENTITY, name) in self._kb.schema.sorts

    def noun(self, sorts: Iterable[Sort]) -> str | None:
        """What to call something of these sorts, if there is one word for it."""
        match list(sorts):
            case [Sort(Kind.ENTITY, name)] if self._names.has(name, 1):
                return self.word(Predicate(name, 1)).text
            case [Sort(kind, _)] if kind is not Kind.ENTITY:
                return kind.value
        return None

    def value(self, value: Value, slot: Slot | None = None) -> str:
        match value:
            case Entity():
                return self._entity(value, slot)
            case bool():
                return str(value).lower()
            case str():
                return f'"{value}"'
            case datetime() if value.time() != time():
                return f"{self.value(value.date())} at {self.value(value.time())}"
            case date():
                return f"{value.day} {value:%B} {value.year}"
            case time():
                return value.isoformat("auto" if value.second else "minutes")
        return f"{value:,}" if abs(value) > _LARGEST_YEAR else str(value)

    def _entity(self, entity: Entity, slot: Slot | None) -> str:
        """Its label, after its sort where something of another sort could be meant."""
        if not (kb := self._kb):
            return entity.local_name.replace("_", " ")
        label = kb.label(entity)
        rivals = set(map(kb.schema.sort_of, kb.find_named(label)))
        if len(rivals & self.sorts(slot) if slot else rivals) < 2:
            return label
        noun = self.noun([kb.schema.sort_of(entity)])
        return f"the {noun} {label}" if noun else label

    def _word(self, predicate: Predicate) -> Word:
        kinds = {sort.kind for sort in self.sorts(Slot(predicate, predicate.arity - 1))}
        to_entity = kinds <= {Kind.ENTITY}
        words = self._spelling(predicate.name)
        if to_entity and predicate.arity > 1 and words[1:] and words[-1].lower() == "id":
            words.pop()
        first, *rest = words
        if rest and first in ("is", "was"):
            return Word(" ".join(rest), Speech.ADJECTIVE)
        if rest and first == "has" and (predicate.arity == 1 or kinds == {Kind.BOOLEAN}):
            return Word(" ".join(["have", *rest]), Speech.VERB)
        if predicate.arity == 1:
            return Word(singular(" ".join(words)))
        if rest and (first == "has" or first in _PREPOSITIONS):
            words = rest
        elif words[-1] in _PREPOSITIONS:
            if singular(first) != first or first in _VERBS:
                return Word(" ".join([singular(first), *rest]), Speech.VERB)
            return Word(" ".join(words), Speech.ADJECTIVE)
        elif to_entity and not rest and singular(first) in _VERBS:
            return Word(singular(first), Speech.VERB)
        elif to_entity and not rest and (first in _PAST_VERBS or _is_regular_past(first)):
            return Word(first, Speech.PAST)
        if to_entity and self._is_many(predicate):
            return Word(singular(" ".join(words)), is_many=True)
        return Word(" ".join(words))

    def _spelling(self, name: str) -> list[str]:
        """The words of the name's last part or, if that is a code such as P36, of its label."""
        own = re.split(r"[.:/](?=\w)", name)[-1]
        if self._kb and _OPAQUE.fullmatch(own):
            own = next(iter(self._kb.predicate_words.get(name, ())), own)
        words = (w if w.isupper() and w[1:] else w.lower() for w in _WORD_BREAK.split(own) if w)
        return " ".join(_ENGLISH["abbreviations"].get(w, w) for w in words).split() or [name]

    def _is_many(self, predicate: Predicate) -> bool:
        relation = self._kb.relations.get(predicate) if self._kb else None
        return bool(relation and relation.index(0).fanout > _MANY)


@lru_cache(maxsize=1 << 12)
def singular(noun: str) -> str:
    head, rest = _head(noun)
    if head.endswith(("ss", "us", "is", "ics")) or len(head) < 3:
        return noun
    return _with_ending(head, _ENGLISH["endings"]) + rest


@lru_cache(maxsize=1 << 12)
def plural(noun: str) -> str:
    """Of a noun, which is also the form of a verb that follows "it"."""
    head, rest = _head(noun)
    if singular(head) != head:
        return noun
    return _with_ending(head, (pair[::-1] for pair in _ENGLISH["endings"])) + rest


def conjugated(word: Word, is_plural: bool, is_negated: bool = False) -> str:
    """The finite verb phrase, up to its object, of anything but a noun."""
    if word.speech is Speech.ADJECTIVE:
        return f"{'are' if is_plural else 'is'}{' not' * is_negated} {word.text}"
    if word.speech is Speech.PAST:
        return f"never {word.text}" if is_negated else word.text
    if is_negated:
        return f"{'do' if is_plural else 'does'} not {word.text}"
    verb, space, rest = word.text.partition(" ")
    return word.text if is_plural else ("has" if verb == "have" else plural(verb)) + space + rest


def with_article(phrase: str) -> str:
    return f"{'an' if re.match('(?!uni|use|eu|one)[aeiou]', phrase) else 'a'} {phrase}"


def ordinal(number: int) -> str:
    """From 2 up."""
    if number - 2 < len(words := _ORDINALS.split()):
        return words[number - 2]
    last = 0 if number % 100 in (11, 12, 13) else number % 10
    return f"{number}{({1: 'st', 2: 'nd', 3: 'rd'}).get(last, 'th')}"


def _is_regular_past(word: str) -> bool:
    return word.endswith("ed") and not word.endswith("eed") and len(word) > 4


def _head(noun: str) -> tuple[str, str]:
    """A phrase up to the word that inflects, as "date" in "date of birth", and what follows."""
    words = noun.split(" ")
    end = next((at for at, word in enumerate(words) if at and word in _PREPOSITIONS), len(words))
    head = " ".join(words[:end])
    return head, noun[len(head) :]


def _with_ending(words: str, changes: Iterable[list[str]]) -> str:
    before, space, last = words.rpartition(" ")
    for old, new in changes:
        if f"^{last}".endswith(old):
            return before + space + (f"^{last}".removesuffix(old) + new)[1:]
    return words
