"""The facts that tables state: a class for each table, and a property for each column."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from hybridsp.errors import FileError
from hybridsp.kb.facts import Facts
from hybridsp.kb.loaders.columns import Column, text_column
from hybridsp.kb.loaders.layout import Layout, holds_names, identity, infer_layouts
from hybridsp.kb.loaders.table import Table
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity, Value


def add_tables(tables: Sequence[Table], facts: Facts) -> None:
    _check_names(tables)
    layouts = infer_layouts(tables)
    ids = _Ids()
    rows = {layout: _add_rows(layout, ids, facts) for layout in layouts}
    categories = _Categories(layouts, facts)
    headers: dict[str, list[str]] = defaultdict(list)
    for table in tables:
        for column in table.columns:
            headers[column.name.casefold()].append(column.name)
    table_names = {table.name.casefold() for table in tables}

    for layout in layouts:
        for column in layout.table.columns:
            name, *shared = headers[column.name.casefold()]
            values = _values(column, layout, rows, categories)
            cells = zip(rows[layout], values, strict=True)
            pairs = [(row, value) for row, value in cells if value is not None]
            for predicate in [name, f"{layout.table.name}.{column.name}"] if shared else [name]:
                _extend(facts, predicate, pairs)
            if _is_category(column, layout) and name.casefold() not in table_names:
                _extend(facts, name, [(value,) for _, value in pairs])


class _Ids:
    """Ids that can be typed in a form, such as `players_dani_alves`, each given out once."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def new(self, table: Table, mark: object) -> Entity:
        stem = "_".join(re.findall(r"[^\W_]+", f"{table.name} {mark}".lower()))
        self._uses[stem] += 1
        # No stem has a double underscore, so the suffix of a repeat cannot clash with one.
        return Entity(stem if self._uses[stem] == 1 else f"{stem}__{self._uses[stem]}")


class _Categories:
    """One entity for each text, whatever its letter case and column, so that columns join."""

    def __init__(self, layouts: Sequence[Layout], facts: Facts) -> None:
        self._facts = facts
        self._spellings: dict[str, str] = {}
        counts = Counter(
            str(value)
            for layout in layouts
            for column in layout.table.columns
            if _is_category(column, layout)
            for value in column.values
            if value is not None
        )
        for text, _ in counts.most_common():
            self._spellings.setdefault(identity(text), text)

    def entity(self, text: str) -> Entity:
        entity = Entity(self._spellings.setdefault(identity(text), text))
        self._facts.labels.setdefault(entity, entity.id)
        return entity


def _check_names(tables: Sequence[Table]) -> None:
    seen: dict[str, Table] = {}
    for table in tables:
        if (other := seen.setdefault(table.name.casefold(), table)) is not table:
            raise FileError(
                f"{table.path}: {other.path} is also a table {table.name!r}; rename one"
            )


def _add_rows(layout: Layout, ids: _Ids, facts: Facts) -> list[Entity]:
    """An id comes from the row's key or name, so that it survives changes to other rows."""
    entities = []
    for row, label in enumerate(layout.labels):
        key = layout.key.values[row] if layout.key else None
        entity = ids.new(layout.table, (label or row + 1) if key is None else key)
        facts.add(layout.table.name, entity)
        if label:
            facts.labels[entity] = label
        if isinstance(key, str):
            facts.aliases[entity].append(key)
        entities.append(entity)
    return entities


def _is_category(column: Column, layout: Layout) -> bool:
    has_role = column is layout.key or column in layout.naming or column in layout.references
    return not has_role and holds_names(column)


def _values(
    column: Column,
    layout: Layout,
    rows: Mapping[Layout, Sequence[Entity]],
    categories: _Categories,
) -> Sequence[Value | None]:
    if column in layout.naming:
        return text_column(column.source).values
    if column in layout.references:
        entities = dict(_referents(column, layout, rows, categories))
    elif _is_category(column, layout):
        entities = {value: categories.entity(str(value)) for value in _distinct(column)}
    else:
        return column.values
    return [None if value is None else entities[value] for value in column.values]


def _referents(
    column: Column,
    layout: Layout,
    rows: Mapping[Layout, Sequence[Entity]],
    categories: _Categories,
) -> Iterator[tuple[Value, Entity]]:
    """The row that each value refers to. One that refers to no row is an entity of its own."""
    reference = layout.references[column]
    for value in _distinct(column):
        match reference.rows.get(identity(value)):
            case None:
                yield value, categories.entity(str(value))
            case [row]:
                yield value, rows[reference.target][row]
            case several:
                raise FileError(
                    f"{column.source.locate(str(value), layout.table.path)} is the name of "
                    f"{len(several)} rows of {reference.target.table.path.name}; "
                    "give them different names, or refer to them by a column of ids"
                )


def _distinct(column: Column) -> list[Value]:
    return [value for value in dict.fromkeys(column.values) if value is not None]


def _extend(facts: Facts, name: str, rows: Sequence[tuple[Value, ...]]) -> None:
    if rows:
        facts.rows[Predicate(name, len(rows[0]))] += rows
