"""A knowledge base: indexed facts, the names of its entities, and its schema."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, Self, cast

from hybridsp.errors import FileError
from hybridsp.kb.arrays import Arrays, Codes
from hybridsp.kb.compiled import Compiled, compile_facts
from hybridsp.kb.dictionary import Dictionary, Values
from hybridsp.kb.facts import Facts
from hybridsp.kb.index import IndexFolder, load_compiled
from hybridsp.kb.names import AnswerItem, ByEntity, EntityNames, index_texts, texts_named
from hybridsp.kb.relation import Relation
from hybridsp.kb.schema import Schema
from hybridsp.kb.texts import TextIndex
from hybridsp.logic.terms import Term
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity, Kind, Sort, Value
from hybridsp.resources import BUNDLED_FACTS


class Server(Protocol):
    is_sampled: bool
    """Whether it holds facts that were not read."""

    def values(self, form: Term, kb: "KnowledgeBase", budget: int) -> Iterable[Value]:
        """All that a form denotes in the server's facts."""


class KnowledgeBase:
    """Opening one makes no object for each entity or fact: its sequences and mappings are views."""

    def __init__(
        self,
        facts: Facts | Compiled,
        sources: Sequence[Path] = (),
        index: IndexFolder | None = None,
    ) -> None:
        header, arrays = compiled = compile_facts(facts) if isinstance(facts, Facts) else facts
        self.sources: Sequence[Path | str] = tuple(sources)
        """Paths, or a server's URL without its password."""
        self.server: Server | None = None
        """Where forms are run, if the facts here are only the names and a sample."""
        self.index = index
        """Where the facts are kept on disk, if they are."""
        self.dictionary = dictionary = Dictionary(arrays)
        self.relations = compiled.relations()
        self.schema = Schema.unpack(dictionary, header["schema"], arrays["sorts"])
        self.entity_codes = dictionary.of_kind(Kind.ENTITY)
        self.entities = cast("Sequence[Entity]", Values(dictionary, self.entity_codes))
        self.names = names = EntityNames(dictionary, arrays)
        self.labels: Mapping[Entity, str] = ByEntity(dictionary, names.label, names.labelled)
        self.aliases: Mapping[Entity, list[str]] = ByEntity(
            dictionary, names.aliases, names.aliased
        )
        self.predicate_words: dict[str, list[str]] = header["words"]
        self.notes: dict[str, Any] = header["notes"]

    @classmethod
    def load(cls, *paths: str | PathLike[str]) -> Self:
        """Read files, or folders of them, as one knowledge base. With none, the bundled one."""
        if "" in paths:  # as from an unset shell variable; Path would take it for "."
            raise FileError("the path of the knowledge base is empty")
        given = [Path(path) for path in paths] or [BUNDLED_FACTS]
        compiled, index = load_compiled(given)
        return cls(compiled, [source.resolve() for source in given], index)

    @property
    def is_sample(self) -> bool:
        return self.server is not None and self.server.is_sampled

    def label(self, entity: Entity) -> str:
        """The name that answers show."""
        code = self.dictionary.find(entity)
        return entity.local_name if code is None else cast("str", self.names.show(code))

    def shown(self, codes: Codes) -> list[AnswerItem]:
        """Each value as an answer shows it: a label, text, number, boolean, or ISO date or time."""
        return self.names.show_all(codes)

    def find_named(self, text: str) -> list[Entity]:
        """The entities whose id, local name, label or alias has this text's `name_key`."""
        return self.names.named(text, self._entity_index)

    def find_texts(self, text: str) -> list[str]:
        """The text values of the facts that have this text's `name_key`, sorted."""
        return texts_named(text, self.dictionary, self._text_index)

    def derived(self, name: str, build: Callable[[], Arrays]) -> Arrays:
        """Arrays computed from the facts alone, kept beside the on-disk index if there is one.

        `name` is a file name that carries a version (`linker-1`). The arrays hold numbers or
        bytes, never objects, and may come back read-only.
        """
        return self.index.derived(name, build) if self.index else build()

    def with_relation(
        self, predicate: Predicate, relation: Relation, sorts: Iterable[tuple[Sort, ...]]
    ) -> Self:
        """A copy with one more predicate. `sorts` are what it relates, in case it has no rows."""
        extended = copy(self)
        extended.relations = self.relations | {predicate: relation}
        extended.index = self.index and self.index.with_relation(predicate, relation)
        extended.schema = copy(self.schema)
        signature = self.schema.abstract(relation) if len(relation) else list(sorts)
        extended.schema.signatures = self.schema.signatures | {predicate: signature}
        return extended

    @cached_property
    def _entity_index(self) -> TextIndex:
        return TextIndex(self.derived("entity-names", self.names.index_entities)["entries"])

    @cached_property
    def _text_index(self) -> TextIndex:
        return TextIndex(self.derived("texts", partial(index_texts, self.dictionary))["entries"])
