import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hybridsp.logic.canonical import canonical
from hybridsp.logic.operators import op
from hybridsp.logic.typecheck import type_of
from hybridsp.logic.types import TRUTH
from hybridsp.notation import read, write
from hybridsp.notation.english.words import ordinal, plural, singular
from tests.oracles.random_questions import random_question
from tests.oracles.random_terms import random_term
from tests.oracles.random_worlds import random_world

ABOUT_THE_BUNDLED_FACTS = """
λx.capital(texas, x) | the capital of Texas
λx.state(x) ∧ capital(x, sacramento) | the states whose capital is Sacramento
λx.flows_through(x, texas) ∧ flows_through(x, utah) | the rivers that flow through Texas and Utah
λx.river(x) ∧ ¬flows_through(x, texas) | the rivers that do not flow through Texas
λx.state(x) ∧ ¬∃y.border(x, y) | the states that border no state
λx.state(x) ∧ x ≠ utah ∧ border(x, idaho) | the states other than Utah that border Idaho
λx.river(x) ∧ ∀y.border(y, maine) → flows_through(x, y) \
| the rivers that flow through every state that borders Maine
λx.population(capital(utah), x) | the population of the capital of Utah
λx.population(state:washington, x) | the population of the state Washington
λx.population(city:washington, x) | the population of the city Washington
λx.state(x) ∧ area(x) > 100000 | the states whose area is more than 100,000
λx.admission_date(x) < 1800-01-02 | the admissions whose admission date is before 2 January 1800
λx.abbreviation(x, "TX") | the states whose abbreviation is "TX"
λx.count(λy.border(x, y)) ≥ 7 ∧ state(x) | the states that border at least 7 states
count(λx.city(x) ∧ located_in(x, iowa)) | the number of cities located in Iowa
sum(λx.state(x), λx.population(x)) | the total population of the states
argmax(λx.city(x) ∧ located_in(x, iowa), population, 2) \
| the city with the second largest population among those located in Iowa
top(state, area, 3) | the 3 states with the largest area
argmin(admission, admission_date) | the admission with the earliest admission date
argmin(state, λx.count(λy.border(x, y))) | the state that borders the fewest states
area(iowa) < area(utah) | whether the area of Iowa is less than the area of Utah
¬∃x.flows_through(x, idaho) | whether there is no river that flows through Idaho
λx.∃y.capital(x, y) ∧ located_in(y, x) | the things X for which the capital of X is located in X
"""
WITH_NO_FACTS = """
λx.people.person.date_of_birth(ada_quill, x) | the date of birth of ada quill
λx.Films(x) ∧ directed_by(x, kim) ∧ has_genre(x, noir) \
| the films directed by kim whose genre is noir
λx.employee(x) ∧ ReportsTo(kim, x) | the employees that kim reports to
λx.meeting(x) ∧ is_important(x, false) | the meetings that are not important
λx.wrote(kim, x) | the things that kim wrote
between(a, b, c) | whether between holds of a, b and c
"""


def pairs(table):
    return [tuple(map(str.strip, line.split("|"))) for line in table.strip().splitlines()]


@pytest.mark.parametrize(("form", "english"), pairs(ABOUT_THE_BUNDLED_FACTS))
def test_a_form_reads_in_the_words_of_its_schema(bundled_kb, form, english):
    assert write(read(form, kb=bundled_kb), "english", bundled_kb) == english


@pytest.mark.parametrize(("form", "english"), pairs(WITH_NO_FACTS))
def test_a_name_shows_its_part_of_speech(form, english):
    assert write(read(form), "english") == english


@pytest.mark.parametrize(
    ("one", "many"),
    [
        ("city", "cities"),
        ("day", "days"),
        ("address", "addresses"),
        ("person", "people"),
        ("species", "species"),
        ("status", "statuses"),
        ("human", "humans"),
        ("date of birth", "dates of birth"),
    ],
)
def test_nouns_inflect(one, many):
    assert (singular(one), singular(many), plural(one), plural(many)) == (one, one, many, many)


def test_ordinals():
    assert list(map(ordinal, (2, 10, 11, 22, 113))) == ["second", "tenth", "11th", "22nd", "113th"]


@pytest.mark.parametrize("generate", [random_question, lambda random: random_term(random, 3)])
@settings(max_examples=200)
@given(random=st.randoms(use_true_random=True), with_facts=st.booleans())
def test_every_form_has_english_that_differs_from_its_negation(generate, random, with_facts):
    kb = random_world(random).knowledge_base() if with_facts else None
    form = canonical(generate(random))
    english = write(form, "english", kb)
    assert english
    assert not set("λ∧∨¬∃") & set(english)
    if type_of(form) is TRUTH:
        assert write(canonical(op("not", form)), "english", kb) != english
