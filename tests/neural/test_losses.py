from math import exp, log

import pytest
import torch

from hybridsp.neural.decoder import final_distribution
from hybridsp.neural.examples import collate, label
from hybridsp.neural.inputs import Questions
from hybridsp.neural.losses import form_loss, multi_task_loss, tag_loss, type_loss


def logs(probabilities):
    return torch.tensor(probabilities).log()


def test_the_copy_gate_mixes_generating_with_every_offer_of_a_constant():
    distribution = final_distribution(
        generated=torch.tensor([[[0.0, 0.6, 0.4]]]),
        copied=torch.tensor([[[0.5, 0.3, 0.2]]]),
        copy_gate=torch.tensor([[[0.25]]]),
        offer_steps=torch.tensor([[3, 2, 3]]),
    )
    expected = [0, 0.75 * 0.6, 0.75 * 0.4 + 0.25 * 0.3, 0.25 * (0.5 + 0.2), 0, 0]
    assert distribution[0, 0].tolist() == pytest.approx(expected)


def test_form_loss_sums_the_likelihood_of_each_questions_forms():
    loss = form_loss(logs([0.1, 0.3, 0.5]), owners=torch.tensor([0, 0, 1]))
    assert loss.tolist() == pytest.approx([-log(0.4), -log(0.5)])


def test_type_loss():
    loss = type_loss(logs([[0.7, 0.3], [0.2, 0.8]]), types=torch.tensor([1, 0]))
    assert loss.tolist() == pytest.approx([-log(0.3), -log(0.2)])


def test_tag_loss_is_a_mean_that_leaves_out_padding():
    loss = tag_loss(
        logs([[[0.5, 0.25, 0.25], [0.1, 0.1, 0.8], [0.01, 0.9, 0.09]]]),
        tags=torch.tensor([[1, 2, 0]]),
        is_token=torch.tensor([[True, True, False]]),
    )
    assert loss.tolist() == pytest.approx([-(log(0.25) + log(0.8)) / 2])


def test_the_loss_of_a_padded_batch_is_that_of_each_question_alone(toy):
    cases = [
        (
            toy.example("texas", "state(texas)", "λx.capital(texas, x)", type="cvt"),
            [1],
        ),
        (
            toy.example("how about new mexico then", "λx.border(x, new_mexico)", type="yesno"),
            [0, 0, 1, 2, 0],
        ),
    ]
    network = toy.proposer.network
    labelled = [label(example, network.vocabulary, toy.kb, 50) for example, _ in cases]
    expected = []
    for (example, tags), ids in zip(cases, labelled, strict=True):
        alone = toy.proposer.assess(example.question, example.forms)
        tagged = network.tag_log_probabilities(network.encoder(Questions.of([ids.source])))[0]
        expected.append(
            -log(sum(map(exp, alone.log_probabilities)))
            - 0.5 * log(alone.types[example.type])
            - 0.5 * sum(tagged[place, tag].item() for place, tag in enumerate(tags)) / len(tags)
        )
    loss = multi_task_loss(network, collate(labelled, network.vocabulary))
    assert loss.tolist() == pytest.approx(expected, rel=1e-4)
