"""A tiny fixed world for example tests, and shorthands for writing forms and trees about it."""

from collections.abc import Callable
from datetime import date, time

from hybridsp.logic.terms import Atom, Const, Term, fresh, lam
from hybridsp.logic.trees import Builtin, Edge, Head, Predicate, Relation, Tree
from hybridsp.logic.values import Entity, Value
from tests.oracles.world import World

AK, CA, NV, OR = STATES = [Entity(name) for name in ("AK", "CA", "NV", "OR")]
LA, SF, RENO, SALEM = CITIES = [Entity(name) for name in ("LA", "SF", "Reno", "Salem")]
RED, BLUE = RIVERS = [Entity(name) for name in ("Red", "Blue")]

ATLAS = World.of(
    [*STATES, *CITIES, *RIVERS],
    {
        "state": [(state,) for state in STATES],
        "city": [(city,) for city in CITIES],
        "river": [(river,) for river in RIVERS],
        "border": [(CA, NV), (NV, CA), (CA, OR), (OR, CA)],
        "loc": [(LA, CA), (SF, CA), (RENO, NV), (SALEM, OR)],
        "traverse": [(RED, LA), (RED, SF), (RED, RENO), (BLUE, RENO), (BLUE, SALEM)],
        "population": [(LA, 40), (SF, 9), (RENO, 2), (SALEM, 2), (CA, 390)],
        "elevation": [(CA, -1), (CA, 44), (NV, 1), (NV, 40), (AK, 0), (AK, 61)],
        "toll": [(RED, 0.1), (BLUE, 0.2)],
        "founded": [(LA, date(1781, 9, 4)), (SF, date(1776, 6, 29))],
        "opens": [(LA, time(9)), (SF, time(7, 30))],
        "coastal": [(CA, True), (NV, False)],
    },
)


def atom(name: str, *arguments: Term | Value) -> Atom:
    return Atom(name, tuple(a if isinstance(a, Term) else Const(a) for a in arguments))


def set_of(body: Callable[[Term], Term]) -> Term:
    x = fresh()
    return lam(x, body(x))


def pairs_of(body: Callable[[Term, Term], Term]) -> Term:
    return set_of(lambda x: set_of(lambda y: body(x, y)))


def members(name: str) -> Term:
    return set_of(lambda x: atom(name, x))


def measure(name: str) -> Term:
    return pairs_of(lambda x, degree: atom(name, x, degree))


def node(head: Builtin | Value, *edges: tuple[Relation, Tree]) -> Tree:
    """A string names a predicate of the atlas, and any other value is a constant."""
    label: Head
    if isinstance(head, str):
        label = Predicate(head, len(next(iter(ATLAS.facts[head]))))
    else:
        label = head if isinstance(head, Builtin) else Const(head)
    return Tree(label, tuple(Edge(*edge) for edge in edges))
