import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from hybridsp.cli import main
from tests import tutorial
from tests.commands import HYBRIDSP, run

DOCS = Path(__file__).parents[1] / "docs"


def read(page):
    return (DOCS / page).read_text(encoding="utf-8")


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", read(page), re.DOTALL)
    assert found
    return found


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(blocks("api.md", "python")), names)
    assert names["result"].answer == ["Canadian", "Rio Grande"]


@pytest.mark.parametrize("example", "".join(blocks("commands.md", "console")).split("$ ")[1:])
def test_a_command_prints_what_is_shown(example):
    command, _, shown = example.partition("\n")
    printed = run(*shlex.split(command)[1:]).stdout
    assert tutorial.lines(shown) <= tutorial.lines(printed)


def test_every_command_is_listed_with_its_options():
    usage = dict(re.findall(r"^hybridsp (\w+)(.*(?:\n +.*)*)", read("commands.md"), re.MULTILINE))
    assert set(usage) == set(main.list_commands(None))
    for name, text in usage.items():
        options = {o for p in main.get_command(None, name).params for o in p.opts if o[0] == "-"}
        assert set(re.findall(r"(?<!\w)--?[a-z][\w-]*", text)) == options


def test_the_follow_ups_are_taken_as_shown(bundled_parser):
    rows = re.findall(r"^\| (.+\?) \| (.+\?) \| (.+\?) \|$", read("shell-and-page.md"), re.M)
    assert rows
    for first, second, whole in rows:
        assert (
            bundled_parser.parse(second, after=bundled_parser.parse(first)).understood_as == whole
        )


def test_the_tutorial_works_up_to_the_download(tmp_path):
    program = tmp_path / "bin" / "hybridsp"
    program.parent.mkdir()
    program.write_text(f'#!/bin/sh\nexec {shlex.join(HYBRIDSP)} "$@"\n')
    program.chmod(0o755)
    variables = os.environ | {"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"}
    command = [sys.executable, tutorial.__file__, "Add the network"]
    subprocess.run(command, cwd=tmp_path, env=variables, check=True)
    assert "quickest" in (tmp_path / "examples.jsonl").read_text()
