import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hybridsp
from hybridsp.execution import Executor
from hybridsp.hybrid.alignment import align
from hybridsp.hybrid.candidates import Candidate
from hybridsp.hybrid.explanation import MAX_FACTS
from hybridsp.hybrid.support import supporting_facts
from hybridsp.logic.canonical import canonical
from hybridsp.logic.terms import Const
from hybridsp.logic.trees import Predicate
from hybridsp.notation import read, write
from tests.oracles.random_questions import random_question
from tests.oracles.random_terms import random_term
from tests.oracles.random_worlds import random_world


def explained(parser, question):
    return parser.parse(question, explain=True).explanation


def test_words_point_into_the_question(bundled_parser):
    question = "  How many rivers flow through  New Mexico?"
    words = explained(bundled_parser, question).words
    assert {(question[w.start : w.end], w.meaning, w.kind) for w in words} >= {
        ("How many", "count", "operator"),
        ("rivers", "river", "predicate"),
        ("New Mexico", "New Mexico", "constant"),
    }


def test_a_word_that_training_gave_a_meaning_is_shown(library_model):
    words = explained(hybridsp.Parser.load(library_model), "Who wrote Hollow Tide?").words
    assert ("Hollow Tide", "Hollow Tide") in [(w.text, w.meaning) for w in words]
    assert {w.kind for w in words if w.text in ("Who", "wrote")} == {"predicate"}


def test_a_form_with_no_derivation_is_aligned_by_the_lexicon(bundled_parser):
    model = bundled_parser.model
    question = model.grounding.linker.link("capital of Utah")
    form = read("λx.capital(utah, x)", kb=model.grounding.kb)
    capital, utah = align(question, Candidate(form, {}), model)
    assert (capital.start, capital.head, utah.start) == (0, Predicate("capital", 2), 2)


def test_a_ccg_parse_shows_its_derivation(library_facts, library_examples):
    parser = hybridsp.train(library_examples, supervision="forms", kb=library_facts, parser="ccg")
    explanation = explained(parser, "How many pages does Hollow Tide have?")
    assert explanation.derivation.label.startswith("How many pages does Hollow Tide have := ")
    assert any(w.meaning == "pages" and "pages" in w.text for w in explanation.words)
    assert "Hollow Tide" in "".join(explanation.tree.lines())


def test_a_runner_up_says_where_it_parts_from_the_winner(bundled_parser):
    explanation = explained(bundled_parser, "What is the population of Washington?")
    loser = explanation.runners_up[0]
    assert {explanation.english, loser.english} == {
        "the population of the state Washington",
        "the population of the city Washington",
    }
    assert loser.reasons[0].startswith('it does not read "Washington" as the ')
    assert len(loser.reasons) > 1


def test_an_unknown_name_has_no_form_to_explain(bundled_parser):
    result = bundled_parser.parse("Does Texas border France?", explain=True)
    explanation = json.loads(json.dumps(result.to_json()))["explanation"]
    assert (explanation["english"], explanation["facts"]) == (None, [])
    assert [words["text"] for words in explanation["passed_over"]] == ["Texas"]


def test_the_facts_are_bounded(bundled_parser):
    explanation = explained(bundled_parser, "How many cities are there?")
    assert (len(explanation.facts), explanation.has_more_facts) == (MAX_FACTS, True)


@pytest.mark.parametrize(
    ("form", "facts"),
    [
        ("λx.elevation(highest_point(alaska), x)", {"highest_point", "elevation"}),
        ("argmin(state, area)", {"state", "area"}),
        ("area(alaska) < area(utah)", {"area"}),
        ("¬border(utah, idaho)", {"border"}),
        ("border(utah, maine)", set()),
    ],
)
def test_each_step_of_a_form_has_its_fact(bundled_kb, form, facts):
    found = supporting_facts(read(form, kb=bundled_kb), Executor(bundled_kb), 10)
    assert {fact.predicate for fact in found} == facts


@pytest.mark.parametrize("generate", [random_question, lambda random: random_term(random, 2)])
@settings(max_examples=60)
@given(random=st.randoms(use_true_random=True))
def test_every_supporting_fact_holds(generate, random):
    executor = Executor(random_world(random).knowledge_base())
    for fact in supporting_facts(canonical(generate(random)), executor, 5):
        assert all(isinstance(argument, Const) for argument in fact.arguments)
        assert list(executor.execute(fact)) == [True], write(fact)
