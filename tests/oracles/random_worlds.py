"""Small random worlds, so cramped that ties, gaps and several degrees for one entity are common."""

from datetime import date, time
from itertools import product
from random import Random

from hybridsp.logic.terms import Atom, Const, Term
from hybridsp.logic.values import Entity, Kind, Value
from tests.oracles.world import World

ENTITIES = [Entity(name) for name in "abcde"]
VALUES: dict[Kind, list[Value]] = {
    Kind.ENTITY: [*ENTITIES],
    Kind.NUMBER: [-1, 0, 1, 2, 2.5],
    Kind.DATE: [date(1850, 9, 9), date(1970, 1, 1), date(2000, 2, 29)],
    Kind.TIME: [time(0), time(9, 30), time(23)],
    Kind.BOOLEAN: [True, False],
    Kind.TEXT: ["a", "1"],
}
SIGNATURES: dict[str, tuple[Kind, ...]] = {
    "state": (Kind.ENTITY,),
    "city": (Kind.ENTITY,),
    "border": (Kind.ENTITY, Kind.ENTITY),
    "loc": (Kind.ENTITY, Kind.ENTITY),
    "size": (Kind.ENTITY, Kind.NUMBER),
    "founded": (Kind.ENTITY, Kind.DATE),
    "opens": (Kind.ENTITY, Kind.TIME),
    "coastal": (Kind.ENTITY, Kind.BOOLEAN),
    "motto": (Kind.ENTITY, Kind.TEXT),
    "distance": (Kind.ENTITY, Kind.ENTITY, Kind.NUMBER),
}
KINDS = [Kind.ENTITY] * 8 + [Kind.NUMBER] * 3 + list(Kind)
"""To choose from, the usual kinds more often."""
DEGREE_KINDS = [Kind.NUMBER] * 3 + [Kind.DATE, Kind.TIME]


def random_world(random: Random) -> World:
    facts = {}
    for name, kinds in SIGNATURES.items():
        rows = list(product(*(VALUES[kind] for kind in kinds)))
        facts[name] = random.sample(rows, random.randint(2, min(len(rows) * 4 // 5, 13)))
    return World.of(ENTITIES, facts)


def random_constant(random: Random, kind: Kind) -> Const:
    return Const(random.choice(VALUES[kind]))


def random_place(random: Random, kind: Kind) -> tuple[str, int]:
    """A predicate, and a position (from 0) at which it takes the kind."""
    return random.choice(
        [(name, i) for name, kinds in SIGNATURES.items() for i, k in enumerate(kinds) if k is kind]
    )


def random_link(random: Random, x: Term, y: Term) -> Term:
    return Atom(random.choice(["border", "loc"]), random.choice([(x, y), (y, x)]))
