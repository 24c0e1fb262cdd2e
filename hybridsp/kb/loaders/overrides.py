"""Settings applied to what was read. One that names nothing there is an error."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from hybridsp.folding import fold
from hybridsp.kb.facts import DATE_ORDER_NOTE, Facts
from hybridsp.kb.loaders.settings import Entry, Settings
from hybridsp.kb.loaders.tables.cells import folded
from hybridsp.kb.loaders.tables.columns import Column, RawColumn
from hybridsp.kb.loaders.tables.profile import marks
from hybridsp.kb.loaders.tables.table import ForeignKey, Table
from hybridsp.logic.values import Entity


def with_overrides(tables: Sequence[Table[Column]], settings: Settings) -> list[Table[Column]]:
    """The tables as if their sources declared the keys, names and references that are set."""
    for entry in settings.tables:
        _find(entry, "table", entry.name, [table.name for table in tables])
    return [_overridden(table, tables, settings) for table in tables]


def check_names(
    settings: Settings,
    tables: Sequence[Table[RawColumn]],
    predicates: Collection[str],
    others: Collection[str],
) -> None:
    """The `predicates` of triples count as columns. `others` can only be ignored."""
    headers = [(table.name, column.name) for table in tables for column in table.columns]
    columns = [*(name for _, name in headers), *map(".".join, headers), *predicates]
    for entry in settings.columns:
        _find(entry, "column", entry.name, columns)
    names = [*columns, *(table.name for table in tables), *others]
    for entry in settings.ignore:
        _find(entry, "file, table, column or predicate", entry.value, names)


def with_words(
    known: Mapping[str, list[str]], settings: Settings, predicates: Collection[str]
) -> dict[str, list[str]]:
    """The words of each predicate, with those that are set."""
    words = dict(known)
    for entry in settings.words:
        _find(entry, "predicate", entry.name, predicates)
        for name in predicates:
            if folded(name) == folded(entry.name):
                words[name] = [*words.get(name, ()), *entry.value]
    return words


def drop_ignored(settings: Settings, facts: Facts) -> None:
    """For graphs. A table loses its ignored columns earlier, before its layout is inferred."""
    for predicate in [p for p in facts.rows if settings.ignores(p.name)]:
        del facts.rows[predicate]


def add_question_settings(settings: Settings, facts: Facts) -> None:
    """Once all facts are in: the settings by which a question's names and dates are read."""
    if settings.aliases:
        _add_aliases(settings, facts)
    if date_order := settings.formats.get("date_order"):
        facts.notes[DATE_ORDER_NOTE] = date_order.value


def _add_aliases(settings: Settings, facts: Facts) -> None:
    """An alias goes to each entity with that id or name."""
    values = chain(facts.labels, *map(chain.from_iterable, facts.rows.values()))
    entities = [value for value in dict.fromkeys(values) if isinstance(value, Entity)]
    wanted = {fold(entry.name) for entry in settings.aliases}
    found: dict[str, list[Entity]] = defaultdict(list)
    for entity in entities:
        for name in {fold(entity.id), fold(entity.local_name), fold(facts.labels.get(entity, ""))}:
            if name in wanted:
                found[name].append(entity)
    for entry in settings.aliases:
        if not (named := found[fold(entry.name)]):
            initial = entry.name[:1].casefold()
            alike = [name for name in facts.labels.values() if name[:1].casefold() == initial]
            raise entry.unknown("entity", entry.name, alike[:20_000])
        for entity in named:
            facts.aliases[entity].extend(entry.value)


def _overridden(
    table: Table[Column], tables: Sequence[Table[Column]], settings: Settings
) -> Table[Column]:
    section = settings.of_table(table.name)
    if entry := section.get("key"):
        table = replace(table, key=(key := _columns(entry, table, entry.texts())))
        if key and len(set(marks(table, key, len(key))) - {None}) < table.size:
            raise entry.error("some rows have the same key, or none")
    if entry := section.get("name"):
        table = replace(table, naming=_columns(entry, table, entry.texts()))
    for column in table.columns:
        if entry := settings.of_column(table.name, column.name).get("references"):
            kept = [r for r in table.references if r.columns != (column.name,)]
            if entry.value is False:
                table = replace(table, references=kept, unlinked=table.unlinked | {column.name})
            else:
                table = replace(table, references=[*kept, _reference(entry, column, tables)])
    return table


def _reference(entry: Entry, column: Column, tables: Sequence[Table[Column]]) -> ForeignKey:
    targets = {
        f"{table.name}.{other.name}": (table.name, other.name)
        for table in tables
        for other in table.columns
        if other.source.owners is None
    }
    if any(folded(table.name) == folded(entry.text()) for table in tables):
        raise entry.error(f'name the column too, as in "{entry.value}.id"')
    table, target = targets[_find(entry, "column", entry.text(), targets)]
    return ForeignKey((column.name,), table, (target,), "settings")


def _columns(entry: Entry, table: Table[Column], names: Sequence[str]) -> tuple[str, ...]:
    headers = [column.name for column in table.columns if column.source.owners is None]
    return tuple(_find(entry, "column", name, headers) for name in names)


def _find(entry: Entry, what: str, name: str, known: Collection[str]) -> str:
    for choice in known:
        if folded(choice) == folded(name):
            return choice
    raise entry.unknown(what, name, known)
