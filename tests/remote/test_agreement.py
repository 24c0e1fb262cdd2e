"""On a server, random forms have the answers that the executor finds in a file of the same data."""

import sqlite3
from contextlib import closing

import psycopg
import pytest

from hybridsp import KnowledgeBase, notation
from tests.oracles.samples import SEEDS
from tests.remote.engines import answer
from tests.remote.samples import comparable, iri, random_forms, write_graph
from tests.remote.table_samples import VIEWS, entity_in, script


@pytest.mark.parametrize(
    ("kind", "seed"),
    [*(("virtuoso", s) for s in SEEDS[::3]), *(("endpoint", s) for s in SEEDS[1::10])],
)
def test_sparql(kind, seed, request, tmp_path):
    path = write_graph(seed, tmp_path)
    url = request.getfixturevalue(kind).serve(path.read_text(encoding="utf-8"))
    local, remote = KnowledgeBase.load(path), KnowledgeBase.load(url, path.with_suffix(".views"))
    for form in random_forms(seed, iri):
        assert answer(remote, form) == answer(local, form), notation.write(form, kb=local)


@pytest.mark.parametrize("seed", SEEDS[::7])
def test_postgresql(seed, postgres, tmp_path):
    path, views = tmp_path / "world.sqlite", tmp_path / "world.views"
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script(seed))
    views.write_text(VIEWS, encoding="utf-8")
    url = postgres.serve(script(seed))
    local, remote = KnowledgeBase.load(path), KnowledgeBase.load(url, views)
    forms = (random_forms(seed, entity_in(kb)) for kb in (local, remote))
    with psycopg.connect(url) as connection:
        for local_form, form in zip(*forms, strict=True):
            expected, text = answer(local, local_form), notation.write(form, kb=remote)
            assert answer(remote, form) == expected, text
            # The printed query has one column, which is text if the answer mixes kinds.
            rows = connection.execute(notation.write(form, "sql", remote)).fetchall()
            printed = comparable(value for (value,) in rows if value is not None)
            assert printed == expected or all(isinstance(value, str) for value in printed), text
            assert len(printed) == len(expected), text
