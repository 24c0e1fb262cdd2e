"""Running the command line, in this process or in another."""

import json
import sys
from pathlib import Path

from click.testing import CliRunner

from hybridsp.cli import main

HYBRIDSP = [sys.executable, str(Path(__file__).parents[1] / "cli.py")]


def run(*arguments, stdin=None, color=False):
    words = list(map(str, arguments))
    return CliRunner().invoke(main, words, stdin, catch_exceptions=False, color=color)


def printed(*arguments):
    """The one object that a command prints under `--json`. It must succeed."""
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)
