"""Written SPARQL gives, in Oxigraph, the answers that the executor gives."""

import json

import pytest

from hybridsp import KnowledgeBase, notation
from tests.oracles.samples import SEEDS
from tests.remote.engines import Oxigraph, assert_agrees
from tests.remote.samples import iri, random_forms, write_graph


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_random_forms(seed, tmp_path):
    path = write_graph(seed, tmp_path)
    kb = KnowledgeBase.load(path)
    engine = Oxigraph(kb, path)
    for form in random_forms(seed, iri):
        assert_agrees(engine, kb, form)


def test_geoquery(shared_data, geobase):
    engine = Oxigraph(geobase, shared_data / "geoquery" / "geobase.ttl")
    for line in (shared_data / "geoquery" / "train.jsonl").read_text().splitlines()[::3]:
        assert_agrees(engine, geobase, notation.read(json.loads(line)["form"], "prolog", geobase))
