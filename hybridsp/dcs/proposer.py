"""The DCS proposer: searches the chart, executes the best trees, and sums their probabilities."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from hybridsp.dcs.assembly import assemble
from hybridsp.dcs.chart import Beam, Chart
from hybridsp.dcs.derivation import Derivation
from hybridsp.dcs.features import PRIOR, answer_features
from hybridsp.dcs.grammar import Grammar
from hybridsp.dcs.shapes import AbstractWorld
from hybridsp.dcs.tables import Tables
from hybridsp.errors import BudgetError, UnboundedError
from hybridsp.execution import Denotation, Executor
from hybridsp.lexicon import Question, Triggers
from hybridsp.logic.lowering import lower
from hybridsp.logic.terms import Term
from hybridsp.logic.trees import Predicate, Tree
from hybridsp.proposal import Proposal
from hybridsp.scoring import Weights, log_softmax

PARSING_BEAM = Beam(width=40, margin=9.0)
WIDEST_BEAM = Beam(width=200, margin=30.0)

# A tree this far below the best has too little probability to be worth executing.
_NEGLIGIBLE = 8.0
_MIN_EXECUTED = 5
_MAX_EXECUTED = 30


class Outcome(NamedTuple):
    tree: Tree
    form: Term
    denotation: Denotation


class DcsProposer:
    name = "dcs"

    def __init__(self, executor: Executor, triggers: Triggers, weights: Weights = PRIOR) -> None:
        self.executor = executor
        self.triggers = triggers
        self.weights = weights
        self._world = AbstractWorld(executor.kb.schema)
        self._tables = lru_cache(maxsize=8)(self._make_tables)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.executor, self.triggers, self.weights)

    def propose(self, question: Question, k: int) -> list[Proposal]:
        trees: dict[Term, Tree] = {}
        scores: dict[Term, float] = {}
        best = -np.inf
        for derivations in self.readings(self.chart(question, PARSING_BEAM), max(k, _MAX_EXECUTED)):
            if len(scores) >= min(k, _MIN_EXECUTED) and derivations[0].score < best - _NEGLIGIBLE:
                break
            if outcome := self.run(derivations[0]):
                score = np.logaddexp.reduce([derivation.score for derivation in derivations])
                score += self.weights.score(answer_features(question, outcome.denotation))
                trees.setdefault(outcome.form, outcome.tree)
                scores[outcome.form] = np.logaddexp(scores.get(outcome.form, -np.inf), score)
                best = max(best, score)
        proposals = map(Proposal, scores, log_softmax(list(scores.values())), trees.values())
        return sorted(proposals, key=lambda proposal: -proposal.log_probability)[:k]

    def reaches(self, question: Question, is_right: Callable[[Term], bool]) -> bool:
        readings = self.readings(self.chart(question, WIDEST_BEAM), 3 * WIDEST_BEAM.width)
        outcomes = (self.run(derivations[0]) for derivations in readings)
        return any(is_right(outcome.form) for outcome in outcomes if outcome)

    def chart(self, question: Question, beam: Beam) -> Chart:
        predicates = self.triggers.predicates(question)
        triggers = self.triggers.find(question, predicates)
        return Chart(question, triggers, self._tables(tuple(predicates)), beam)

    @staticmethod
    def readings(chart: Chart, count: int) -> list[list[Derivation]]:
        """The derivations of each of the best meanings."""
        by_meaning: dict[int, list[Derivation]] = {}
        for derivation in chart.finish():
            by_meaning.setdefault(derivation.meaning, []).append(derivation)
        return list(by_meaning.values())[:count]

    def run(self, derivation: Derivation) -> Outcome | None:
        """None if the tree has infinitely many answers or is over budget."""
        tree = assemble(derivation)
        try:
            form = lower(tree)
            return Outcome(tree, form, self.executor.execute(form))
        except (UnboundedError, BudgetError):
            return None

    def save(self, folder: Path) -> None:
        self.weights.save(folder / "dcs.json")

    @classmethod
    def load(cls, folder: Path, executor: Executor, triggers: Triggers) -> "DcsProposer":
        return cls(executor, triggers, Weights.load(folder / "dcs.json"))

    def _make_tables(self, predicates: tuple[Predicate, ...]) -> Tables:
        return Tables(Grammar(self._world, predicates), self.weights)
