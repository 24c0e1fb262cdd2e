"""A knowledge base in a PostgreSQL database."""

import math
from collections.abc import Iterator
from datetime import datetime, time

from hybridsp.kb import KnowledgeBase
from hybridsp.kb.facts import Facts
from hybridsp.kb.loaders import provenance
from hybridsp.kb.loaders.formats.stored import plain_cells
from hybridsp.kb.loaders.layout.facts import add_tables, row_id, row_ids
from hybridsp.kb.loaders.settings import Settings
from hybridsp.kb.loaders.tables.cells import clean
from hybridsp.logic.terms import Term
from hybridsp.logic.values import Entity, Kind, Value
from hybridsp.notation.names import names_of
from hybridsp.notation.sql.choice import sql_mapping
from hybridsp.notation.sql.mapping import Space
from hybridsp.notation.sql.postgres_mapping import NOTE, ServerTable
from hybridsp.notation.sql.spellings import PLAIN, find_spellings
from hybridsp.notation.sql.writer import select
from hybridsp.remote.address import Address
from hybridsp.remote.catalog import read_catalog
from hybridsp.remote.database import Database
from hybridsp.remote.server import Server, finish
from hybridsp.remote.table_sample import read_sample


def open_kb(address: Address, settings: Settings, make: type[KnowledgeBase]) -> KnowledgeBase:
    database, facts = Database(address), Facts()
    listings = {listing.name: listing for listing in read_catalog(database)}
    tables = read_sample(database, list(listings.values()), settings)
    add_tables(tables, facts)
    for note in facts.notes.get(provenance.NOTE, ()):
        note["path"] = str(address)
    kb = make(finish(facts, settings, address))
    kb.notes[NOTE] = {}
    for name, found in find_spellings(tables, provenance.table_layouts(kb.notes), kb).items():
        listing = listings[name]
        for header, spelling in found["columns"].items():
            # Any row may lack a value by the time of the query. Only text needs reading.
            is_read = listing.kinds[header] is Kind.TEXT or spelling["others"]
            found["columns"][header] = spelling | {"has_nulls": True} if is_read else PLAIN
        kb.notes[NOTE][name] = ServerTable(
            schema=listing.schema, casts=listing.casts, spellings=found
        )
    kb.server = PostgresServer(database, any(table.is_sample for table in tables))
    return kb


class PostgresServer(Server):
    def __init__(self, database: Database, is_sampled: bool) -> None:
        super().__init__(is_sampled)
        self._database = database

    def _check_health(self) -> None:
        self._database.rows("SELECT 1", 1)

    def _run(self, form: Term, kb: KnowledgeBase, max_rows: int) -> Iterator[Value]:
        query, spaces = select(form, sql_mapping(names_of(kb)), identified=True)
        for row in self._database.rows(query.sql("postgres", copy=False), max_rows):
            cells = iter(plain_cells(row))
            for space in spaces:
                cell, label = next(cells), next(cells) if space.table else None
                if cell is not None and (not isinstance(cell, float) or math.isfinite(cell)):
                    yield _row(kb, space, cell, label) if space.table else _value(kb, space, cell)


def _row(kb: KnowledgeBase, space: Space, identity: Value, label: Value | None) -> Entity:
    """A row that was not read is known by its label alone."""
    keyed = Entity(row_ids(space.table, [identity])[0])
    if label is None:
        return keyed
    name, stem = clean(str(label)), row_id(space.table, "")
    known = [keyed] if kb.dictionary.find(keyed) is not None else kb.find_named(name)
    fitting = (row for row in known if row.id.startswith(stem) and kb.label(row) == name)
    return next(fitting, Entity(name))


def _value(kb: KnowledgeBase, space: Space, cell: Value) -> Value:
    if space.kind is Kind.ENTITY:
        return Entity(str(cell))
    if isinstance(cell, datetime) and cell.time() == time() and kb.dictionary.find(cell) is None:
        return cell.date()  # as loading reads a column of midnights
    return cell
