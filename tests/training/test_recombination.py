import pytest

import hybridsp
from hybridsp.data import Example
from hybridsp.hybrid.model import Grounding
from hybridsp.notation import read
from hybridsp.training import pipeline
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


@pytest.mark.parametrize(("without", "count"), [([], 3), (["recombination"], 2)])
def test_training_uses_them_unless_told_not_to(bundled_kb, monkeypatch, without, count):
    taught, train_network = [], pipeline.train_network

    def noting(examples, *rest):
        taught.extend(examples)
        return train_network(examples, *rest)

    monkeypatch.setattr(pipeline, "train_network", noting)
    examples = [Example(text, form=form) for text, form in EXAMPLES.items()]
    options = {"parser": "neural", "network": "gru", "effort": 0.01, "without": without}
    hybridsp.train(examples, supervision="forms", kb=bundled_kb, **options)
    assert len(taught) == count
