import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import hybridsp
from hybridsp.data import read_examples

WRITER = """
import sys, hybridsp
teacher = hybridsp.Teacher(hybridsp.Parser.load(), sys.argv[1])
print(flush=True)
sys.stdin.readline()
for number in range(int(sys.argv[3])):
    teacher.teach_answer(f"Question {sys.argv[2]} {number}?", [number] * 2000)
    print(number, flush=True)
"""


@pytest.fixture
def teacher(bundled_parser, tmp_path):
    return hybridsp.Teacher(bundled_parser, tmp_path / "taught.jsonl")


def writers(path, count):
    """Two processes, both loaded before either begins."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    commands = ([sys.executable, "-c", WRITER, path, name, str(count)] for name in "ab")
    root = Path(__file__).parents[2]
    processes = [subprocess.Popen(command, cwd=root, **pipes) for command in commands]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.close()
    return processes


def test_train_learns_what_was_taught(teacher, bundled_kb):
    teacher.teach_form("Which metropolis governs Utah?", "capital(utah)")
    teacher.teach_answer("Which metropolis governs Iowa?", "des moines")
    assert json.loads(teacher.path.read_text().splitlines()[0]) == {
        "question": "Which metropolis governs Utah?",
        "answer": ["Salt Lake City"],
        "form": "λx.capital(utah, x)",
    }
    parser = hybridsp.train(teacher.path, supervision="answers", kb=bundled_kb, parser="dcs")
    assert parser.parse("Which metropolis governs Maine?").answer == ["Augusta"]


@pytest.mark.parametrize(
    ("typed", "saved"),
    [("Idaho | Oregon", ["Idaho", "Oregon"]), ("[]", []), ([2, True], [2, True])],
)
def test_an_answer_is_typed_as_in_a_table(teacher, typed, saved):
    assert teacher.teach_answer("Which?", typed)["answer"] == saved


@pytest.mark.parametrize(
    ("question", "answer", "message"),
    [
        ("Which?", "Austen", "nearest name is 'Austin'"),
        ("Which?", "Idaho, Oregon", "with | between"),
        ("Which?", " | ", "blank"),
        ("Which?", [float("nan")], "not a name"),
        ("?", "Austin", "empty"),
        ("Which \ud83d?", "Austin", "half of a character"),
    ],
)
def test_what_train_could_not_use_is_not_saved(teacher, question, answer, message):
    with pytest.raises(hybridsp.HybridspError) as error:
        teacher.teach_answer(question, answer)
    assert message in str(error.value)
    assert not teacher.path.exists()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", None),
        ("no/a.jsonl", None),
        ("a.jsonl", "notes"),
        ("a.jsonl", '[{"question":"a"}]'),
    ],
)
def test_a_file_that_would_be_spoilt_is_refused(bundled_parser, tmp_path, name, text):
    if text:
        (tmp_path / name).write_text(text)
    with pytest.raises(hybridsp.HybridspError, match=name):
        hybridsp.Teacher(bundled_parser, tmp_path / name)


def test_an_existing_file_keeps_its_lines_mode_and_links(bundled_parser, tmp_path):
    path, link = tmp_path / "own.jsonl", tmp_path / "link.jsonl"
    path.write_text('{"question": "Old?", "answer": 1}')
    path.chmod(0o600)
    link.symlink_to(path)
    hybridsp.Teacher(bundled_parser, link).teach_answer("New?", "2")
    assert [example.question for example in read_examples(path)] == ["Old?", "New?"]
    assert (path.stat().st_mode & 0o777, link.is_symlink()) == (0o600, True)


def test_a_full_disk_leaves_the_file_whole(teacher, monkeypatch):
    teacher.teach_answer("First?", "1")

    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(hybridsp.HybridspError, match="No space"):
        teacher.teach_answer("Second?", "2")
    assert len(read_examples(teacher.path)) == 1


def test_two_writers_and_a_kill_lose_nothing(teacher):
    killed, spared = writers(teacher.path, 60)
    with killed, spared:
        acknowledged = [killed.stdout.readline() for _ in range(20)]
        killed.kill()
        acknowledged += killed.stdout
        assert spared.wait(60) == 0
    teacher.teach_answer("Afterwards?", "1")
    saved = [example.question for example in read_examples(teacher.path)]
    assert len(saved) == len(set(saved))
    assert {f"Question a {int(number)}?" for number in acknowledged} <= set(saved)
    assert {f"Question b {number}?" for number in range(60)} | {"Afterwards?"} <= set(saved)
