"""Times the commands from a cold start, and a long question.

python benchmarks/speed.py
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import hybridsp
from hybridsp.resources import BUNDLED_FACTS

HYBRIDSP = str(Path(sys.executable).with_name("hybridsp"))
COMMANDS = (
    ("parse", "What is the most populous city in California?"),
    ("execute", "count(λx.border(x, texas))"),
    ("convert", "count(λx.border(x, texas))", "--from", "lambda", "--to", "prolog"),
)
LONG_QUESTION = (
    "What is the total population of the largest cities in states that border states through "
    "which the longest river that does not flow through Texas or Ohio runs and whose capital has "
    "more people than the smallest city in Utah?"
)


def milliseconds(work: Callable[[], object], repeats: int) -> float:
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    return 1000 * statistics.median(seconds)


def time_commands() -> None:
    for command in COMMANDS:
        run = partial(subprocess.run, [HYBRIDSP, *command], check=True, stdout=subprocess.DEVNULL)
        print(f"hybridsp {command[0]}, cold: {milliseconds(run, 9):.0f} ms")


def time_long_question() -> None:
    words = len(LONG_QUESTION.split())
    for name, kb in (("bundled model", None), ("untrained", BUNDLED_FACTS)):
        parse = partial(hybridsp.Parser.load(kb=kb).parse, LONG_QUESTION)
        print(f"{words} words, {name}, first parse: {milliseconds(parse, 1):.0f} ms")


if __name__ == "__main__":
    time_commands()
    time_long_question()
