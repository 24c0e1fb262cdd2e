"""Templates, and the nine question types."""

import pytest

from hybridsp.logic.canonical import canonical
from hybridsp.logic.operators import exists, op, superlative
from hybridsp.logic.templates import QuestionType, question_type, template
from hybridsp.logic.terms import Const, Term, fresh, lam
from tests.oracles.atlas import CA, LA, NV, RED, SF, atom, measure, members

x, y = fresh(), fresh()
LA_OR_SF = lam(x, op("or", op("=", x, Const(LA)), op("=", x, Const(SF))))


def through(first: Term, second: Term) -> Term:
    return lam(x, exists(y, op("and", first, second)))


EXAMPLES = [
    (QuestionType.SINGLE_RELATION, lam(x, atom("loc", LA, x))),
    (QuestionType.SINGLE_RELATION, lam(x, op("and", atom("city", x), atom("loc", x, CA)))),
    (QuestionType.CVT, through(atom("election", CA, y), atom("winner", y, x))),
    (QuestionType.MULTI_HOP, through(atom("loc", LA, y), atom("border", y, x))),
    (QuestionType.MULTI_CONSTRAINT, through(atom("loc", x, CA), atom("traverse", RED, x))),
    (QuestionType.MULTI_CHOICE, superlative("argmax", LA_OR_SF, measure("population"))),
    (QuestionType.YES_NO, atom("border", CA, NV)),
    (QuestionType.SUPERLATIVE, superlative("argmax", members("city"), measure("population"))),
    (QuestionType.AGGREGATION, op("count", members("city"))),
    (QuestionType.COMPARISON, through(atom("population", x, y), op(">", y, Const(5)))),
]


@pytest.mark.parametrize(("expected", "form"), EXAMPLES)
def test_question_types(expected: QuestionType, form: Term) -> None:
    assert question_type(canonical(form), event_roles={"election", "winner"}) is expected


def test_each_type_has_an_example_with_a_template_of_its_own() -> None:
    assert {expected for expected, _ in EXAMPLES} == set(QuestionType)
    without_events = [form for expected, form in EXAMPLES if expected is not QuestionType.CVT]
    assert len({template(canonical(form)) for form in without_events}) == len(without_events)


def test_a_template_ignores_names_and_the_order_that_they_impose() -> None:
    first = lam(x, op("and", atom("a", x, CA), atom("b", NV, x)))
    second = lam(x, op("and", atom("b", x, 3), atom("a", LA, x)))
    assert template(canonical(first)) == template(canonical(second))


def test_a_template_keeps_the_direction_of_a_relation() -> None:
    assert template(lam(x, atom("loc", x, CA))) != template(lam(x, atom("loc", CA, x)))
