import json
import subprocess
import sys

import pytest

from tests.commands import run

QUESTION = "What is the most populous city in California?"
FORM = "argmax(λx.city(x) ∧ located_in(x, california), λx.population(x))"


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_parse_prints_the_form_and_the_answer():
    result = run("parse", QUESTION)
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout.splitlines()[:2] == [f"form    {FORM}", "answer  Los Angeles"]


def test_parse_prints_the_json_of_the_interface():
    (row,) = rows(run("parse", QUESTION, "--json", "-k", 2))
    assert list(row) == ["question", "status", "form", "answer", "confidence", "candidates"]
    assert len(row["candidates"]) == 2
    best = {"form": FORM, "answer": ["Los Angeles"], "confidence": row["confidence"]}
    assert row["candidates"][0] == best | {"sources": ["dcs"]}


@pytest.mark.parametrize("notation", ["lambda", "dcs", "prolog", "funql"])
def test_a_printed_form_executes_to_the_printed_answer(notation):
    (parsed,) = rows(run("parse", QUESTION, "--json", "--notation", notation))
    executed = rows(run("execute", parsed["form"], "--json", "--notation", notation))
    assert executed == [{"form": parsed["form"], "answer": ["Los Angeles"]}]


def test_explain_shows_the_evidence():
    output = run("parse", QUESTION, "--explain").stdout
    assert "the city with the largest population among those located in California" in output
    assert '"populous" → population' in output
    assert "└─ C argmax" in output
    assert "located_in(Los Angeles, California)" in output
    (row,) = rows(run("parse", QUESTION, "--explain", "--json"))
    assert len(row["explanation"]["runners_up"]) == len(row["candidates"]) - 1


def test_convert_needs_no_facts():
    result = run("convert", "λx.rival(acme, x)", "--from", "lambda", "--to", "prolog")
    assert run("convert", result.stdout, "--from", "prolog", "--to", "lambda").stdout == (
        "λx.rival(acme, x)\n"
    )


def test_convert_writes_english():
    result = run("convert", "λx.rival(acme, x)", "--from", "lambda", "--to", "english")
    assert result.stdout == "the rival of acme\n"


def test_a_bad_row_does_not_stop_a_batch():
    result = run(
        "execute", "--input", "-", "--json", stdin="capital(utah)\ncapital(\ncount(state)\n"
    )
    first, second, third = rows(result)
    assert (first["answer"], list(second), third["answer"]) == (["Salt Lake City"], ["error"], [50])
    assert result.exit_code == 1


def test_train_evaluate_and_parse(library_facts, library_examples, tmp_path):
    options = ["--supervision", "forms", "--parser", "dcs", "--kb", library_facts]
    trained = run("train", *options, "--data", library_examples, "--output", tmp_path / "m")
    assert (trained.exit_code, trained.stdout) == (0, "")
    assert "a right candidate for 30 of 30" in trained.stderr
    (report,) = rows(
        run("evaluate", "--model", tmp_path / "m", "--data", library_examples, "--json")
    )
    assert (report["examples"], report["accuracy"], report["exact_match"]) == (30, 1, 1)
    assert "Edda Verso" in run("parse", "Who wrote Hollow Tide?", "--model", tmp_path / "m").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["parse", ""], "the question is empty"),
        (["parse"], "either QUESTION or --input"),
        (["parse", "why " * 60], "limit of 50 words"),
        (["parse", "Who?", "--model", "nowhere"], "nowhere does not exist"),
        (["parse", "Who?", "--kb", "nowhere.ttl"], "nowhere.ttl"),
        (["parse", "--input", "nowhere.txt"], "nowhere.txt"),
        (["execute", "capital(utah"], "column 13"),
        (["execute", "captial(utah)"], "capital"),
        (["execute", "population(utah) > iowa"], "must be of type"),
        (["execute", "λx.x > 3"], "infinitely many"),
        (["evaluate", "--data", "nowhere.jsonl"], "nowhere.jsonl"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(arguments, message):
    result = run(*arguments)
    assert (result.exit_code, result.stdout, result.stderr.count("Error:")) == (2, "", 1)
    assert message in result.stderr


def test_a_name_cannot_steer_the_terminal(tmp_path):
    (tmp_path / "pets.csv").write_text("name,legs\nR\x1b]0;x\x07ex,4\nTom,4\n")
    output = run("execute", "pets", "--kb", tmp_path / "pets.csv").stdout
    assert "Tom" in output
    assert not {"\x1b", "\x07"} & set(output)


@pytest.mark.parametrize("command", [["parse", QUESTION], ["execute", FORM]])
def test_the_bundled_commands_load_neither_torch_nor_scipy(command):
    script = f"from hybridsp.cli import main; main({command}, standalone_mode=False); import sys; "
    script += "print('torch' in sys.modules or 'scipy' in sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", script], encoding="utf-8")
    assert "Los Angeles" in output
    assert output.endswith("False\n")


def test_every_geoquery_form_executes_to_its_answer(shared_data):
    folder = shared_data / "geoquery"
    lines = (folder / "train.jsonl").read_text() + (folder / "test.jsonl").read_text()
    options = ["--kb", folder / "geobase.ttl", "--notation", "prolog", "--json"]
    answers = [row["answer"] for row in rows(run("execute", "--input", "-", *options, stdin=lines))]
    assert answers == [json.loads(line)["answer"] for line in lines.splitlines()]
    assert len(answers) == 880
