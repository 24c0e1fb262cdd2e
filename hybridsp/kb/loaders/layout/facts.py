"""The facts that tables state: a class for each table, and a property for each column."""

import re
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from itertools import repeat
from typing import TypeVar

import numpy as np

from hybridsp.errors import FileError
from hybridsp.kb.facts import Facts, Picks
from hybridsp.kb.loaders.layout.phrases import readable_words
from hybridsp.kb.loaders.layout.roles import infer_layouts
from hybridsp.kb.loaders.provenance import NOTE, ColumnLayout, Role, TableLayout, to_note
from hybridsp.kb.loaders.tables.columns import Column
from hybridsp.kb.loaders.tables.profile import as_text, identity, labels, marks
from hybridsp.kb.loaders.tables.table import ForeignKey, Table
from hybridsp.logic.values import Entity, Kind, Value

_WORD = re.compile(r"[^\W_]+")
_NONE, _SEVERAL = -1, -2

Key = TypeVar("Key", bound=Hashable)


def add_tables(tables: Sequence[Table[Column]], facts: Facts) -> None:
    if not tables:
        return
    layouts = infer_layouts(tables)
    writer = _Writer(tables, layouts, facts)
    for table, layout in zip(tables, layouts, strict=True):
        writer.add_columns(table, layout)
        for name, phrase in readable_words(layout):
            if phrase not in facts.predicate_words[name]:
                facts.predicate_words[name].append(phrase)
    facts.notes[NOTE] = to_note(layouts)


def row_id(table: str, mark: object) -> str:
    """An id that can be typed in a form, such as `players_dani_alves`.

    The mark is the row's key, or else its label, or else its number. Where that gives two rows one
    id, the second has `__2` after it.
    """
    return "_".join(_WORD.findall(f"{table} {mark}".lower()))


def row_ids(table: str, keys: Sequence[Value | None]) -> list[str]:
    """The `row_id` of each key, but that a whole number keeps its sign."""
    stem = row_id(table, "")
    return [
        f"{stem}_{key}" if type(key) is int else row_id(stem, number if key is None else key)
        for number, key in enumerate(keys, 1)
    ]


class _Writer:
    def __init__(
        self, tables: Sequence[Table[Column]], layouts: Sequence[TableLayout], facts: Facts
    ) -> None:
        self._facts = facts
        self._tables = {table.name: table for table in tables}
        self._ids: set[str] = set()
        self._repeats: Counter[str] = Counter()
        self._categories: dict[str, Entity] = {}
        self._rows = {
            table.name: self._add_rows(table, layout)
            for table, layout in zip(tables, layouts, strict=True)
            if layout.is_class
        }
        # One entity for each text, whatever its letter case and column, so that columns join.
        spellings: Counter[str] = Counter()
        for table, layout in zip(tables, layouts, strict=True):
            for column in (table.column(c.name) for c in layout.columns if c.role == Role.CATEGORY):
                for cell, count in Counter(column.source.cells).items():
                    if cell in column.meanings:
                        spellings[str(column.meanings[cell])] += count
        for text, _ in spellings.most_common():
            self._category(text)

    def add_columns(self, table: Table[Column], layout: TableLayout) -> None:
        ends = []
        for plan in layout.columns:
            column = table.column(plan.name)
            values = self._values(table, column, plan)
            if plan.name in layout.link:
                ends.append(values)
            owners = column.source.owners
            positions = np.arange(table.size) if owners is None else np.array(owners)
            for name in plan.predicates:
                self._add(name, Picks(self._rows[table.name], positions), values)
            if plan.category:
                self._add(plan.category, Picks(values.values, np.arange(len(values.values))))
        if ends:
            self._add(layout.name, *ends)

    def _add(self, name: str, *columns: Picks) -> None:
        """Add the rows that lack no value."""
        whole = np.all([column.positions != _NONE for column in columns], axis=0)
        self._facts.add_columns(name, *(Picks(c.values, c.positions[whole]) for c in columns))

    def _add_rows(self, table: Table[Column], layout: TableLayout) -> list[Entity]:
        """An id comes from the row's key or name, so that it survives changes to other rows."""
        names = labels(table, layout.naming) if layout.naming else [None] * table.size
        keys = names
        if layout.key:
            is_single = len(layout.key) == 1
            keys = table.column(layout.key[0]).values if is_single else labels(table, layout.key)
        rows = list(map(Entity, self._unique(row_ids(table.name, keys))))
        self._add(table.name, Picks(rows, np.arange(table.size)))
        named = zip(rows, names, strict=True)
        self._facts.labels.update((row, str(name)) for row, name in named if name)
        has_code = len(layout.key) == 1 and table.column(layout.key[0]).kind == Kind.TEXT
        if has_code and layout.key != layout.naming:
            for row, key in zip(rows, keys, strict=True):
                if key is not None:
                    self._facts.aliases[row].append(str(key))
        return rows

    def _unique(self, ids: list[str]) -> list[str]:
        if len(fresh := set(ids)) == len(ids) and self._ids.isdisjoint(fresh):
            self._ids |= fresh
            return ids
        for position, name in enumerate(ids):
            if name in self._ids:
                self._repeats[name] += 1
                # No other id has a double underscore, so this one cannot clash.
                ids[position] = f"{name}__{self._repeats[name] + 1}"
            self._ids.add(name)
        return ids

    def _category(self, text: str) -> Entity:
        key = identity(text)
        if key not in self._categories:
            # A text may happen to spell the id of a row.
            entity = self._categories[key] = Entity(f"{text}__0" if text in self._ids else text)
            self._facts.labels.setdefault(entity, text)
        return self._categories[key]

    def _values(self, table: Table[Column], column: Column, plan: ColumnLayout) -> Picks:
        if plan.reference:
            return self._referents(table, column, plan.reference)
        meanings = (as_text(column) if plan.role == Role.NAME else column).meanings
        if plan.role == Role.CATEGORY:
            meanings = {cell: self._category(str(text)) for cell, text in meanings.items()}
        return _look_up(column.source.cells, meanings)

    def _referents(self, table: Table[Column], column: Column, reference: ForeignKey) -> Picks:
        """The row that each value refers to. One that refers to no row is an entity of its own."""
        target, rows = self._tables[reference.table], self._rows[reference.table]
        width = len(reference.columns)
        wanted = marks(table, reference.columns, width)
        offered = marks(target, reference.target, width) if reference.target else range(target.size)
        exact = _positions(offered)
        loose: Mapping[Hashable, int] | None = None
        found: dict[Value | None, Entity] = {}
        for mark, value in dict(zip(wanted, column.values, strict=True)).items():
            if mark is None:
                continue
            if (position := exact.get(mark)) is None:
                loose = loose or _positions([None if m is None else identity(m) for m in offered])
                position = loose.get(identity(mark))
            if position == _SEVERAL:
                raise FileError(
                    f"{column.source.locate(wanted.index(mark), table.place)} is the name of "
                    f"several rows of {target.place}; give them different names, refer to them by "
                    "a column of ids, or set references = false for it in the settings file"
                )
            found[mark] = self._category(str(value)) if position is None else rows[position]
        return _look_up(wanted, found)


def _look_up(keys: Sequence[Key], meanings: Mapping[Key, Value]) -> Picks:
    places = dict(zip(meanings, range(len(meanings)), strict=True))
    positions = np.fromiter(map(places.get, keys, repeat(_NONE)), np.int64, len(keys))
    return Picks(list(meanings.values()), positions)


def _positions(values: Sequence[Hashable]) -> dict[Hashable, int]:
    positions = dict(zip(values, range(len(values)), strict=True))
    if len(positions) < len(values):
        positions.update((value, _SEVERAL) for value, n in Counter(values).items() if n > 1)
    return positions
