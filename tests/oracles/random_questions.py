"""Random tree-shaped questions, which are what FunQL and DCS are made for."""

from random import Random

from hybridsp.logic.operators import (
    AGGREGATES,
    ORDERINGS,
    conjoin,
    exists,
    op,
    superlative,
)
from hybridsp.logic.terms import Atom, Term, apply, fresh, lam
from hybridsp.logic.values import Kind
from tests.oracles.random_worlds import random_constant, random_link


def random_question(random: Random) -> Term:
    x = fresh()
    match random.randrange(6):
        case 0:
            return _number(random, 2)
        case 1:
            return exists(x, _about(random, x, 2))
    return lam(x, _about(random, x, 3))


def _about(random: Random, x: Term, depth: int) -> Term:
    conditions = [_condition(random, x, depth - 1) for _ in range(random.randint(0, min(depth, 2)))]
    return conjoin([Atom(random.choice(["state", "city"]), (x,)), *conditions])


def _condition(random: Random, x: Term, depth: int) -> Term:
    y = fresh()
    match random.randrange(10):
        case 0:
            return random_link(random, x, random_constant(random, Kind.ENTITY))
        case 1:
            return op("not", _condition(random, x, depth))
        case 2:
            return op(
                "or", _about(random, x, depth), op("=", x, random_constant(random, Kind.ENTITY))
            )
        case 3 | 4:
            member = fresh()
            measure = lam(member, y, _measure(random, member, y, depth))
            members = lam(member, _about(random, member, depth))
            rank = random.choice([1, 1, 1, 2])
            return apply(
                superlative(random.choice(["argmax", "argmin"]), members, measure, rank), x
            )
        case 5:
            test = op(random.choice(("=", *ORDERINGS)), y, _number(random, depth))
            return exists(y, op("and", _measure(random, x, y, depth), test))
        case 6:
            restrictor, scope = _about(random, y, depth), random_link(random, x, y)
            every = op("forall", lam(y, op("implies", restrictor, scope)))
            return random.choice([every, op("most", lam(y, restrictor), lam(y, scope))])
    return exists(y, op("and", random_link(random, x, y), _about(random, y, depth)))


def _measure(random: Random, x: Term, degree: Term, depth: int) -> Term:
    y = fresh()
    neighbours = op("and", random_link(random, x, y), _about(random, y, min(depth, 1)))
    counted = op("=", degree, op("count", lam(y, neighbours)))
    chained = exists(y, op("and", neighbours, Atom("size", (y, degree))))
    return random.choice([Atom("size", (x, degree))] * 2 + [counted, chained])


def _number(random: Random, depth: int) -> Term:
    x, degree = fresh(), fresh()
    if depth == 0 or random.random() < 0.3:
        return random_constant(random, Kind.NUMBER)
    members = _about(random, x, depth)
    name = random.choice(("count", *AGGREGATES))
    if name == "count":
        return op(name, lam(x, members))
    return op(name, lam(x, degree, op("and", members, Atom("size", (x, degree)))))
