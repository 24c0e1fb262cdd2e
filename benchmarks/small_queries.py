"""GeoQuery's 880 queries from their text, beside Oxigraph, SQLite and rdflib.

    python benchmarks/small_queries.py DATA_FOLDER

The peers run what `convert` writes, and their answers must equal ours. No engine keeps results.
Each starts in a new process and runs one unrelated query, which loads its parser. So the first pass
has no index, name or shape of query warm. The second repeats it.
"""

import json
import multiprocessing
import statistics
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import peers
from timing import Clock, command_line, comparable, print_header, print_row, timed

from hybridsp import KnowledgeBase, execute
from hybridsp.execution import Executor
from hybridsp.notation import read, write
from hybridsp.notation.names import names_of
from hybridsp.notation.prolog import reader as prolog_reader

WARM_UP = "answer(A,(lake(A),lake(A)))"
REPEATS = 3
RDFLIB_STRIDE = 10
RDFLIB_LIMIT = 0.25  # seconds; it would take minutes for a few of the queries


def ours(notation: str, path: Path) -> peers.Run:
    kb = KnowledgeBase.load(path)
    return lambda text: execute(text, kb, notation).answer


def ours_afresh(path: Path) -> peers.Run:
    kb = KnowledgeBase.load(path)
    return lambda text: Executor(kb).execute(prolog_reader.read(text, names_of(kb))).answer()


ENGINES = {
    "Oxigraph": (peers.oxigraph, "sparql"),
    "hybridsp, from Prolog": (partial(ours, "prolog"), "prolog"),
    "hybridsp, from lambda": (partial(ours, "lambda"), "lambda"),
    "hybridsp, from Prolog, reusing no shape": (ours_afresh, "prolog"),
    "SQLite": (peers.sqlite, "sql"),
}


def passes(
    start: Callable[[Path], peers.Run], path: Path, texts: Sequence[str], clock: Clock
) -> tuple[list[float], list[Any]]:
    """The mean microseconds of two passes over all texts but the first, and the answers."""
    run = start(path)
    run(texts[0])
    (first, answers), (second, _) = (timed(run, texts[1:], clock) for _ in range(2))
    return [first, second], answers


def check(name: str, queries: Sequence[str], answers: Sequence[Any], wanted: Sequence[Any]) -> None:
    for query, found, expected in zip(queries, answers, wanted, strict=True):
        if found is not None and comparable(found) != comparable(expected):
            raise SystemExit(f"{name} gives another answer to\n{query}")


def report_rdflib(path: Path, queries: Sequence[str], wanted: Sequence[Any], clock: Clock) -> None:
    run = peers.rdflib_graph(path)
    run(queries[0])
    sample = queries[1::RDFLIB_STRIDE]
    seconds, answers = zip(
        *map(peers.Limited(run, RDFLIB_LIMIT, clock).measure, sample), strict=True
    )
    check("rdflib", sample, answers, wanted[::RDFLIB_STRIDE])
    print(
        f"\nrdflib, on {len(sample)} of the queries: a median of "
        f"{statistics.median(seconds) * 1e6:,.0f} µs, and a mean of at least "
        f"{statistics.mean(seconds) * 1e6:,.0f} µs, with {answers.count(None)} stopped at "
        f"{RDFLIB_LIMIT} s."
    )


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("folder", type=Path, metavar="DATA_FOLDER")
    arguments = parser.parse_args()
    folder, clock = arguments.folder / "geoquery", arguments.clock
    kb = KnowledgeBase.load(path := folder / "geobase.ttl")
    files = [(folder / f"{part}.jsonl").read_bytes() for part in ("train", "test")]
    prolog = [WARM_UP, *(json.loads(line)["form"] for file in files for line in file.splitlines())]
    forms = [read(text, "prolog", kb) for text in prolog]
    texts = {name: [write(f, name, kb) for f in forms] for name in ("lambda", "sparql", "sql")}
    texts["prolog"] = prolog
    wanted = [Executor(kb).execute(form).answer() for form in forms[1:]]

    times: dict[str, list[list[float]]] = {name: [] for name in ENGINES}
    for name, (start, notation) in list(ENGINES.items()) * REPEATS:
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            taken, answers = pool.apply(passes, (start, path, texts[notation], clock))
        check(name, texts[notation][1:], answers, wanted)
        times[name].append(taken)
    best = {name: list(map(min, zip(*runs, strict=True))) for name, runs in times.items()}
    ratio = "Speed ÷ Oxigraph's"
    print_header("Engine", "First pass, µs a query", ratio, "Second pass, µs a query", ratio)
    for name, own in best.items():
        pairs = zip(own, best["Oxigraph"], strict=True)
        print_row(name, *(f"{time:.0f} | {peer / time:.1f}" for time, peer in pairs))
    report_rdflib(path, texts["sparql"], wanted, clock)


if __name__ == "__main__":
    main()
