"""Turtle and N-Triples."""

from datetime import date, time
from pathlib import Path

import pyoxigraph as ox

from hybridsp.kb.facts import Facts
from hybridsp.logic.values import Entity, local_name

_READERS = {
    "integer": int,
    "gYear": int,
    "decimal": float,
    "double": float,
    "date": date.fromisoformat,
    "time": time.fromisoformat,
    "boolean": lambda text: text == "true",
}


def read_rdf(path: Path, facts: Facts) -> None:
    for triple in ox.parse(path=path):
        subject, name = Entity(triple.subject.value), local_name(triple.predicate.value)
        target = triple.object
        if name == "type":
            facts.add(local_name(target.value), subject)
        elif name == "label":
            facts.labels[subject] = target.value
        elif name == "altLabel":
            facts.aliases[subject].append(target.value)
        elif isinstance(target, ox.Literal):
            facts.add(
                name, subject, _READERS.get(local_name(target.datatype.value), str)(target.value)
            )
        else:
            facts.add(name, subject, Entity(target.value))
