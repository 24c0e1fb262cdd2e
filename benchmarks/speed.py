"""Times the commands from a cold start, long questions, and the executor beside Oxigraph.

python benchmarks/speed.py
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pyoxigraph

import hybridsp
from hybridsp.execution import Executor
from hybridsp.notation import read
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
PREFIXES = (
    "PREFIX : <https://example.org/property/> PREFIX class: <https://example.org/class/> "
    "PREFIX state: <https://example.org/state/> SELECT "
)
QUERIES = {
    "λx.capital(texas, x)": "?x { state:texas :capital ?x }",
    "λx.city(x) ∧ ∃y.located_in(x, y) ∧ border(y, utah)": (
        "DISTINCT ?x { ?x a class:city; :located_in ?y. ?y :border state:utah }"
    ),
    "λx.city(x) ∧ population(x) > 500000": (
        "?x { ?x a class:city; :population ?p FILTER(?p > 500000) }"
    ),
    "λx.state(x) ∧ count(λy.border(x, y)) > 6": (
        "?x { ?x a class:state; :border ?y } GROUP BY ?x HAVING (COUNT(?y) > 6)"
    ),
}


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


def time_executor() -> None:
    """Each run has a new executor, and so no cached sets."""
    kb, store = hybridsp.KnowledgeBase.load(), pyoxigraph.Store()
    store.load(path=BUNDLED_FACTS)
    for text, query in QUERIES.items():
        form = read(text, "lambda", kb)
        ours = {entity.id for entity in Executor(kb).execute(form)}
        if ours != {row["x"].value for row in store.query(PREFIXES + query)}:
            raise SystemExit(f"the answers to {text} differ")
        timings = (
            milliseconds(partial(hybridsp.execute, text, kb), 200),
            milliseconds(lambda form=form: Executor(kb).execute(form), 200),
            milliseconds(lambda query=query: list(store.query(PREFIXES + query)), 200),
        )
        print(
            "{}: from text {:.3f} ms, from a term {:.3f} ms, Oxigraph {:.3f} ms".format(
                text, *timings
            )
        )


if __name__ == "__main__":
    time_commands()
    time_long_question()
    time_executor()
