"""Simple types and kinds, with the messages that users see."""

from datetime import date

import pytest

from hybridsp.errors import IllTypedError
from hybridsp.logic.operators import exists, op, superlative
from hybridsp.logic.terms import App, Const, Term, fresh, lam
from hybridsp.logic.typecheck import check
from hybridsp.logic.types import INDIVIDUAL, SET, TRUTH, Type
from tests.oracles.atlas import ATLAS, CA, atom, measure, members

SCHEMA = ATLAS.knowledge_base().schema
x, n = fresh(), fresh()
CITIES = members("city")


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        (CITIES, SET),
        (superlative("argmin", CITIES, measure("founded")), SET),
        (op("count", CITIES), INDIVIDUAL),
        (op("max", measure("opens")), INDIVIDUAL),
        (atom("state", CA), TRUTH),
        (lam(x, op("and", atom("city", x), atom("river", x))), SET),
    ],
)
def test_types(form: Term, expected: Type) -> None:
    assert check(form, SCHEMA) == expected


@pytest.mark.parametrize(
    ("form", "message"),
    [
        (atom("city", x), "the form has a variable that no λ, ∃ or ∀ binds"),
        (measure("loc"), "the form is a relation of 2 places; only a set"),
        (op("count", Const(CA)), "argument 1 of count must be a set, but it is a single value"),
        (op("not", CITIES), "argument 1 of not must be a true-or-false formula, but it is a set"),
        (atom("state", CITIES), "argument 1 of state must be a single value, but it is a set"),
        (op("most", CITIES), "most takes 2 arguments, not 1"),
        (App(Const(CA), Const(CA)), "a single value cannot be applied to an argument"),
        (superlative("argmax", CITIES, CITIES), "argument 2 of argmax must be a measure"),
        (
            superlative("argmax", CITIES, measure("population"), 0),
            "argument 3 of argmax must be a whole number from 1 up",
        ),
        (atom("state", CA, CA), "no predicate state takes 2 arguments"),
        (atom("state", 3), "argument 1 of state (3) must be of type entity, but it is number"),
        (op("sum", measure("founded")), "each value of sum must be of type number, but it is date"),
        (
            superlative("argmax", CITIES, measure("loc")),
            "the measure of argmax must be of type date or number or time, but it is entity",
        ),
        (
            op("<", Const(1), Const(date(2000, 1, 1))),
            "the right side of < (2000-01-01) must be of type number, but it is date",
        ),
        (
            lam(x, exists(n, op("and", atom("population", x, n), op("not", atom("city", n))))),
            "argument 1 of city must be of type entity, but it is number",
        ),
        (
            op("most", CITIES, lam(n, atom("population", CA, n))),
            "the second set of most must be of type entity, but it is number",
        ),
    ],
)
def test_type_errors(form: Term, message: str) -> None:
    with pytest.raises(IllTypedError) as error:
        check(form, SCHEMA)
    assert str(error.value).startswith(message)


def test_without_a_vocabulary_only_operators_are_checked() -> None:
    assert check(atom("anything", 1, CA)) == TRUTH
    with pytest.raises(IllTypedError, match="left side of >"):
        check(op(">", Const(CA), Const(1)))
