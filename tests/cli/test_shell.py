import os

import pexpect
import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from hybridsp.cli.shell.prompt import Names
from hybridsp.data import read_examples
from tests.commands import HYBRIDSP, run

CAPITAL = "What is the capital of Texas?"


def shell(*lines, options=()):
    return run("shell", *options, stdin="\n".join(lines))


def on_a_terminal(home, *arguments):
    variables = {"HOME": str(home), "XDG_CONFIG_HOME": str(home), "TERM": "xterm"}
    variables |= {"PAGER": "sed -n 1,6p;$p", "PROMPT_TOOLKIT_NO_CPR": "1"}
    program, *rest = map(str, (*HYBRIDSP, *arguments))
    return pexpect.spawn(program, rest, env=os.environ | variables, encoding="utf-8", timeout=120)


def test_a_conversation():
    result = shell(CAPITAL, "", "and Narnia?", "and Ohio?", ":explain", ":quit", "and Utah?")
    assert (result.exit_code, result.stderr) == (0, "")
    assert "taken as  What is the capital of Ohio?" in result.stdout
    assert "capital(Ohio, Columbus)" in result.stdout
    assert "Salt Lake City" not in result.stdout


def test_new_ends_the_topic():
    assert "taken as" not in shell(CAPITAL, ":new", "and Ohio?").stdout


def test_forms_are_run_and_printed_in_a_notation():
    output = shell(":run count(state)", ":notation prolog", CAPITAL, ":help").stdout
    assert all(part in output for part in ("answer  50", "answer(A,", ":pick N"))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([":what"], ":help lists"),
        ([":pick"], "write it as: :pick N"),
        ([":pick 1"], "ask a question first"),
        ([CAPITAL, ":pick 0"], "no reading 0"),
        ([CAPITAL, ":answer Austin"], "--teach FILE"),
        ([":run capital("], "column"),
        ([":notation latin"], "must be one of"),
    ],
)
def test_a_mistake_does_not_end_the_shell(lines, message):
    result = shell(*lines, "What is the capital of Ohio?")
    assert message in result.stderr
    assert ("Columbus" in result.stdout, result.exit_code) == (True, 1)


def test_corrections_are_saved_as_whole_questions(tmp_path, bundled_parser):
    path, ambiguous = tmp_path / "taught.jsonl", "What is the population of New York?"
    second = bundled_parser.parse(ambiguous).candidates[1]
    lines = [
        ambiguous,
        ":readings",
        ":pick 2",
        CAPITAL,
        "and Ohio?",
        ":answer Cleveland | Cincinnati",
    ]
    assert "\n2 (0." in shell(*lines, options=["--teach", path]).stdout
    assert [(e.question, list(e.answer), e.form) for e in read_examples(path)] == [
        (ambiguous, second.answer, second.form),
        ("What is the capital of Ohio?", ["Cleveland", "Cincinnati"], None),
    ]


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("How big is new me", ["How big is New Mexico"]),
        ("rivers in south ", ["rivers in South Carolina", "rivers in South Dakota"]),
        (":run flows_t", [":run flows_through"]),
        (":ex", [":explain"]),
        ("zzz", []),
    ],
)
def test_names_are_completed(bundled_kb, typed, completed):
    found = Names(bundled_kb, [":explain"]).get_completions(Document(typed), CompleteEvent())
    assert [typed[: one.start_position] + one.text for one in found] == completed


def test_on_a_terminal_tab_completes_and_history_lasts(tmp_path):
    for keys in ("What is the capital of Verm\t", "\x1b[A"):
        with on_a_terminal(tmp_path, "shell") as terminal:
            terminal.expect_exact("?")
            terminal.send(keys)
            terminal.expect_exact("ont")
            terminal.send("\r")
            terminal.expect_exact("Montpelier")
            terminal.expect_exact("?")
            terminal.sendeof()
            terminal.expect(pexpect.EOF)
        assert terminal.exitstatus == 0
    (history,) = tmp_path.rglob("history")
    assert history.stat().st_mode & 0o077 == 0


def test_a_hundred_thousand_rows_go_to_the_pager(tmp_path, many_parts):
    with on_a_terminal(tmp_path, "execute", "part", "--kb", many_parts) as terminal:
        lines = terminal.read().splitlines()
    assert (lines[1], lines[-1].strip()) == ("answer  100,000 rows", "P99999")
    assert len(lines) < 10
