"""Random forms made of the patterns that indexes answer: steps, limits, counts and rankings."""

from random import Random

from hybridsp.logic.operators import (
    AGGREGATES,
    ORDERINGS,
    SUPERLATIVES,
    conjoin,
    exists,
    op,
    superlative,
)
from hybridsp.logic.terms import Atom, Term, apply, fresh, lam
from hybridsp.logic.values import Kind
from tests.oracles.random_worlds import random_constant, random_link

_TOTALS = ("count", "count", "sum", "average")


def random_set(random: Random, depth: int) -> Term:
    x = fresh()
    return _number(random, depth) if random.random() < 0.2 else lam(x, _about(random, x, depth))


def _about(random: Random, x: Term, depth: int) -> Term:
    return conjoin([_condition(random, x, depth - 1) for _ in range(random.choice([1, 1, 2]))])


def _condition(random: Random, x: Term, depth: int) -> Term:
    y = fresh()
    match random.randrange(2 if depth < 0 else 9):
        case 0:
            return Atom(random.choice(["state", "city"]), (x,))
        case 1:
            return random_link(random, x, random_constant(random, Kind.ENTITY))
        case 2:
            return op("not", _about(random, x, depth))
        case 3:
            return op("or", _about(random, x, depth), _about(random, x, depth))
        case 4 | 5:
            member, name = fresh(), random.choice(SUPERLATIVES)
            members = lam(member, _about(random, member, depth))
            measure = lam(member, y, _measure(random, member, y, depth))
            return apply(superlative(name, members, measure, random.randint(1, 3)), x)
        case 6 | 7:
            limits = [_limit(random, y, depth) for _ in range(random.choice([1, 1, 2]))]
            return exists(y, op("and", _measure(random, x, y, depth), *limits))
    return exists(y, op("and", random_link(random, x, y), _about(random, y, depth)))


def _measure(random: Random, x: Term, degree: Term, depth: int) -> Term:
    if random.random() < 0.75:
        return Atom("size", (x, degree))
    y = fresh()
    conditions = [_about(random, y, depth) for _ in range(random.randint(0, 1))]
    reached, name, size = (
        op("and", random_link(random, x, y), *conditions),
        random.choice(_TOTALS),
        fresh(),
    )
    if name == "count":
        return op("=", degree, op(name, lam(y, reached)))
    return op("=", degree, op(name, lam(y, size, op("and", reached, Atom("size", (y, size))))))


def _limit(random: Random, degree: Term, depth: int) -> Term:
    name, x, other = random.choice(ORDERINGS), fresh(), fresh()
    if random.random() < 0.6:
        return op(name, degree, _number(random, depth))
    others = op("and", _about(random, x, depth), Atom("size", (x, other)))
    return exists(x, other, op("and", others, op(name, degree, other)))


def _number(random: Random, depth: int) -> Term:
    x, degree, name = fresh(), fresh(), random.choice(("count", *AGGREGATES))
    if depth <= 0:
        return random_constant(random, Kind.NUMBER)
    members = _about(random, x, depth)
    if name == "count":
        return op(name, lam(x, members))
    return op(name, lam(x, degree, op("and", members, Atom("size", (x, degree)))))
