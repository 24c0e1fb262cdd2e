"""Written SPARQL gives, in Oxigraph, the answers that the executor gives."""

import json

import pytest

from hybridsp import notation
from hybridsp.execution import Executor
from tests.oracles.samples import SEEDS
from tests.remote.engines import Oxigraph
from tests.remote.samples import comparable, sample


def assert_agrees(engine, kb, form):
    expected = Executor(kb).execute(form).answer()
    assert comparable(engine.answer(form)) == comparable(expected), notation.write(form, kb=kb)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_forms(seed):
    kb, forms = sample(seed)
    engine = Oxigraph(kb)
    for form in forms:
        assert_agrees(engine, kb, form)


def test_geoquery(shared_data, geobase):
    engine = Oxigraph(geobase)
    for line in (shared_data / "geoquery" / "train.jsonl").read_text().splitlines():
        assert_agrees(engine, geobase, notation.read(json.loads(line)["form"], "prolog", geobase))
