from functools import reduce
from random import Random

import pytest

from hybridsp.actions import (
    GRAMMAR_STEPS,
    Mark,
    Operation,
    Prefix,
    constant_of,
    is_well_typed,
    to_form,
)
from hybridsp.logic.operators import OPERATORS
from hybridsp.logic.terms import Const, Var, subterms
from hybridsp.logic.trees import Predicate
from hybridsp.logic.typecheck import type_of
from hybridsp.logic.types import INDIVIDUAL, SET, TRUTH
from hybridsp.logic.values import Entity

CITY, NEAR = Predicate("city", 1), Predicate("near", 2)
CHOICE = constant_of([1, 2])
STEPS = (*GRAMMAR_STEPS, CITY, NEAR, Const(7), CHOICE)


def after(*steps, max_steps=50):
    return reduce(Prefix.then, steps, Prefix(max_steps))


@pytest.mark.parametrize(
    ("steps", "allowed", "refused"),
    [
        ([], [Mark.LAMBDA, CITY, Operation("count"), Const(7)], [Mark.END, Var(0)]),
        ([Mark.LAMBDA], [CITY, Mark.END], [Mark.LAMBDA, Var(0), Const(7), Operation("count")]),
        ([Mark.LAMBDA, CITY], [Var(0), CHOICE, Operation("count")], [Var(1), CITY, Mark.END]),
        ([Mark.LAMBDA, Operation("exists"), CITY], [Var(0), Var(1)], [Var(2)]),
        ([Mark.LAMBDA, Operation("exists"), Mark.END, CITY], [Var(0)], [Var(1)]),
        ([Operation("not")], [CITY], [Mark.END]),
        (
            [Operation("argmax"), Const(7), Mark.END, Mark.END],
            [Const(7)],
            [Const(0), CHOICE, Mark.END],
        ),
        ([CITY, Const(7)], [], STEPS),
    ],
)
def test_what_may_come_next(steps, allowed, refused):
    prefix = after(*steps)
    assert [step for step in (*allowed, *refused) if prefix.allows(step)] == allowed


def test_a_step_is_refused_if_the_form_could_not_end_in_time():
    prefix = after(Mark.LAMBDA, max_steps=4)
    assert prefix.allows(CITY)
    assert not prefix.allows(NEAR)


def test_kinds_are_checked_as_soon_as_they_clash(bundled_kb):
    capital = [Mark.LAMBDA, Predicate("capital", 2), Const(Entity("texas")), Var(0)]
    compared = [*capital, Operation(">")]
    assert is_well_typed(after(*compared), bundled_kb.schema)
    assert not is_well_typed(after(*compared, Var(0)), bundled_kb.schema)
    assert is_well_typed(after(*compared, Var(0)), None)


def test_every_canonical_operator_has_a_step():
    names = {step.name for step in GRAMMAR_STEPS if isinstance(step, Operation)}
    assert names == OPERATORS.keys() - {"implies", "forall"}


def test_any_allowed_steps_end_in_a_closed_and_simply_typed_form():
    random = Random(0)
    for _ in range(300):
        prefix = Prefix(max_steps=random.randint(1, 30))
        while not prefix.complete:
            prefix = prefix.then(random.choice([step for step in STEPS if prefix.allows(step)]))
        form = to_form(prefix.steps)
        assert len(prefix.steps) <= prefix.max_steps
        assert not form.loose
        assert CHOICE not in subterms(form)
        assert type_of(form) in (SET, INDIVIDUAL, TRUTH)
