from datetime import date

import pytest

from hybridsp.data import Example
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.facts import Facts
from hybridsp.logic.values import Entity
from hybridsp.training.audit import audit


@pytest.fixture(scope="module")
def kb():
    facts = Facts()
    texas, austin, sao_paulo = map(Entity, ("texas", "austin", "sao_paulo"))
    facts.labels.update({texas: "Texas", austin: "Austin", sao_paulo: "São Paulo"})
    facts.aliases[texas].append("Lone Star State")
    facts.add("capital", texas, austin)
    facts.add("twin", austin, sao_paulo)
    facts.add("motto", texas, "Friendship")
    facts.add("founded", austin, date(1839, 3, 4))
    facts.add("population", austin, 1200)
    return KnowledgeBase(facts)


def findings(kb, notation, *rows):
    examples = [Example(**row, place=f"line {number}") for number, row in enumerate(rows, 1)]
    return [(str(finding), finding.is_fatal) for finding in audit(examples, kb, notation)]


@pytest.mark.parametrize(
    "answer",
    ["austin", " sao  paulo", "friendship", "4", "four", "1,200", "yes", "4 March 1839", 7],
)
def test_an_answer_as_people_type_it_passes(kb, answer):
    assert findings(kb, None, {"question": "q", "answer": answer}) == []


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        ("Austen", " (the nearest name is 'Austin')"),
        ("Lone Star State", " (answers call it 'Texas')"),
        ("Austin, Texas", " (give several answers as a JSON list"),
        ("03/04/1839", " (day and month could be either way round"),
        ("1839-03-05", " (the nearest name is '1839-03-04')"),
        ("Zanzibar", ""),
    ],
)
def test_an_unknown_answer_is_named_with_its_likely_cause(kb, answer, advice):
    [(text, is_fatal)] = findings(kb, None, {"question": "q", "answer": ("Texas", answer)})
    assert text.startswith(f"line 1: the knowledge base lacks the answer {answer!r}{advice}")
    assert ("(" in text) == bool(advice)
    assert not is_fatal


def test_every_bad_form_is_found_at_once(kb):
    forms = ["capital(texas", "capital(texas)", "capitol(texas)", "twin(austin) > 3", None]
    found = findings(kb, "lambda", *({"question": str(form), "form": form} for form in forms))
    assert [(text[:6], is_fatal) for text, is_fatal in found] == [
        (f"line {number}", True) for number in (1, 3, 4, 5)
    ]
    assert "did you mean capital" in found[1][0]


def test_no_form_is_read_when_answers_teach(kb):
    rows = {"question": "a", "answer": 1, "form": "(("}, {"question": "b", "form": "twin(austin)"}
    assert findings(kb, None, *rows) == [('line 2: there is no "answer"', True)]


def test_a_form_that_gives_another_answer(kb):
    row = {"question": "q", "answer": "Texas", "form": "capital(texas)"}
    assert findings(kb, "lambda", row) == [
        ("line 1: the form gives 'Austin', which is not the \"answer\"", False)
    ]


def test_duplicates_disagree_only_in_meaning(kb):
    answers = {"How many?": "four", "how many": "4.0", "How  many ?": 4, "HOW MANY?": 5}
    assert findings(kb, None, *({"question": q, "answer": a} for q, a in answers.items())) == [
        ("line 4: the same question has another answer at line 1", False)
    ]


def test_with_no_facts_duplicates_are_compared_by_form():
    forms = "λx.p(x) ∧ q(x)", "λy.q(y) ∧ p(y)", "λx.p(x)"
    assert findings(None, "lambda", *({"question": "q", "form": form} for form in forms)) == [
        ("line 3: the same question has another form at line 1", False)
    ]
