import pytest

import hybridsp
from hybridsp.data import Example
from hybridsp.errors import FileError, TrainingError
from tests import library


@pytest.fixture
def unseen(tmp_path):
    return library.write_examples(tmp_path / "test.jsonl", library.examples(library.UNSEEN))


@pytest.mark.parametrize(
    ("supervision", "spoilt", "sources"),
    [("answers", "form", ["dcs", "neural"]), ("forms", "answer", ["ccg", "dcs", "neural"])],
)
def test_either_supervision_trains_the_hybrid_and_ignores_the_other(
    library_facts, tmp_path, unseen, supervision, spoilt, sources
):
    # Repeated, so that there are enough examples to hold some out for the ranker.
    rows = [row | {spoilt: "))) nonsense"} for row in library.examples(library.SEEN)] * 4
    data = library.write_examples(tmp_path / "train.jsonl", rows)
    hybridsp.train(
        data,
        tmp_path / "model",
        supervision=supervision,
        kb=library_facts,
        network="gru",
        effort=0.3,
    )
    parser = hybridsp.Parser.load(tmp_path / "model")
    report = hybridsp.evaluate(parser, unseen)
    assert report.accuracy == report.proposers["dcs"] == 1
    assert list(report.proposers) == sources
    assert report.calibration_error < 0.1
    assert parser.parse("Who wrote Hollow Tide?").candidates[0].sources == sources


def test_with_no_facts_there_is_a_form_but_no_answer(tmp_path):
    names = [name.lower() for name in library.BOOKS]
    examples = [Example(f"who wrote {name}", form=f'λx.writer("{name}", x)') for name in names]
    hybridsp.train(examples, tmp_path / "model", supervision="forms", network="gru")
    result = hybridsp.Parser.load(tmp_path / "model").parse("who wrote red moon")
    assert (result.form, result.answer) == ('λx.writer("red moon", x)', None)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"kb": None}, "without --kb"), ({"parser": "ccg"}, "from forms")],
)
def test_impossible_runs_are_refused(library_facts, library_examples, options, message):
    with pytest.raises(TrainingError, match=message):
        hybridsp.train(library_examples, supervision="answers", **{"kb": library_facts} | options)


def test_answers_that_no_form_gives_are_reported(library_facts):
    examples = [Example("Who wrote Red Moon?", answer=("Nobody Known",))]
    with pytest.raises(TrainingError, match="no form gives"):
        hybridsp.train(examples, supervision="answers", kb=library_facts, network="gru")


def test_a_missing_answer_names_its_line(library_facts, tmp_path):
    rows = [*library.examples(["Red Moon"]), {"question": "Who wrote Red Gate?"}]
    data = library.write_examples(tmp_path / "train.jsonl", rows)
    with pytest.raises(FileError, match='line 3: there is no "answer"'):
        hybridsp.train(data, supervision="answers", kb=library_facts, network="gru")


def test_evaluation_sorts_the_failures(library_model):
    question = "Which books did Bram Ink write?"
    candidates = hybridsp.Parser.load(library_model).parse(question).candidates
    answers = [candidates[0].answer, candidates[1].answer, ["No Such Book"]]
    report = hybridsp.evaluate(library_model, [Example(question, tuple(a)) for a in answers])
    assert report.failures == {"unreachable": 1, "lost_from_beam": 0, "misranked": 1}
    assert (report.accuracy, report.oracle_accuracy) == (1 / 3, 2 / 3)
    quick = hybridsp.evaluate(library_model, [Example(question, ("No Such Book",))], quick=True)
    assert (quick.failures["not_proposed"], quick.failures["unreachable"]) == (1, 0)
