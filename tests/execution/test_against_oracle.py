"""The executor agrees with the naive evaluator on random terms."""

import pytest

from hybridsp.execution import Executor, aggregates, cache, indexes, members, ordered, planning
from hybridsp.logic.canonical import canonical
from hybridsp.logic.operators import OPERATORS, SUPERLATIVES
from hybridsp.logic.sorts import infer_kinds
from hybridsp.logic.terms import Const, Op, subterms
from hybridsp.logic.typecheck import check
from hybridsp.logic.values import Kind, Sort, kind_of
from tests.oracles.evaluator import evaluate
from tests.oracles.random_sets import random_set
from tests.oracles.random_terms import random_term
from tests.oracles.samples import SEEDS, sample

# Thresholds under which a tiny world is executed as a large one would be.
LARGE = [
    (indexes, "SMALL", 0),
    (members, "FEW", 1),
    (aggregates, "_ROWS_PER_PLACE", 1),
    (planning, "_TINY", 0),
]
SPARSE = [
    *LARGE,
    *(
        (members, "_SPARSE", 0),
        (indexes, "_SCAN_SHARE", 0),
        (indexes, "_BULK", 0),
        (ordered, "_FIRST_ROWS", 1),
    ),
    *((planning, "_COST_OF_A_TEST", 0), (planning, "_COST_OF_A_CALL", 0)),
]


@pytest.mark.parametrize("generate", [random_term, random_set])
@pytest.mark.parametrize("seed", SEEDS)
def test_executor_agrees_with_the_naive_evaluator(seed, generate, monkeypatch) -> None:
    world, terms = sample(seed, generate)
    cases = [(canonical(term), evaluate(term, world)) for term in terms]
    for thresholds in ([], LARGE, SPARSE):
        for threshold in thresholds:
            monkeypatch.setattr(*threshold)
        kb = world.knowledge_base()
        warm = Executor(kb)
        for form, expected in cases:
            check(form, kb.schema)
            for denotation in (Executor(kb).execute(form), warm.execute(form)):
                assert set(map(Const, denotation)) == expected, form
                assert len(denotation) == len(expected), form


def test_answers_survive_a_cache_that_keeps_overflowing(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(cache, "_MAX_KEPT_VALUES", 500)
    world, terms = sample(0, random_term)
    forgetful = Executor(world.knowledge_base())
    for term in terms:
        assert set(map(Const, forgetful.execute(canonical(term)))) == evaluate(term, world), term


def test_answers_have_the_inferred_kinds() -> None:
    world, terms = sample(0, random_term)
    kb = world.knowledge_base()
    for form in map(canonical, terms):
        (allowed,) = infer_kinds(form, kb.schema).result or [{Sort.whole(Kind.BOOLEAN)}]
        assert {Sort.whole(kind_of(value)) for value in Executor(kb).execute(form)} <= allowed


def test_random_terms_reach_every_operator_and_kind_of_answer() -> None:
    world, terms = sample(0, random_term)
    terms += [term for seed in range(1, 8) for term in sample(seed, random_term)[1]]
    parts = [part for term in terms for part in subterms(term) if isinstance(part, Op)]
    assert {part.operator for part in parts} == set(OPERATORS)
    correlated = {part.operator for part in parts if part.loose}
    assert correlated >= {"count", "sum", "average", "min", "max", "most", *SUPERLATIVES}
    run = Executor(world.knowledge_base()).execute
    answers = [list(run(canonical(term))) for term in terms]
    assert {kind_of(value) for answer in answers for value in answer} == set(Kind)
    assert 0.4 < sum(map(any, answers)) / len(answers) < 0.9
