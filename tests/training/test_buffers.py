from math import log

import pytest

from hybridsp.data import Example
from hybridsp.hybrid.model import Grounding
from hybridsp.kb import KnowledgeBase
from hybridsp.notation import read
from hybridsp.proposal import Proposal
from hybridsp.training import preparation
from hybridsp.training.buffers import credible
from tests import library

BOOKS = 'λx.writer(x, "Edda Verso")'
NO_BOOKS = 'λx.writer(x, "Finn Recto")'


@pytest.fixture(scope="module")
def grounding(library_facts):
    return Grounding(KnowledgeBase.load(library_facts))


def lesson(grounding, answer):
    return preparation.for_scoring([Example("Which?", answer=tuple(answer))], grounding, None)[0]


def kept(grounding, answer, shares):
    forms = {read(text, "lambda", grounding.kb): text for text in shares}
    proposals = [Proposal(form, log(shares[text])) for form, text in forms.items()]
    return [forms[f] for f in credible(lesson(grounding, answer), proposals, grounding.executor)]


@pytest.mark.parametrize(
    ("answer", "is_vague"),
    [
        ([], True),
        ([0], True),
        (["yes"], True),
        (library.AUTHORS, True),
        (list(library.BOOKS)[:6], False),
        ([3], False),
    ],
)
def test_answers_that_many_forms_give_are_vague(grounding, answer, is_vague):
    assert lesson(grounding, answer).is_vague is is_vague


def test_a_form_that_only_adds_to_a_likelier_one_is_dropped(grounding):
    longer = f"{BOOKS} ∧ book(x)"
    assert kept(grounding, ["Hollow Tide"], {BOOKS: 0.5, longer: 0.4}) == [BOOKS]
    assert kept(grounding, ["Hollow Tide"], {longer: 0.5, BOOKS: 0.4}) == [longer, BOOKS]


def test_a_vague_answer_needs_a_likelier_form_than_a_telling_one(grounding):
    assert kept(grounding, ["Hollow Tide"], {NO_BOOKS: 0.9, BOOKS: 0.1}) == [BOOKS]
    assert kept(grounding, ["Hollow Tide"], {NO_BOOKS: 0.99, BOOKS: 0.01}) == []
    assert kept(grounding, [], {BOOKS: 0.9, NO_BOOKS: 0.1}) == []
    assert kept(grounding, [], {BOOKS: 0.5, NO_BOOKS: 0.5}) == [NO_BOOKS]
