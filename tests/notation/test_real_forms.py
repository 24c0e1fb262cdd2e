import json
from contextlib import suppress

import pytest

from hybridsp.data.answers import GoldAnswer
from hybridsp.errors import InexpressibleError
from hybridsp.execution import Executor
from hybridsp.notation import read, write
from hybridsp.resources import BUNDLED_FACTS


def load(*paths):
    return [json.loads(line) for path in paths for line in path.read_text("utf-8").splitlines()]


def wrong(pairs, kb):
    """The questions whose forms do not give their answers."""
    executor = Executor(kb)
    return [
        row["question"]
        for row, form in pairs
        if not GoldAnswer(row["answer"]).matches(executor.execute(form).items())
    ]


@pytest.fixture(scope="module")
def geoquery(shared_data, geobase):
    rows = load(*(shared_data / "geoquery" / f"{part}.jsonl" for part in ("train", "test")))
    return [(row, read(row["form"], "prolog", geobase)) for row in rows]


def test_the_bundled_forms_give_their_answers(bundled_kb):
    rows = load(BUNDLED_FACTS.with_name("examples.jsonl"))
    assert rows
    assert wrong([(row, read(row["form"], kb=bundled_kb)) for row in rows], bundled_kb) == []


def test_all_prolog_forms_give_their_answers(geoquery, geobase):
    assert len(geoquery) == 880
    assert wrong(geoquery, geobase) == []


def test_nearly_all_funql_forms_give_the_prolog_answers(geoquery, geobase):
    pairs = [(row, read(row["funql"], "funql", geobase)) for row, _ in geoquery]
    assert len(wrong(pairs, geobase)) <= 9


@pytest.mark.parametrize(
    ("notation", "covered"), [("lambda", 880), ("prolog", 880), ("dcs", 873), ("funql", 872)]
)
def test_writers_cover_geoquery(notation, covered, geoquery, geobase):
    pairs = []
    for row, form in geoquery:
        with suppress(InexpressibleError):
            pairs.append((row, read(write(form, notation, geobase), notation, geobase)))
    assert len(pairs) >= covered
    assert wrong(pairs, geobase) == []
