"""Questions about the parts of a form, and rewritings that leave a plan fewer operators to know."""

from collections.abc import Mapping
from functools import lru_cache

from hybridsp.logic.operators import MIRRORED, conjoin, exists, is_op, op
from hybridsp.logic.terms import (
    App,
    Atom,
    Const,
    Free,
    Lam,
    Op,
    Term,
    apply,
    body_of,
    fresh,
    lam,
    map_children,
)
from hybridsp.logic.trees import Predicate
from hybridsp.notation.shapes import is_aggregate, open_conjuncts


def without_most(term: Term) -> Term:
    """Most A are B if more of them are than are not."""
    term = map_children(term, without_most)
    if not is_op(term, "most"):
        return term
    restrictor, scope = map(body_of, term.arguments)
    counts = (op("count", Lam(op("and", restrictor, part))) for part in (scope, op("not", scope)))
    return op(">", *counts)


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


def is_value(term: Term) -> bool:
    return isinstance(term, Const) or is_aggregate(term)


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


def without_views(term: Term, definitions: Mapping[Predicate, Term]) -> Term:
    """Spell out the predicates that were worked out on loading, which the user's data lacks."""
    if isinstance(term, Lam):
        variable = fresh()
        return lam(variable, without_views(apply(term, variable), definitions))
    term = map_children(term, lambda child: without_views(child, definitions))
    if not isinstance(term, Atom):
        return term
    definition = definitions.get(Predicate.of(term))
    if definition is None:
        return term
    # An aggregate that has no value must fail the whole atom, so it goes in by way of a variable.
    named = {fresh(): value for value in term.arguments if is_aggregate(value)}
    names = {value: variable for variable, value in named.items()}
    arguments = [names.get(argument, argument) for argument in term.arguments]
    body = apply(without_views(definition, definitions), *arguments)
    return exists(*named, conjoin([*(op("=", *pair) for pair in named.items()), body]))
