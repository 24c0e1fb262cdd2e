"""Which formulas can be solved with the variables bound so far, and in what order.

Sets of variables are bit masks over de Bruijn indices, as in `Term.loose`.
"""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

from hybridsp.logic.operators import conjuncts, op
from hybridsp.logic.terms import App, Atom, Lam, Op, Term, Var, shift


class Priority(IntEnum):
    """Lower goes first: tests, then steps along a join, and last what may be a cross product."""

    LOOKUP = 0
    TEST = 1
    JOIN = 2
    SET = 3
    SCAN = 4


def is_ready(formula: Term, bound: int) -> bool:
    """Whether the facts themselves supply a value for each variable that is not yet bound."""
    return _is_ready(formula, bound & formula.loose)


@lru_cache(maxsize=1 << 16)
def _is_ready(formula: Term, bound: int) -> bool:
    unbound = formula.loose & ~bound
    if not unbound:
        return True
    match formula:
        case Atom(_, arguments):
            return all(isinstance(a, Var) or not a.loose & unbound for a in arguments)
        case App(members, member):
            return isinstance(member, Var) and not members.loose & unbound
        case Op("=", (left, right)):
            return (isinstance(left, Var) and not right.loose & unbound) or (
                isinstance(right, Var) and not left.loose & unbound
            )
        case Op("exists", (Lam(body),)):
            return is_ready(body, bound << 1)
        case Op("or", branches):
            return all(not unbound & ~b.loose and is_ready(b, bound) for b in branches)
        case Op("and", parts):
            pending = list(parts)
            while ready := [part for part in pending if is_ready(part, bound)]:
                pending = [part for part in pending if part not in ready]
                for part in ready:
                    bound |= part.loose
            return not pending
    return False


def is_set(formula: Term) -> bool:
    """Whether a formula defines a finite set on its own, which can be computed once and kept."""
    return formula.loose.bit_count() == 1 and _is_ready(formula, 0)


def priority(formula: Term, bound: int) -> Priority:
    if not formula.loose & ~bound:
        return Priority.LOOKUP if is_set(formula) or not formula.loose else Priority.TEST
    if formula.loose & bound:
        return Priority.JOIN
    return Priority.SET if is_set(formula) else Priority.SCAN


def widen(conjunction: Term, stuck: Sequence[Term]) -> Term | None:
    """Stretch a stuck ∃ or ∨ over the other conjuncts, so that their parts can go in any order."""
    for part in stuck:
        others = [other for other in conjuncts(conjunction) if other is not part]
        match part:
            case Op("exists", (Lam(body),)):
                moved = (shift(other, 1) for other in others)
                return op("exists", Lam(op("and", *moved, *conjuncts(body))))
            case Op("or", branches):
                return op("or", *(op("and", *others, *conjuncts(branch)) for branch in branches))
    return None
