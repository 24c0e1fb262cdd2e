from copy import deepcopy
from dataclasses import replace
from math import exp, log

import pytest
import torch

from hybridsp.neural.decoder import final_distribution
from hybridsp.neural.examples import label
from hybridsp.neural.losses import form_loss, tag_loss, type_consistency_loss, type_loss
from hybridsp.neural.mentions import span_log_probabilities, to_spans, to_tags
from hybridsp.neural.objectives import consistency_loss, multi_task_loss
from hybridsp.neural.targets import Forms, Target


def logs(probabilities):
    return torch.tensor(probabilities).log()


def heads(network, question):
    understood = network(network.questions([network.source(question).ids]))
    types = dict(zip(network.vocabulary.types, understood.types[0].tolist(), strict=True))
    return types, understood.tags[0].tolist()


def forced(network, question, form):
    """The log probability of a form's one spelling, outside any batch."""
    source = network.source(question)
    memory = network.memory(network(network.questions([source.ids])))
    forms = network.forms([[Target.of(form, source, 50)]])
    return network.form_log_probabilities(memory, forms, network.decoder.steps()).item()


def test_the_copy_gate_mixes_generating_with_every_offer_of_a_constant():
    distribution = final_distribution(
        generated=torch.tensor([[[0.0, 0.6, 0.4]]]),
        copied=torch.tensor([[[0.5, 0.3, 0.2]]]),
        copy_gate=torch.tensor([[[0.25]]]),
        offer_steps=torch.tensor([[3, 2, 3]]),
    )
    expected = [0, 0.75 * 0.6, 0.75 * 0.4 + 0.25 * 0.3, 0.25 * (0.5 + 0.2), 0, 0]
    assert distribution[0, 0].tolist() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("mean", "expected"),
    [(False, [-log(0.4), -log(0.5)]), (True, [-log(0.4) / 2, -log(0.5) / 3])],
)
def test_form_loss_sums_the_likelihood_of_each_questions_forms(mean, expected):
    steps = torch.tensor([[4, 0, 0], [4, 5, 6], [7, 8, 9]])
    forms = Forms(None, steps, owners=torch.tensor([0, 0, 2]))
    loss = form_loss(logs([0.1, 0.3, 0.5]), forms, mean=mean)
    assert loss.tolist() == pytest.approx(expected)


def test_type_loss():
    loss = type_loss(logs([[0.7, 0.3], [0.2, 0.8]]), types=torch.tensor([1, 0]))
    assert loss.tolist() == pytest.approx([-log(0.3), -log(0.2)])


def test_tag_loss_is_a_mean_that_leaves_out_padding():
    loss = tag_loss(
        logs([[[0.5, 0.25, 0.25], [0.1, 0.1, 0.8], [0.01, 0.9, 0.09]]]),
        tags=torch.tensor([[1, 2, 0]]),
        is_word=torch.tensor([[True, True, False]]),
        mean=True,
    )
    assert loss.tolist() == pytest.approx([-(log(0.25) + log(0.8)) / 2])


def test_type_consistency_is_the_divergence_from_a_constant_first_distribution():
    first, second = logs([[0.8, 0.2]]).requires_grad_(), logs([[0.5, 0.5]]).requires_grad_()
    loss = type_consistency_loss(first, second)
    loss.sum().backward()
    assert loss.item() == pytest.approx(0.8 * log(0.8 / 0.5) + 0.2 * log(0.2 / 0.5))
    assert first.grad is None
    assert second.grad[0].tolist() == pytest.approx([-0.8, -0.2])


def test_a_span_is_a_mention_if_it_begins_goes_on_and_then_stops():
    tags = logs([[[0.5, 0.4, 0.1], [0.2, 0.1, 0.7], [0.6, 0.1, 0.3], [0.1, 0.1, 0.8]]])
    is_word, ends = torch.tensor([[True, True, True, False]]), torch.tensor([[[0, 1], [2, 2]]])
    found = span_log_probabilities(tags, is_word, ends)[0].exp()
    assert found.tolist() == pytest.approx([0.4 * 0.7 * (1 - 0.3), 0.1])


def test_tags_and_spans_are_each_others_inverse():
    spans = [range(2), range(2, 3), range(4, 6)]
    assert to_spans(to_tags([*spans, range(5, 6)], 7).tolist()) == spans


def test_the_loss_of_a_padded_batch_is_that_of_each_question_alone(toy):
    cases = [
        (toy.example("texas", "state(texas)", "λx.capital(texas, x)", type="yesno"), [1]),
        (toy.example("to utah", type="aggregation"), None),
        (toy.example("in ohio", mentions=((3, 7),)), [0, 1]),
        (toy.example("how about new mexico then", "λx.border(x, new_mexico)"), [0, 0, 1, 2, 0]),
    ]
    network, expected = toy.proposer.network, []
    for example, tags in cases:
        types, tagged = heads(network, example.question)
        likelihood = sum(exp(forced(network, example.question, form)) for form in example.forms)
        loss = -log(likelihood) if example.forms else 0
        loss -= 0.5 * types[example.label] if example.label else 0
        loss -= 0.5 * sum(tagged[n][tag] for n, tag in enumerate(tags)) if tags else 0
        expected.append(loss)
    losses = multi_task_loss(network, [label(example, network) for example, _ in cases])
    assert losses.tolist() == pytest.approx(expected, rel=1e-3, abs=1e-5)


def test_the_second_of_a_pair_is_taught_the_form_and_type_of_the_first(toy):
    network = toy.proposer.network
    first = toy.example("what is the capital of utah", "λx.capital(utah, x)")
    seconds = toy.link("how many is utah"), toy.link("how many is oregon")
    known, _ = heads(network, first.question)
    divergences = [
        sum(exp(known[name]) * (known[name] - said) for name, said in heads(network, q)[0].items())
        for q in seconds
    ]
    forms = [-forced(network, seconds[0], first.forms[0]), 0]
    if toy.kb is None:  # it knows the name, and need not copy it
        forms[1] = -forced(network, seconds[1], first.forms[0])
    losses = consistency_loss(network, [(first.question, second) for second in seconds])
    expected = [0.1 * form + 0.1 * kl for form, kl in zip(forms, divergences, strict=True)]
    assert losses.tolist() == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(("confidence", "is_taught"), [(0.0, True), (0.999, False)])
def test_a_form_that_the_network_is_unsure_of_is_not_taught(with_facts, confidence, is_taught):
    network = deepcopy(with_facts.proposer.network)
    settings = network.settings.without(["paraphrase-type"])
    network.settings = replace(settings, paraphrase_confidence=confidence)
    pairs = [(with_facts.link("capital many utah is border"), with_facts.link("so utah"))]
    assert (consistency_loss(network, pairs).item() > 0) == is_taught


def test_the_first_of_a_pair_gets_no_gradient(with_facts):
    network = deepcopy(with_facts.proposer.network).train()
    pair = with_facts.link("what is the capital of utah"), with_facts.link("how many is utah")
    consistency_loss(network, [pair]).sum().backward()
    gradients, words = network.encoder.words.weight.grad, network.vocabulary.words
    assert gradients[words["many"]].any()
    assert not gradients[words["capital"]].any()
    assert network.training


@pytest.mark.parametrize("part", ["paraphrase-form", "paraphrase-type"])
def test_each_consistency_loss_can_be_switched_off(with_facts, part):
    network = deepcopy(with_facts.proposer.network)
    pairs = [(with_facts.link("what is the capital of utah"), with_facts.link("how many is utah"))]
    both = consistency_loss(network, pairs).item()
    network.settings = network.settings.without([part])
    assert 0 < consistency_loss(network, pairs).item() < both
