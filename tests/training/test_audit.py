import re
from datetime import date

import pytest

from hybridsp.data import Example
from hybridsp.errors import FileError
from hybridsp.hybrid.model import Grounding
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.facts import Facts
from hybridsp.logic.values import Entity
from hybridsp.training import preparation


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


@pytest.fixture
def findings(caplog):
    def of(kb, notation, *rows):
        examples = [Example(**row, place=f"line {number}") for number, row in enumerate(rows, 1)]
        if notation:
            preparation.from_forms(examples, Grounding(kb), notation)
        else:
            preparation.from_answers(examples, Grounding(kb))
        return [line for message in caplog.messages for line in message.splitlines()[1:]]

    return of


@pytest.mark.parametrize(
    "answer",
    ["austin", " sao  paulo", "friendship", "4", "four", "1,200", "yes", "4 March 1839", 7],
)
def test_an_answer_as_people_type_it_passes(findings, kb, answer):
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
def test_an_unknown_answer_is_named_with_its_likely_cause(findings, kb, answer, advice):
    [text] = findings(kb, None, {"question": "q", "answer": ("Texas", answer)})
    assert text.startswith(f"line 1: the knowledge base lacks the answer {answer!r}{advice}")
    assert ("(" in text) == bool(advice)


def test_every_bad_form_is_found_at_once(findings, kb):
    forms = ["capital(texas", "capital(texas)", "capitol(texas)", "twin(austin) > 3", None]
    with pytest.raises(FileError) as refusal:
        findings(kb, "lambda", *({"question": str(form), "form": form} for form in forms))
    found = re.findall(r"^line (\d)", str(refusal.value), re.MULTILINE)
    assert found == ["1", "3", "4", "5"]
    assert "did you mean capital" in str(refusal.value)


def test_a_rare_bad_form_is_named_and_left_out(findings, kb):
    rows = [{"question": f"q {n}", "form": "capital(texas)"} for n in range(20)]
    [text] = findings(kb, "lambda", *rows, {"question": "q", "form": "capitol(texas)"})[:1]
    assert text.startswith("line 21: in the form")


def test_no_form_is_read_when_answers_teach(findings, kb):
    rows = {"question": "a", "answer": 1, "form": "(("}, {"question": "b", "form": "twin(austin)"}
    with pytest.raises(FileError, match=r'^line 2: there is no "answer"$'):
        findings(kb, None, *rows)


def test_a_form_that_gives_another_answer(findings, kb):
    row = {"question": "q", "answer": "Texas", "form": "capital(texas)"}
    assert findings(kb, "lambda", row) == [
        "line 1: the form gives 'Austin', which is not the \"answer\""
    ]


def test_duplicates_disagree_only_in_meaning(findings, kb):
    answers = {"How many?": "four", "how many": "4.0", "How  many ?": 4, "HOW MANY?": 5}
    assert findings(kb, None, *({"question": q, "answer": a} for q, a in answers.items())) == [
        "line 4: the same question has another answer at line 1"
    ]


def test_with_no_facts_duplicates_are_compared_by_form(
    findings,
):
    forms = "λx.p(x) ∧ q(x)", "λy.q(y) ∧ p(y)", "λx.p(x)"
    assert findings(None, "lambda", *({"question": "q", "form": form} for form in forms)) == [
        "line 3: the same question has another form at line 1"
    ]
