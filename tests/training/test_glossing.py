import codecs

import hybridsp
from hybridsp.data import Example
from hybridsp.hybrid.model import Grounding
from hybridsp.neural import translation
from hybridsp.training import glossing, preparation

GERMAN = {
    "Was ist die Hauptstadt von Texas?": ["Austin"],
    "Was ist die größte Stadt in Ohio?": ["Columbus"],
    "Wie viele Flüsse gibt es in Utah?": [3],
    "Wie viele Einwohner hat Boston?": [675647],
    "Welche Nachbarstaaten hat Maine?": ["New Hampshire"],
    "Welche Staaten grenzen nicht an Utah?": ["Ohio"],
}


def glosses(kb, questions):
    grounding = Grounding(kb)
    examples = [Example(question, answer=tuple(answer)) for question, answer in questions.items()]
    return glossing.glosses_for(
        preparation.for_scoring(examples, grounding, None), grounding.triggers
    )


def test_content_words_function_words_and_openers_are_glossed_and_gibberish_is_not(bundled_kb):
    gibberish = codecs.encode("whichq riversq statesq borderq largestq", "rot13")
    stray_accent = "Hauptstadt \u0301 von Ohio"  # a word that folds to nothing
    found = glosses(bundled_kb, GERMAN | {gibberish: ["Ohio"], stray_accent: ["Columbus"]})
    expected = {"hauptstadt": "capital", "flusse": "rivers", "ist": "is", "viele": "many"}
    assert expected.items() <= found.items()
    assert (found["was"], found["wie"]) == ("what", "how")
    assert found["nachbarstaaten"] == "nachbar staaten"
    assert found.keys().isdisjoint([*gibberish.split(), "texas", "utah"])


def test_a_saved_model_answers_questions_that_its_examples_never_taught(bundled_kb, tmp_path):
    taught = ("Was ist die Hauptstadt von Texas?", "Was ist die größte Stadt in Ohio?")
    examples = [Example(question, answer=tuple(GERMAN[question])) for question in taught]
    examples.append(Example("Was ist der größte Staat?", answer=("Alaska",)))
    hybridsp.train(examples, tmp_path / "m", supervision="answers", kb=bundled_kb, parser="dcs")
    parser = hybridsp.Parser.load(tmp_path / "m")
    assert parser.parse("Was ist die Hauptstadt von dem größten Staat?").answer == ["Juneau"]


def test_training_goes_on_without_the_encoder(bundled_kb, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(translation, "MULTILINGUAL_ENCODER", str(tmp_path))
    examples = [Example("Hauptstadt von Texas?", answer=("Austin",))]
    parser = hybridsp.train(examples, supervision="answers", kb=bundled_kb, parser="dcs")
    assert "no glosses" in caplog.text
    assert parser.parse("Hauptstadt von Ohio?").answer == ["Columbus"]
