import math
import random
from dataclasses import replace

import pytest
import torch

from hybridsp.errors import FileError, TrainingError
from hybridsp.logic.terms import Atom, Const
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity
from hybridsp.neural.examples import label
from hybridsp.neural.offers import best_style
from hybridsp.neural.settings import PARTS, PRESETS
from hybridsp.neural.words import Words
from hybridsp.training.network import NetworkExample, NetworkPlan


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
    assert continued.assess(new.question, []).type == "listing"
    assert torch.equal(weights(toy.proposer), before)


def test_continuing_begins_with_the_sizes_and_weights_of_the_start(with_facts):
    start = with_facts.proposer
    continued = with_facts.train(with_facts.seen, start=start, changes={"hidden_size": 8}, effort=0)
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
    assert label(example, toy.proposer.network).tags.tolist() == tags


@pytest.mark.parametrize("name", ["new_mexico", "New Mexico", "New_mexico", "new mexico"])
def test_names_are_written_as_the_training_forms_write_them(without_facts, name):
    example = without_facts.example("is New mexico a state", f'state("{name}")')
    style = best_style([(Words.of(example.question), example.forms[0])])
    assert style.write("New mexico") == Entity(name)


def test_forms_that_are_too_long_are_skipped_with_a_warning(with_facts, caplog):
    with_facts.train(with_facts.seen[:4], changes={"max_steps": 5}, effort=0)
    assert "skips 2 examples" in caplog.text


def test_nothing_to_learn_from_is_an_error(toy):
    with pytest.raises(TrainingError, match="no example has a form"):
        toy.train([toy.example("is utah a state")])


def test_a_name_is_copied_with_its_punctuation(without_facts):
    form = Atom("state", (Const(Entity("st._kitts_-_nevis")),))
    example = NetworkExample(without_facts.link("is st. kitts - nevis a state?"), (form,))
    assert label(example, without_facts.proposer.network).tags.tolist() == [
        0,
        1,
        2,
        2,
        2,
        2,
        0,
        0,
        0,
    ]


def test_a_predicate_that_no_example_uses_is_chosen_by_its_name(without_facts):
    seen = ["height", "weight", "colour", "price", "author", "speed", "owner", "length", "flavour"]
    examples = [
        without_facts.example(f"give the {word} of {name}", f"λx.thing.{word}({name}, x)")
        for word in seen
        for name in [f"z{word[:3]}"]
    ]
    new = without_facts.example("give the altitude of zed", "λx.thing.altitude(zed, x)")
    unused = [Predicate(f"thing.{word}", 2) for word in ("age", "altitude", "volume")]
    proposer = without_facts.train(examples, predicates=unused, effort=2)
    assert best_form(proposer, new) == new.forms[0]


def test_auxiliary_questions_teach_the_heads(without_facts):
    auxiliary = [
        without_facts.example(f"tell me about {name} please", type="chat", mentions=((14, 18),))
        for name in ("mars", "moon", "rome", "oslo")
    ]
    proposer = without_facts.train(without_facts.seen, auxiliary=auxiliary)
    said = proposer.assess(without_facts.link("tell me about lima please"), [])
    assert (said.type, said.mentions) == ("chat", [(14, 18)])


def test_what_else_is_asked_about_a_name_chooses_its_predicate(without_facts, encoder_folder):
    kinds = {"area": ("aa", "bb", "cc", "dd", "ee"), "population": ("ff", "gg", "hh", "ii", "jj")}
    examples, auxiliary = [], []
    for kind, names in kinds.items():
        for name in names:
            examples.append(without_facts.example(f"what is {name}", f"λx.{kind}({name}, x)"))
            auxiliary.append(without_facts.example(f"{name} {kind}", mentions=((0, 2),)))
    changes = {"encoder": str(encoder_folder), "name_dropout": 0.9}
    taught = examples[:4] + examples[5:9]
    proposer = without_facts.train(taught, changes=changes, auxiliary=auxiliary, effort=2)
    for new in examples[4::5]:
        assert proposer.assess(new.question, new.forms).log_probabilities[0] > math.log(0.8)


@pytest.mark.parametrize(
    "names", [("texas", "utah", "maine"), ("iowa", "kansas", "alaska")], ids=["examples", "others"]
)
def test_paraphrases_teach_a_wording_that_no_example_has(with_facts, names):
    pairs = [
        (with_facts.link(f"how many states border {name}"), with_facts.link(f"tally around {name}"))
        for name in names
    ]
    new = with_facts.example("tally around ohio", "count(λx.state(x) ∧ border(x, ohio))")
    assert best_form(with_facts.proposer, new) != new.forms[0]
    taught = with_facts.train(with_facts.seen, paraphrases=pairs, effort=2)
    assert best_form(taught, new) == new.forms[0]


@pytest.mark.parametrize("part", [part for part in PARTS if part != "recombination"])  # needs facts
def test_switching_a_part_off_changes_what_is_learned(without_facts, part):
    pairs = [(without_facts.link("so is utah a state"), without_facts.link("so utah"))]
    auxiliary = [without_facts.example("so utah", mentions=((3, 7),))]
    plan = {"paraphrases": pairs, "auxiliary": auxiliary, "effort": 0.2}

    def learned(settings):
        proposer = without_facts.train(without_facts.seen, changes=vars(settings), **plan)
        return proposer.network.encoder.shortcut.weight

    whole = replace(without_facts.settings, paraphrase_confidence=0.0)
    assert not torch.equal(learned(whole.without([part])), learned(whole))


def test_the_papers_preset_has_its_settings():
    paper = PRESETS["paper"]
    assert (paper.embedding_size, paper.hidden_size, paper.dropout) == (300, 300, 0.5)
    assert (paper.type_weight, paper.tag_weight) == (0.5, 0.5)
    assert (paper.paraphrase_form_weight, paper.paraphrase_type_weight) == (0.1, 0.1)


@pytest.mark.parametrize("header", ["", "\ufeff", "3 4\r\n"])
def test_word_vectors_start_the_embeddings(with_facts, tmp_path, header):
    path = tmp_path / "vectors.txt"
    path.write_text(f"{header}Capital 1 2 3 4\r\n. . . 0 0 0 1\n\nseat 4 3 2 1 ", encoding="utf-8")
    network = with_facts.train(with_facts.seen, changes={"word_vectors": path}, effort=0).network
    rows = [network.vocabulary.words[word] for word in ("capital", "seat")]
    assert network.encoder.words.weight[rows].tolist() == [[1, 2, 3, 4], [4, 3, 2, 1]]


@pytest.mark.parametrize("line", ["seat 1 2", "seat 1 two 3", "seat 1 nan 3"])
def test_a_bad_word_vector_names_its_line(with_facts, tmp_path, line):
    (path := tmp_path / "vectors.txt").write_text(f"capital 1 2 3\n{line}\n")
    with pytest.raises(FileError, match="line 2: expected a word and 3 numbers"):
        with_facts.train(with_facts.seen, changes={"word_vectors": path})


def test_an_encoder_that_cannot_be_had_names_the_network_that_needs_none(tmp_path):
    plan = NetworkPlan(replace(PRESETS["pretrained"], encoder=str(tmp_path)))
    with pytest.raises(TrainingError, match="--network gru"):
        plan.check()
