"""The questions in this folder as examples, with answers computed by SQLite or Oxigraph alone."""

import csv
import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import pyoxigraph

from hybridsp import Example

FILES = {
    "chinook": "chinook.sqlite",
    "starwars": "starwars.ttl",
    "world_cup": "world_cup_players.csv",
}

XSD = "http://www.w3.org/2001/XMLSchema#"
PREFIXES = {
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "sw": "http://h2o.consulting/ns/star-wars#",
    "xsd": XSD,
}
NUMBER_TYPES = {f"{XSD}integer": int, f"{XSD}decimal": float}

Value = str | int | float | bool
Engine = Callable[[str], list[Value]]


def examples(data: Path, name: str, half: str) -> list[Example]:
    """The `dev` or `test` half of the questions about `data / FILES[name]`."""
    path = Path(__file__).with_name(f"{name}.{half}.jsonl")
    found = []
    with _engine(data / FILES[name]) as run:
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
            row = json.loads(line)
            values = run(row["query"])
            # SQLite has no booleans.
            answer = (bool(values[0]),) if row["type"] == "yesno" else tuple(dict.fromkeys(values))
            place = f"{path.name}:{number}"
            found.append(Example(row["question"], answer, type=row["type"], place=place))
    return found


@contextmanager
def _engine(source: Path) -> Iterator[Engine]:
    if source.suffix == ".ttl":
        store = pyoxigraph.Store()
        store.load(path=source)
        yield lambda query: _run_sparql(store, query)
    else:
        connect = _load_players if source.suffix == ".csv" else _open_read_only
        with closing(connect(source)) as database:
            yield lambda query: [value for (value,) in database.execute(query)]


def _run_sparql(store: pyoxigraph.Store, query: str) -> list[Value]:
    result = store.query(query, prefixes=PREFIXES)
    if isinstance(result, pyoxigraph.QueryBoolean):
        return [bool(result)]
    assert isinstance(result, pyoxigraph.QuerySolutions)
    return [NUMBER_TYPES.get(term.datatype.value, str)(term.value) for (term,) in result]


def _open_read_only(source: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)


def _load_players(source: Path) -> sqlite3.Connection:
    """The CSV as the table `players`. NUMERIC columns hold as numbers the cells that are."""
    with source.open(encoding="utf-8", newline="") as file:
        header, *rows = ([cell.strip() for cell in row] for row in csv.reader(file))
    database = sqlite3.connect(":memory:")
    columns = ", ".join(f'"{column}" NUMERIC' for column in header)
    database.execute(f"CREATE TABLE players ({columns})")
    database.executemany(f"INSERT INTO players VALUES ({', '.join('?' * len(header))})", rows)
    database.executescript("""
        UPDATE players SET "Alter (12. Jun)" = replace("Alter (12. Jun)", ',', '.');
        UPDATE players SET Nummer = NULL WHERE Nummer = '–';
    """)
    return database
