from random import Random

import pytest

from hybridsp import execute
from hybridsp.dcs import DcsProposer, tables
from hybridsp.dcs.chart import Beam
from hybridsp.execution import Executor
from hybridsp.lexicon import Linker, Triggers
from hybridsp.logic.sorts import infer_sorts
from hybridsp.logic.typecheck import check
from hybridsp.notation import read
from hybridsp.scoring import Weights

# Each construction, with the very form that it should build.
CONSTRUCTIONS = {
    "capital of Texas": "capital(texas)",
    "cities of Utah": "λx.city(x) ∧ located_in(x, utah)",
    "date for Utah": "λx.∃e.admitted_state(e, utah) ∧ admission_date(e, x)",
    "population of the capital of Utah": "population(capital(utah))",
    "most populous city in Utah": "argmax(λx.city(x) ∧ located_in(x, utah), population)",
    "second longest river": "argmax(river, length, 2)",
    "the three longest rivers": "top(river, length, 3)",
    "bottom 2 states by area": "bottom(state, area, 2)",
    "rivers between 500 and 900 long": "λx.river(x) ∧ ∃y.length(x, y) ∧ y ≥ 500 ∧ y ≤ 900",
    "state with the fewest neighbors": "argmin(state, λx.count(λy.border(x, y)))",
    "state with the most rivers": "argmax(state, λx.count(λy.river(y) ∧ flows_through(y, x)))",
    "states that do not border Utah": "λx.state(x) ∧ ¬border(x, utah)",
    "states with no rivers": "λx.state(x) ∧ ¬∃y.river(y) ∧ flows_through(y, x)",
    "states other than Utah": "λx.state(x) ∧ x ≠ utah",
    "longest river not crossing Utah": "argmax(λx.river(x) ∧ ¬flows_through(x, utah), length)",
    "how many rivers": "count(river)",
    "total area of the states": "sum(state, area)",
    "rivers longer than 900": "λx.river(x) ∧ length(x) > 900",
    "rivers longer than the Gila": "λx.river(x) ∧ length(x) > length(gila)",
    "states with at least two rivers": "λx.state(x) ∧ count(λy.river(y) ∧ flows_through(y, x)) ≥ 2",
    "cities with over 2 million people": "λx.city(x) ∧ population(x) > 2000000",
    "states that border Utah or Iowa": "λx.state(x) ∧ ∃y.border(x, y) ∧ (y = utah ∨ y = iowa)",
    "which is longer, the Gila or the Snake": "argmax(λx.x = gila ∨ x = snake, length)",
    "does Utah border Iowa": "border(utah, iowa)",
    "Alaska borders no states": "¬∃x.state(x) ∧ border(alaska, x)",
}


@pytest.fixture(scope="module")
def linker(bundled_kb):
    return Linker(bundled_kb)


@pytest.fixture(scope="module")
def untrained(bundled_kb):
    return DcsProposer(Executor(bundled_kb), Triggers(bundled_kb, {}))


@pytest.mark.parametrize(("question", "form"), CONSTRUCTIONS.items())
def test_the_chart_builds(untrained, linker, bundled_kb, question, form):
    assert untrained.reaches(linker.link(question), read(form, "lambda", bundled_kb).__eq__)


@pytest.mark.parametrize(
    "form",
    [
        "∃x.river(x) ∧ ∀y.state(y) → flows_through(x, y)",
        "∀y.state(y) → ∃x.river(x) ∧ flows_through(x, y)",
    ],
)
def test_a_quantifier_takes_either_scope(untrained, linker, bundled_kb, form):
    question = linker.link("does some river cross every state")
    assert untrained.reaches(question, read(form, "lambda", bundled_kb).__eq__)


def test_a_path_that_returns_can_leave_out_its_start(untrained, linker, bundled_kb):
    form = "λx.x ≠ gila ∧ ∃y.flows_through(gila, y) ∧ flows_through(x, y)"
    answer = execute(form, bundled_kb).answer
    assert "Gila" not in answer
    assert untrained.reaches(
        linker.link("other rivers in the states that the Gila crosses"),
        lambda found: untrained.executor.execute(found).answer() == answer,
    )


@pytest.mark.parametrize("question", list(CONSTRUCTIONS)[::3])
def test_scores_are_the_weights_of_the_features(untrained, linker, question):
    question, beam, chance = linker.link(question), Beam(30, 15.0), Random(0)
    chart = untrained.chart(question, beam)
    features = dict.fromkeys(f for derivation in chart.finish() for f in chart.features(derivation))
    weights = Weights((feature, chance.uniform(-1, 1)) for feature in features)
    chart = DcsProposer(untrained.executor, untrained.triggers, weights).chart(question, beam)
    derivations = chart.finish()
    assert len(derivations) > 10
    for derivation in derivations:
        assert derivation.score == pytest.approx(weights.score(chart.features(derivation)))


@pytest.mark.parametrize("question", CONSTRUCTIONS)
def test_derivations_of_one_meaning_agree_and_are_well_typed(untrained, linker, question):
    schema = untrained.executor.kb.schema
    chart = untrained.chart(linker.link(question), Beam(30, 15.0))
    readings = untrained.readings(chart, 60)
    assert readings
    for derivations in readings:
        outcomes = [outcome for d in derivations[:4] if (outcome := untrained.run(chart, d))]
        assert len({outcome.denotation.codes.tobytes() for outcome in outcomes}) <= 1
        for outcome in outcomes:
            check(outcome.form, schema)


def test_trees_with_an_empty_abstract_denotation_are_never_built(untrained, linker):
    proposals = untrained.propose(linker.link("the length of the capital of Utah"), 30)
    assert proposals
    assert all(infer_sorts(p.form, untrained.executor.kb.schema) for p in proposals)


@pytest.mark.parametrize("limit", ["_MAX_LINKS", "_MAX_OFFERS"])
def test_full_tables_are_dropped_and_nothing_changes(untrained, linker, monkeypatch, limit):
    question = linker.link("longest river in Utah")
    warm = untrained.propose(question, 5)
    kept = untrained.chart(question, Beam(5, 5.0))._tables
    assert untrained.chart(question, Beam(5, 5.0))._tables is kept
    monkeypatch.setattr(tables, limit, 10)
    assert untrained.propose(question, 5) == warm
    assert untrained.chart(question, Beam(5, 5.0))._tables is not kept


def test_a_question_of_function_words_has_no_parse(untrained, linker):
    assert untrained.propose(linker.link("what is it"), 5) == []
