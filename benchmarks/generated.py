"""A seeded knowledge base of any size: people, companies, cities and countries.

    python benchmarks/generated.py 1000000 facts.nt     # or facts.tsv, or a folder for Parquet

| Class     | Properties                                                                       |
|-----------|----------------------------------------------------------------------------------|
| `person`  | `born` (date), `income`, `lives_in` (city), `works_for` (company), `knows` (many) |
| `company` | `revenue` (with a fraction), `based_in` (city)                                   |
| `city`    | `population`, `located_in` (country)                                             |
| `country` |                                                                                  |

Every entity has an id (`person17`), a class and a label of its own, each of which counts as a
fact. The objects of relations are skewed: a few cities and people get most of the links.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

BASE = "http://example.org/"
TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
LABEL = "http://www.w3.org/2000/01/rdf-schema#label"

_XSD = "http://www.w3.org/2001/XMLSchema#"
_DATATYPES = {"i": "integer", "f": "double", "M": "date"}
_FACTS_PER_ENTITY = {"person": 10, "company": 200, "city": 1000, "country": 20_000}
_SYLLABLES = [consonant + vowel for consonant in "bdfghklmnprstvwz" for vowel in "aeio"]
_BATCH = 100_000


@dataclass(frozen=True)
class Property:
    domain: str
    subjects: np.ndarray
    """Numbers of entities of the class `domain`."""
    objects: np.ndarray
    """Numbers of entities of the class `range` or, if that is None, numbers or dates."""
    range: str | None = None


@dataclass(frozen=True)
class World:
    sizes: dict[str, int]
    """How many entities each class has."""
    properties: dict[str, Property]

    def label(self, class_name: str, number: int) -> str:
        """Two words, such as "Bakemo Tilavo", that no other entity has."""
        serial = number * len(self.sizes) + list(self.sizes).index(class_name) + 1
        mixed = serial * 0x9E3779B97 % 64**6  # an odd factor, so no two serials meet
        parts = [_SYLLABLES[mixed >> shift & 63] for shift in range(0, 36, 6)]
        return f"{''.join(parts[:3])} {''.join(parts[3:])}".title()

    def labels(self, class_name: str) -> list[str]:
        return [self.label(class_name, number) for number in range(self.sizes[class_name])]


def generate(facts: int, seed: int = 0) -> World:
    """A world of exactly this many distinct facts, from 1,000 up."""
    random = np.random.default_rng(seed)
    sizes = {name: max(facts // each, 5) for name, each in _FACTS_PER_ENTITY.items()}
    people, companies = sizes["person"], sizes["company"]

    def skewed(target: str, count: int) -> np.ndarray:
        ranks = (sizes[target] * random.random(count) ** 3).astype(np.int64)
        return random.permutation(sizes[target])[ranks]

    def each(domain: str, objects: np.ndarray, target: str | None = None) -> Property:
        return Property(domain, np.arange(sizes[domain]), objects, target)

    def link(domain: str, target: str) -> Property:
        return each(domain, skewed(target, sizes[domain]), target)

    properties = {
        "born": each("person", np.datetime64("1940-01-01") + random.integers(25_000, size=people)),
        "income": each("person", random.lognormal(10.5, 0.7, people).astype(np.int64)),
        "lives_in": link("person", "city"),
        "works_for": link("person", "company"),
        "revenue": each("company", random.lognormal(14, 2, companies).round(2)),
        "based_in": link("company", "city"),
        "population": each("city", random.lognormal(11, 1.5, sizes["city"]).astype(np.int64)),
        "located_in": link("city", "country"),
    }
    left = facts - 2 * sum(sizes.values()) - sum(len(p.subjects) for p in properties.values())
    drawn = np.sort(random.integers(people, size=2 * left) * people + skewed("person", 2 * left))
    pairs = np.sort(random.choice(drawn[np.diff(drawn, prepend=-1) > 0], left, replace=False))
    properties["knows"] = Property("person", *np.divmod(pairs, people), "person")
    return World(sizes, properties)


def write_ntriples(world: World, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        for name in world.sizes:
            file.writelines(
                f"<{BASE}{name}{number}> <{TYPE}> <{BASE}{name}> .\n"
                f'<{BASE}{name}{number}> <{LABEL}> "{label}" .\n'
                for number, label in enumerate(world.labels(name))
            )
        for name, found in world.properties.items():
            datatype = f"{_XSD}{_DATATYPES[found.objects.dtype.kind]}"
            before, after = (
                (f"<{BASE}{found.range}", ">") if found.range else ('"', f'"^^<{datatype}>')
            )
            file.writelines(
                f"<{BASE}{found.domain}{subject}> <{BASE}{name}> {before}{target}{after} .\n"
                for subject, target in pairs_of(found)
            )


def write_delimited(world: World, path: Path) -> None:
    """Tab-separated triples that name each entity by its label, so labels take no lines."""
    labels = {name: world.labels(name) for name in world.sizes}
    with path.open("w", encoding="utf-8") as file:
        file.write("subject\tpredicate\tobject\n")
        for name, members in labels.items():
            file.writelines(f"{label}\ttype\t{name}\n" for label in members)
        for name, found in world.properties.items():
            show = labels[found.range].__getitem__ if found.range else str
            file.writelines(
                f"{labels[found.domain][subject]}\t{name}\t{show(target)}\n"
                for subject, target in pairs_of(found)
            )


def write_parquet(world: World, folder: Path) -> None:
    """A table (id, label) for each class, and a table (subject, object) for each property."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    folder.mkdir(parents=True, exist_ok=True)
    for name, size in world.sizes.items():
        table = pa.table({"id": np.arange(size), "label": world.labels(name)})
        pq.write_table(table, folder / f"{name}.parquet")
    for name, found in world.properties.items():
        table = pa.table({"subject": found.subjects, "object": found.objects})
        pq.write_table(table, folder / f"{name}.parquet")


def pairs_of(found: Property) -> Iterator[tuple[int, object]]:
    for start in range(0, len(found.subjects), _BATCH):
        batch = slice(start, start + _BATCH)
        yield from zip(found.subjects[batch].tolist(), found.objects[batch].tolist(), strict=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("facts", type=int)
    parser.add_argument("output", type=Path, help="a .nt or .tsv file, or a folder for Parquet")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    writers = {".nt": write_ntriples, ".tsv": write_delimited}
    write = writers.get(arguments.output.suffix, write_parquet)
    write(generate(arguments.facts, arguments.seed), arguments.output)


if __name__ == "__main__":
    main()
