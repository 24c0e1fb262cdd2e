import random

import pytest
import torch

from hybridsp.errors import TrainingError
from hybridsp.logic.values import Entity
from hybridsp.neural import NetworkSettings
from hybridsp.neural.examples import label
from hybridsp.neural.offers import best_style


def weights(proposer):
    return torch.cat([parameter.flatten() for parameter in proposer.network.parameters()])


def best_form(proposer, example):
    return proposer.propose(example.question, 1)[0].form


def test_the_seed_alone_decides_the_model(with_facts):
    torch_state, python_state = torch.get_rng_state(), random.getstate()
    first, again, other = (
        weights(with_facts.train(with_facts.seen, seed=seed, effort=0.03)) for seed in (1, 1, 2)
    )
    assert torch.equal(first, again)
    assert not torch.equal(first, other)
    assert torch.equal(torch.get_rng_state(), torch_state)
    assert random.getstate() == python_state


def test_continuing_learns_new_words_steps_and_types_and_leaves_the_start_alone(toy):
    before = weights(toy.proposer)
    new = toy.example("name the giants", "λx.∃y.area(x, y) ∧ y > 150000", type="listing")
    continued = toy.train([*toy.seen[:8], new], start=toy.proposer)
    assert best_form(continued, new) == new.forms[0]
    assert continued.assess(new.question, []).types["listing"] > 0.5
    assert torch.equal(weights(toy.proposer), before)


def test_continuing_begins_with_the_sizes_and_weights_of_the_start(with_facts):
    start = with_facts.proposer
    continued = with_facts.train(with_facts.seen, NetworkSettings(), start=start, effort=0)
    assert torch.equal(weights(continued), weights(start))


def test_the_form_that_buffers_share_wins_over_their_spurious_ones(with_facts):
    spurious = {"texas": "area", "utah": "population", "maine": "density", "idaho": "border"}
    examples = [
        with_facts.example(f"seat of {name}", f"λx.{other}({name}, x)", f"λx.capital({name}, x)")
        for name, other in spurious.items()
    ]
    new = with_facts.example("seat of oregon", "λx.capital(oregon, x)")
    assert best_form(with_facts.train(examples), new) == new.forms[0]


@pytest.mark.parametrize("heavy", [0, 1])
def test_the_heavier_of_two_conflicting_examples_wins(with_facts, heavy):
    examples = [
        with_facts.example("size of utah", form, weight=1.0 if place == heavy else 0.1)
        for place, form in enumerate(["λx.area(utah, x)", "λx.population(utah, x)"])
    ]
    assert best_form(with_facts.train(examples), examples[0]) == examples[heavy].forms[0]


@pytest.mark.parametrize(
    ("mentions", "tags"),
    [(None, [0, 1, 2, 0, 0]), (((15, 26),), [0, 0, 0, 1, 2]), ((), [0, 0, 0, 0, 0])],
)
def test_given_mentions_replace_those_of_the_form(toy, mentions, tags):
    example = toy.example("was New Mexico once French", "state(new_mexico)", mentions=mentions)
    assert label(example, toy.proposer.network.vocabulary, toy.kb, 50).tags.tolist() == tags


@pytest.mark.parametrize("name", ["new_mexico", "New Mexico", "New_mexico", "new mexico"])
def test_names_are_written_as_the_training_forms_write_them(without_facts, name):
    example = without_facts.example("is New mexico a state", f'state("{name}")')
    style = best_style([(example.question, example.forms[0])])
    assert style.write("New mexico") == Entity(name)


def test_forms_that_are_too_long_are_skipped_with_a_warning(with_facts, caplog):
    with_facts.train(with_facts.seen[:4], NetworkSettings(max_steps=5), effort=0)
    assert "skips 2 examples" in caplog.text


def test_nothing_to_learn_from_is_an_error(toy):
    with pytest.raises(TrainingError, match="no example has a form"):
        toy.train([toy.example("is utah a state")])
