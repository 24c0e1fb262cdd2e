"""Real data gives the same answers from its file, from printed queries and from a server."""

import json
import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path

import pyoxigraph as ox
import pytest

from hybridsp import KnowledgeBase, Parser, notation
from hybridsp.notation.sql import terms as sql
from tests.remote.engines import Oxigraph, Sqlite, answer, assert_agrees

_QUESTIONS = Path(__file__).parents[2] / "benchmarks" / "user_questions"
_NAMES = {"chinook.sqlite": "chinook", "starwars.ttl": "starwars"}
_NAMES |= {"world_cup_players.csv": "world_cup"}


@cache
def readings(path):
    """A file's knowledge base, and the best forms of some questions about it."""
    kb = KnowledgeBase.load(path)
    parser = Parser.load(kb=kb)
    lines = (_QUESTIONS / f"{_NAMES[path.name]}.dev.jsonl").read_text(encoding="utf-8").splitlines()
    results = (parser.parse(json.loads(line)["question"], k=2) for line in lines)
    forms = [candidate.term for result in results for candidate in result.candidates]
    assert len(forms) > len(lines)
    return kb, forms


def as_ntriples(path):
    return ox.serialize(ox.parse(path=path), format=ox.RdfFormat.N_TRIPLES).decode()


def as_script(path):
    """An SQLite database's tables, keys and rows, as PostgreSQL statements."""
    statements, references = [], []
    with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as database:
        for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
            columns = database.execute(f"PRAGMA table_info({table})").fetchall()
            parts = [
                f'"{name}" {type_.replace("NVAR", "VAR").replace("DATETIME", "TIMESTAMP")}'
                for _, name, type_, *_ in columns
            ]
            key = ", ".join(f'"{name}"' for _, name, *_, is_key in columns if is_key)
            statements.append(f'CREATE TABLE "{table}" ({", ".join(parts)}, PRIMARY KEY ({key}))')
            rows = database.execute(f"SELECT * FROM {table}")
            records = json.dumps([{c[1]: v for c, v in zip(columns, r, strict=True)} for r in rows])
            records = f'json_populate_recordset(NULL::"{table}", {sql.literal(records).sql()})'
            statements.append(f'INSERT INTO "{table}" SELECT * FROM {records}')
            references += (
                f'ALTER TABLE "{table}" ADD FOREIGN KEY ("{column}") REFERENCES "{target}"'
                for _, _, target, column, *_ in database.execute(
                    f"PRAGMA foreign_key_list({table})"
                )
            )
    return ";".join([*statements, *references, "ANALYZE"])


@pytest.mark.parametrize("file", _NAMES)
def test_printed_queries_run_on_the_file_as_it_is(file, shared_data):
    path = shared_data / "user_kbs" / file
    kb, forms = readings(path)
    engine = (Oxigraph if path.suffix == ".ttl" else Sqlite)(kb, path)
    for form in forms:
        assert_agrees(engine, kb, form)


@pytest.mark.parametrize(
    ("file", "kind", "export"),
    [("starwars.ttl", "virtuoso", as_ntriples), ("chinook.sqlite", "postgres", as_script)],
)
def test_a_server_agrees_with_the_file(file, kind, export, shared_data, request):
    path = shared_data / "user_kbs" / file
    remote = KnowledgeBase.load(request.getfixturevalue(kind).serve(export(path)))
    kb, forms = readings(path)
    texts = [notation.write(form, kb=kb) for form in forms]
    for form, text in zip(forms, texts, strict=True):
        if "Composer" not in text:  # it lists names, which PostgreSQL's text is not split into
            assert answer(remote, notation.read(text, kb=remote)) == answer(kb, form), text


def test_geoquery_on_virtuoso(shared_data, geobase, virtuoso):
    remote = KnowledgeBase.load(virtuoso.serve(as_ntriples(shared_data / "geoquery/geobase.ttl")))
    for line in (shared_data / "geoquery" / "train.jsonl").read_text().splitlines()[::4]:
        text = json.loads(line)["form"]
        found, expected = (
            answer(kb, notation.read(text, "prolog", kb)) for kb in (remote, geobase)
        )
        assert found == expected, text
