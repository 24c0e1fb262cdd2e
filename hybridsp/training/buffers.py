"""Learning from answers: the forms that give each lesson's answer, for the network to learn."""

from collections.abc import Iterable, Sequence
from functools import partial

from hybridsp.dcs import DcsProposer
from hybridsp.execution import Executor
from hybridsp.hybrid.candidates import checked
from hybridsp.logic.terms import Term
from hybridsp.neural.proposer import NeuralProposer
from hybridsp.progress import log
from hybridsp.proposal import Proposal
from hybridsp.training.lessons import Lesson
from hybridsp.training.network.batches import split
from hybridsp.training.parallel import map_in_chunks

_CHART_K = 20
_NETWORK_K = 5
_FORMS_OF_A_PROPOSER = 3
_MARGIN = 3.0
_LESSONS_READ_AHEAD = 256

Buffer = tuple[Term, ...]
"""The forms that a lesson may mean, the likeliest first."""


def fill_buffers(
    lessons: Sequence[Lesson], dcs: DcsProposer, network: NeuralProposer | None
) -> list[Buffer]:
    """The chart's right forms and, once there is a network, those of its own k-best."""
    buffers = map_in_chunks(partial(_from_the_chart, dcs), lessons, "Finding forms")
    if network is None:
        return buffers
    own: list[Buffer] = []
    for part in split(list(lessons), _LESSONS_READ_AHEAD):
        network.read_ahead(lesson.question for lesson in part)
        own += (
            _right(one, network.propose(one.question, _NETWORK_K), dcs.executor) for one in part
        )
    pairs = list(zip(buffers, own, strict=True))
    gained = sum(bool(networks and not charts) for charts, networks in pairs)
    log.info("The network finds a right form for %d examples where the chart finds none", gained)
    return [tuple(dict.fromkeys(charts + networks)) for charts, networks in pairs]


def _from_the_chart(dcs: DcsProposer, lessons: list[Lesson]) -> list[Buffer]:
    return [_right(one, dcs.propose(one.question, _CHART_K), dcs.executor) for one in lessons]


def _right(lesson: Lesson, proposals: Iterable[Proposal], executor: Executor) -> Buffer:
    right = [
        p for p in proposals if lesson.reward(p.form, checked(p.form, {}, executor).denotation)
    ]
    return tuple(
        proposal.form
        for proposal in right[:_FORMS_OF_A_PROPOSER]
        if proposal.log_probability > right[0].log_probability - _MARGIN
    )
