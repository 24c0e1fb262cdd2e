"""The patterns of a tree-shaped formula that an index can answer."""

from typing import NamedTuple

from hybridsp.logic.operators import MIRRORED, ORDERINGS, conjoin, conjuncts
from hybridsp.logic.terms import Atom, Lam, Op, Term, Var, shift


class Step(NamedTuple):
    """`r(x, y) ∧ conditions(y)`, or `r(y, x)`, where y is the nearest variable."""

    predicate: str
    place: int
    """That of x."""
    conditions: list[Term]


def as_step(members: Term) -> Step | None:
    """The step that `λy.formula` is, if one atom is all that ties y to an outer variable."""
    if type(members) is not Lam:
        return None
    link, conditions = None, []
    for part in conjuncts(members.body):
        if part.loose == 1:
            conditions.append(part)
        elif link is None:
            link = part
        else:
            return None
    if link is None or (place := outer_place(link)) is None:
        return None
    assert isinstance(link, Atom)
    return Step(link.predicate, place, conditions)


def as_measured_step(table: Term) -> tuple[Step, Atom] | None:
    """The step and the measure that `λy.λn.step(y) ∧ measure(y, n)` is made of."""
    if type(table) is not Lam or type(table.body) is not Lam:
        return None
    parts = conjuncts(table.body.body)
    match [part for part in parts if part.loose & 1]:
        case [Atom(_, (Var(1), Var(0))) as measure]:
            step = as_step(Lam(conjoin(shift(part, -1) for part in parts if part is not measure)))
            return step and (step, measure)
    return None


def outer_place(formula: Term) -> int | None:
    """For an atom of just the nearest variable and an outer one, where the outer one stands."""
    if type(formula) is Atom and len(formula.arguments) == 2:
        first, second = formula.arguments
        if type(first) is Var and type(second) is Var and (first.index == 0) != (second.index == 0):
            return int(first.index == 0)
    return None


class Limit(NamedTuple):
    """`x > value`, or `∃y.x > y ∧ conditions(y)`, for any ordering."""

    ordering: str
    value: Term | None
    conditions: list[Term]


def as_limit(formula: Term) -> Limit | None:
    """The limit that a formula sets to its one variable."""
    if type(formula) is not Op:
        return None
    if formula.operator in ORDERINGS:
        left, right = formula.arguments
        return Limit(formula.operator, right, []) if type(left) is Var and not right.loose else None
    if formula.operator != "exists" or type(members := formula.arguments[0]) is not Lam:
        return None
    parts = conjuncts(members.body)
    match [part for part in parts if part.loose != 1]:
        case [Op(name, (Var(first), Var(second)))] if name in ORDERINGS and not first * second:
            conditions = [part for part in parts if part.loose == 1]
            return Limit(name if first else MIRRORED[name], None, conditions)
    return None
