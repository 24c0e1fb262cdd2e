import math

import pytest

from hybridsp.execution import Executor
from hybridsp.hybrid import ranking
from hybridsp.hybrid.candidates import Reading, pool
from hybridsp.lexicon import Linker
from hybridsp.logic.terms import Atom, Const
from hybridsp.neural.proposer import Assessment
from hybridsp.notation import read
from hybridsp.proposal import Proposal
from hybridsp.scoring import Weights


@pytest.fixture
def proposals(bundled_kb):
    return lambda *pairs: [Proposal(read(f, "lambda", bundled_kb), math.log(p)) for f, p in pairs]


def test_pooling_merges_equal_forms_and_rejects_ill_typed_ones(bundled_kb, proposals):
    ill_typed = Proposal(Atom("state", (Const(3),)), -1.0)
    first, second = pool(
        {
            "dcs": proposals(("λx.capital(utah, x)", 1.0)),
            "neural": [*proposals(("λy.capital(utah, y)", 0.5)), ill_typed],
        },
        Executor(bundled_kb),
    )
    assert (list(first.sources), first.denotation.answer()) == (
        ["dcs", "neural"],
        ["Salt Lake City"],
    )
    assert second.denotation is None
    assert "argument 1 of state" in second.rejection


def test_the_answer_with_the_largest_summed_probability_wins(bundled_kb, proposals):
    forms = ("capital(iowa)", 0.4), ("capital(utah)", 0.35), ("λx.city(x) ∧ capital(utah, x)", 0.25)
    candidates = pool({"dcs": proposals(*forms)}, Executor(bundled_kb))
    question = Linker(bundled_kb).link("capital")
    features = ranking.describe(question, candidates, ["dcs"], None, bundled_kb.schema)
    readings = ranking.rank(candidates, features, ranking.prior(["dcs"]))
    assert [reading.confidence for reading in readings] == pytest.approx([0.6, 0.4])
    assert readings[0].best is candidates[1]


def test_template_disagreement_counts_against_a_form_without_removing_it(bundled_kb, proposals):
    candidates = pool(
        {"dcs": proposals(("river", 0.5), ("count(river)", 0.5))}, Executor(bundled_kb)
    )
    types = {"aggregation": 0.9, "single-relation": 0.1}
    assessment = Assessment([-1.0, -1.0], "aggregation", types, [0.0], [])
    question = Linker(bundled_kb).link("rivers")
    features = ranking.describe(question, candidates, ["dcs"], assessment, bundled_kb.schema)
    readings = ranking.rank(candidates, features, Weights({("template",): 1.0}))
    assert [reading.best for reading in readings] == candidates[::-1]
    assert [reading.confidence for reading in readings] == pytest.approx([0.9, 0.1])


def test_until_the_ranker_is_fitted_the_network_cannot_overrule_the_chart(bundled_kb, proposals):
    names = ["dcs", "neural"]
    own = {"dcs": proposals(("river", 0.8), ("state", 0.2)), "neural": proposals(("state", 1.0))}
    candidates = pool(own, Executor(bundled_kb))
    question = Linker(bundled_kb).link("rivers")
    features = ranking.describe(question, candidates, names, None, bundled_kb.schema)
    unfitted, fitted = ranking.prior(names), Weights(ranking.prior(names) | {("empty",): -0.1})
    winners = [
        ranking.rank(candidates, features, ranking.trusted(weights, names))[0].best
        for weights in (unfitted, fitted)
    ]
    assert winners == candidates


@pytest.mark.parametrize(
    ("of_the_ccg", "winner", "confidence"), [("river", 0, 0.55), ("city", 1, 0.9)]
)
def test_the_network_cannot_overrule_both_grammars(
    bundled_kb, proposals, of_the_ccg, winner, confidence
):
    own = {"dcs": "river", "neural": "state", "ccg": of_the_ccg}
    candidates = pool({name: proposals((f, 1.0)) for name, f in own.items()}, Executor(bundled_kb))
    ranked = [Reading([candidates[1]], 0.9), Reading([candidates[0]], 0.1)]
    best = ranking.with_consensus_first(ranked, candidates)[0]
    assert (best.best, best.confidence) == (candidates[winner], pytest.approx(confidence))
