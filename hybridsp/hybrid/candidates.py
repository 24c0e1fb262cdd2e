"""Candidates: the proposers' forms, merged, checked and executed, each with its evidence."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from hybridsp.errors import BudgetError, FormError
from hybridsp.execution import Denotation, Executor
from hybridsp.logic.terms import Term
from hybridsp.logic.typecheck import check
from hybridsp.proposal import Proposal


@dataclass(frozen=True)
class Candidate:
    form: Term
    sources: Mapping[str, Proposal] = field(compare=False)
    """By the name of the proposer."""
    denotation: Denotation | None = None
    """None if there are no facts, or the form was rejected."""
    rejection: str | None = None

    @property
    def outcome(self) -> object:
        """Equal for candidates that give the same answer."""
        return self.form if self.denotation is None else self.denotation.codes.tobytes()


class Reading(NamedTuple):
    """The candidates that agree on an answer, the best first."""

    candidates: Sequence[Candidate]
    confidence: float

    @property
    def best(self) -> Candidate:
        return self.candidates[0]


def pool(proposals: Mapping[str, Iterable[Proposal]], executor: Executor | None) -> list[Candidate]:
    sources: dict[Term, dict[str, Proposal]] = {}
    for name, k_best in proposals.items():
        for proposal in k_best:
            sources.setdefault(proposal.form, {})[name] = proposal
    return [checked(form, proposers, executor) for form, proposers in sources.items()]


def checked(form: Term, sources: Mapping[str, Proposal], executor: Executor | None) -> Candidate:
    try:
        check(form, executor.kb.schema if executor else None)
        return Candidate(form, sources, executor.execute(form) if executor else None)
    except (FormError, BudgetError) as error:
        return Candidate(form, sources, rejection=str(error))


def denotation_of(form: Term, executor: Executor | None) -> Denotation | None:
    """None if there are no facts, or the form would be rejected."""
    return checked(form, {}, executor).denotation
