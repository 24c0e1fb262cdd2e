"""The DCS proposer: searches the chart, executes the best trees, and sums their probabilities."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from hybridsp.dcs.assembly import assemble
from hybridsp.dcs.chart import Beam, Chart
from hybridsp.dcs.derivation import Derivation
from hybridsp.dcs.grammar import Grammar
from hybridsp.dcs.prior import english_weights
from hybridsp.dcs.tables import Tables
from hybridsp.dcs.wholes import outcome_features
from hybridsp.dcs.world import AbstractWorld
from hybridsp.errors import BudgetError, FormError
from hybridsp.execution import Denotation, Executor
from hybridsp.lexicon import Question, Triggers
from hybridsp.lexicon.phrasing import Phrasing
from hybridsp.logic.lowering import lower
from hybridsp.logic.patterns import Patterns
from hybridsp.logic.terms import Term
from hybridsp.logic.trees import Predicate, Tree
from hybridsp.proposal import Proposal
from hybridsp.scoring import Feature, Weights, log_softmax

PARSING_BEAM = Beam(width=40, margin=9.0)
WIDEST_BEAM = Beam(width=200, margin=30.0)

# A tree this far below the best has too little probability to be worth executing.
_NEGLIGIBLE = 6.0
_MIN_EXECUTED = 10
_MAX_EXECUTED = 30
_DERIVATIONS_PER_MEANING = 5
# Up to here all questions share one grammar, and so its caches. Beyond, each has its shortlist's.
_MAX_TRACED_PREDICATES = 150


class Outcome(NamedTuple):
    tree: Tree
    form: Term
    denotation: Denotation
    features: tuple[Feature, ...]
    """Those that only the finished form and its answer have."""


class DcsProposer:
    name = "dcs"

    def __init__(
        self, executor: Executor, triggers: Triggers, weights: Weights | None = None
    ) -> None:
        self.executor = executor
        self.triggers = triggers
        self.weights = english_weights() if weights is None else weights
        self._world = AbstractWorld(executor.kb, triggers.vocabulary)
        self._tables = lru_cache(maxsize=8)(self._make_tables)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.executor, self.triggers, self.weights)

    def propose(self, question: Question, k: int) -> list[Proposal]:
        trees: dict[Term, Tree] = {}
        scores: dict[Term, float] = {}
        best = -np.inf
        chart = self.chart(question, PARSING_BEAM)
        for derivations in self.readings(chart, max(k, _MAX_EXECUTED)):
            if len(scores) >= min(k, _MIN_EXECUTED) and derivations[0].score < best - _NEGLIGIBLE:
                break
            if outcome := self.run(chart, derivations[0]):
                score = np.logaddexp.reduce([derivation.score for derivation in derivations])
                score += self.weights.score(outcome.features)
                trees.setdefault(outcome.form, outcome.tree)
                scores[outcome.form] = np.logaddexp(scores.get(outcome.form, -np.inf), score)
                best = max(best, score)
        proposals = map(Proposal, scores, log_softmax(list(scores.values())), trees.values())
        return sorted(proposals, key=lambda proposal: -proposal.log_probability)[:k]

    def reaches(self, question: Question, is_right: Callable[[Term], bool]) -> bool:
        chart = self.chart(question, WIDEST_BEAM)
        readings = self.readings(chart, 3 * WIDEST_BEAM.width)
        outcomes = (self.run(chart, derivations[0]) for derivations in readings)
        return any(is_right(outcome.form) for outcome in outcomes if outcome)

    def chart(self, question: Question, beam: Beam) -> Chart:
        predicates = self.triggers.predicates(question)
        phrasing = Phrasing(question, self.triggers)
        triggers = self.triggers.find(question, predicates)
        everything = self.triggers.vocabulary.profiles.predicates
        traced = tuple(everything if len(everything) <= _MAX_TRACED_PREDICATES else predicates)
        if self._tables(traced).is_full:
            self._tables.cache_clear()
        return Chart(phrasing, triggers, self._tables(traced), beam)

    @staticmethod
    def readings(chart: Chart, count: int) -> list[list[Derivation]]:
        """The derivations of each of the best meanings."""
        by_meaning: dict[int, list[Derivation]] = {}
        for derivation in chart.finish(_DERIVATIONS_PER_MEANING * count):
            by_meaning.setdefault(derivation.meaning, []).append(derivation)
        return list(by_meaning.values())[:count]

    def run(
        self, chart: Chart, derivation: Derivation, lowered: Patterns | None = None
    ) -> Outcome | None:
        """None if the tree mixes kinds, has infinitely many answers or is over budget."""
        tree = assemble(derivation)
        try:
            form = lower(tree, lowered)
            denotation = self.executor.execute(form)
        except (FormError, BudgetError):
            return None
        return Outcome(tree, form, denotation, outcome_features(chart.coverage, form, denotation))

    def save(self, folder: Path) -> None:
        self.weights.save(folder / "dcs.json")

    @classmethod
    def load(cls, folder: Path, executor: Executor, triggers: Triggers) -> "DcsProposer":
        return cls(executor, triggers, Weights.load(folder / "dcs.json"))

    def _make_tables(self, predicates: tuple[Predicate, ...]) -> Tables:
        return Tables(Grammar(self._world, predicates), self.weights)
