"""GeoQuery's 880 queries, and the candidates of one round of training, beside other engines.

    python benchmarks/small_queries.py DATA_FOLDER [--questions 600]

The peers run what `convert` writes, from its text, and their answers must equal ours. None of them
keeps results. Each engine first runs one unrelated query, which loads its parser. The first pass
has nothing else warm: no index, no name and no shape of query. The second repeats it.
"""

import json
import multiprocessing
import random
import sqlite3
import statistics
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pyoxigraph
import rdflib
from timing import command_line, comparable, timed

from hybridsp import KnowledgeBase, execute
from hybridsp.data import read_examples
from hybridsp.dcs import DcsProposer
from hybridsp.dcs.chart import Beam
from hybridsp.execution import Denotation, Executor
from hybridsp.hybrid.model import Grounding
from hybridsp.logic.terms import Term
from hybridsp.notation import read, write
from hybridsp.notation.queries.sql_mapping import PlainLayout
from hybridsp.training.dcs_prior import start_for
from hybridsp.training.dcs_search import Search, Study
from hybridsp.training.preparation import from_answers

Clock = Callable[[], float]
Run = Callable[[str], list[Any]]

WARM_UP = "answer(A,(lake(A),lake(A)))"
RDFLIB_STRIDE = 10  # it would take minutes for them all
SAMPLED_CANDIDATES = 1000
TIME_LIMIT = 1.0  # seconds; a candidate that takes the peer longer counts as this long
TRAINING_BEAM = Beam(width=40, margin=14.0)


def oxigraph(path: Path, kb: KnowledgeBase) -> Run:
    """Labels come from a Python dictionary, which is faster than asking for them."""
    store, labels = pyoxigraph.Store(), {entity.id: kb.label(entity) for entity in kb.entities}
    store.load(path=path)

    def run(query: str) -> list[Any]:
        found: Any = store.query(query)
        if isinstance(found, pyoxigraph.QueryBoolean):
            return [bool(found)]
        return [
            labels.get(text := node.value) or literal(text) for (node,) in found if node is not None
        ]

    return run


def rdflib_graph(path: Path, kb: KnowledgeBase) -> Run:
    graph, labels = rdflib.Graph().parse(path), {e.id: kb.label(e) for e in kb.entities}

    def run(query: str) -> list[Any]:
        found: Any = graph.query(query)
        return [
            labels.get(text := str(node)) or literal(text) for (node,) in found if node is not None
        ]

    return run


def literal(text: str) -> str | float:
    return float(text) if text[-1].isdigit() else text


def sqlite(kb: KnowledgeBase) -> Run:
    """Every column has an index, and every statement stays prepared."""
    database = sqlite3.connect(":memory:", cached_statements=1000)
    for table in PlainLayout(kb).tables():
        database.execute(table.definition)
        columns = [row[1] for row in database.execute(f'PRAGMA table_info("{table.name}")')]
        marks = ", ".join("?" * len(columns))
        database.executemany(f'INSERT INTO "{table.name}" VALUES ({marks})', table.rows)
        for column in columns:
            database.execute(f'CREATE INDEX "{table.name} {column}" ON "{table.name}" ("{column}")')
    database.execute("ANALYZE")
    return lambda query: [row[0] for row in database.execute(query)]


def passes(run: Run, texts: Sequence[str], clock: Clock) -> tuple[list[float], list[set[Any]]]:
    """The mean microseconds of two passes over all texts but the first, and the answers."""
    run(texts[0])
    (first, answers), (second, _) = (timed(run, texts[1:], clock) for _ in range(2))
    return [first, second], list(map(comparable, answers))


def report_queries(folder: Path, clock: Clock) -> None:
    path, kb = folder / "geobase.ttl", KnowledgeBase.load(folder / "geobase.ttl")
    lines = [line for part in ("train", "test") for line in (folder / f"{part}.jsonl").open("rb")]
    prolog = [WARM_UP, *(json.loads(line)["form"] for line in lines)]
    forms = [read(text, "prolog", kb) for text in prolog]
    texts = {name: [write(f, name, kb) for f in forms] for name in ("lambda", "sparql", "sql")}

    def ours(notation: str) -> Run:
        fresh = KnowledgeBase.load(path)
        return lambda text: execute(text, fresh, notation).answer

    print("GeoQuery: mean microseconds from text to names, and the ratio to our time from Prolog")
    print(f"{'':32}{'first pass':>18}{'second pass':>18}")
    own, expected = passes(ours("prolog"), prolog, clock)
    print(f"{'hybridsp, Prolog':32}" + "".join(f"{time:10.0f}{'':8}" for time in own))
    for name, run, queries, stride in [
        ("hybridsp, lambda", ours("lambda"), texts["lambda"], 1),
        ("Oxigraph", oxigraph(path, kb), texts["sparql"], 1),
        ("SQLite", sqlite(kb), texts["sql"], 1),
        (
            f"rdflib, one query in {RDFLIB_STRIDE}",
            rdflib_graph(path, kb),
            texts["sparql"],
            RDFLIB_STRIDE,
        ),
    ]:
        times, answers = passes(run, [queries[0], *queries[1::stride]], clock)
        for query, found, wanted in zip(
            queries[1::stride], answers, expected[::stride], strict=True
        ):
            if found != wanted:
                raise SystemExit(f"{name} gives another answer to\n{query}")
        cells = (f"{time:10.0f}{time / base:8.1f}" for time, base in zip(times, own, strict=True))
        print(f"{name:32}" + "".join(cells), flush=True)


class Recorder(Executor):
    def __init__(self, kb: KnowledgeBase) -> None:
        super().__init__(kb)
        self.forms: list[Term] = []

    def execute(self, form: Term) -> Denotation:
        denotation = super().execute(form)
        self.forms.append(form)
        return denotation


def candidates(folder: Path, questions: int) -> list[Term]:
    """The forms that the first search of the training questions executes, in order."""
    kb = KnowledgeBase.load(folder / "geobase.ttl")
    grounding, recorder = Grounding(kb), Recorder(kb)
    lessons = from_answers(read_examples(folder / "train.jsonl")[:questions], grounding)
    start = start_for([lesson.question for lesson in lessons])
    proposer = DcsProposer(recorder, grounding.for_grammar()[1], start.prior)
    for lesson in lessons:
        Search(proposer, TRAINING_BEAM, start.max_rivals)([Study(lesson, {})])
    return recorder.forms


class Interruptible:
    """Runs queries in a child process, since Oxigraph cannot be stopped."""

    def __init__(self, run: Run, clock: Clock) -> None:
        self._run, self._clock = run, clock
        self._start()

    def measure(self, query: str) -> tuple[float, list[Any] | None]:
        """The seconds and the answer, which is None past the time limit."""
        self._pipe.send(query)
        if self._pipe.poll(TIME_LIMIT):
            outcome: tuple[float, list[Any]] = self._pipe.recv()
            return outcome
        self.stop()
        self._start()
        return TIME_LIMIT, None

    def stop(self) -> None:
        self._process.kill()
        self._process.join()

    def _start(self) -> None:
        self._pipe, theirs = multiprocessing.Pipe()
        context = multiprocessing.get_context("fork")
        self._process = context.Process(target=self._serve, args=(theirs,), daemon=True)
        self._process.start()

    def _serve(self, pipe: Any) -> None:
        while query := pipe.recv():
            started = self._clock()
            answer = self._run(query)
            pipe.send((self._clock() - started, answer))


def report_candidates(folder: Path, questions: int, clock: Clock) -> None:
    """We run them all, as training does, sharing their parts. Both are timed on one sample."""
    forms, kb = candidates(folder, questions), KnowledgeBase.load(folder / "geobase.ttl")
    executor = Executor(kb)

    def own_run(form: Term) -> tuple[float, Denotation]:
        started = clock()
        denotation = executor.execute(form)
        return clock() - started, denotation

    mean, own = timed(own_run, forms, clock)
    peer = Interruptible(oxigraph(folder / "geobase.ttl", kb), clock)
    pairs = []
    for at in random.Random(0).sample(range(len(forms)), min(SAMPLED_CANDIDATES, len(forms))):
        seconds, answer = peer.measure(query := write(forms[at], "sparql", kb))
        if answer is not None and comparable(answer) != comparable(own[at][1].answer()):
            raise SystemExit(f"Oxigraph gives another answer to\n{query}")
        pairs.append((seconds * 1e6, own[at][0] * 1e6))
    peer.stop()
    pairs.sort()
    print(f"\n{len(forms):,} candidates of {questions} questions: {mean:.0f} microseconds each")
    for name, kept in [
        ("a sample", pairs),
        ("less Oxigraph's slowest 1%", pairs[: -len(pairs) // 100]),
    ]:
        theirs, ours = map(statistics.mean, zip(*kept, strict=True))
        print(f"{name}: Oxigraph {theirs:.0f}, ours {ours:.0f}, ratio {theirs / ours:.0f}")
    print(f"median ratio: {statistics.median(theirs / ours for theirs, ours in pairs):.0f}")


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("folder", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--questions", type=int, default=600)
    arguments = parser.parse_args()
    report_queries(arguments.folder / "geoquery", arguments.clock)
    report_candidates(arguments.folder / "geoquery", arguments.questions, arguments.clock)


if __name__ == "__main__":
    main()
