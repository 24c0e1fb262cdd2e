"""A model: proposers and their ranker, over one knowledge base.

A question flows one way: link, propose, merge, check, execute, rank.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar, cast

from hybridsp.dcs import DcsProposer
from hybridsp.errors import QuestionError
from hybridsp.execution import Executor
from hybridsp.hybrid import calibration, ranking, wording
from hybridsp.hybrid.candidates import Candidate, Reading, pool
from hybridsp.hybrid.doubts import Habits, Inspection
from hybridsp.hybrid.status import MIN_CALIBRATED_CONFIDENCE, MIN_CONFIDENCE, Verdict, judge
from hybridsp.kb import KnowledgeBase
from hybridsp.lexicon import Linker, Question, Triggers
from hybridsp.lexicon.glossary import Glosses
from hybridsp.lexicon.triggers import Prototypes
from hybridsp.logic.terms import Term
from hybridsp.notation import write
from hybridsp.proposal import Proposal, Proposer
from hybridsp.scoring import Weights

if TYPE_CHECKING:
    from hybridsp.neural.proposer import NeuralProposer

T = TypeVar("T")

_READ_AHEAD = 256
_GRAMMAR_K = 20
_NETWORK_K = 5
_ALWAYS_POOLED = 4
_LEAST_POOLED_LOG_PROBABILITY = -7.0
# Most candidates are wrong, so none may take long: a few passes over the facts.
_PASSES_PER_CANDIDATE = 8
_MIN_CANDIDATE_BUDGET = 1_000_000


class Grounding:
    """A knowledge base with all that parsing derives from it. Without one, there are no facts."""

    def __init__(
        self,
        kb: KnowledgeBase | None,
        prototypes: Prototypes | None = None,
        glosses: Glosses | None = None,
    ) -> None:
        self.kb = kb
        self.prototypes = prototypes or {}
        self.linker = Linker(kb, glosses)
        self.triggers = Triggers(kb, self.prototypes) if kb else None
        self.executor = Executor(kb, _candidate_budget(kb)) if kb else None

    def inspect(self, question: Question) -> Inspection | None:
        return Inspection(question, self.triggers) if self.triggers else None

    def for_grammar(self) -> tuple[Executor, Triggers]:
        assert self.executor, "a grammar parser needs facts"
        assert self.triggers
        return self.executor, self.triggers


def _candidate_budget(kb: KnowledgeBase) -> int:
    facts = sum(map(len, kb.relations.values()))
    return max(_MIN_CANDIDATE_BUDGET, _PASSES_PER_CANDIDATE * facts)


def _contenders(k_best: Sequence[Proposal]) -> list[Proposal]:
    later = k_best[_ALWAYS_POOLED:]
    likely = (p for p in later if p.log_probability > _LEAST_POOLED_LOG_PROBABILITY)
    return [*k_best[:_ALWAYS_POOLED], *likely]


@dataclass(frozen=True)
class Parse:
    question: Question
    readings: Sequence[Reading]
    rejected: Sequence[Candidate]
    verdict: Verdict


@dataclass(frozen=True)
class Model:
    grounding: Grounding
    proposers: Sequence[Proposer]
    ranker: Weights
    habits: Habits = field(default_factory=Habits)
    notation: str | None = None
    """That of the forms it was trained on."""
    calibration: Weights = field(default_factory=calibration.prior)

    @classmethod
    def untrained(cls, kb: KnowledgeBase) -> Model:
        """The DCS parser under the weights that come with the package."""
        grounding = Grounding(kb)
        return cls(grounding, [DcsProposer(*grounding.for_grammar())], ranking.prior(["dcs"]))

    def parse(self, text: str) -> Parse:
        question = self.grounding.linker.link(text)
        pooled = self.candidates(question)
        valid = [candidate for candidate in pooled if not candidate.rejection]
        features = self.describe(question, valid)
        if readings := ranking.rank(valid, features, self.weights):
            of_the_best = features[valid.index(readings[0].best)]
            readings = calibration.calibrated(readings, of_the_best, self.calibration)
            readings = ranking.with_consensus_first(readings, valid)
        verdict = self.judge(question, readings)
        return Parse(question, readings, [c for c in pooled if c.rejection], verdict)

    def judge(self, question: Question, readings: Sequence[Reading]) -> Verdict:
        is_calibrated = self.calibration != calibration.prior()
        least = MIN_CALIBRATED_CONFIDENCE if is_calibrated else MIN_CONFIDENCE
        return judge(readings, self.grounding.inspect(question), self.habits, least)

    def read_ahead(self, items: Sequence[T], text_of: Callable[[T], str]) -> Iterator[T]:
        """The items, each once the network has read its question as part of a batch."""
        for first in range(0, len(items), _READ_AHEAD):
            part, questions = items[first : first + _READ_AHEAD], []
            if self.network:
                for item in part:
                    with suppress(QuestionError):  # it is raised when that question is parsed
                        questions.append(self.grounding.linker.link(text_of(item)))
                self.network.read_ahead(questions)
            yield from part

    def candidates(self, question: Question) -> list[Candidate]:
        proposals = {
            p.name: p.propose(question, _NETWORK_K if p is self.network else _GRAMMAR_K)
            for p in self.proposers
        }
        if len(proposals) > 1:  # each candidate is then scored by all, which takes time
            proposals = {name: _contenders(k_best) for name, k_best in proposals.items()}
        return pool(proposals, self.grounding.executor)

    def describe(self, question: Question, valid: Sequence[Candidate]) -> list[ranking.Features]:
        forms = [candidate.form for candidate in valid]
        assessment = self.network.assess(question, forms) if self.network else None
        names = [proposer.name for proposer in self.proposers]
        schema = self.grounding.kb.schema if self.grounding.kb else None
        described = ranking.describe(question, valid, names, assessment, schema)
        if len(names) > 1:  # a lone proposer keeps its own ranking
            for features, more in zip(described, self._against_words(question, forms), strict=True):
                features |= more
        return described

    def _against_words(self, question: Question, forms: Sequence[Term]) -> list[ranking.Features]:
        inspection = self.grounding.inspect(question)
        assert inspection, "several proposers need facts"
        assert self.network
        english = (write(form, "english", self.grounding.kb) for form in forms)
        distances = wording.distances(question, english, self.network.word_likeness)
        return [
            {
                ("unexplained",): len(inspection.unexplained_words(form, ())),
                ("unsaid",): unsaid,
                ("unasked",): unasked,
            }
            for form, (unsaid, unasked) in zip(forms, distances, strict=True)
        ]

    @cached_property
    def weights(self) -> Weights:
        """Those that rank the candidates."""
        return ranking.trusted(self.ranker, [proposer.name for proposer in self.proposers])

    @cached_property
    def network(self) -> NeuralProposer | None:
        # Found by name, since to import the class is to import torch.
        networks = [proposer for proposer in self.proposers if proposer.name == "neural"]
        return cast("NeuralProposer", networks[0]) if networks else None
