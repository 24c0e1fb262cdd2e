"""From tables as they were read to tables ready for inference: named apart, set up and typed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import cast

from hybridsp.files import stem_of, suffix_of
from hybridsp.kb.loaders.settings import Settings
from hybridsp.kb.loaders.tables.cells import clean, folded
from hybridsp.kb.loaders.tables.columns import Column, RawColumn
from hybridsp.kb.loaders.tables.conversion import type_columns
from hybridsp.kb.loaders.tables.lists import evident_separator, split_lists
from hybridsp.kb.loaders.tables.table import ForeignKey, Table
from hybridsp.progress import log


def prepare_tables(tables: Sequence[Table[RawColumn]], settings: Settings) -> list[Table[Column]]:
    kept = [
        _without_ignored(table, settings) for table in tables if not settings.ignores(table.name)
    ]
    for table in kept:
        if not table.size:
            log.warning("%s is left out: it has no rows", table.place)
    kept = [_with_lists(table, settings) for table in kept if table.size]
    return [_typed(_with_sound_references(table, kept), settings) for table in kept]


def named_apart(tables: Sequence[Table[RawColumn]]) -> list[Table[RawColumn]]:
    """Tables of one name are told apart by their sheets, files, folders or formats."""
    groups = defaultdict(list)
    for table in tables:
        groups[folded(table.name)].append(table)
    names = {group[0]: clean(group[0].name) for group in groups.values() if len(group) == 1}
    for group in (group for group in groups.values() if len(group) > 1):
        taken = set(map(folded, names.values()))
        for choices in zip(*map(_longer_names, group, range(1, len(group) + 1)), strict=True):
            if len(set(map(folded, choices)) - taken) == len(group):
                break
        names.update(zip(group, map(clean, choices), strict=True))
        log.warning("tables named %r are kept apart as %s", group[0].name, ", ".join(choices))
    local = {(table.path, table.name): name for table, name in names.items()}
    return [
        replace(
            table,
            name=names[table],
            references=[r._replace(table=local[table.path, r.table]) for r in table.references],
        )
        for table in tables
    ]


def _longer_names(table: Table[RawColumn], number: int) -> Iterator[str]:
    stem = stem_of(table.path)
    yield f"{stem}_{table.part}" if table.part else stem
    yield f"{table.path.resolve().parent.name}_{table.name}"
    yield f"{table.name}_{suffix_of(table.path)[1:]}"
    yield f"{table.name}_{number}"
    yield f"{table.name}__{number}"


def _without_ignored(table: Table[RawColumn], settings: Settings) -> Table[RawColumn]:
    ignored = [c.name for c in table.columns if settings.ignores(c.name, f"{table.name}.{c.name}")]
    return replace(
        table,
        columns=[column for column in table.columns if column.name not in ignored],
        key=table.key if set(table.key or ()).isdisjoint(ignored) else None,
        left_out=[*table.left_out, *(f"column {name!r} (ignored)" for name in ignored)],
    )


def _with_lists(table: Table[RawColumn], settings: Settings) -> Table[RawColumn]:
    identifying = {*(table.key or ()), *(name for r in table.references for name in r.columns)}

    def split(column: RawColumn) -> RawColumn:
        if column.owners is not None or column.name in identifying:
            return column
        if entry := settings.of_column(table.name, column.name).get("separator"):
            separator = None if entry.value is False else entry.text()
        else:
            separator = evident_separator(column)
        return split_lists(column, separator) if separator else column

    return replace(table, columns=list(map(split, table.columns)))


def _with_sound_references(
    table: Table[RawColumn], tables: Sequence[Table[RawColumn]]
) -> Table[RawColumn]:
    """Without the references from or to what was left out."""
    headers = {other.name: {column.name for column in other.columns} for other in tables}

    def is_sound(reference: ForeignKey) -> bool:
        return (
            reference.table in headers
            and headers[reference.table].issuperset(reference.target)
            and headers[table.name].issuperset(reference.columns)
        )

    # Positions in a table that is gone mean nothing.
    dead = {r.columns[0] for r in table.references if not r.target and not is_sound(r)}
    columns = [column for column in table.columns if column.name not in dead]
    return replace(table, columns=columns, references=list(filter(is_sound, table.references)))


def _typed(table: Table[RawColumn], settings: Settings) -> Table[Column]:
    format_of = partial(settings.format, table.name)
    columns = type_columns(table.columns, table.place, table.delimiter, format_of)
    return replace(cast("Table[Column]", table), columns=columns)
