"""Learning from answers: the forms that give each lesson's answer, for the network to learn.

A form may give the right answer by chance. The network would learn it by heart, so few are kept.
"""

from collections.abc import Iterable, Sequence
from functools import partial
from math import exp

from hybridsp.dcs import DcsProposer
from hybridsp.execution import Executor
from hybridsp.hybrid.candidates import denotation_of
from hybridsp.logic.terms import Term
from hybridsp.neural.proposer import NeuralProposer
from hybridsp.progress import log
from hybridsp.proposal import Proposal
from hybridsp.training.lessons import Lesson, symbols
from hybridsp.training.parallel import map_in_chunks
from hybridsp.training.splits import split

_CHART_K = 20
_NETWORK_K = 5
_FORMS_OF_A_PROPOSER = 3
_MARGIN = 2.0
# What a proposer still doubts after training on it is likely to be chance, or a wrong answer.
_LEAST_PROBABILITY = 0.02
_LEAST_PROBABILITY_IF_VAGUE = 0.3
_LESSONS_READ_AHEAD = 256

Buffer = tuple[Term, ...]
"""The forms that a lesson may mean, the likeliest first."""


def from_the_chart(lessons: Sequence[Lesson], dcs: DcsProposer) -> list[Buffer]:
    return map_in_chunks(partial(_search, dcs), lessons, "Finding forms")


def from_the_network(
    lessons: Sequence[Lesson], network: NeuralProposer, executor: Executor
) -> list[Buffer]:
    """For lessons that the chart could not solve."""
    buffers: list[Buffer] = []
    for part in split(list(lessons), _LESSONS_READ_AHEAD):
        network.read_ahead(lesson.question for lesson in part)
        buffers += (
            credible(one, network.propose(one.question, _NETWORK_K), executor) for one in part
        )
    if found := sum(map(bool, buffers)):
        log.info("The network finds a form for %d of %d unsolved examples", found, len(lessons))
    return buffers


def credible(lesson: Lesson, proposals: Iterable[Proposal], executor: Executor) -> Buffer:
    """The likeliest right forms, less those that only add parts to a likelier one."""
    right = [p for p in proposals if lesson.reward(p.form, denotation_of(p.form, executor))]
    least = _LEAST_PROBABILITY_IF_VAGUE if lesson.is_vague else _LEAST_PROBABILITY
    if sum(exp(proposal.log_probability) for proposal in right) < least:
        return ()
    kept: list[Term] = []
    for proposal in right[:_FORMS_OF_A_PROPOSER]:
        is_padded = any(symbols(likelier) < symbols(proposal.form) for likelier in kept)
        if proposal.log_probability > right[0].log_probability - _MARGIN and not is_padded:
            kept.append(proposal.form)
    return tuple(kept)


def _search(dcs: DcsProposer, lessons: list[Lesson]) -> list[Buffer]:
    return [credible(one, dcs.propose(one.question, _CHART_K), dcs.executor) for one in lessons]
