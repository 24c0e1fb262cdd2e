"""A whole training run: the chosen proposers, then the ranker that weighs them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from hybridsp.ccg import CcgProposer
from hybridsp.dcs import DcsProposer
from hybridsp.errors import TrainingError
from hybridsp.hybrid import Model, ranking
from hybridsp.hybrid.doubts import Habits
from hybridsp.hybrid.model import Grounding
from hybridsp.neural.proposer import NeuralProposer
from hybridsp.progress import log
from hybridsp.proposal import Proposer
from hybridsp.scoring import Feature, Weights
from hybridsp.training.buffers import Buffer, from_the_chart, from_the_network
from hybridsp.training.ccg import train_ccg
from hybridsp.training.dcs import DcsTrainer
from hybridsp.training.lessons import Lesson
from hybridsp.training.network import NetworkExample, NetworkPlan, train_network
from hybridsp.training.ranker import fit_ranker
from hybridsp.training.recombination import recombined
from hybridsp.training.splits import HoldOut

_FOR_THE_RANKER = HoldOut(share=0.2, least=20, most=500)
# To go on training the network takes this many times the new lessons' share of a whole effort.
_EFFORT_OF_NEW_LESSONS = 2.0
_LEAST_CONTINUED_EFFORT = 0.2
_TEMPLATE_CHECK: dict[Feature, float] = {("template",): 0.3}


def proposers_of(parser: str, *, has_forms: bool, has_facts: bool) -> list[str]:
    if not has_facts and not (has_forms and parser in ("hybrid", "neural")):
        raise TrainingError("without --kb only the network can be trained, and only from forms")
    if parser == "ccg" and not has_forms:
        raise TrainingError("the CCG parser learns its lexicon from forms; use --supervision forms")
    if parser != "hybrid":
        return [parser]
    return [*["dcs"] * has_facts, *["ccg"] * (has_facts and has_forms), "neural"]


def train_model(
    lessons: Sequence[Lesson],
    grounding: Grounding,
    names: Sequence[str],
    plan: NetworkPlan,
    seed: int,
) -> Model:
    """The ranker is fitted on lessons new to the proposers, which then learn those too."""
    held_out, first = _FOR_THE_RANKER.divide(lessons, seed, is_needed=len(names) > 1)
    school = _School(grounding, names, plan, seed)
    model = Model(grounding, school.teach(first), ranking.prior(names))
    if grounding.kb is None:
        model = replace(model, ranker=Weights(model.ranker | _TEMPLATE_CHECK))
    if held_out:
        model = replace(fit_ranker(model, held_out), proposers=school.teach(held_out))
    elif "neural" in names and lessons[0].form is None:  # so that its own forms join the buffers
        model = replace(model, proposers=school.teach([]))
    parses = (
        (inspection, forms[0])
        for lesson, forms in school.buffers
        if forms and (inspection := grounding.inspect(lesson.question))
    )
    return replace(model, habits=Habits.of(parses))


class _School:
    """Trains the proposers, and goes on from where they are when it is given more lessons."""

    def __init__(
        self, grounding: Grounding, names: Sequence[str], plan: NetworkPlan, seed: int
    ) -> None:
        self._plan = plan
        self._grounding = grounding
        self._names = names
        self._seed = seed
        self._dcs: DcsTrainer | None = None
        self._ccg: CcgProposer | None = None
        self._network: NeuralProposer | None = None
        self.buffers: list[tuple[Lesson, Buffer]] = []

    def teach(self, new: Sequence[Lesson]) -> list[Proposer]:
        lessons = [*(lesson for lesson, _ in self.buffers), *new]
        trained: list[Proposer] = []
        buffers: list[Buffer] = [(lesson.form,) for lesson in lessons if lesson.form]
        # A fresh network almost never reaches a right answer, so the chart goes first.
        if "dcs" in self._names or not buffers:
            trained.append(dcs := self._teach_dcs(new))
            buffers = buffers or self._find_forms(lessons, dcs)
        if not any(buffers):
            raise TrainingError(
                "no form gives any example's answer: are the answers spelled as the facts are?"
            )
        self.buffers = list(zip(lessons, buffers, strict=True))
        if "ccg" in self._names:
            self._ccg = train_ccg(lessons, *self._grounding.for_grammar(), self._ccg)
            trained.append(self._ccg)
        if "neural" in self._names:
            trained.append(self._teach_network(len(new) / len(lessons)))
        return [proposer for proposer in trained if proposer.name in self._names]

    def _teach_dcs(self, new: Sequence[Lesson]) -> DcsProposer:
        if not self._dcs:
            self._dcs = DcsTrainer(*self._grounding.for_grammar(), self._seed)
            self._dcs.learn(new)
        elif new:
            self._dcs.extend(new)
        return self._dcs.proposer

    def _find_forms(self, lessons: Sequence[Lesson], dcs: DcsProposer) -> list[Buffer]:
        """Lessons that have no form yet go to the chart, and failing that to the network."""
        buffers = [buffer for _, buffer in self.buffers]
        buffers += [()] * (len(lessons) - len(buffers))
        finders = [partial(from_the_chart, dcs=dcs)]
        if self._network:
            finders.append(partial(from_the_network, network=self._network, executor=dcs.executor))
        for find in finders:
            empty = [place for place, buffer in enumerate(buffers) if not buffer]
            for place, buffer in zip(empty, find([lessons[p] for p in empty]), strict=True):
                buffers[place] = buffer
        return buffers

    def _teach_network(self, new_share: float) -> NeuralProposer:
        examples = [
            NetworkExample(lesson.question, forms, lesson.weight, lesson.type, lesson.mentions)
            for lesson, forms in self.buffers
            if forms
        ]
        log.info("Training the network on %d examples", len(examples))
        grounding = self._grounding
        if grounding.executor and self._plan.settings.recombination:
            examples += recombined(examples, grounding.linker, grounding.executor, self._seed)
        share = min(max(_EFFORT_OF_NEW_LESSONS * new_share, _LEAST_CONTINUED_EFFORT), 1.0)
        plan = replace(self._plan, effort=share * self._plan.effort)
        self._network = train_network(examples, grounding.kb, plan, self._seed, self._network)
        return self._network
