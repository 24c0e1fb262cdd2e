"""A knowledge base: indexed facts, the names of its entities, and its schema."""

from collections.abc import Iterable, Sequence
from copy import copy
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Self

from hybridsp.errors import FileError
from hybridsp.kb.dictionary import Dictionary
from hybridsp.kb.facts import Facts
from hybridsp.kb.loaders import load_facts
from hybridsp.kb.relation import Relation
from hybridsp.kb.schema import Schema
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity, Sort
from hybridsp.resources import BUNDLED_FACTS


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
