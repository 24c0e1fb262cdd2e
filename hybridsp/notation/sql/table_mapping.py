"""How the facts of tables are found in those tables, as they were before loading tidied them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product

import numpy as np
from sqlglot import exp, parse_one

from hybridsp.errors import InexpressibleError
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.loaders.layout.facts import row_id
from hybridsp.kb.loaders.provenance import ColumnLayout, Role, TableLayout, table_layouts
from hybridsp.kb.loaders.suffixes import SQLITE_SUFFIXES
from hybridsp.kb.schema import Schema
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity, Kind, Value, kind_of
from hybridsp.notation.queries.views import flags_of, views_of
from hybridsp.notation.sql import terms as sql
from hybridsp.notation.sql.mapping import Place, Source, Space, SqlMapping
from hybridsp.notation.sql.spellings import MAX_LISTED, Stored, TableSpellings
from hybridsp.notation.sql.terms import Sql

_NAMED = Space(Kind.ENTITY)

_Reading = tuple[Place, tuple[Sql, ...]]
"""What a column gives in the rows that meet some conditions."""


class TableMapping(SqlMapping):
    """Tables in SQLite: its own, or others that were imported as they are, under their names."""

    schema: Schema

    def __init__(self, kb: KnowledgeBase, spellings: Mapping[str, TableSpellings]) -> None:
        self._kb, self.schema, self._spellings = kb, kb.schema, spellings
        self._layouts = {layout.name: layout for layout in table_layouts(kb.notes)}
        self._origins: dict[Predicate, list[tuple[TableLayout, ColumnLayout | None]]]
        self._origins = defaultdict(list)
        for table in self._layouts.values():
            for arity in [1] * table.is_class + [2] * bool(table.link):
                self._origins[Predicate(table.name, arity)].append((table, None))
            for column in table.columns:
                for name in column.predicates:
                    self._origins[Predicate(name, 2)].append((table, column))
                if column.category:
                    self._origins[Predicate(column.category, 1)].append((table, column))
        classes = {name for name, arity in self._origins if arity == 1}
        self.views = flags_of(kb, classes) | views_of(kb)

    def sources(self, predicate: Predicate) -> Sequence[Source]:
        if predicate not in self._origins:
            raise InexpressibleError(f"{predicate} is not from a table")
        found = []
        for table, column in self._origins[predicate]:
            row: list[_Reading] = [(Place(Space(Kind.ENTITY, table.name)), ())]
            if column:
                places = [row, self._readings(table, column)][-predicate.arity :]
            elif predicate.arity == 2:
                places = [self._readings(table, table.column(name)) for name in table.link]
            else:
                places = [row]
            found += [self._source(table, column, choice) for choice in product(*places)]
        return found

    def entity_sources(self) -> Sequence[Source]:
        tables = self._layouts.values()
        rows = [Source(t.name, (Place(Space(Kind.ENTITY, t.name)),)) for t in tables if t.is_class]
        return rows + [
            self._source(table, column, [reading])
            for table in tables
            for column in table.columns
            if column.role in (Role.CATEGORY, Role.REFERENCE)
            for reading in self._readings(table, column)
            if reading[0].space == _NAMED
        ]

    def space_of(self, value: Value) -> Space:
        code = self._kb.dictionary.find(value) if isinstance(value, Entity) else None
        for table in self._layouts.values() if code is not None else ():
            if table.is_class and code in self._kb.relations[Predicate(table.name, 1)].columns[0]:
                return Space(Kind.ENTITY, table.name)
        return Space(kind_of(value))

    def literal(self, value: Value) -> Sql:
        return sql.literal(self._kb.label(value) if isinstance(value, Entity) else value)

    def description(self, value: Value) -> Sequence[tuple[Predicate, Value]] | None:
        """A name is easier to check than a key, so it is tried first."""
        if not (name := self.space_of(value).table):
            return None
        table, code = self._layouts[name], self._kb.dictionary.encode(value)
        plain = [column.name for column in table.columns if not column.is_list]
        own = [n for n in plain if not ((r := table.column(n).reference) and r.table == name)]
        for columns in self._distinguishing(table, own):
            rows, facts = self._kb.relations[Predicate(name, 1)].columns[0], []
            for column in (table.column(header) for header in columns):
                predicate = Predicate(column.predicates[-1], 2) if column.predicates else None
                if predicate in self._kb.relations:
                    subjects, cells = self._kb.relations[predicate].columns
                    for cell in cells[subjects == code].tolist():
                        rows = np.intersect1d(rows, subjects[cells == cell])
                        facts.append((predicate, self._kb.dictionary.value(cell)))
            if facts and len(rows) == 1:
                return facts
        raise InexpressibleError(f"no key and no values tell the row {value} from all others")

    def _distinguishing(self, table: TableLayout, columns: Sequence[str]) -> list[Sequence[str]]:
        return [table.naming, table.key, columns]

    def table(self, name: str) -> exp.Table:
        layout = self._layouts[name]
        return sql.table(layout.part if layout.path.lower().endswith(SQLITE_SUFFIXES) else name)

    def identity(self, table: str) -> Sql:
        columns = self._identifying(self._layouts[table])
        if len(columns) == 1:
            return self._cell(table, columns[0])
        return self._row_number(table)

    def label(self, table: str) -> Sql:
        """As answers show a row: by its name or, with none, by an id made from its key."""
        layout = self._layouts[table]
        key = self._joined_text(layout, layout.key, "_") if layout.key else self._row_number(table)
        unnamed = sql.joined(sql.literal(f"{row_id(table, '')}_"), key)
        if not layout.naming:
            return unnamed
        name = self._joined_text(layout, layout.naming, " ")
        return name if self._spellings[table]["is_all_named"] else sql.first_given(name, unnamed)

    def null(self, space: Space) -> Sql:
        return exp.null()  # given a type, SQLite would convert the other values to it

    def _row_number(self, table: str) -> Sql:
        return sql.column("rowid")

    def _cell(self, table: str, column: str) -> Sql:
        cell = sql.column(column)
        return exp.func("LTRIM", cell) if self._spellings[table]["is_indented"] else cell

    def _text(self, value: Sql) -> Sql:
        return value

    def _cell_or_member(self, table: TableLayout, column: ColumnLayout) -> Sql:
        return sql.member() if column.is_list else self._cell(table.name, column.name)

    def _source(
        self, table: TableLayout, column: ColumnLayout | None, readings: Sequence[_Reading]
    ) -> Source:
        conditions = tuple(test for _, tests in readings for test in tests)
        members = None
        if column and column.is_list:
            members = sql.members(self._cell(table.name, column.name), column.separator)
        return Source(table.name, tuple(place for place, _ in readings), conditions, members)

    def _identifying(self, table: TableLayout) -> Sequence[str]:
        has_names = self._spellings[table.name]["has_unique_labels"]
        return table.key or (table.naming if has_names else ())

    def _joined_text(self, table: TableLayout, names: Sequence[str], separator: str) -> Sql:
        """The values that some columns have in a row; NULL if they have none."""
        parts = []
        for name in names:
            value, tests = self._value(table, table.column(name))
            if self._spellings[table.name]["columns"][name]["missing"]:
                value = exp.Case().when(exp.and_(*tests), value)
            parts.append(self._text(value))
        text, *others = parts
        for part in others:
            text = sql.first_given(sql.joined(text, sql.literal(separator), part), text, part)
        return text

    def _readings(self, table: TableLayout, column: ColumnLayout) -> list[_Reading]:
        value, tests = self._value(table, column)
        is_entity = column.role in (Role.CATEGORY, Role.REFERENCE)
        place = Place(_NAMED if is_entity else Space(column.conversion.kind), value)
        readings = [(self._referent(table, column, value) if column.reference else place, tests)]
        if others := self._spellings[table.name]["columns"][column.name]["others"]:
            cell = self._cell_or_member(table, column)
            text = _respelled(cell, sql.as_text(cell), [(c, t) for c, t in others if str(c) != t])
            other = Place(_NAMED if is_entity else Space(Kind.TEXT), text)
            readings.append((other, (sql.is_among(cell, (c for c, _ in others)),)))
        return readings

    def _referent(self, table: TableLayout, column: ColumnLayout, value: Sql) -> Place:
        reference = column.reference
        assert reference
        target, space = self._layouts[reference.table], Space(Kind.ENTITY, reference.table)
        if not reference.target:
            raise InexpressibleError(f"{column.name} holds nested records, not keys")
        if len(reference.columns) > 1:
            pairs = zip(reference.columns, reference.target, strict=True)
            link = ((self._cell(table.name, a), self._cell(target.name, b)) for a, b in pairs)
            return Place(space, link=tuple(link))
        if len(reference.target) > 1:
            return Place(space, link=((value, self._joined_text(target, reference.target, " ")),))
        if reference.target == self._identifying(target):
            return Place(space, value)
        return Place(space, link=((value, self._cell(target.name, reference.target[0])),))

    def _value(self, table: TableLayout, column: ColumnLayout) -> tuple[Sql, tuple[Sql, ...]]:
        """A column's value, and the conditions under which a row has one."""
        place = f"the column {column.name!r} of {table.name}"
        if column.is_list and not column.separator:
            raise InexpressibleError(f"{place} holds nested lists")
        spelling = self._spellings[table.name]["columns"][column.name]
        if not spelling["template"]:
            raise InexpressibleError(
                f"{place} has over {MAX_LISTED:,} cells that SQL would misread; "
                "write numbers plainly, dates as YYYY-MM-DD, and references exactly"
            )
        cell = self._cell_or_member(table, column)
        parts = {"cell": cell, "unit": sql.literal(column.conversion.unit)}
        value = _parsed(spelling["template"]).transform(
            lambda node: parts[node.name].copy() if isinstance(node, exp.Column) else node
        )
        tests = [sql.is_given(cell)] if spelling["has_nulls"] else []
        if absent := [*spelling["missing"], *(other for other, _ in spelling["others"])]:
            tests = [exp.Not(this=sql.is_among(cell, absent))]
        return _respelled(cell, value, spelling["respelled"]), tuple(tests)


def _respelled(cell: Sql, usual: Sql, exceptions: Sequence[tuple[Stored, Stored]]) -> Sql:
    choices = [
        exp.If(this=sql.literal(text), true=sql.literal(value)) for text, value in exceptions
    ]
    return exp.Case(this=cell.copy(), ifs=choices, default=usual) if choices else usual


@cache
def _parsed(template: str) -> Sql:
    return parse_one(template, read="sqlite")
