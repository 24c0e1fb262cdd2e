"""Every operator, declared once, and shorthands that build terms from them.

Type checking and the decoder's steps derive from `OPERATORS`.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeGuard

from hybridsp.logic.terms import Const, Lam, Op, Term, close
from hybridsp.logic.types import INDIVIDUAL, PAIRS, SET, TRUTH, Type, relation_arity


class Parameter(StrEnum):
    """What an operator takes in one position. The value describes it in messages."""

    FORMULA = "a true-or-false formula"
    VALUE = "a single value"
    SET = "a set"
    MEASURE = "a measure, which pairs each thing with its degree"
    TABLE = "a relation whose last place holds the values"
    RANK = "a whole number from 1 up"

    def accepts(self, type_: Type) -> bool:
        if (wanted := _PARAMETER_TYPES.get(self)) is None:
            return bool(relation_arity(type_))
        return type_ is wanted or type_ == wanted


_PARAMETER_TYPES: dict[Parameter, Type] = {
    Parameter.FORMULA: TRUTH,
    Parameter.VALUE: INDIVIDUAL,
    Parameter.SET: SET,
    Parameter.MEASURE: PAIRS,
    Parameter.RANK: INDIVIDUAL,
}


@dataclass(frozen=True)
class Operator:
    name: str
    parameters: tuple[Parameter, ...]
    result: Type
    variadic: bool = False
    """Its one parameter repeats any number of times, and the order does not matter."""
    derived: bool = False
    """The canonical form rewrites it in terms of the others."""


AGGREGATES = ("sum", "average", "min", "max")
VALUED = ("count", *AGGREGATES)
"""The operators that give a single value."""
EXTREMES = {"max": "argmax", "min": "argmin"}
"""The aggregates that give a best degree, each with the superlative that gives who has it."""
CUTOFFS = {"top": "argmax", "bottom": "argmin"}
"""The superlatives that keep the best k members, each with what it is when k is 1."""
SUPERLATIVES = ("argmax", "argmin", *CUTOFFS)
LARGEST_FIRST = ("argmax", "top")
ORDERINGS = ("<", "<=", ">", ">=")
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "="}
"""The comparison that says the same with its arguments swapped."""

OPERATORS = {
    operator.name: operator
    for operator in (
        Operator("and", (Parameter.FORMULA,), TRUTH, variadic=True),
        Operator("or", (Parameter.FORMULA,), TRUTH, variadic=True),
        Operator("not", (Parameter.FORMULA,), TRUTH),
        Operator("implies", (Parameter.FORMULA, Parameter.FORMULA), TRUTH, derived=True),
        Operator("exists", (Parameter.SET,), TRUTH),
        Operator("forall", (Parameter.SET,), TRUTH, derived=True),
        # Strictly more than half of the first set lies in the second.
        Operator("most", (Parameter.SET, Parameter.SET), TRUTH),
        Operator("count", (Parameter.SET,), INDIVIDUAL),
        # Over distinct rows, not distinct values. Of no rows, sum is 0 and the rest have no value.
        *(Operator(name, (Parameter.TABLE,), INDIVIDUAL) for name in AGGREGATES),
        # argmax, argmin: all members whose best degree is the rank-th best distinct one.
        # top, bottom: all members that fewer than k members beat.
        *(
            Operator(name, (Parameter.SET, Parameter.MEASURE, Parameter.RANK), SET)
            for name in SUPERLATIVES
        ),
        *(Operator(name, (Parameter.VALUE, Parameter.VALUE), TRUTH) for name in ("=", *ORDERINGS)),
    )
}

TRUE = Op("and", ())
FALSE = Op("or", ())


def op(operator: str, *arguments: Term) -> Op:
    return Op(operator, arguments)


def is_op(term: Term | None, *operators: str) -> TypeGuard[Op]:
    return type(term) is Op and term.operator in operators


def conjoin(formulas: Iterable[Term]) -> Term:
    parts = tuple(formulas)
    return parts[0] if len(parts) == 1 else Op("and", parts)


def disjoin(formulas: Iterable[Term]) -> Term:
    parts = tuple(formulas)
    return parts[0] if len(parts) == 1 else Op("or", parts)


def conjuncts(formula: Term) -> tuple[Term, ...]:
    """The inverse of `conjoin`."""
    return formula.children if type(formula) is Op and formula.operator == "and" else (formula,)


def disjuncts(formula: Term) -> tuple[Term, ...]:
    """The inverse of `disjoin`."""
    return formula.children if is_op(formula, "or") else (formula,)


def one_of(subject: Term, options: Iterable[Term]) -> Term:
    """x = a ∨ x = b ∨ …"""
    return disjoin(op("=", subject, option) for option in options)


def exists(*parts: Term) -> Term:
    """`exists(x, y, body)` is ∃x.∃y.body."""
    *variables, body = parts
    body = close(body, variables)
    for _ in variables:
        body = Op("exists", (Lam(body),))
    return body


def superlative(operator: str, members: Term, measure: Term, rank: int = 1) -> Op:
    return op(operator, members, measure, Const(rank))
