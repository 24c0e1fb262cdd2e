import json
from datetime import date, datetime, time

import pytest
import torch

from hybridsp.errors import ModelError
from hybridsp.logic.terms import Atom, Const
from hybridsp.logic.values import Entity
from hybridsp.neural.proposer import NeuralProposer
from hybridsp.training.network import NetworkExample


def test_a_loaded_network_gives_the_same_results(toy, tmp_path):
    toy.proposer.save(tmp_path)
    generator = torch.get_rng_state()
    loaded = NeuralProposer.load(tmp_path, toy.kb)
    question, forms = toy.unseen[0].question, toy.unseen[0].forms
    assert {path.name for path in tmp_path.iterdir()} == {"neural.json", "neural.safetensors"}
    assert loaded.propose(question, 5) == toy.proposer.propose(question, 5)
    assert loaded.assess(question, forms) == toy.proposer.assess(question, forms)
    assert torch.equal(torch.get_rng_state(), generator)


def test_constants_of_every_kind_survive(without_facts, tmp_path):
    values = [Entity("é"), "é", True, 1, 2.5, date(2020, 1, 2), datetime(2020, 1, 2, 3), time(4, 5)]
    form = Atom("row", tuple(map(Const, values)))
    example = NetworkExample(without_facts.link("anything"), (form,))
    without_facts.train([example], effort=0).save(tmp_path)
    steps = list(NeuralProposer.load(tmp_path, None).network.vocabulary.steps)
    assert [step for step in form.arguments if step not in steps] == []


def edited(**changes):
    return lambda data: json.dumps(json.loads(data) | changes).encode()


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("neural.json", lambda data: data[:50]),
        ("neural.json", lambda data: b"[]"),
        ("neural.json", edited(settings={"hidden_size": "wide"})),
        ("neural.json", edited(steps=[["operation", "xor", 0]])),
        ("neural.safetensors", lambda data: data[:-10]),
        ("neural.safetensors", lambda data: data[:-4] + b"\xff" * 4),
    ],
)
def test_a_damaged_file_is_named(with_facts, tmp_path, name, damage):
    with_facts.proposer.save(tmp_path)
    (tmp_path / name).write_bytes(damage((tmp_path / name).read_bytes()))
    with pytest.raises(ModelError, match=f"{name}: damaged"):
        NeuralProposer.load(tmp_path, with_facts.kb)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ModelError, match=r"neural\.json"):
        NeuralProposer.load(tmp_path, None)


def test_a_network_that_copies_mentions_needs_its_facts(with_facts, tmp_path):
    with_facts.proposer.save(tmp_path)
    with pytest.raises(ModelError, match="needs the knowledge base"):
        NeuralProposer.load(tmp_path, None)
