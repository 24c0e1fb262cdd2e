"""Writes the inputs of speed.py: generated facts in every format, and examples about them.

python benchmarks/speed_inputs.py FACTS FOLDER
"""

import csv
import gzip
import json
import random
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

import generated
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pyoxigraph

from hybridsp import KnowledgeBase, execute

FORMS, EXAMPLES = 1000, 24
QUESTIONS = {
    "Which city does {person} live in?": 'λx.lives_in("{person}", x)',
    "How many people work for {company}?": 'count(λx.works_for(x, "{company}"))',
    "Which person in {city} has the highest income?": 'argmax(λx.lives_in(x, "{city}"), income)',
    "What is the revenue of the company that {person} works for?": (
        'λx∃y.works_for("{person}", y) ∧ revenue(y, x)'
    ),
}


def write_graphs(world: generated.World, folder: Path) -> None:
    generated.write_ntriples(world, folder / "facts.nt")
    generated.write_delimited(world, folder / "triples.tsv")
    for name in ("facts.ttl", "facts.rdf"):
        triples = pyoxigraph.parse(path=folder / "facts.nt")
        pyoxigraph.serialize(triples, folder / name, prefixes={"ex": generated.BASE})
    with (folder / "facts.pl").open("w") as file:
        for name, size in world.sizes.items():
            file.writelines(f"{name}({name}{number}).\n" for number in range(size))
        for name, found in world.properties.items():
            is_date = found.objects.dtype.kind == "M"
            for subject, target in generated.pairs_of(found):
                value = f"date{target.timetuple()[:3]}" if is_date else target
                file.write(f"{name}({found.domain}{subject}, {found.range or ''}{value}).\n")


def write_tables(world: generated.World, folder: Path) -> None:
    """The people, one in a row."""
    columns: dict[str, list[Any]] = {"name": world.labels("person")}
    for name in ("born", "income", "lives_in", "works_for"):
        found = world.properties[name]
        values = [world.label(found.range, v) if found.range else v for v in found.objects.tolist()]
        columns[name] = list(map(str, values)) if name == "born" else values
    rows = list(zip(*columns.values(), strict=True))
    with (folder / "people.csv").open("w", newline="") as file:
        csv.writer(file).writerows([columns, *rows])
    (folder / "people.csv.gz").write_bytes(gzip.compress((folder / "people.csv").read_bytes()))
    write_lines(folder / "people.jsonl", pa.table(columns).to_pylist())
    pq.write_table(pa.table(columns), folder / "people.parquet")
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for row in [list(columns), *rows]:
        sheet.append(row)
    workbook.save(folder / "people.xlsx")
    with closing(sqlite3.connect(folder / "people.sqlite")) as database, database:
        database.execute(f"CREATE TABLE people ({', '.join(columns)})")
        database.executemany("INSERT INTO people VALUES (?, ?, ?, ?, ?)", rows)


def write_examples(world: generated.World, folder: Path) -> None:
    chance, kb, examples = random.Random(0), KnowledgeBase.load(folder / "facts.nt"), []
    for question, form in list(QUESTIONS.items()) * (FORMS // len(QUESTIONS)):
        names = {name: world.label(name, chance.randrange(n)) for name, n in world.sizes.items()}
        examples.append({"question": question.format(**names), "form": form.format(**names)})
    write_lines(folder / "forms.jsonl", examples)
    few = [row | {"answer": execute(row["form"], kb).answer} for row in examples[:EXAMPLES]]
    write_lines(folder / "examples.jsonl", few)


def write_lines(path: Path, records: list[dict[str, Any]]) -> None:
    path.write_text("".join(json.dumps(record) + "\n" for record in records))


if __name__ == "__main__":
    facts, target = generated.generate(int(sys.argv[1])), Path(sys.argv[2])
    target.mkdir()
    for write in (write_graphs, write_tables, write_examples):
        write(facts, target)
