"""Running a written query in an engine that is part of this process."""

import csv
import sqlite3

import pyoxigraph as ox

from hybridsp import notation
from hybridsp.execution import Executor
from hybridsp.kb.loaders.rdf.xsd import literal_value
from hybridsp.notation.sparql.graph_mapping import plain_triples
from hybridsp.notation.sparql.rdf_mapping import graph_mapping
from hybridsp.notation.sql.mapping import PlainLayout
from tests.remote.samples import comparable


class Oxigraph:
    def __init__(self, kb, path=None):
        """Holds an RDF file as it is or, with none, the plain triples."""
        self._kb, self._store = kb, ox.Store()
        mapping = graph_mapping(kb)
        self._labels = {mapping.entity(entity): kb.label(entity) for entity in kb.entities}
        if path:
            self._store.load(path=path)
        else:
            self._store.extend(ox.Quad(*triple) for triple in plain_triples(kb))

    def answer(self, form):
        found = self._store.query(notation.write(form, "sparql", self._kb))
        if isinstance(found, ox.QueryBoolean):
            return [bool(found)]
        return [self._shown(node) for (node,) in found if node is not None]

    def _shown(self, node):
        if isinstance(node, ox.Literal):
            return literal_value(node.value, node.datatype.value)
        return self._labels[node.value]


class Sqlite:
    def __init__(self, kb, path=None):
        """Opens a database as it is, imports CSV files, or holds the plain tables."""
        is_database = path and path.suffix == ".sqlite"
        self._kb = kb
        self._database = sqlite3.connect(f"file:{path}?mode=ro" if is_database else "", uri=True)
        if path is None:
            for table in PlainLayout(kb).tables():
                self._fill(table.name, table.definition, table.rows)
        files = [] if not path or is_database else [path] if path.is_file() else path.glob("*.csv")
        for file in files:
            header, *rows = csv.reader(file.read_text(encoding="utf-8").splitlines())
            columns = ", ".join(f"{_quoted(name)} TEXT" for name in header)
            self._fill(file.stem, f"CREATE TABLE {_quoted(file.stem)} ({columns})", rows)

    def _fill(self, name, definition, rows):
        self._database.execute(definition)
        for row in rows:
            marks = ", ".join("?" * len(row))
            self._database.execute(f"INSERT INTO {_quoted(name)} VALUES ({marks})", row)

    def answer(self, form):
        rows = self._database.execute(notation.write(form, "sql", self._kb))
        return [value for (value,) in rows if value is not None]


def _quoted(name):
    return '"{}"'.format(name.replace('"', '""'))


def answer(kb, form):
    return comparable(Executor(kb).execute(form).answer())


def assert_agrees(engine, kb, form):
    found, expected = comparable(engine.answer(form)), answer(kb, form)
    assert found == expected, f"{notation.write(form, kb=kb)} gave {found}, not {expected}"
