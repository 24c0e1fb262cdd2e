"""The templates reach each type of question from the triggers alone."""

import pytest

from hybridsp.ccg.chart import Beam
from hybridsp.ccg.features import PRIOR
from hybridsp.ccg.lexicon import Lexicon
from hybridsp.ccg.search import Search
from hybridsp.execution import Executor
from hybridsp.lexicon import Linker, Triggers
from hybridsp.notation import read

PROTOTYPES = {"admitted_state": ["joined"], "admission_date": ["when", "joined"]}

QUESTIONS = {
    "capital of Nevada": "λx.capital(nevada, x)",
    "when Texas joined": "λx.∃e.admitted_state(e, texas) ∧ admission_date(e, x)",
    "population of the capital of Idaho": "λx.∃y.capital(idaho, y) ∧ population(y, x)",
    "states bordering Nevada and Idaho": "λx.state(x) ∧ border(x, nevada) ∧ border(x, idaho)",
    "states not bordering Utah": "λx.state(x) ∧ ¬border(x, utah)",
    "larger area: Utah or Idaho": "argmax(λx.x = utah ∨ x = idaho, area)",
    "does Utah border Idaho": "border(utah, idaho)",
    "second longest river": "argmax(river, length, 2)",
    "state bordering the most states": "argmax(state, λx.count(λy.state(y) ∧ border(x, y)))",
    "how many rivers": "count(river)",
    "average area of states": "average(state, area)",
    "rivers longer than 700": "λx.river(x) ∧ length(x) > 700",
    "rivers shorter than the Hudson": "λx.river(x) ∧ length(x) < length(hudson)",
    "states bordering at least 7 states": "λx.state(x) ∧ count(λy.state(y) ∧ border(x, y)) ≥ 7",
    "states joined after 1900": (
        "λx.state(x) ∧ ∃e.admitted_state(e, x) ∧ admission_date(e) > 1900-12-31"
    ),
}


@pytest.fixture(scope="module")
def search(bundled_kb):
    lexicon = Lexicon([], bundled_kb.schema)
    return Search(lexicon, PRIOR, Executor(bundled_kb), Triggers(bundled_kb, PROTOTYPES))


@pytest.mark.parametrize(("text", "form"), QUESTIONS.items())
def test_form_is_reached(search, bundled_kb, text, form):
    parses = search.parse(Linker(bundled_kb).link(text), 500, Beam(150, 8.0))
    assert read(form, kb=bundled_kb) in (parse.form for parse in parses)
