"""Other engines over a small graph, each as a function from a query's text to names and numbers."""

import multiprocessing
import signal
import sqlite3
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyoxigraph
from timing import Clock

from hybridsp import KnowledgeBase
from hybridsp.notation.sql.mapping import PlainLayout

Run = Callable[[str], list[Any]]


def oxigraph(path: Path) -> Run:
    """Labels come from a Python dictionary, which is faster than asking for them."""
    store, labels = pyoxigraph.Store(), labels_of(path)
    store.load(path=path)

    def run(query: str) -> list[Any]:
        found: Any = store.query(query)
        if isinstance(found, pyoxigraph.QueryBoolean):
            return [bool(found)]
        return [
            labels.get(text := node.value) or literal(text) for (node,) in found if node is not None
        ]

    return run


def rdflib_graph(path: Path) -> Run:
    import rdflib

    graph, labels = rdflib.Graph().parse(path), labels_of(path)

    def run(query: str) -> list[Any]:
        found: Any = graph.query(query)
        return [
            labels.get(text := str(node)) or literal(text) for (node,) in found if node is not None
        ]

    return run


def labels_of(path: Path) -> dict[str, str]:
    kb = KnowledgeBase.load(path)
    return {entity.id: kb.label(entity) for entity in kb.entities}


def literal(text: str) -> str | float:
    return float(text) if text[-1].isdigit() else text


def sqlite(path: Path) -> Run:
    """Every column has an index, and every statement stays prepared."""
    database = sqlite3.connect(":memory:", cached_statements=1000)
    for table in PlainLayout(KnowledgeBase.load(path)).tables():
        database.execute(table.definition)
        columns = [row[1] for row in database.execute(f'PRAGMA table_info("{table.name}")')]
        marks = ", ".join("?" * len(columns))
        database.executemany(f'INSERT INTO "{table.name}" VALUES ({marks})', table.rows)
        for column in columns:
            database.execute(f'CREATE INDEX "{table.name} {column}" ON "{table.name}" ("{column}")')
    database.execute("ANALYZE")
    return lambda query: [row[0] for row in database.execute(query)]


class Limited:
    """Runs queries in a child process, which dies when one has used so many seconds of CPU."""

    def __init__(self, run: Run, limit: float, clock: Clock) -> None:
        self._run, self._limit = run, limit
        # While a timer runs, Linux advances the process's clock only at each tick.
        self._clock = time.thread_time if clock is time.process_time else clock
        self._start()

    def measure(self, query: str) -> tuple[float, list[Any] | None]:
        """The seconds and the answer, which is None past the limit."""
        self._pipe.send(query)
        try:
            return self._pipe.recv()
        except EOFError:
            self._process.join()
            if self._process.exitcode != -signal.SIGPROF:
                raise SystemExit(f"the peer failed on\n{query}") from None
            self._start()
            return self._limit, None

    def _start(self) -> None:
        self._pipe, theirs = multiprocessing.Pipe()
        context = multiprocessing.get_context("fork")
        self._process = context.Process(target=self._serve, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()

    def _serve(self, pipe: Any) -> None:
        while query := pipe.recv():
            signal.setitimer(signal.ITIMER_PROF, self._limit)
            started = self._clock()
            answer = self._run(query)
            pipe.send((self._clock() - started, answer))
