"""Where each class and predicate of a table came from, as kept in `notes["tables"]`.

A predicate holds wherever any of its sources says so:

- `TableLayout.name`, of one place: each row of the table.
- `TableLayout.link`, of two places and also called `TableLayout.name`: the rows that two columns
  of one row refer to.
- `ColumnLayout.predicates`, of two places: a row, and its value in that column.
- `ColumnLayout.category`, of one place: each value in that column.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from hybridsp.kb.loaders.tables.cells import Convention
from hybridsp.kb.loaders.tables.columns import Conversion
from hybridsp.kb.loaders.tables.table import ForeignKey
from hybridsp.logic.values import Kind

NOTE = "tables"


class Role(StrEnum):
    """What a column's cells become."""

    KEY = "key"  # plain values that tell the rows apart
    NAME = "name"  # text that is, or is part of, the row's label
    REFERENCE = "reference"  # the rows that they match; a cell that matches none, as a category
    CATEGORY = "category"  # one entity for each text, in any letter case and any column
    VALUE = "value"


@dataclass(frozen=True)
class ColumnLayout:
    name: str
    """As the source spells it."""
    role: Role
    conversion: Conversion
    reference: ForeignKey | None
    """Its `table` is a `TableLayout.name`. One column may match two, joined by a space."""
    predicates: tuple[str, ...]
    category: str | None
    is_list: bool
    """Whether a row may have several values, from a nested list or split at `separator`."""
    separator: str


@dataclass(frozen=True)
class TableLayout:
    name: str
    path: str
    part: str
    """Its name within a file of several: a database's table, a sheet, or a list in JSON."""
    size: int
    key: tuple[str, ...]
    naming: tuple[str, ...]
    """The columns that give a row's label, joined by a space. `layout.facts` makes its id."""
    columns: tuple[ColumnLayout, ...]
    link: tuple[str, ...]
    """No columns, or the two references that the table relates."""
    is_class: bool
    """False for a table that is nothing but a link: its rows are no entities."""
    left_out: tuple[str, ...]

    def column(self, name: str) -> ColumnLayout:
        return next(column for column in self.columns if column.name == name)


def to_note(layouts: Sequence[TableLayout]) -> list[dict[str, Any]]:
    note = [asdict(layout) for layout in layouts]
    for column in (column for table in note for column in table["columns"]):
        column["reference"] = column["reference"] and column["reference"]._asdict()
    return note


def table_layouts(notes: Mapping[str, Any]) -> list[TableLayout]:
    """The layouts that `KnowledgeBase.notes` records; none if no source was a table."""
    return [
        TableLayout(**_frozen(table, columns=tuple(map(_column, table["columns"]))))
        for table in notes.get(NOTE, ())
    ]


def _column(column: Mapping[str, Any]) -> ColumnLayout:
    stored = column["conversion"]
    convention = stored["convention"] and Convention(stored["convention"])
    conversion = Conversion(**_frozen(stored, kind=Kind(stored["kind"]), convention=convention))
    reference = column["reference"] and ForeignKey(**_frozen(column["reference"]))
    role = Role(column["role"])
    return ColumnLayout(**_frozen(column, role=role, conversion=conversion, reference=reference))


def _frozen(record: Mapping[str, Any], **replaced: object) -> dict[str, Any]:
    fields = {name: tuple(v) if isinstance(v, list) else v for name, v in record.items()}
    return fields | replaced
