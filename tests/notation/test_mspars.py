import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from hybridsp.data import read_examples
from hybridsp.errors import FormError, InexpressibleError
from hybridsp.logic.canonical import canonical
from hybridsp.logic.terms import constants
from hybridsp.logic.values import Entity
from hybridsp.notation import read, write
from tests.oracles.random_questions import random_question
from tests.oracles.random_terms import random_term
from tests.oracles.random_worlds import random_world

LAKES = "( lambda ?x ( isa ?x lake ) ) ( lambda ?x lambda ?y ( depth ?x ?y ) )"


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("( lambda ?x ( mso:a.b up_(_film_) ?x ) )", 'λx."mso:a.b"("up_(_film_)", x)'),
        ("( lambda ?x ( r-p exist ?x ) )", "λx.p(x, exist)"),
        ("count ( lambda ?x ( p count ?x ) )", 'count(λx.p("count", x))'),
        ("( p a 12/8/2017 )", "p(a, 2017-12-08)"),
        ("( lambda ?x exist ?y ( and ( r-p a ?y ) ( q ?y ?x ) ) )", "λx.∃y.p(y, a) ∧ q(y, x)"),
        ("( lambda ?x exist ?y ( and ( p a ?y ) ( r-q ?y ?x ) ) )", "λx.∃y.p(a, y) ∧ q(x, y)"),
        (
            "( lambda ?x exist ?y ( and ( p a ?y ) ( q ?y b ) ( s ?y ?x ) ) )",
            "λx.∃y.p(a, y) ∧ q(y, b) ∧ s(y, x)",
        ),
        ("( lambda ?x ( and ( r-q b ?x ) ( r-p a ?x ) ) )", "λx.p(x, a) ∧ q(x, b)"),
        (
            "( lambda ?x ( and ( p ?x a ) ( or ( equal ?x 1.5 ) ( equal ?x 210000.0 ) ) ) )",
            "λx.p(x, a) ∧ (x = 1.5 ∨ x = 210000)",
        ),
        (
            "( argmin ( lambda ?x ( and ( r-p ?x a ) ( isa ?x t ) ) ) "
            "( lambda ?x ( lambda ?y ( q ?x ?y ) ) ) 10 )",
            "argmin(λx.t(x) ∧ p(a, x), λx.λy.q(x, y), 10)",
        ),
        (f"( argless {LAKES} 25.9 )", "λx.lake(x) ∧ depth(x) < 25.9"),
        (f"( max {LAKES} 1 )", "max(lake, depth)"),
        (f"( min {LAKES} 2 )", "λy.∃x.x ∈ argmin(lake, depth, 2) ∧ depth(x, y)"),
    ],
)
def test_a_form_is_read_and_written_as_the_data_set_spells_it(text, meaning):
    form = read(text, "mspars")
    assert form == read(meaning)
    assert write(form, "mspars") == text


@pytest.mark.parametrize("name", ["007", "2e3", "6-18-67", "13/1/2000", "1:42.08", "?_and", "(a)"])
def test_what_is_no_clean_value_is_a_name(name):
    form = read(f"( lambda ?x ( p {name} ?x ) )", "mspars")
    assert constants(form) == [Entity(name)]


def test_a_bound_may_have_its_minus_sign_set_apart():
    assert constants(read(f"( argless {LAKES} -_17 )", "mspars")) == [-17]


def test_names_resolve_in_a_knowledge_base(answer):
    assert answer("( lambda ?x ( r-mso:border new_mexico ?x ) )", "mspars") == ["Colorado", "Texas"]
    assert answer("( lambda ?x ( len colorado ?x ) )", "mspars") == [1450]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("( lambda ?x ( p a ?y ) )", "column 19: no lambda or exist binds"),
        ("(lambda ?x (p a ?x))", "needs spaces"),
        ("( lambda ?x ( p a ?x )", "the form ends"),
        (f"( argmax {LAKES} 0 )", "whole number"),
        ("( argmax a b 1 )", "expected a set"),
        ("( equal a )", "takes 2 arguments"),
    ],
)
def test_a_bad_form_is_refused(text, message):
    with pytest.raises(FormError, match=message):
        read(text, "mspars")


@pytest.mark.parametrize(
    "text", ["λx.p(x) ∧ ¬q(x)", 'p("a b")', 'p("21")', "top(p, q, 3)", "λx.q(top(p, q, 3), x)"]
)
def test_what_it_cannot_say_is_refused(text):
    with pytest.raises(InexpressibleError):
        write(read(text), "mspars")


@pytest.mark.parametrize(
    "generate", [random_question, lambda random: random_term(random, 2)], ids=["trees", "any"]
)
@settings(max_examples=100)
@given(random=st.randoms(use_true_random=True), with_facts=st.booleans())
def test_whatever_is_written_reads_back(generate, random, with_facts):
    kb = random_world(random).knowledge_base() if with_facts else None
    form = canonical(generate(random))
    try:
        text = write(form, "mspars", kb)
    except InexpressibleError:
        assume(False)
    assert read(text, "mspars", kb) == form


def test_real_forms_read_back(shared_data):
    for example in read_examples(shared_data / "mspars" / "train.txt")[:1000]:
        form = read(example.form, "mspars")
        assert read(write(form, "mspars"), "mspars") == form
