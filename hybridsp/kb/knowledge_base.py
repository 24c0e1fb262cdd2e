"""A knowledge base: indexed facts, the names of its entities, and its schema."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from datetime import date, time
from functools import cached_property
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, Self

from numpy.typing import NDArray

from hybridsp.errors import FileError
from hybridsp.kb.dictionary import Codes, Dictionary
from hybridsp.kb.facts import Facts
from hybridsp.kb.loaders import load_facts
from hybridsp.kb.names import name_key
from hybridsp.kb.relation import Relation
from hybridsp.kb.schema import Schema
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity, Sort
from hybridsp.resources import BUNDLED_FACTS

Arrays = dict[str, NDArray[Any]]


class KnowledgeBase:
    def __init__(self, facts: Facts, sources: Sequence[Path] = ()) -> None:
        self.sources = tuple(sources)
        self.dictionary = Dictionary()
        self.relations: dict[Predicate, Relation] = {}
        for predicate, rows in sorted(facts.rows.items()):
            codes = self.dictionary.encode_all(chain.from_iterable(rows))
            self.relations[predicate] = Relation.distinct(list(codes.reshape(len(rows), -1).T))
        classes = [predicate for predicate in self.relations if predicate.arity == 1]
        self._add_flags()
        labelled = self.dictionary.encode_all(facts.labels)
        self.entities = [value for value in self.dictionary.values if isinstance(value, Entity)]
        self.entity_codes = self.dictionary.encode_all(self.entities)
        self.labels = facts.labels
        self.aliases = dict(facts.aliases)
        self.predicate_words = dict(facts.predicate_words)
        self.notes = facts.notes
        self._stored = len(self.dictionary.values)
        self.schema = Schema(self.dictionary, self.relations, classes, labelled)

    @classmethod
    def load(cls, *paths: str | PathLike[str]) -> Self:
        """Read files, or folders of them, as one knowledge base. With none, the bundled one."""
        if "" in paths:  # as from an unset shell variable; Path would take it for "."
            raise FileError("the path of the knowledge base is empty")
        sources = [Path(path) for path in paths] or [BUNDLED_FACTS]
        return cls(load_facts(sources), [source.resolve() for source in sources])

    def label(self, entity: Entity) -> str:
        """The name that answers show."""
        return self.labels.get(entity) or entity.local_name

    def shown(self, codes: Codes) -> list[str | int | float | bool]:
        """Each value as an answer shows it: a label, text, number, boolean, or ISO date or time."""
        return [
            self.label(v)
            if isinstance(v, Entity)
            else (v.isoformat() if isinstance(v, date | time) else v)
            for v in self.dictionary.decode(codes)
        ]

    def find_named(self, text: str) -> list[Entity]:
        """The entities whose id, local name, label or alias has this text's `name_key`."""
        return [value for value in self._named.get(name_key(text), ()) if isinstance(value, Entity)]

    def find_texts(self, text: str) -> list[str]:
        """The text values of the facts that have this text's `name_key`, sorted."""
        return sorted(v for v in self._named.get(name_key(text), ()) if isinstance(v, str))

    def derived(self, name: str, build: Callable[[], Arrays]) -> Arrays:
        """Arrays computed from the facts alone, kept beside the on-disk index if there is one.

        `name` is a file name that carries a version (`linker-1`). The arrays hold numbers or
        bytes, never objects, and may come back read-only.
        """
        return build()

    @cached_property
    def _named(self) -> dict[str, list[Entity | str]]:
        index: dict[str, list[Entity | str]] = defaultdict(list)
        for value in self.dictionary.values[: self._stored]:
            if isinstance(value, Entity):
                names = {value.id, value.local_name, self.label(value)}
                for key in set(map(name_key, names.union(self.aliases.get(value, ())))):
                    index[key].append(value)
            elif isinstance(value, str):
                index[name_key(value)].append(value)
        return index

    def with_relation(
        self, predicate: Predicate, relation: Relation, sorts: Iterable[tuple[Sort, ...]]
    ) -> Self:
        """A copy with one more predicate. `sorts` are what it relates, in case it has no rows."""
        extended = copy(self)
        extended.relations = self.relations | {predicate: relation}
        extended.schema = copy(self.schema)
        signature = self.schema.abstract(relation) if len(relation) else list(sorts)
        extended.schema.signatures = self.schema.signatures | {predicate: signature}
        return extended

    def _add_flags(self) -> None:
        """Let a yes-or-no property also serve as the class of the things that have it."""
        true, false = self.dictionary.encode(True), self.dictionary.encode(False)
        for (name, arity), relation in list(self.relations.items()):
            holds = relation.columns[-1] == true
            if arity == 2 and holds.any() and (holds | (relation.columns[1] == false)).all():
                flagged = Relation([relation.columns[0][holds]])
                self.relations.setdefault(Predicate(name, 1), flagged)
