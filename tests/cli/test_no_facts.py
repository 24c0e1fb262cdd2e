"""Training with a schema, auxiliary questions and paraphrases, and the tables that it earns."""

import json

import pytest

from tests import library
from tests.commands import run

NAMES = [name.lower() for name in library.BOOKS]
PATTERNS = {
    "who is the writer of {}": "( lambda ?x ( mso:book.book.writer {} ?x ) )",
    "who is the editor of {}": "( lambda ?x ( mso:book.book.editor {} ?x ) )",
    "how many chapters has {}": "count ( lambda ?x ( mso:book.book.chapter {} ?x ) )",
}


def rows(names):
    return [
        {"question": question.format(name), "form": form.format(name.replace(" ", "_"))}
        for name in names
        for question, form in PATTERNS.items()
    ]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("no-facts")
    library.write_examples(folder / "train.jsonl", rows(NAMES[2:]))
    library.write_examples(folder / "test.jsonl", rows(NAMES[:2]))
    typed = [{"question": f"is {name} a book", "type": "yes-no"} for name in NAMES]
    library.write_examples(folder / "typed.jsonl", typed)
    (folder / "schema.txt").write_text("mso:book.book.writer\nmso:book.book.translator\n")
    pairs = (f"who is the writer of {name}\twho wrote {name}\n" for name in NAMES)
    (folder / "pairs.tsv").write_text("".join(pairs))
    return folder


def train(folder, *options):
    files = "--data", folder / "train.jsonl", "--output", folder / "model"
    choices = "--supervision", "forms", "--notation", "mspars", "--network", "gru"
    return run("train", *files, *choices, *options)


def test_evaluate_prints_the_tables_of_a_model_with_no_facts(folder):
    pairs = "--paraphrases", folder / "pairs.tsv"
    side_data = "--schema", folder / "schema.txt", "--auxiliary", folder / "typed.jsonl", *pairs
    assert train(folder, *side_data, "--effort", 0.3).exit_code == 0
    command = "evaluate", "--model", folder / "model", "--data", folder / "test.jsonl", *pairs
    report = json.loads(run(*command, "--json").stdout)
    assert report["by_type"]["overall"] == {"examples": 6, "pattern": 1, "entity": 1, "form": 1}
    assert report["token_match"] == report["type_accuracy"] == report["consistency"] == 1
    printed = [line.split() for line in run(*command).stdout.splitlines()]
    assert ["consistency", "(BLEU-4)", "100.0%"] in printed
    assert ["overall", "6", "100.0%", "100.0%", "100.0%"] in printed


def test_an_auxiliary_question_with_no_label_names_its_line(folder):
    (folder / "bare.jsonl").write_text('{"question": "who wrote red moon"}\n')
    result = train(folder, "--auxiliary", folder / "bare.jsonl")
    assert result.exit_code == 2
    assert 'line 1: there is no "type" or "mentions"' in result.stderr
