"""Which tables and columns hold each predicate's facts, where they did not come from tables."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from sqlglot import exp

from hybridsp.errors import InexpressibleError
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.dictionary import KIND_CODES
from hybridsp.kb.schema import Schema
from hybridsp.logic.terms import Term
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity, Kind, Value, kind_of
from hybridsp.notation.queries.views import views_of
from hybridsp.notation.sql import terms as sql
from hybridsp.notation.sql.terms import Sql

_ENTITIES = "entities"
_PLAIN_TYPES = {Kind.NUMBER: "NUMERIC", Kind.BOOLEAN: "BOOLEAN"}


class Space(NamedTuple):
    """Values that SQL can compare with each other. No two spaces share a value."""

    kind: Kind
    table: str = ""
    """For entities, the table whose rows they are. With none, each is its own name."""


class Place(NamedTuple):
    """One argument of a predicate, as an expression over the columns of its source."""

    space: Space
    value: Sql | None = None
    """None for a row itself: that of the source or, with a `link`, the one that it leads to."""
    link: tuple[tuple[Sql, Sql], ...] = ()
    """Equal expressions, over the source's columns and over those of the space's table."""


class Source(NamedTuple):
    """Each row of a table that meets the conditions is a fact."""

    table: str
    places: tuple[Place, ...]
    conditions: tuple[Sql, ...] = ()
    members: Sql | None = None
    """A table of a list's members. Each makes a fact, in which `sql.member` stands for it."""


class SqlMapping:
    """With no knowledge base, each predicate is a table of that name, and entities are texts."""

    dialect = "sqlite"
    schema: Schema | None = None
    views: Mapping[Predicate, Term] = {}

    def sources(self, predicate: Predicate) -> Sequence[Source]:
        places = (Place(Space(Kind.NUMBER), sql.column(name)) for name in _headers(predicate))
        return [Source(predicate.name, tuple(places))]

    def entity_sources(self) -> Sequence[Source]:
        raise InexpressibleError("it takes a knowledge base to say which entities there are")

    def space_of(self, value: Value) -> Space:
        return Space(Kind.NUMBER)  # nothing is known to differ in kind, or to lack an order

    def literal(self, value: Value) -> Sql:
        return sql.literal(value)

    def description(self, value: Value) -> Sequence[tuple[Predicate, Value]] | None:
        """For a row that no literal stands for, the facts that single it out."""
        return None

    def table(self, name: str) -> exp.Table:
        return sql.table(name)

    def identity(self, table: str) -> Sql:
        """What tells a table's rows apart."""
        return sql.column("id")

    def label(self, table: str) -> Sql:
        return sql.column("label")

    def null(self, space: Space) -> Sql:
        """PostgreSQL would take two NULLs in a union for text, unless they are given a type."""
        return exp.cast(exp.null(), _PLAIN_TYPES.get(space.kind, "TEXT"))


class PlainTable(NamedTuple):
    name: str
    definition: str
    """Its CREATE TABLE statement."""
    rows: list[tuple[str | int | float | bool, ...]]


class PlainLayout(SqlMapping):
    """The database that `tables` gives."""

    schema: Schema

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb, self.schema, self.views = kb, kb.schema, views_of(kb)
        self._sources: dict[Predicate, list[Source]] = {}
        taken = {_ENTITIES}
        for predicate, signature in sorted(kb.schema.signatures.items()):
            for kinds in sorted({tuple(sort.kind for sort in row) for row in signature}):
                name = predicate.name
                while name.casefold() in taken:
                    name += "_"
                taken.add(name.casefold())
                places = map(Place, map(_plain_space, kinds), map(sql.column, _headers(predicate)))
                self._sources.setdefault(predicate, []).append(Source(name, tuple(places)))

    def sources(self, predicate: Predicate) -> Sequence[Source]:
        return self._sources.get(predicate, ())

    def entity_sources(self) -> Sequence[Source]:
        return [Source(_ENTITIES, (Place(_plain_space(Kind.ENTITY)),))]

    def space_of(self, value: Value) -> Space:
        return _plain_space(kind_of(value))

    def tables(self) -> Iterator[PlainTable]:
        kb = self._kb
        named = [(entity.id, kb.label(entity)) for entity in kb.entities]
        yield _plain_table(_ENTITIES, {"id": Kind.TEXT, "label": Kind.TEXT}, named)
        for predicate, sources in self._sources.items():
            for source in sources if predicate not in self.views else ():
                kinds = [place.space.kind for place in source.places]
                codes = kb.relations[predicate].columns
                fits = [
                    kb.dictionary.kinds[c] == KIND_CODES[k]
                    for c, k in zip(codes, kinds, strict=True)
                ]
                chosen = np.all(fits, axis=0)
                cells = (map(_plain_cell, kb.dictionary.decode(c[chosen])) for c in codes)
                headers = dict(zip(_headers(predicate), kinds, strict=True))
                yield _plain_table(source.table, headers, list(zip(*cells, strict=True)))


def _headers(predicate: Predicate) -> list[str]:
    further = (f"object{place}" for place in range(2, predicate.arity))
    return ["subject", "object", *further][: predicate.arity]


def _plain_space(kind: Kind) -> Space:
    return Space(kind, _ENTITIES if kind is Kind.ENTITY else "")


def _plain_cell(value: Value) -> str | int | float | bool:
    if isinstance(value, Entity):
        return value.id
    return value if isinstance(value, str | int | float) else value.isoformat()


def _plain_table(
    name: str, headers: Mapping[str, Kind], rows: Sequence[tuple[str | int | float | bool, ...]]
) -> PlainTable:
    columns = ", ".join(f'"{h}" {_PLAIN_TYPES.get(kind, "TEXT")}' for h, kind in headers.items())
    return PlainTable(name, f"CREATE TABLE {sql.table(name).sql()} ({columns})", list(rows))
