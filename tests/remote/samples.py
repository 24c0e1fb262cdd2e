"""Random worlds, saved as users' files, and random forms about them. Names need escaping."""

from datetime import date, time
from decimal import Decimal
from pathlib import Path
from random import Random

import pyoxigraph as ox

from hybridsp.logic.canonical import canonical
from hybridsp.logic.terms import Const, Term, map_children
from hybridsp.logic.values import Entity, Value
from hybridsp.notation.sparql.terms import rdf_literal
from tests.oracles.random_terms import random_term
from tests.oracles.random_worlds import random_world

NAMES = {"a": "O'Hare", "b": 'the "B" side', "c": "back\\u0022slash", "d": "%s; -- é", "e": "e"}
TEXTS = {"a": 'it\'s "a" \\ {}', "1": "?x } # %s"}
_NAMESPACE = "http://example.org/"
_RDF_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_LABEL = "http://www.w3.org/2000/01/rdf-schema#label"

# A predicate of three places can only be a view in a user's data.
DISTANCE = "distance(x, y, n) := border(x, y) ∧ size(y, n)\n"


def random_facts(seed: int) -> dict[str, list[tuple[Value, ...]]]:
    facts = random_world(Random(seed)).facts
    return {
        name: [tuple(TEXTS.get(c.value, c.value) for c in row) for row in sorted(rows, key=repr)]
        for name, rows in facts.items()
        if name != "distance"
    }


def random_forms(seed: int, entity, count: int = 40) -> list[Term]:
    """`entity` gives the entity that each of the letters in `NAMES` stands for."""

    def renamed(term: Term) -> Term:
        if not isinstance(term, Const):
            return map_children(term, renamed)
        value = term.value
        return Const(entity(value.id) if isinstance(value, Entity) else TEXTS.get(value, value))

    random = Random(seed)
    return [canonical(renamed(random_term(random, depth))) for depth in [1, 2, 2, 3] * (count // 4)]


def iri(letter: str) -> Entity:
    return Entity(f"{_NAMESPACE}things/{letter}'s")


def write_graph(seed: int, folder: Path) -> Path:
    def node(value: Value):
        return ox.NamedNode(iri(value.id).id) if isinstance(value, Entity) else rdf_literal(value)

    triples = [(node(Entity(k)), ox.NamedNode(_LABEL), ox.Literal(v)) for k, v in NAMES.items()]
    for name, rows in random_facts(seed).items():
        term = ox.NamedNode(_NAMESPACE + name)
        for subject, *rest in rows:
            statement = (term, node(*rest)) if rest else (ox.NamedNode(_RDF_TYPE), term)
            triples.append((node(subject), *statement))
    ox.serialize([ox.Triple(*triple) for triple in triples], folder / "world.nt")
    (folder / "world.views").write_text(DISTANCE, encoding="utf-8")
    return folder / "world.nt"


def comparable(values) -> set:
    """Engines round differently, and some have no type for dates or truth values."""

    def plain(value):
        if isinstance(value, date | time):
            return value.isoformat()
        return float(f"{value:.12g}") if isinstance(value, int | float | Decimal) else value

    return set(map(plain, values))
