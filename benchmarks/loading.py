"""Times whole processes that load generated facts and answer queries, beside Oxigraph.

    python benchmarks/loading.py [--facts 100000 1000000 10000000]

Both engines read their queries as text and give names, and their answers must be equal. The
generated files are kept in `runs/`, where ten million facts take 1 GB.
"""

import json
import random
import shutil
import sys
import tempfile
from pathlib import Path

from processes import Cost, compile_package, generated_triples, run_process
from timing import Clock, command_line, print_header, print_row

REPEATS = 3
"""Up to `PEER_LIMIT`; above it, each process runs once."""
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


def measure(size: int, scratch: Path, clock: Clock) -> dict[str, Cost]:
    """The fastest of several runs of each process, taken in turns."""
    facts, cache, listed = generated_triples(size), scratch / "cache", scratch / "queries.json"

    def run(program: str, texts: list[str]) -> tuple[Cost, list[list[str]]]:
        listed.write_text(json.dumps(texts))
        cost, output = run_process([sys.executable, "-c", program, facts, listed], cache, clock)
        return cost, [sorted(map(str, answer)) for answer in json.loads(output)]

    forms, queries = write_queries(size)
    costs: dict[str, list[Cost]] = {}
    for _ in range(REPEATS if size <= PEER_LIMIT else 1):
        shutil.rmtree(cache, ignore_errors=True)
        runs = {
            "first load, 3,000 queries": run(HYBRIDSP, forms),
            "from the index, 3,000 queries": run(HYBRIDSP, forms),
            "from the index, 1 query": run(HYBRIDSP, forms[:1]),
        }
        if size <= PEER_LIMIT:
            runs["Oxigraph, 3,000 queries"] = run(OXIGRAPH, queries)
        expected = runs["first load, 3,000 queries"][1]
        for name, (cost, answers) in runs.items():
            if answers != expected[: len(answers)]:
                sys.exit(f"the answers differ on {facts}: {name}")
            costs.setdefault(name, []).append(cost)
    return {name: Cost(*map(min, zip(*taken, strict=True))) for name, taken in costs.items()}


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--facts", type=int, nargs="+", default=[10**5, 10**6, 10**7])
    arguments = parser.parse_args()
    compile_package()
    titles = "Seconds", "Peak MB", "Speed ÷ Oxigraph's", "Growth in time, memory"
    print_header("Facts", "Process", *titles)
    previous: dict[str, Cost] = {}
    for size in arguments.facts:
        with tempfile.TemporaryDirectory() as scratch:
            costs = measure(size, Path(scratch), arguments.clock)
        peer = costs.get("Oxigraph, 3,000 queries")
        for name, (seconds, megabytes) in costs.items():
            ratio = f"{peer.seconds / seconds:.1f}" if peer and "3,000" in name else ""
            before = previous.get(name)
            growth = f"{seconds / before[0]:.1f}, {megabytes / before[1]:.1f}" if before else ""
            print_row(f"{size:,}", name, f"{seconds:.2f}", f"{megabytes:.0f}", ratio, growth)
        previous = costs


if __name__ == "__main__":
    main()
