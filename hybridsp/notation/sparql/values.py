"""Values in a SPARQL query, and comparisons that mean there what they mean in a form."""

import re
from collections.abc import Callable
from typing import NamedTuple

from hybridsp.logic.operators import is_op
from hybridsp.logic.terms import Op, Term
from hybridsp.logic.values import ORDERED_KINDS, Kind
from hybridsp.notation.sparql.terms import Terms

_DATATYPES = {Kind.DATE: ("date", "dateTime"), Kind.TIME: ("time",)}


class Expression(NamedTuple):
    text: str
    kinds: frozenset[Kind] = frozenset()
    """None are known if there is no knowledge base."""
    has_clock: bool = False
    """Whether it may be a date with a time of day, which SPARQL cannot compare with a day."""
    is_term: bool = True
    """Whether it is a variable or constant, and so may stand in a triple pattern."""

    @property
    def is_variable(self) -> bool:
        return re.fullmatch(r"\?\w+", self.text) is not None

    @property
    def joins_as_term(self) -> bool:
        """A pattern matches a literal by its spelling, but 1 and 1.0 are one value."""
        return self.is_term and self.kinds.isdisjoint(ORDERED_KINDS)


def condition(formula: Term, value_of: Callable[[Term], Expression], terms: Terms) -> str:
    def part(inner: Term) -> str:
        text = condition(inner, value_of, terms)
        return f"({text})" if is_op(inner, "and", "or") else text

    match formula:
        case Op("and", parts):
            return " && ".join(map(part, parts)) or "1 = 1"
        case Op("or", parts):
            return " || ".join(map(part, parts)) or "1 = 0"
        case Op("not", (Op("=", sides),)) if all(len(value_of(s).kinds) <= 1 for s in sides):
            return " != ".join(value_of(side).text for side in sides)
        case Op("not", (inner,)):
            return f"!({condition(inner, value_of, terms)})"
    assert isinstance(formula, Op)
    left, right = map(value_of, formula.arguments)
    return comparison(formula.operator, left, right, terms)


def comparison(operator: str, left: Expression, right: Expression, terms: Terms) -> str:
    sides = [left.text, right.text]
    is_mixed = len(left.kinds | right.kinds) > 1
    if operator != "=" and (left.has_clock or right.has_clock) and not is_mixed:
        sides = [f"{terms.xsd('dateTime')}({side})" for side in sides]
    text = f" {operator} ".join(sides)
    if not is_mixed:
        return text
    if operator != "=":
        text = f"{is_of_kind(left, ORDERED_KINDS, terms)} && {text}"
    return f"COALESCE({text}, false)"  # an error would stay an error under negation


def is_of_kind(value: Expression, kinds: frozenset[Kind], terms: Terms) -> str:
    """A test that the value has one of some ordered kinds."""
    tests = [
        f"isNumeric({value.text})"
        if kind is Kind.NUMBER
        else f"DATATYPE({value.text}) IN ({', '.join(map(terms.xsd, _DATATYPES[kind]))})"
        for kind in sorted(kinds & value.kinds)
    ]
    return f"({' || '.join(tests)})" if len(tests) > 1 else "".join(tests) or "false"
