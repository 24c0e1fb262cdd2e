"""Paths, counts, comparisons and superlatives on MetaQA and on generated facts, beside the peers.

    python benchmarks/large_queries.py DATA_FOLDER [--facts 10000000]

Every engine goes from a query's text to a list of names or numbers, and the answers must be equal.
Each query is first run once with other constants, so that indexes exist; no result is kept.
DuckDB has integer keys, a table for each class, and indexes. The generated file is kept in `runs/`.
"""

import csv
import random
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import duckdb
import generated
import numpy as np
import pyoxigraph
from processes import generated_triples
from timing import Clock, command_line, comparable, print_header, print_row, timed

from hybridsp import KnowledgeBase, execute
from hybridsp.kb.names import name_key
from hybridsp.notation import tokens

QUERIES = Path(__file__).with_name("large_queries.tsv")
KINDS = ("path", "count", "comparison", "superlative")
OURS = "hybridsp"


class Engine(NamedTuple):
    language: str
    spell: Callable[[str], str]
    """How a query names a thing."""
    run: Callable[[str], Iterable[Any]]


class Workload(NamedTuple):
    name: str
    engines: dict[str, Engine]
    constants: Mapping[str, Sequence[str | int]]
    """What each placeholder of a query is drawn from."""
    repeats: int


def ours(path: Path) -> Engine:
    kb = KnowledgeBase.load(path)
    return Engine("lambda", tokens.quote, lambda text: execute(text, kb).answer)


def duck(database: duckdb.DuckDBPyConnection) -> Engine:
    database.execute("ANALYZE")
    return Engine(
        "sql",
        lambda name: "'" + name.replace("'", "''") + "'",
        lambda text: [row[0] for row in database.execute(text).fetchall()],
    )


def add_table(
    database: duckdb.DuckDBPyConnection, name: str, columns: dict[str, Any], indexed: Iterable[str]
) -> None:
    database.register("source", columns)
    listed = ", ".join(
        f"{column}::VARCHAR AS {column}" if values.dtype.kind == "U" else column
        for column, values in columns.items()
    )
    database.execute(f"CREATE TABLE {name} AS SELECT {listed} FROM source ORDER BY 1")
    for column in indexed:
        database.execute(f"CREATE INDEX {name}_{column} ON {name} ({column})")


def metaqa(folder: Path) -> Workload:
    """The peers hold the names themselves, which spares them any look-up of a label."""
    path = folder / "metaqa" / "kb.txt"
    facts: dict[str, set[tuple[str, Any]]] = defaultdict(set)
    for line in path.read_text(encoding="utf-8").splitlines():
        film, relation, value = line.split("|")
        facts[relation].add((film, int(value) if relation == "release_year" else value))
    database, store = duckdb.connect(), pyoxigraph.Store()
    nodes: dict[Any, Any] = {}
    for relation, rows in facts.items():
        films, values = map(np.array, zip(*rows, strict=True))
        add_table(database, relation, {"film": films, "value": values}, ["film", "value"])
        for item in {item for row in rows for item in row}:
            is_year = isinstance(item, int)
            nodes[item] = pyoxigraph.Literal(item) if is_year else pyoxigraph.NamedNode(iri(item))
        link = pyoxigraph.NamedNode(f"m:{relation}")
        store.extend(pyoxigraph.Quad(nodes[film], link, nodes[value]) for film, value in rows)
    names = {node: item for item, node in nodes.items()}

    def sparql(text: str) -> list[Any]:
        found: Any = store.query(f"PREFIX : <m:> SELECT {text}")
        return [term and (names.get(term) or float(term.value)) for (term,) in found]

    # Names that differ only in letter case are ambiguous in a form.
    spellings = Counter(name_key(item) for item in nodes if isinstance(item, str))

    def drawn(relation: str, place: int) -> list[str]:
        return sorted({r[place] for r in facts[relation] if spellings[name_key(r[place])] == 1})

    constants: dict[str, Sequence[str | int]] = {
        "film": drawn("directed_by", 0),
        "director": drawn("directed_by", 1),
        "actor": drawn("starred_actors", 1),
        "language": drawn("in_language", 1),
        "year": range(1950, 2010),
        "few": range(8, 20),
    }
    oxigraph = Engine("sparql", lambda name: f"<{iri(name)}>", sparql)
    engines = {OURS: ours(path), "DuckDB": duck(database), "Oxigraph": oxigraph}
    return Workload("metaqa", engines, constants, 40)


def iri(name: str) -> str:
    return f"e:{quote(name)}"


def generated_facts(size: int) -> Workload:
    world, path = generated.generate(size), generated_triples(size)
    engines, database = {OURS: ours(path)}, duckdb.connect()
    constants: dict[str, Sequence[str | int]] = {
        "income": range(20_000, 100_000),
        "fortune": range(400_000, 600_000),
        "many": range(11, 14),
    }
    for name, count in world.sizes.items():
        constants[name] = labels = world.labels(name)
        own = {key: p for key, p in world.properties.items() if p.domain == name and key != "knows"}
        columns = {"id": np.arange(count, dtype=np.int32), "label": np.array(labels)}
        for key, found in own.items():
            is_date = found.objects.dtype.kind == "M"
            stored = (
                np.int32 if found.range else "datetime64[s]" if is_date else found.objects.dtype
            )
            columns[key] = found.objects.astype(stored)
        add_table(database, name, columns, ["id", "label", *(k for k in own if own[k].range)])
    knows = world.properties["knows"]
    pairs = {"a": knows.subjects.astype(np.int32), "b": knows.objects.astype(np.int32)}
    add_table(database, "knows", pairs, pairs)
    return Workload("generated", engines | {"DuckDB": duck(database)}, constants, 10)


def measure(
    workload: Workload, query: dict[str, str], clock: Clock
) -> tuple[dict[str, float], float]:
    """The microseconds of each engine, and those of our first run, which may build indexes."""
    chance = random.Random(query["lambda"])
    draws = [
        {key: chance.choice(options) for key, options in workload.constants.items()}
        for _ in range(1 + workload.repeats)
    ]
    times, firsts, answers = {}, {}, {}
    for name, engine in workload.engines.items():
        first, *texts = (fill(query[engine.language], draw, engine) for draw in draws)
        firsts[name] = timed(engine.run, [first], clock)[0]
        times[name], found = timed(engine.run, texts, clock)
        answers[name] = list(map(comparable, found))
        if answers[name] != answers[OURS]:
            raise SystemExit(f"{name} gives another answer to {query['lambda']}")
    if not any(any(answer) for answer in answers[OURS]):
        raise SystemExit(f"nothing is ever found by {query['lambda']}")
    return times, firsts[OURS]


def fill(text: str, constants: Mapping[str, str | int], engine: Engine) -> str:
    for key, value in constants.items():
        text = text.replace(
            f"${key}", engine.spell(value) if isinstance(value, str) else str(value)
        )
    return text


def report(workload: Workload, clock: Clock) -> None:
    with QUERIES.open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        queries = [row for row in rows if row["data"] == workload.name]
    ratio_title = "Speed ÷ the faster peer's"
    print_header(f"{workload.name}, µs a query", *workload.engines, ratio_title, "Our first run")
    ratios = defaultdict(list)
    for query in queries:
        times, first = measure(workload, query, clock)
        ratio = min(time for name, time in times.items() if name != OURS) / times[OURS]
        ratios[query["kind"]].append(ratio)
        cells = (f"{time:,.0f}" for time in times.values())
        print_row(f"`{query['lambda']}`", *cells, f"{ratio:.1f}", f"{first:,.0f}")
    means = [statistics.geometric_mean(ratios[kind]) for kind in KINDS]
    means.append(statistics.geometric_mean(means))
    print_header(ratio_title, *KINDS, "all")
    print_row(workload.name, *(f"{mean:.1f}" for mean in means))


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("folder", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--facts", type=int, default=10_000_000)
    parser.add_argument("--only", choices=["metaqa", "generated"])
    arguments = parser.parse_args()
    if arguments.only != "generated":
        report(metaqa(arguments.folder), arguments.clock)
    if arguments.only != "metaqa":
        report(generated_facts(arguments.facts), arguments.clock)


if __name__ == "__main__":
    main()
