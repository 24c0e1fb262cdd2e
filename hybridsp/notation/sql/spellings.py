"""How SQL gets from a column's cells, as people wrote them, to the values that were loaded.

Each of a few expressions is tried in SQLite on the column's own cells. The one that gets the most
right is kept, and the cells that it gets wrong are listed beside it.
"""

import math
import re
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing
from datetime import date, time
from typing import TypedDict

from hybridsp.files import read_text
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.loaders.provenance import ColumnLayout, Role, TableLayout
from hybridsp.kb.loaders.tables.cells import Cell
from hybridsp.kb.loaders.tables.columns import Column
from hybridsp.kb.loaders.tables.profile import as_text, identity, labels
from hybridsp.kb.loaders.tables.table import ForeignKey, Table
from hybridsp.logic.values import Kind, Value, kind_of

Stored = str | int | float | bool

_BARE_NUMBER = "REPLACE(REPLACE(cell, unit, ''), ' ', '')"
_DAY = "SUBSTRING(cell, 7, 4) || '-' || SUBSTRING(cell, {}, 2) || '-' || SUBSTRING(cell, {}, 2)"
_TEXTS = ("cell", "TRIM(cell)", "CAST(cell AS TEXT)")
_TEMPLATES = {
    Kind.TEXT: _TEXTS,
    Kind.BOOLEAN: ("cell",),
    Kind.NUMBER: (
        *("cell", "CAST(cell AS INTEGER)", "CAST(cell AS REAL)"),
        f"CAST(REPLACE({_BARE_NUMBER}, ',', '') AS REAL)",
        f"CAST(REPLACE(REPLACE({_BARE_NUMBER}, '.', ''), ',', '.') AS REAL)",
    ),
    Kind.DATE: (
        *("cell", "SUBSTRING(TRIM(cell), 1, 10)", "REPLACE(TRIM(cell), ' ', 'T')"),
        *("REPLACE(TRIM(cell), ' ', 'T') || ':00'", "REPLACE(TRIM(cell), '/', '-')"),
        *(_DAY.format(4, 1), _DAY.format(1, 4)),
    ),
    Kind.TIME: ("cell", "TRIM(cell) || ':00'", "SUBSTRING('0' || TRIM(cell), -5) || ':00'"),
}
MAX_LISTED = 1000
"""Cells that a query may name one by one, for each column."""


class Spelling(TypedDict):
    template: str
    """Over `cell` and the column's `unit`. Empty if too many cells would have to be listed."""
    respelled: list[tuple[Stored, Stored]]
    """The cells that the template gets wrong, each with its value."""
    missing: list[Stored]
    others: list[tuple[Stored, str]]
    """The cells that stay text among numbers, or that refer to no row, each with that text."""
    has_nulls: bool


class TableSpellings(TypedDict):
    columns: dict[str, Spelling]
    is_indented: bool
    """Whether some cells start with a space, which the reader of text passes over unseen."""
    is_all_named: bool
    has_unique_labels: bool


PLAIN = Spelling(template="cell", respelled=[], missing=[], others=[], has_nulls=True)


def find_spellings(
    tables: Sequence[Table[Column]], layouts: Sequence[TableLayout], kb: KnowledgeBase
) -> dict[str, TableSpellings]:
    by_name = {table.name: table for table in tables}
    found = {}
    for layout in layouts:
        table = by_name[layout.name]
        names = labels(table, layout.naming) if layout.naming else [None]
        columns = {
            plan.name: _spelling(table.column(plan.name), plan, by_name, kb)
            for plan in layout.columns
            if plan.separator or not plan.is_list
        }
        is_all_named = None not in names and not table.is_sample
        found[layout.name] = TableSpellings(
            columns=columns,
            is_indented=_is_indented(table),
            is_all_named=is_all_named,
            has_unique_labels=is_all_named and len(set(names)) == table.size,
        )
    return found


def _is_indented(table: Table[Column]) -> bool:
    if not table.delimiter:
        return False
    unquoted = re.sub('"[^"]*"', '""', f"\n{read_text(table.path)}")
    return "\n " in unquoted or f"{table.delimiter} " in unquoted


def _spelling(
    column: Column, plan: ColumnLayout, tables: Mapping[str, Table[Column]], kb: KnowledgeBase
) -> Spelling:
    column, kind = as_text(column) if plan.role == Role.NAME else column, plan.conversion.kind
    wanted: dict[Cell, Cell]
    others: dict[Cell, str] = {}
    if (reference := plan.reference) and len(reference.columns) == 1 and reference.target:
        target, kind = tables[reference.table], Kind.TEXT
        wanted = _referents(column, target, reference)
        others = {c: _category(str(v), kb) for c, v in column.meanings.items() if c not in wanted}
    elif plan.role == Role.CATEGORY:
        wanted = {cell: _category(str(text), kb) for cell, text in column.meanings.items()}
    else:
        wanted = {}
        for cell, value in column.meanings.items():
            if kind_of(value) is kind:
                wanted[cell] = _stored(value)
            else:
                others[cell] = str(value)
    cells = set(column.source.cells)
    pairs = [(_stored(c), _stored(v)) for c, v in wanted.items() if c in cells]
    template, respelled = _best_template(_TEMPLATES[kind], pairs, plan.conversion.unit)
    strays = [(_stored(cell), text) for cell, text in others.items() if cell in cells]
    if len(respelled) + len(strays) > MAX_LISTED:
        return PLAIN | {"template": ""}
    missing = sorted(c for c in cells.difference(column.meanings) if isinstance(c, str))
    return Spelling(
        template=template,
        respelled=respelled,
        missing=[*missing],
        others=strays,
        has_nulls=None in cells,
    )


def _referents(column: Column, target: Table[Column], reference: ForeignKey) -> dict[Cell, Cell]:
    """For each cell that refers to a row, that row's own cell or, for a name in parts, label."""
    if target.is_sample:
        return {cell: cell for cell in column.meanings}
    offered: Mapping[Value | None, Cell]
    if len(reference.target) == 1:
        own = target.column(reference.target[0])
        offered = {own.meanings.get(cell): cell for cell in own.source.cells}
    else:
        offered = {label: str(label) for label in labels(target, reference.target)}
    loosely = {identity(value): cell for value, cell in offered.items() if value is not None}
    found = {c: offered.get(v, loosely.get(identity(v))) for c, v in column.meanings.items()}
    return {cell: match for cell, match in found.items() if match is not None}


def _category(text: str, kb: KnowledgeBase) -> str:
    """The spelling that stands for all those of a text."""
    known = (
        label for e in kb.find_named(text) if e.id.removesuffix("__0") == (label := kb.label(e))
    )
    return next((label for label in known if identity(label) == identity(text)), text)


def _best_template(
    templates: Sequence[str], pairs: Sequence[tuple[Stored, Stored]], unit: str
) -> tuple[str, list[tuple[Stored, Stored]]]:
    wrong = {templates[0]: [pair for pair in pairs if not _is_same(*pair)]}
    if wrong[templates[0]]:
        with closing(sqlite3.connect(":memory:")) as database:
            database.execute("CREATE TABLE cells (cell, unit)")
            database.executemany("INSERT INTO cells VALUES (?, ?)", ((c, unit) for c, _ in pairs))
            for template in templates[1:]:
                rows = database.execute(f"SELECT {template} FROM cells ORDER BY rowid")
                tried = zip(pairs, rows, strict=True)
                wrong[template] = [pair for pair, (got,) in tried if not _is_same(got, pair[1])]
    return min(wrong.items(), key=lambda item: len(item[1]))


def _is_same(got: Stored, wanted: Stored) -> bool:
    if isinstance(got, float) and not isinstance(wanted, str):
        return math.isclose(got, wanted, rel_tol=1e-14)
    return got == wanted


def _stored(value: Value | None) -> Stored:
    if isinstance(value, date | time):
        return value.isoformat()
    assert isinstance(value, Stored)
    return value
