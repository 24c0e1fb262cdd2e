"""What names mean in a knowledge base, and which name to write for a value.

Readers and writers ask the same index, so a name is written only where it reads back.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary, proxy

import numpy as np

from hybridsp.kb import KnowledgeBase
from hybridsp.kb.arrays import Codes
from hybridsp.kb.dictionary import KIND_CODES
from hybridsp.kb.names import name_key
from hybridsp.kb.relation import Relation
from hybridsp.kb.schema import Schema
from hybridsp.logic.terms import Term
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity, Kind, Value, kind_of, local_name
from hybridsp.notation.tokens import BOOLEANS, is_name, quote, quote_id

EXACT = ""
"""The qualifier of an exact id."""

_MAX_SUGGESTED_FROM = 300_000  # entities and texts; more would take seconds to compare with a name

T = TypeVar("T")


class Reference(NamedTuple):
    """A constant as it is written. The qualifier is a class, a sort or an IRI's parent segment."""

    name: str
    qualifier: str | None = None

    def spell(self, is_reserved: Callable[[str], object] = lambda name: False) -> str:
        """As the lambda and DCS notations write it."""
        if self.qualifier == EXACT:
            return quote_id(self.name)
        parts = [self.name] if self.qualifier is None else [self.qualifier, self.name]
        return ":".join(p if is_name(p) and not is_reserved(p) else quote(p) for p in parts)


class Slot(NamedTuple):
    """One argument position of a predicate."""

    predicate: Predicate
    position: int


key_of = lru_cache(maxsize=1 << 12)(name_key)


def prefer(choices: Sequence[T], test: Callable[[T], object]) -> Sequence[T]:
    """The choices that pass a test, or all of them if none does."""
    return choices if len(choices) < 2 else [c for c in choices if test(c)] or choices


class Names:
    """Names with no knowledge base: each means just what is written."""

    schema: Schema | None = None

    def predicates(self, name: str) -> Sequence[Predicate]:
        """The known predicates that a name may mean, by rising arity."""
        return ()

    def has(self, name: str, arity: int) -> bool:
        return arity in [predicate.arity for predicate in self.predicates(name)]

    def values(self, reference: Reference, *, every: bool = False) -> Sequence[Value]:
        """What a constant may mean. Of two kinds, the one that comes first is preferred.

        As in Turtle, `city:columbus` is that very IRI, unless `every` city so labelled is wanted.
        """
        qualifier = reference.qualifier and key_of(reference.qualifier)
        if qualifier == Kind.TEXT:
            return [reference.name]
        if qualifier == Kind.BOOLEAN and reference.name in BOOLEANS:
            return [BOOLEANS[reference.name]]
        found = self._look_up(reference)
        if every or qualifier is None:
            return found
        return prefer(found, lambda entity: key_of(str(entity)) == key_of(reference.name))

    def narrow(self, choices: Sequence[Value], slot: Slot, *, by_sort: bool) -> Sequence[Value]:
        """The choices whose kind, or whose sort, a predicate has in one position."""
        schema = self.schema
        if schema is None or len(choices) < 2:
            return choices
        sorts = {row[slot.position] for row in schema.signatures.get(slot.predicate, ())}
        if by_sort:
            return prefer(choices, lambda value: schema.sort_of(value) in sorts)
        kinds = {sort.kind for sort in sorts}
        return prefer(choices, lambda value: kind_of(value) in kinds)

    def reference(self, value: Entity | str, slot: Slot | None = None) -> Reference:
        """The shortest name that means this value alone, if given in that position."""
        if isinstance(value, str):
            return self._first_unique(value, [Reference(value)], slot) or Reference(value, "text")
        return self._first_unique(value, self.spellings(value), slot) or Reference(value.id, EXACT)

    def spellings(self, entity: Entity) -> Iterator[Reference]:
        """Names that may mean an entity, the best first."""
        qualifier, colon, name = entity.id.partition(":")
        if "://" not in entity.id:
            yield Reference(name, qualifier) if colon and qualifier else Reference(entity.id)

    def _look_up(self, reference: Reference) -> Sequence[Value]:
        name, qualifier = reference
        return [Entity(name if qualifier in (None, EXACT, Kind.ENTITY) else f"{qualifier}:{name}")]

    def _first_unique(
        self, value: Value, references: Iterable[Reference], slot: Slot | None
    ) -> Reference | None:
        for reference in references:
            choices = self.values(reference)
            choices = of_first_kind(self.narrow(choices, slot, by_sort=False) if slot else choices)
            if list(self.narrow(choices, slot, by_sort=True) if slot else choices) == [value]:
                return reference
        return None


def of_first_kind(choices: Sequence[Value]) -> Sequence[Value]:
    return prefer(choices, lambda value: kind_of(value) is kind_of(choices[0]))


class KnownNames(Names):
    """The names of a knowledge base. Each index is built when it is first needed."""

    schema: Schema

    def __init__(self, kb: KnowledgeBase) -> None:
        self.kb = kb
        self.schema = kb.schema
        self.readers: dict[str, Callable[[str], Term]] = {}
        """By notation, each with the shapes of text that it has read."""
        self._remembered = lru_cache(maxsize=1 << 12)(self._find)
        self._meanings = lru_cache(maxsize=1 << 12)(self._find_predicates)

    def predicates(self, name: str) -> Sequence[Predicate]:
        return self._meanings(name)

    def spellings(self, entity: Entity) -> Iterator[Reference]:
        local, label = entity.local_name, self.kb.label(entity)
        joined = label.replace(" ", "_")
        names = [joined if is_name(joined) else label, local]
        # An opaque id may be shorter than the label, but tells the reader nothing.
        if not set(key_of(local).split()).isdisjoint(key_of(label).split()):
            names.sort(key=lambda name: (len(name), name != local))
        references = [Reference(name, q) for q in self.qualifiers(entity) for name in names]
        yield Reference(names[0])
        yield from sorted([Reference(names[1]), *references], key=lambda ref: ref.name != names[0])

    def qualifiers(self, entity: Entity) -> list[str]:
        """The entity's sort, and the parent segment of its IRI."""
        parent = re.sub("[^/#]*[/#]*$", "", entity.id) if "://" in entity.id else ""
        return [name for name in (self.schema.sort_of(entity).name, local_name(parent)) if name]

    def are_linked(self, entity: Value, others: Iterable[Value]) -> bool:
        """Whether some fact of two places leads from an entity to one of the others."""
        return not set(others).isdisjoint(self._neighbours(entity, 0))

    def predicate_names(self) -> list[str]:
        return sorted({predicate.name for predicate in self.kb.relations})

    def constant_names(self) -> list[str]:
        """The names to suggest in place of an unknown one."""
        return self._constant_names

    def _find_predicates(self, name: str) -> Sequence[Predicate]:
        found = self._predicates.get(key_of(name)) or ("." in name and self._columns(name)) or ()
        spelled = {predicate.arity for predicate in found if predicate.name == name}
        return [p for p in found if p.name == name or p.arity not in spelled]

    def _look_up(self, reference: Reference) -> Sequence[Value]:
        return self._remembered(reference)

    def _find(self, reference: Reference) -> Sequence[Value]:
        name, qualifier = reference
        if qualifier == EXACT or "://" in name:
            if self.kb.dictionary.find(Entity(name)) is not None:
                return [Entity(name)]
            if qualifier == EXACT:
                return []
        named = self.kb.find_named(name)
        spelled = [] if named and qualifier else self.kb.find_texts(name)
        texts = prefer(spelled, lambda text: text == name)
        owners = () if named else dict.fromkeys(o for t in texts for o in self._neighbours(t, 1))
        if qualifier is None:
            return [*named, *texts, *owners]
        entities = [value for value in named or owners if isinstance(value, Entity)]
        return [entity for entity in entities if self._qualifies(qualifier, entity)]

    def _qualifies(self, qualifier: str, entity: Entity) -> bool:
        key = key_of(qualifier)
        if key in (Kind.ENTITY, key_of(self.schema.sort_of(entity).name)):
            return True
        if key in map(key_of, self.qualifiers(entity)):
            return True
        code = self.kb.dictionary.find(entity)
        return any(len(_rows(members, 0, code)) for members in self._classes(qualifier))

    def _classes(self, name: str) -> Iterator[Relation]:
        for predicate in self._predicates.get(key_of(name), ()):
            if predicate.arity == 1:
                yield self.kb.relations[predicate]

    def _columns(self, name: str) -> list[Predicate]:
        """What `table.column` means where no other table has that column."""
        return [
            predicate
            for dot in re.finditer(r"\.", name)
            for rows in self._classes(name[: dot.start()])
            for predicate in self._predicates.get(key_of(name[dot.end() :]), ())
            if np.isin(self.kb.relations[predicate].columns[0], rows.columns[0]).any()
        ]

    def _neighbours(self, value: Value, position: int) -> Iterator[Value]:
        """The other ends of the two-place facts that have a value in one position."""
        code, sort = self.kb.dictionary.find(value), self.schema.sort_of(value)
        for predicate, signature in self.schema.signatures.items():
            if predicate.arity == 2 and any(row[position] == sort for row in signature):
                relation = self.kb.relations[predicate]
                ends = relation.columns[1 - position][_rows(relation, position, code)]
                yield from self.kb.dictionary.decode(ends)

    @cached_property
    def _predicates(self) -> dict[str, list[Predicate]]:
        index = defaultdict(list)
        for predicate in sorted(self.kb.relations, key=lambda predicate: predicate.arity):
            index[key_of(predicate.name)].append(predicate)
        return dict(index)

    @cached_property
    def _constant_names(self) -> list[str]:
        kb = self.kb
        kinds = kb.dictionary.kinds[: len(kb.dictionary.values)]
        texts = np.flatnonzero(kinds == KIND_CODES[Kind.TEXT])
        if len(kb.entities) + len(texts) > _MAX_SUGGESTED_FROM:
            return []
        names = [
            name_key(name)
            for entity in kb.entities
            for name in (entity.local_name, kb.label(entity), *kb.aliases.get(entity, ()))
        ]
        return [*dict.fromkeys(names + sorted(name_key(str(text)) for text in kb.shown(texts)))]


def _rows(relation: Relation, position: int, code: int | None) -> Codes:
    """The rows that have a value in one position."""
    keys, rows, _ = relation.index(position)
    return rows[:0] if code is None else rows[slice(*keys.searchsorted([code, code + 1]))]


_INDEXES: WeakKeyDictionary[KnowledgeBase, KnownNames] = WeakKeyDictionary()


def names_of(kb: KnowledgeBase | None) -> Names:
    if kb is None:
        return Names()
    # A strong reference would keep the key alive.
    return _INDEXES.get(kb) or _INDEXES.setdefault(kb, KnownNames(proxy(kb)))
