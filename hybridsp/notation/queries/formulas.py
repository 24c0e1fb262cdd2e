"""What the planner asks of a formula: which variables it supplies, and how plain it is."""

from functools import lru_cache

from hybridsp.logic.operators import MIRRORED, is_op
from hybridsp.logic.terms import (
    App,
    Atom,
    Free,
    Lam,
    Op,
    Term,
)
from hybridsp.notation.shapes import is_aggregate, open_conjuncts


@lru_cache(maxsize=1 << 12)
def supplied(formula: Term, bound: frozenset[Free]) -> frozenset[Free]:
    """The bound variables, and those that the formula can then find values for in the facts."""
    match formula:
        case Atom() | App() if _is_lookup(formula, bound):
            return bound | formula.free
        case Op("=", (left, right)):
            for variable, value in ((left, right), (right, left)):
                if isinstance(variable, Free) and value.free <= bound:
                    return bound | {variable}
        case Op("or", branches) if branches:
            return frozenset.intersection(*(supplied(branch, bound) for branch in branches))
        case Op("and" | "exists"):
            parts, known = tuple(open_conjuncts(formula)), bound
            while (more := known.union(*(supplied(part, known) for part in parts))) != known:
                known = more
            return bound | (known & formula.free)
    return bound


def _is_lookup(formula: Term, bound: frozenset[Free]) -> bool:
    return all(isinstance(child, Free) or child.free <= bound for child in formula.children)


def is_comparison(formula: Term) -> bool:
    """Whether a formula only compares variables and constants."""
    if is_op(formula, *MIRRORED):
        return not any(map(is_aggregate, formula.children))
    return is_op(formula, "and", "or", "not") and all(map(is_comparison, formula.children))


def is_flat(formula: Term) -> bool:
    """Whether a formula is only joins and comparisons."""
    if isinstance(formula, Lam) or is_op(formula, "and", "exists"):
        return all(map(is_flat, formula.children))
    if isinstance(formula, Atom):
        return not any(map(is_aggregate, formula.arguments))
    return is_comparison(formula) and not is_op(formula, "or")
