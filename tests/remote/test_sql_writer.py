"""Written SQL gives, in SQLite, the answers that the executor gives."""

import json
import sqlite3
from contextlib import closing

import pytest

from hybridsp import KnowledgeBase, notation
from tests.oracles.samples import SEEDS
from tests.remote.engines import Oxigraph, Sqlite, assert_agrees
from tests.remote.samples import iri, random_forms, write_graph
from tests.remote.table_samples import VIEWS, entity_in, script, write_csv


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_random_forms_on_the_plain_layout(seed, tmp_path):
    kb = KnowledgeBase.load(write_graph(seed, tmp_path))
    engine = Sqlite(kb)
    for form in random_forms(seed, iri):
        assert_agrees(engine, kb, form)


def test_geoquery(shared_data, geobase):
    engine = Sqlite(geobase)
    for line in (shared_data / "geoquery" / "train.jsonl").read_text().splitlines()[::3]:
        assert_agrees(engine, geobase, notation.read(json.loads(line)["form"], "prolog", geobase))


@pytest.mark.parametrize("seed", SEEDS[::7])
@pytest.mark.parametrize("kind", ["csv", "sqlite"])
def test_random_forms_on_the_users_tables(kind, seed, tmp_path):
    if kind == "csv":
        path = write_csv(seed, tmp_path)
    else:
        path = tmp_path / "world.sqlite"
        with closing(sqlite3.connect(path)) as database:
            database.executescript(script(seed))
    (tmp_path / "world.views").write_text(VIEWS, encoding="utf-8")
    kb = KnowledgeBase.load(path)
    engine = Sqlite(kb, path)
    for form in random_forms(seed, entity_in(kb)):
        assert_agrees(engine, kb, form)


def test_cells_that_list_several_values(tmp_path):
    rows = ["title,genres", 'Up,"Fun|Kid\'s ""own"""', "Heat,Crime| Fun", "Jaws,Crime", "Rope,"]
    (tmp_path / "film.csv").write_text("\n".join(rows))
    kb = KnowledgeBase.load(tmp_path)
    engine = Sqlite(kb, tmp_path)
    assert sorted(engine.answer(notation.read('λx.genres(x, "Fun")', kb=kb))) == ["Heat", "Up"]
    for text in (
        'λg.genres("Up", g)',
        "count(λg∃x.genres(x, g))",
        "λx.film(x) ∧ ¬∃g.genres(x, g)",
        "argmax(λx.film(x), λx.count(λg.genres(x, g)))",
    ):
        assert_agrees(engine, kb, notation.read(text, kb=kb))


@pytest.mark.parametrize("make_engine", [Sqlite, Oxigraph])
def test_whether_an_aggregate_has_a_value(make_engine, tmp_path):
    kb = KnowledgeBase.load(path := write_graph(0, tmp_path))
    engine = Sqlite(kb) if make_engine is Sqlite else Oxigraph(kb, path)
    assert engine.answer(notation.read("∃n.n = max(λx.λy.founded(x, y))", kb=kb)) == [True]
