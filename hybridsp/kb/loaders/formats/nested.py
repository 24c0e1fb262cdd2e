"""Nested values as tables: an object's fields are columns, and a list of objects is a table."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from hybridsp.errors import FileError
from hybridsp.kb.loaders.formats.stored import plain_column
from hybridsp.kb.loaders.limits import MAX_DEPTH, check_cells
from hybridsp.kb.loaders.tables.columns import RawColumn
from hybridsp.kb.loaders.tables.table import ForeignKey, Table

Fields = Mapping[str, Sequence[Any]]
"""Columns of equal length, whose cells may be objects and lists."""


class Unnester:
    """Collects the tables of one file."""

    def __init__(self, path: Path, counted_in: str) -> None:
        self.tables: list[Table[RawColumn]] = []
        self._path, self._counted_in = path, counted_in
        self._names: set[str] = set()

    def fields_of(self, records: Sequence[Any]) -> Fields:
        """A record that is no object has no fields."""
        objects = [record if isinstance(record, dict) else {} for record in records]
        keys = dict.fromkeys(chain.from_iterable(objects))
        check_cells(len(keys) * len(objects), self._path)
        return {key: [record.get(key) for record in objects] for key in keys}

    def add(
        self, name: str, fields: Fields, lines: Sequence[int], part: str = "", depth: int = 0
    ) -> None:
        self._names.add(name.casefold())
        position = len(self.tables)
        columns: dict[str, RawColumn] = {}
        references, left_out = [], []
        for header, cells in fields.items():
            top = RawColumn(header or "value", cells, lines, self._counted_in)
            for column, level in self._leaves(top, depth):
                if column.name.casefold() in columns:
                    raise FileError(
                        f"{self._path}: two fields are named {column.name!r}, but for letter case"
                    )
                types = set(map(type, column.cells))
                if bytes in types:
                    left_out.append(f"column {column.name!r} (binary)")
                    continue
                if dict in types:
                    target, column = self._add_child(name, column, level)
                    references.append(ForeignKey((column.name,), target, ()))
                columns[column.name.casefold()] = column._replace(cells=plain_column(column.cells))
        found = [column for column in columns.values() if column.cells]
        table = Table(
            name, self._path, len(lines), found, part, references=references, left_out=left_out
        )
        self.tables.insert(position, table)

    def _leaves(self, column: RawColumn, depth: int) -> Iterator[tuple[RawColumn, int]]:
        """Columns of plain cells, or of the objects in lists, each with its depth."""
        if depth > MAX_DEPTH:
            raise too_deep(self._path)
        types = set(map(type, column.cells))
        if list in types:
            yield from self._leaves(_spread(column), depth + 1)
        elif dict not in types or column.owners is not None:
            yield column, depth
        else:
            for key, cells in self.fields_of(column.cells).items():
                inner = column._replace(name=f"{column.name}.{key}", cells=cells)
                yield from self._leaves(inner, depth + 1)
            if types - {dict, type(None)}:
                plain = [None if isinstance(cell, dict) else cell for cell in column.cells]
                yield column._replace(cells=plain), depth

    def _add_child(self, parent: str, column: RawColumn, depth: int) -> tuple[str, RawColumn]:
        """Make a table of a column's objects, and let the column hold their positions in it."""
        records: list[Any] = []
        lines, positions = [], []
        seen: dict[str | int, int] = {}
        for number, (cell, line) in enumerate(zip(column.cells, column.lines, strict=True)):
            record: Any = cell if isinstance(cell, dict) else {"name": cell}
            # An author with an id is the same in every book; two order lines alike are still two.
            is_shared = "id" in record or record.keys() == {"name"}
            mark = json.dumps(record, sort_keys=True, default=str) if is_shared else number
            if mark not in seen:
                seen[mark] = len(records)
                records.append(record)
                lines.append(line)
            positions.append(seen[mark])
        name = column.name
        while name.casefold() in self._names:
            name = f"{parent}_{name}"
        self.add(name, self.fields_of(records), lines, f"{parent}.{column.name}", depth + 1)
        return name, column._replace(cells=positions)


def too_deep(path: Path | str) -> FileError:
    return FileError(f"{path}: nested more deeply than the limit of {MAX_DEPTH} levels")


def _spread(column: RawColumn) -> RawColumn:
    """One cell for each member of each list."""
    cells, lines, owners = [], [], []
    rows = range(len(column.cells)) if column.owners is None else column.owners
    for cell, line, owner in zip(column.cells, column.lines, rows, strict=True):
        for member in cell if isinstance(cell, list) else [cell]:
            if member is not None:
                cells.append(member)
                lines.append(line)
                owners.append(owner)
    return column._replace(cells=cells, lines=lines, owners=owners)
