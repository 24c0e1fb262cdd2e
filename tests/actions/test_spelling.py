from contextlib import suppress
from random import Random

import pytest

from hybridsp.actions import Mark, Operation, Prefix, constant_of, is_well_typed, to_form, to_steps
from hybridsp.data import read_examples
from hybridsp.errors import FormError
from hybridsp.lexicon import Linker
from hybridsp.logic.canonical import canonical
from hybridsp.logic.terms import Const, Var
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity
from hybridsp.notation import read
from hybridsp.resources import BUNDLED_FACTS
from tests.oracles.random_terms import random_term

A_OR_B = constant_of([Entity("a"), Entity("b")])
CITY, SIZE = Predicate("city", 1), Predicate("size", 2)
LARGEST_CITY = [
    *(Operation("argmax"), Var(0)),
    *(CITY, Var(0), Mark.END),
    *(SIZE, Var(1), Var(0), Mark.END),
    Const(1),
]


def replay(form, choices=(), schema=None):
    """The form that comes back after its steps have passed the constraints one by one."""
    steps = to_steps(form, dict.fromkeys(choices, 0))
    prefix = Prefix(max_steps=len(steps))
    for step in steps:
        assert prefix.allows(step), (prefix.steps, step)
        prefix = prefix.then(step)
        assert schema is None or is_well_typed(prefix, schema), prefix.steps
    assert prefix.complete
    return to_form(prefix.steps)


def assert_examples_replay(path, notation, kb):
    linker, examples = Linker(kb), read_examples(path)
    assert len(examples) > 100
    for example in examples:
        form = read(example.form, notation, kb)
        choices = {constant_of(m.values) for m in linker.link(example.question).mentions}
        assert replay(form) == replay(form, choices, kb.schema) == form, example.question


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("city(a)", [CITY, Const(Entity("a"))]),
        ("count(λx.city(x))", [Operation("count"), CITY, Var(0), Mark.END]),
        ("sum(λx.λy.size(x, y))", [Operation("sum", 2), SIZE, Var(1), Var(0), Mark.END]),
        ("argmax(λx.city(x), λx.λy.size(x, y))", [Mark.LAMBDA, *LARGEST_CITY, Mark.END]),
        (
            "count(argmax(λx.city(x), λx.λy.size(x, y)))",
            [Operation("count"), *LARGEST_CITY, Mark.END],
        ),
        ("λx.∃y.(y = a ∨ y = b) ∧ size(y, x)", [Mark.LAMBDA, SIZE, A_OR_B, Var(0), Mark.END]),
        ("λx.x = a ∨ x = b", [Mark.LAMBDA, Operation("="), Var(0), A_OR_B, Mark.END]),
    ],
)
def test_forms_and_their_steps(text, steps):
    assert to_steps(read(text), {A_OR_B: 0}) == steps
    assert to_form(steps) == read(text)


def test_an_ambiguous_name_takes_the_steps_of_a_plain_one():
    plain = to_steps(read("λx.near(x, a) ∧ size(x, 3)"), {Const(Entity("a")): 0})
    ambiguous = to_steps(read("λx.size(x, 3) ∧ ∃y.(y = a ∨ y = b) ∧ near(x, y)"), {A_OR_B: 0})
    assert ambiguous == [A_OR_B if step == Const(Entity("a")) else step for step in plain]


@pytest.mark.parametrize(
    "text",
    [
        "λx.∃y.(y = a ∨ y = b) ∧ city(y) ∧ size(y, x)",
        "λx.∃y.(y = a ∨ y = b) ∧ ¬near(x, y)",
        "∃y.(y = a ∨ y = b) ∧ near(y, y)",
        "∃y.∃z.(y = a ∨ y = b) ∧ (z = a ∨ z = b) ∧ near(y, z)",
        "λx.∃y.(y = a ∨ y = b ∨ y = c) ∧ size(y, x)",
    ],
)
def test_a_choice_keeps_its_scope(text):
    assert replay(read(text), {A_OR_B}) == read(text)


@pytest.mark.parametrize("first", ["a", "b"])
def test_conjuncts_of_one_shape_are_written_as_they_are_spoken(first):
    spoken = {Const(Entity(name)): int(name != first) for name in "ab"}
    steps = to_steps(read("λx.near(x, a) ∧ size(x, b)"), spoken)
    assert steps[1] == {"a": Predicate("near", 2), "b": SIZE}[first]


def test_random_forms_replay():
    for seed in range(300):
        form = canonical(random_term(Random(seed), 3))
        assert replay(form) == canonical(form), seed


def test_bundled_forms_replay(bundled_kb):
    assert_examples_replay(BUNDLED_FACTS.with_name("examples.jsonl"), "lambda", bundled_kb)


def test_geoquery_forms_replay(shared_data, geobase):
    assert_examples_replay(shared_data / "geoquery" / "train.jsonl", "prolog", geobase)


@pytest.mark.parametrize(
    ("name", "notation"), [("mspars/train.txt", "mspars"), ("cwq/train.jsonl", "sparql")]
)
def test_forms_with_no_facts_replay(shared_data, name, notation):
    examples, replayed = read_examples(shared_data / name), 0
    for example in examples:
        with suppress(FormError):
            form = read(example.form, notation)
            assert replay(form) == form, example.question
            replayed += 1
    assert replayed > 0.95 * len(examples)
