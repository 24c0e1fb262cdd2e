import pytest

from hybridsp.hybrid.model import Grounding
from hybridsp.notation import read
from hybridsp.training.network import NetworkExample
from hybridsp.training.recombination import recombined

LARGEST = "argmax(λy.state(y), area)"
EXAMPLES = {
    "What is the largest state?": LARGEST,
    "What is the capital of Ohio?": "λx.capital(ohio, x)",
}


@pytest.fixture(scope="module")
def made_from(bundled_kb):
    grounding = Grounding(bundled_kb)

    def make(forms, copies=1):
        examples = [
            NetworkExample(grounding.linker.link(text), (read(form, "lambda", bundled_kb),))
            for text, form in forms.items()
        ]
        made = recombined(examples * copies, grounding.linker, grounding.executor, seed=0)
        return [(example.question.text, *example.forms) for example in made]

    return make


def test_a_question_takes_the_place_of_a_name_of_its_sort(made_from, bundled_kb):
    form = read(f"λx.capital({LARGEST}, x)", "lambda", bundled_kb)
    assert made_from(EXAMPLES, copies=5) == [("What is the capital of the largest state?", form)]


def test_what_has_no_answer_is_not_made(made_from):
    alaskas = {"What is the largest state?": LARGEST, "Which states border Ohio?": "border(ohio)"}
    assert not [text for text, _ in made_from(alaskas, copies=5) if "largest" in text]


def test_enough_examples_get_no_more(made_from):
    assert made_from(EXAMPLES, copies=500) == []
