"""A column as its source holds it, and with the values that its cells stand for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from hybridsp.kb.loaders.tables.cells import (
    Cell,
    Convention,
)
from hybridsp.logic.values import Kind, Value


class RawColumn(NamedTuple):
    name: str
    cells: Sequence[Cell]
    lines: Sequence[int]
    """The line that each cell is on, or whatever `counted_in` says."""
    counted_in: str = "line"
    owners: Sequence[int] | None = None
    """In a column of lists, the row that each cell belongs to."""
    is_flag: bool = False
    """Whether the source declares it boolean, so that 0 and 1 are no and yes."""
    unit: str = ""
    separator: str = ""
    """What the cells were split at, if they were lists in text."""

    def locate(self, position: int, source: Path | str) -> str:
        """The opening of a message about one cell."""
        where = f"{source}, {self.counted_in} {self.lines[position]}"
        return f"{where}: {self.cells[position]!r} in {self.name!r}"


class Format(NamedTuple):
    """What the user has said about how a column is written."""

    kind: Kind | None = None
    conventions: frozenset[Convention | None] = frozenset()
    first_year: int | None = None
    """Years of two digits lie in the century that starts with this one."""


@dataclass(frozen=True)
class Conversion:
    """How a column's cells became values. Text always loses its padding and double spaces."""

    kind: Kind
    from_text: bool = False
    """Whether numbers, dates, times or booleans were read from text, not stored as such."""
    convention: Convention | None = None
    unit: str = ""
    """The unit or currency sign that stood by the numbers, or below the header."""
    missing: tuple[str, ...] = ()
    """The texts in the column that stand for no value."""
    strays: int = 0
    """The number of cells that are not of the kind, and stay text."""
    drops_midnight: bool = False
    """Whether every time of day was 00:00, so that the values are days."""


@dataclass(frozen=True, eq=False)
class Column:
    source: RawColumn
    conversion: Conversion
    meanings: Mapping[Cell, Value]
    """The value of each distinct cell that has one."""

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def kind(self) -> Kind:
        return self.conversion.kind

    @cached_property
    def values(self) -> Sequence[Value | None]:
        """None where the value is missing."""
        return list(map(self.meanings.get, self.source.cells))
