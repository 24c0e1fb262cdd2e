"""How the facts of a PostgreSQL database are found in it."""

from collections.abc import Sequence
from datetime import date, datetime, time
from typing import TypedDict

from sqlglot import exp

from hybridsp.kb import KnowledgeBase
from hybridsp.kb.loaders.provenance import TableLayout
from hybridsp.logic.values import Kind, Value
from hybridsp.notation.sql import terms as sql
from hybridsp.notation.sql.mapping import Space
from hybridsp.notation.sql.spellings import TableSpellings
from hybridsp.notation.sql.table_mapping import TableMapping
from hybridsp.notation.sql.terms import Sql

NOTE = "postgresql"
"""In `KnowledgeBase.notes`: a `ServerTable` for each table, by its name in the layouts."""

ROW_ADDRESS = sql.joined(*(sql.as_text(sql.column(name)) for name in ("tableoid", "ctid")))
"""What tells apart the rows of a table with no key, in all its partitions."""

_TYPES = {Kind.NUMBER: "NUMERIC", Kind.BOOLEAN: "BOOLEAN", Kind.DATE: "DATE", Kind.TIME: "TIME"}


class ServerTable(TypedDict):
    schema: str
    casts: dict[str, list[str]]
    """By column, the types that it goes through to become a plain number or text."""
    spellings: TableSpellings


def cast_column(name: str, types: Sequence[str]) -> Sql:
    value: Sql = sql.column(name)
    for type_ in types:
        value = exp.cast(value, type_)
    return value


class PostgresMapping(TableMapping):
    dialect = "postgres"

    def __init__(self, kb: KnowledgeBase) -> None:
        self._tables: dict[str, ServerTable] = kb.notes[NOTE]
        super().__init__(kb, {name: table["spellings"] for name, table in self._tables.items()})

    def literal(self, value: Value) -> Sql:
        text = super().literal(value)
        if isinstance(value, datetime):
            return exp.cast(text, "TIMESTAMPTZ" if value.tzinfo else "TIMESTAMP")
        if isinstance(value, time):
            return exp.cast(text, "TIMETZ" if value.tzinfo else "TIME")
        return exp.cast(text, "DATE") if isinstance(value, date) else text

    def table(self, name: str) -> exp.Table:
        return sql.table(self._layouts[name].part, self._tables[name]["schema"])

    def null(self, space: Space) -> Sql:
        if not space.table:
            return exp.cast(exp.null(), _TYPES.get(space.kind, "TEXT"))
        rows = exp.select(self.identity(space.table)).from_(self.table(space.table))
        return rows.where(exp.false()).subquery()

    def _distinguishing(self, table: TableLayout, columns: Sequence[str]) -> list[Sequence[str]]:
        """Only a key is known to be unique among the rows that were not read."""
        return [table.key, table.naming, columns]

    def _row_number(self, table: str) -> Sql:
        return ROW_ADDRESS.copy()

    def _text(self, value: Sql) -> Sql:
        return value if isinstance(value, exp.Cast) else sql.as_text(value)

    def _cell(self, table: str, column: str) -> Sql:
        return cast_column(column, self._tables[table]["casts"].get(column, ()))
