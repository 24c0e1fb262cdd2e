import logging
import os
import subprocess
import sys

import pytest

from hybridsp.ccg import write_entries
from hybridsp.data import GoldAnswer
from hybridsp.errors import TrainingError
from hybridsp.execution import Executor
from hybridsp.kb import KnowledgeBase
from hybridsp.lexicon import Linker, Triggers
from hybridsp.notation import read
from hybridsp.training.ccg import train_ccg
from hybridsp.training.ccg_alignment import align
from hybridsp.training.lessons import Lesson

# Turkish puts the verb last and the modifier first, and shares no word with the schema.
PATTERNS = {
    "{} nüfusu kaç": "λx.population({}, x)",
    "{} başkenti neresi": "λx.capital({}, x)",
    "{} içindeki şehirler": "λx.city(x) ∧ located_in(x, {})",
    "{} içindeki dağlar": "λx.mountain(x) ∧ located_in(x, {})",
    "{} içindeki en kalabalık şehir": "argmax(λx.city(x) ∧ located_in(x, {}), population)",
}


def lessons_about(states, kb, patterns=PATTERNS):
    linker, executor = Linker(kb), Executor(kb)
    pairs = [
        (text.format(state), read(form.format(state), kb=kb))
        for text, form in patterns.items()
        for state in states
    ]
    return [
        Lesson(linker.link(text), GoldAnswer(executor.execute(form).answer()), form)
        for text, form in pairs
    ]


def train(lessons, kb, start=None):
    return train_ccg(lessons, Executor(kb), Triggers(kb, {}), start=start)


def best_forms(proposer, lessons):
    return [proposer.propose(lesson.question, 1)[0].form for lesson in lessons]


@pytest.fixture(scope="module")
def trained(bundled_kb):
    return train(lessons_about(["texas", "nevada", "oregon"], bundled_kb), bundled_kb)


def test_another_language_is_learned(trained, bundled_kb):
    unseen = lessons_about(["arizona"], bundled_kb)
    assert best_forms(trained, unseen) == [lesson.form for lesson in unseen]


def test_learned_words_combine_in_new_ways(trained, bundled_kb):
    pattern = {"{} başkenti nüfusu kaç": "λx.∃y.capital({}, y) ∧ population(y, x)"}
    (lesson,) = lessons_about(["idaho"], bundled_kb, pattern)
    assert best_forms(trained, [lesson]) == [lesson.form]


def test_training_continues_from_a_model(trained, bundled_kb, caplog):
    more = lessons_about(["texas", "utah"], bundled_kb, {"{} yüzölçümü": "λx.area({}, x)"})
    with caplog.at_level(logging.INFO, "hybridsp"):
        continued = train(more, bundled_kb, start=trained)
    both = more + lessons_about(["arizona"], bundled_kb)
    assert best_forms(continued, both) == [lesson.form for lesson in both]
    assert "CCG round 2 of 2: 100.0% of examples have a right candidate" in caplog.messages


def test_a_name_that_the_facts_lack_is_learned(bundled_kb):
    patterns = {"capital of {}": "λx.capital({}, x)", "capital of tejas": "λx.capital(texas, x)"}
    proposer = train(lessons_about(["utah", "idaho"], bundled_kb, patterns), bundled_kb)
    assert "tejas := N : λx.x = texas\n" in write_entries(proposer.lexicon.entries, bundled_kb)


def test_answers_alone_are_refused(bundled_kb):
    lesson = Lesson(Linker(bundled_kb).link("capital of Texas"), GoldAnswer(["Austin"]))
    with pytest.raises(TrainingError, match="learns from forms"):
        train([lesson], bundled_kb)


def test_alignment_explains_away_shared_words():
    table = align([(["the", "cat"], ["CAT"]), (["the", "dog"], ["DOG"])] * 5)
    assert table["cat", "CAT"] > table["the", "CAT"]
    assert ("cat", "DOG") not in table


def test_model_does_not_depend_on_string_hashes(trained, tmp_path):
    here, there = tmp_path / "here", tmp_path / "there"
    here.mkdir()
    there.mkdir()
    trained.save(here)
    environment = os.environ | {"PYTHONHASHSEED": "12345", "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, __file__, there], env=environment, check=True)
    assert [file.read_bytes() for file in sorted(there.iterdir())] == [
        file.read_bytes() for file in sorted(here.iterdir())
    ]


if __name__ == "__main__":
    from pathlib import Path

    facts = KnowledgeBase.load()
    train(lessons_about(["texas", "nevada", "oregon"], facts), facts).save(Path(sys.argv[1]))
