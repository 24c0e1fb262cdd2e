"""A table, whatever format it came in: its columns, and what its source declares about them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from hybridsp.kb.loaders.tables.columns import Column, RawColumn

AnyColumn = TypeVar("AnyColumn", RawColumn, Column)


class ForeignKey(NamedTuple):
    columns: tuple[str, ...]
    table: str
    target: tuple[str, ...]
    """The columns of that table to match. With none, the cells are positions among its rows."""
    basis: str = "declared"
    """Or `inferred`, or `settings`."""


@dataclass(frozen=True, eq=False)
class Table(Generic[AnyColumn]):
    """A reader gives a `Table[RawColumn]`, and `prepare_tables` makes a `Table[Column]` of it."""

    name: str
    path: Path
    size: int
    """The number of rows in `columns`."""
    columns: Sequence[AnyColumn]
    part: str = ""
    """Its name within a file of several: a database's table, a sheet, or a list in JSON."""
    key: tuple[str, ...] | None = None
    naming: tuple[str, ...] | None = None
    """Like `key`: None leaves it to inference, and no columns says that there is none."""
    references: Sequence[ForeignKey] = ()
    unlinked: frozenset[str] = frozenset()
    """Columns that are not to be taken for references."""
    is_sample: bool = False
    """Whether the source has more rows than these."""
    delimiter: str = ""
    left_out: Sequence[str] = ()
    """What the source holds that gives no facts, in words for the user."""

    @property
    def place(self) -> str:
        return f"{self.path}, {self.part!r}" if self.part else str(self.path)

    def column(self, name: str) -> AnyColumn:
        return next(column for column in self.columns if column.name == name)
