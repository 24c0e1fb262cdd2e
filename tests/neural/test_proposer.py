from math import exp

import pytest

from hybridsp.logic.canonical import canonical
from hybridsp.logic.typecheck import check
from hybridsp.logic.types import INDIVIDUAL, SET, TRUTH
from hybridsp.neural.proposer import LOG_PROBABILITY_FLOOR
from hybridsp.notation import read
from tests.neural.test_losses import forced


def test_names_that_training_never_saw_are_copied(toy):
    for example in toy.unseen:
        (best,) = toy.proposer.propose(example.question, 1)
        assert best.form == example.forms[0], example.question.text


def test_the_heads_learn_labels_read_off_the_forms(toy):
    assessment = toy.proposer.assess(toy.link("how many states border west virginia"), [])
    assert assessment.types["aggregation"] > 0.8
    assert sum(assessment.types.values()) == pytest.approx(1)
    assert [round(p) for p in assessment.mention_probabilities] == [0, 0, 0, 0, 1, 1]


@pytest.mark.parametrize("text", ["which states border ohio", "zzz", "capital 12 of of portland"])
def test_proposals_are_distinct_ranked_and_well_formed(toy, text):
    proposals = toy.proposer.propose(toy.link(text), 8)
    forms = [proposal.form for proposal in proposals]
    scores = [proposal.log_probability for proposal in proposals]
    assert 1 <= len(set(forms)) == len(forms) <= 8
    assert scores == sorted(scores, reverse=True)
    assert sum(map(exp, scores)) < 1.0001
    for form in forms:
        assert form == canonical(form)
        assert not form.loose
        assert check(form, toy.kb and toy.kb.schema) in (SET, INDIVIDUAL, TRUTH)


@pytest.mark.parametrize("text", ["capital 12 of portland", "is 3 more than texas"])
def test_even_an_untrained_network_proposes_only_well_typed_forms(with_facts, text):
    untrained = with_facts.train(with_facts.seen, changes={"max_steps": 9}, effort=0)
    proposals = untrained.propose(with_facts.link(text), 60)
    assert len(proposals) > 10
    assert all(check(proposal.form, with_facts.kb.schema) for proposal in proposals)


def test_reading_ahead_changes_nothing(toy):
    questions = [example.question for example in toy.unseen]
    alone = [toy.proposer.propose(question, 2) for question in questions]
    toy.proposer.read_ahead(questions)
    for question, expected in zip(questions, alone, strict=True):
        together = toy.proposer.propose(question, 2)
        assert [p.form for p in together] == [p.form for p in expected]
        assert together[0].log_probability == pytest.approx(expected[0].log_probability, abs=1e-4)


def test_search_and_teacher_forcing_agree(toy):
    question = toy.link("is oregon the capital")
    (best,) = toy.proposer.propose(question, 1)
    assert forced(toy.proposer.network, question, best.form) == pytest.approx(
        best.log_probability, abs=1e-3
    )


def test_a_wide_search_reaches_rival_forms_but_not_unspellable_ones(with_facts):
    example = with_facts.example(
        "is utah the capital", "state(utah)", "λx.capital(utah, x)", "state(vermont)"
    )
    reached = [with_facts.proposer.reaches(example.question, form.__eq__) for form in example.forms]
    assert reached == [True, True, False]


def test_forms_from_elsewhere_are_scored(with_facts):
    example = with_facts.example(
        "what is the capital of oregon",
        "λx.capital(oregon, x)",
        "λx.population(oregon, x)",  # a predicate that no example used
        "λx.capital(vermont, x)",  # a constant that is neither offered nor known
        "λx.capital(oregon, x)",
    )
    assessment = with_facts.proposer.assess(example.question, example.forms)
    right, unlikely, unspellable, again = assessment.log_probabilities
    assert right == again > unlikely > unspellable == LOG_PROBABILITY_FLOOR


def test_an_ambiguous_name_stands_for_all_its_bearers(with_facts):
    question = with_facts.link("what is the capital of portland")
    (mention,) = question.mentions
    either = " ∨ ".join(f"y = {city}" for city in mention.values)
    forms = [f"λx.∃y.({either}) ∧ capital(y, x)", f"λx.capital({mention.values[0]}, x)"]
    proposed = [proposal.form for proposal in with_facts.proposer.propose(question, 5)]
    assert len(mention.values) > 1
    assert {read(form, kb=with_facts.kb) for form in forms} <= set(proposed)
