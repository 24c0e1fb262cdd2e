"""Times whole processes that load generated facts and answer queries, beside Oxigraph.

    python benchmarks/loading.py FOLDER [--facts 100000 1000000 10000000] [--repeats 3]

FOLDER keeps the generated files, the indexes and each size's figures, so a second run goes on
where the first stopped. Ten million facts take 1.3 GB there. Both engines read their queries as
text and give names, and their answers must be equal.
"""

import argparse
import compileall
import json
import os
import random
import shutil
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

QUERIES = 3000
PEER_LIMIT = 1_000_000
"""Oxigraph is run up to this size; it takes over 500 MB for each million triples."""

PREFIXES = "PREFIX : <http://example.org/> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#> "
TEMPLATES = {
    "λx.lives_in({person}, x)": "SELECT ?a {{ :{person} :lives_in ?x . ?x rdfs:label ?a }}",
    "λx∃y.knows({person}, y) ∧ works_for(y, x)": (
        "SELECT DISTINCT ?a {{ :{person} :knows ?y . ?y :works_for ?x . ?x rdfs:label ?a }}"
    ),
    "count(λx.works_for(x, {company}))": "SELECT (COUNT(?x) AS ?a) {{ ?x :works_for :{company} }}",
    "λx.works_for(x, {company}) ∧ income(x) > {amount}": (
        "SELECT ?a {{ ?x :works_for :{company}; :income ?i; rdfs:label ?a FILTER(?i > {amount}) }}"
    ),
    "argmax(λx.works_for(x, {company}), λx.income(x))": (
        "SELECT ?a {{ {{ SELECT (MAX(?j) AS ?most) {{ ?y :works_for :{company} ; :income ?j }} }} "
        "LATERAL {{ ?x :works_for :{company} ; :income ?i ; rdfs:label ?a }} FILTER(?i = ?most) }}"
    ),
}

# Each program takes the facts and a file of queries, and prints the answers.
HYBRIDSP = """
import json, sys
from hybridsp import KnowledgeBase, execute
kb = KnowledgeBase.load(sys.argv[1])
forms = json.load(open(sys.argv[2]))
print(json.dumps([execute(form, kb).answer for form in forms]))
"""
OXIGRAPH = """
import json, sys, pyoxigraph
store = pyoxigraph.Store()
store.bulk_load(path=sys.argv[1], format=pyoxigraph.RdfFormat.N_TRIPLES)
queries = json.load(open(sys.argv[2]))
print(json.dumps([[row[0].value for row in store.query(query)] for query in queries]))
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def run(program: str, facts: Path, queries: list[str], cache: Path) -> tuple[Cost, list[list[str]]]:
    listed = facts.with_name("queries.json")
    listed.write_text(json.dumps(queries))
    command = [sys.executable, "-c", program, str(facts), str(listed)]
    environment = os.environ | {"HYBRIDSP_CACHE": str(cache)}
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"a process failed on {facts}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    answers = [sorted(map(str, answer)) for answer in json.loads(output)]
    return Cost(seconds, usage.ru_utime + usage.ru_stime, megabytes), answers


def write_queries(size: int) -> tuple[list[str], list[str]]:
    """The same queries as forms and as SPARQL, each about an entity drawn at random."""
    draw, forms, queries = random.Random(0), [], []
    for form, query in list(TEMPLATES.items()) * (QUERIES // len(TEMPLATES)):
        constants = {
            "person": f"person{draw.randrange(size // 10)}",
            "company": f"company{draw.randrange(size // 200)}",
            "amount": draw.randrange(20_000, 80_000),
        }
        forms.append(form.format(**constants))
        queries.append(PREFIXES + query.format(**constants))
    return forms, queries


def measure(size: int, folder: Path, repeats: int) -> dict[str, Cost]:
    """The fastest of several runs of each process, taken in turns."""
    facts, cache = folder / f"{size}.nt", folder / f"{size}.cache"
    if not facts.exists():  # in a process of its own, whose memory the others do not inherit
        generator, aside = Path(__file__).with_name("generated.py"), folder / "unfinished.nt"
        subprocess.run([sys.executable, generator, str(size), aside], check=True)
        aside.rename(facts)
        time.sleep(3)  # a file that is newer than this is also hashed on each load
    forms, queries = write_queries(size)
    costs: dict[str, list[Cost]] = {}
    for _ in range(repeats):
        shutil.rmtree(cache, ignore_errors=True)
        runs = {
            "first load, 3,000 queries": run(HYBRIDSP, facts, forms, cache),
            "from the index, 3,000 queries": run(HYBRIDSP, facts, forms, cache),
            "from the index, 1 query": run(HYBRIDSP, facts, forms[:1], cache),
        }
        if size <= PEER_LIMIT:
            runs["Oxigraph, 3,000 queries"] = run(OXIGRAPH, facts, queries, cache)
        expected = runs["first load, 3,000 queries"][1]
        for name, (cost, answers) in runs.items():
            if answers != expected[: len(answers)]:
                sys.exit(f"the answers differ on {facts}: {name}")
            costs.setdefault(name, []).append(cost)
    return {name: Cost(*map(min, zip(*taken, strict=True))) for name, taken in costs.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--facts", type=int, nargs="+", default=[10**5, 10**6, 10**7])
    parser.add_argument("--repeats", type=int, default=3, help="above a million facts, always 1")
    parser.add_argument("--cpu", action="store_true", help="compare CPU time, on a busy machine")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    compileall.compile_dir(Path(find_spec("hybridsp").origin).parent, quiet=1)  # as pip does

    print("| Facts | Process | Seconds | Peak MB | Speed ÷ Oxigraph's | Growth in time, memory |")
    print("|---|---|---|---|---|---|")
    previous: dict[str, tuple[float, float]] = {}
    for size in arguments.facts:
        saved = arguments.folder / f"{size}.json"
        if not saved.exists():
            repeats = arguments.repeats if size <= PEER_LIMIT else 1
            saved.write_text(json.dumps(measure(size, arguments.folder, repeats)))
        figures = {
            name: (cpu_seconds if arguments.cpu else seconds, megabytes)
            for name, (seconds, cpu_seconds, megabytes) in json.loads(saved.read_text()).items()
        }
        peer = figures.get("Oxigraph, 3,000 queries")
        for name, (seconds, megabytes) in figures.items():
            ratio = f"{peer[0] / seconds:.2f}" if peer and "3,000" in name else ""
            before = previous.get(name)
            growth = f"{seconds / before[0]:.1f}, {megabytes / before[1]:.1f}" if before else ""
            print(f"| {size:,} | {name} | {seconds:.2f} | {megabytes:.0f} | {ratio} | {growth} |")
        previous = figures


if __name__ == "__main__":
    main()
