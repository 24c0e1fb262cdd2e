"""What is read from a database: every name and category, and enough rows to show the schema."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from sqlglot import exp

from hybridsp.kb.loaders.formats.stored import plain_cells
from hybridsp.kb.loaders.layout import infer_layouts
from hybridsp.kb.loaders.overrides import check_names, with_overrides
from hybridsp.kb.loaders.provenance import Role, TableLayout
from hybridsp.kb.loaders.settings import Entry, Section, Settings
from hybridsp.kb.loaders.tables.columns import Column, Format, RawColumn
from hybridsp.kb.loaders.tables.preparation import prepare_tables
from hybridsp.kb.loaders.tables.table import Table
from hybridsp.logic.values import Kind
from hybridsp.notation.sql import terms as sql
from hybridsp.notation.sql.postgres_mapping import ROW_ADDRESS, cast_column
from hybridsp.notation.sql.terms import Sql
from hybridsp.progress import track
from hybridsp.remote.catalog import Listing
from hybridsp.remote.database import Database
from hybridsp.remote.server import (
    MAX_NAMES,
    MAX_TEXT_LENGTH,
    MAX_TEXTS,
    SAMPLE_ROWS,
    warn_of_unread,
)


def read_sample(
    database: Database, listings: Sequence[Listing], settings: Settings
) -> list[Table[Column]]:
    samples = {listing.name: _Sample(database, listing) for listing in listings}
    for sample in track(samples.values(), "Reading the schema"):
        if not settings.ignores(sample.listing.name):
            sample.read_first_rows()
    raw = [sample.table() for sample in samples.values()]
    check_names(settings, raw, [], [])
    settings = _Declared(**vars(settings), kinds={s.name: s.kinds for s in listings})
    tables = with_overrides(prepare_tables(raw, settings), settings)
    if not any(table.is_sample for table in tables):
        return tables

    # What was inferred from whole rows must stand, as the rows that follow have few of their cells.
    layouts = infer_layouts(tables)
    for layout in layouts:
        samples[layout.name].read_names(layout)
    for layout in layouts:
        for reference in (column.reference for column in layout.columns if column.reference):
            cells = samples[layout.name].columns[reference.columns[0]].values()
            samples[reference.table].read_rows_with(reference.target[0], cells)
    raw = [samples[layout.name].table() for layout in layouts]
    return list(map(_as_inferred, prepare_tables(raw, settings), layouts))


def _as_inferred(table: Table[Column], layout: TableLayout) -> Table[Column]:
    references = [column.reference for column in layout.columns if column.reference]
    unlinked = frozenset(column.name for column in layout.columns if not column.reference)
    return replace(
        table, key=layout.key, naming=layout.naming, references=references, unlinked=unlinked
    )


@dataclass
class _Declared(Settings):
    """A column is of its declared kind, since the rows that were not read may hold anything."""

    kinds: Mapping[str, Mapping[str, Kind]] = field(default_factory=dict)

    def format(self, table: str, column: str) -> Format:
        return Format(self.kinds[table][column])

    def of_column(self, table: str, column: str) -> Section:
        """Text is never split into lists: the rows that were read cannot show that all are."""
        return super().of_column(table, column) | {"separator": Entry(Path(), (), False)}


class _Sample:
    def __init__(self, database: Database, listing: Listing) -> None:
        self._database, self.listing = database, listing
        self.columns: dict[str, dict[Any, Any]] = {name: {} for name in listing.kinds}
        """The cells that were read, each by the identity of its row."""
        self._rows: dict[Any, None] = {}
        self._is_whole = True

    def read_first_rows(self) -> None:
        self._is_whole = self._read(list(self.columns), SAMPLE_ROWS)
        for name, cells in self.columns.items():
            if not (self._is_whole or cells):
                self._read(list(self.columns), SAMPLE_ROWS // 10, sql.is_given(sql.column(name)))

    def read_names(self, layout: TableLayout) -> None:
        if self._is_whole:
            return
        names = [*layout.key, *layout.naming]
        if layout.naming and not self._read(names, MAX_NAMES):
            warn_of_unread(self._database.address, MAX_NAMES, f"{layout.name}.{layout.naming[0]}")
        for column in layout.columns:
            name, limit, test = column.name, MAX_NAMES, None
            if column.role != Role.CATEGORY:
                if (
                    column.reference
                    or name in layout.naming
                    or self.listing.kinds[name] != Kind.TEXT
                ):
                    continue
                limit = MAX_TEXTS
                test = exp.Length(this=sql.as_text(self._cell(name))) <= MAX_TEXT_LENGTH
            if not self._read([name, *names], limit, test, once_for=name):
                warn_of_unread(self._database.address, limit, f"{layout.name}.{name}")

    def read_rows_with(self, name: str, values: Iterable[Any]) -> None:
        """Or else the references to them would seem to lead nowhere."""
        if not self._is_whole and (wanted := set(values) - set(self.columns[name].values())):
            cells = (cell for cell in plain_cells(list(wanted)) if cell is not None)
            is_wanted = sql.is_among(self._cell(name), sorted(cells, key=str))
            self._read(list(self.columns), len(wanted), is_wanted)

    def table(self) -> Table[RawColumn]:
        listing, size = self.listing, len(self._rows)
        columns = [
            RawColumn(
                name, plain_cells(list(map(cells.get, self._rows))), range(1, size + 1), "row"
            )
            for name, cells in self.columns.items()
            if cells or not size
        ]
        # In a sample, a column may only seem to tell the rows apart.
        key = listing.key or (None if self._is_whole else ())
        return Table(
            *(listing.name, Path(listing.schema), size * bool(columns), columns, listing.part, key),
            references=listing.references,
            is_sample=not self._is_whole,
            left_out=listing.left_out,
        )

    def _read(
        self, names: Sequence[str], limit: int, test: Sql | None = None, once_for: str = ""
    ) -> bool:
        """Read some columns of the rows that pass a test. Says whether that was all of them."""
        identity: list[Sql] = [*map(sql.column, self.listing.key)] or [ROW_ADDRESS.copy()]
        selected = [*identity, *map(self._finite_cell, names)]
        query = exp.select(
            *(cell.as_(f"#{at}", quoted=True) for at, cell in enumerate(selected))
        ).where(test)
        query = query.from_(sql.table(self.listing.part, self.listing.schema)).limit(limit + 1)
        # So that the same data gives the same sample, and the same model.
        order = [column.copy() for column in identity if self.listing.key]
        if once_for:
            query = query.distinct(self._cell(once_for))
            order.insert(0, self._cell(once_for))
        if order:
            query = query.order_by(*(exp.Ordered(this=column) for column in order))
        rows = self._database.rows(query.sql("postgres"), limit + 1)
        for row in rows[:limit]:
            self._rows[mark := row[: len(identity)]] = None
            for name, cell in zip(names, row[len(identity) :], strict=True):
                if cell is not None:
                    self.columns[name][mark] = cell
        return len(rows) <= limit

    def _cell(self, name: str) -> Sql:
        return cast_column(name, self.listing.casts[name])

    def _finite_cell(self, name: str) -> Sql:
        """Python has no date for `infinity`."""
        cell = self._cell(name)
        if self.listing.kinds[name] is not Kind.DATE:
            return cell
        return exp.Case().when(exp.Anonymous(this="isfinite", expressions=[cell]), cell)
