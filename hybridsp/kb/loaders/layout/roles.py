"""Which columns of related tables are keys, names, references and categories.

This needs only descriptions of the tables: what each declares, and its rows or a sample of them.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from hybridsp.kb.loaders.layout.predicates import with_predicates
from hybridsp.kb.loaders.layout.references import Target, evident_references
from hybridsp.kb.loaders.provenance import ColumnLayout, Role, TableLayout
from hybridsp.kb.loaders.tables.cells import LETTER
from hybridsp.kb.loaders.tables.columns import Column
from hybridsp.kb.loaders.tables.headers import KEY_WORDS, mentions, own_words, subject_words, words
from hybridsp.kb.loaders.tables.profile import as_text, distinct_share, holds_names, marks
from hybridsp.kb.loaders.tables.table import ForeignKey, Table
from hybridsp.logic.values import Kind

_NAME_WORDS = (["name"], ["full", "name"], ["display", "name"], ["title"], ["label"])
_DETAILS = frozenset(
    {"address", "phone", "fax", "note", "notes", "comment", "comments", "password"}
)
_NAME_PARTS = (
    ("firstname", "givenname", "forename", "first", "fname", "namefirst"),
    ("lastname", "familyname", "surname", "last", "lname", "namelast"),
)
# The share of a column's values that must be distinct for it to name rows, unless its header says
# that it does.
_MIN_SHARE = 0.8
_MIN_SHARE_WITH_HEADER = 0.5

Described = Table[Column]


def infer_layouts(tables: Sequence[Described]) -> list[TableLayout]:
    """One layout for each table, in order."""
    tables = [replace(t, key=_key(t, tables), naming=_declared_naming(t)) for t in tables]
    targets = {table.name: _targets(table) for table in tables}
    # Where two tables list the same things, the one that lists more of them defines them.
    for position, table in sorted(enumerate(tables), key=lambda pair: -pair[1].size):
        if table.naming is None:
            others = [t for name, found in targets.items() if name != table.name for t in found]
            tables[position] = replace(table, naming=_evident_naming(table, others))
            targets[table.name] = _targets(tables[position])
    every_target = [target for found in targets.values() for target in found]
    # A database that declares its references has left few of them to chance.
    declaring = {t.path for t in tables for r in t.references if r.basis == "declared" and r.target}
    references = [_references(t, every_target, by_values=t.path not in declaring) for t in tables]
    referred = {reference.table for found in references for reference in found.values()}
    layouts = [_layout(*pair, referred) for pair in zip(tables, references, strict=True)]
    return with_predicates(layouts)


def _key(table: Described, tables: Collection[Described]) -> tuple[str, ...]:
    def is_key_header(column: Column) -> bool:
        own = own_words(column.name, table.name)
        if len(own) == 1:
            return own[0] in KEY_WORDS
        leads = column is table.columns[0] and own[-1:] == ["id"]
        return leads and not any(mentions(column.name, other.name) for other in tables)

    if table.key is not None:
        return table.key
    keys = [c.name for c in table.columns if is_key_header(c) and distinct_share(c) == 1]
    return tuple(sorted(keys, key=lambda name: words(name)[-1] != "id")[:1])


def _free_columns(table: Described) -> list[Column]:
    """Those that are neither lists nor declared references."""
    taken = {name for reference in table.references for name in reference.columns}
    return [c for c in table.columns if c.name not in taken and c.source.owners is None]


def _declared_naming(table: Described) -> tuple[str, ...] | None:
    """The columns whose headers say that they name the row."""
    if table.naming is not None:
        return table.naming
    columns = _free_columns(table)
    texts = {"".join(own_words(c.name, table.name)): c for c in columns if c.kind == Kind.TEXT}
    first, last = ([texts[h] for h in headers if h in texts] for headers in _NAME_PARTS)
    if first and last:
        return first[0].name, last[0].name
    for header in (*_NAME_WORDS, []):
        for column in columns:
            # `city` in `cities` names the row, but `price` in `prices` does not.
            fits = own_words(column.name, table.name) == header and (header or holds_names(column))
            if fits and distinct_share(column) >= _MIN_SHARE_WITH_HEADER:
                return (column.name,)
    return None


def _evident_naming(table: Described, others: Sequence[Target]) -> tuple[str, ...]:
    """The first column of nearly distinct names that are not those of another table's rows."""
    candidates = [
        column.name
        for column in _free_columns(table)
        if (column.name,) != table.key
        and holds_names(column)
        and not _is_detail(column, table)
        and any(LETTER.search(str(value)) for value in column.meanings.values())
        and distinct_share(column) >= _MIN_SHARE
        and not _is_of_something_else(column, table)
        and not any(target.fit(column) for target in others)
    ]
    candidates.sort(key=lambda name: words(name)[-1:] not in _NAME_WORDS)
    if not candidates and table.key and len(table.key) == 1:
        candidates = [c.name for c in _free_columns(table) if (c.name,) == table.key]
        return tuple(name for name in candidates if table.column(name).kind == Kind.TEXT)
    return tuple(candidates[:1])


def _is_of_something_else(column: Column, table: Described) -> bool:
    """Beside `order_id`, a `customer` who recurs is one customer, and not two orders' name."""
    keyed = subject_words(table.key[0]) if table.key else []
    named = subject_words(column.name)
    is_other = bool(keyed and named) and set(keyed).isdisjoint(named)
    return is_other and distinct_share(column) < 1


def _is_detail(column: Column, table: Described) -> bool:
    """Nobody calls a row by its note or address, unless the table leads with the address."""
    last = own_words(column.name, table.name)[-1:]
    if last == ["address"] and column is table.columns[0]:
        return False
    return not _DETAILS.isdisjoint(last)


def _targets(table: Described) -> list[Target]:
    by_key = [Target(table, table.key, True)] if table.key and len(table.key) == 1 else []
    has_names = table.naming and table.naming != table.key
    return by_key + ([Target(table, table.naming or (), False)] if has_names else [])


def _references(
    table: Described, targets: Sequence[Target], *, by_values: bool
) -> dict[str, ForeignKey]:
    """By the column whose predicate each gives. Of several, that is the last with no other job."""
    found: dict[str, ForeignKey] = {}
    for reference in sorted(table.references, key=lambda reference: len(reference.columns)):
        if free := [name for name in reference.columns if name not in found]:
            found[free[-1]] = reference
    own = table.key if table.key and len(table.key) == 1 else ()
    taken = {*found, *own, *(table.naming or ()), *table.unlinked}
    columns = [column for column in table.columns if column.name not in taken]
    return found | evident_references(table, columns, targets, by_values=by_values)


def _layout(
    table: Described, references: Mapping[str, ForeignKey], referred: Collection[str]
) -> TableLayout:
    key, naming = table.key or (), table.naming or ()

    def column_layout(column: Column) -> ColumnLayout:
        if column.name in references:
            role = Role.REFERENCE
        elif column.name in naming:
            role, column = Role.NAME, as_text(column)
        elif (column.name,) == key:
            role = Role.KEY
        else:
            role = Role.CATEGORY if holds_names(column) else Role.VALUE
        return ColumnLayout(
            column.name,
            role,
            column.conversion,
            references.get(column.name),
            predicates=(),
            category=None,
            is_list=column.source.owners is not None,
            separator=column.source.separator,
        )

    columns = tuple(map(column_layout, table.columns))
    link = () if naming else _link(table, columns)
    is_bare_link = link and table.name not in referred and _is_only_a_link(table, columns)
    return TableLayout(
        name=table.name,
        path=str(table.path.resolve()),
        part=table.part,
        size=table.size,
        key=key,
        naming=naming,
        columns=columns,
        link=link,
        is_class=not is_bare_link,
        left_out=tuple(table.left_out),
    )


def _link(table: Described, columns: Sequence[ColumnLayout]) -> tuple[str, ...]:
    """The two references of a table of pairs."""
    ends = {c.name: c.reference.table for c in columns if c.reference and not c.is_list}
    if len(ends) != 2:
        return ()
    if all(column.reference or column.role == Role.KEY for column in columns):
        return tuple(ends)
    # If a pair recurs, to count along the link would not be to count the rows.
    is_link = len(set(ends.values())) == 2 and _are_distinct(table, tuple(ends))
    return tuple(ends) if is_link else ()


def _is_only_a_link(table: Described, columns: Sequence[ColumnLayout]) -> bool:
    """Nobody asks about the rows of `PlaylistTrack`, but they do about those of `orders`."""
    ends = [column for column in columns if column.reference]
    echoes = {word for end in ends for word in subject_words(end.name)}
    return (
        len(ends) == 2
        and all(column.reference or column.role == Role.KEY for column in columns)
        and any(word in echoes or word[:-1] in echoes for word in words(table.name))
        and _are_distinct(table, tuple(end.name for end in ends))
    )


def _are_distinct(table: Described, names: tuple[str, ...]) -> bool:
    if set(table.key or ()) == set(names):
        return True
    return not table.is_sample and len(set(marks(table, names, len(names)))) == table.size
