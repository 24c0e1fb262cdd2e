"""The network as a proposer of forms, and as a judge of forms that others propose."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from hybridsp.errors import ModelError
from hybridsp.kb import KnowledgeBase
from hybridsp.lexicon import Question
from hybridsp.logic.terms import Term
from hybridsp.neural.encoder import Encoding
from hybridsp.neural.inputs import Forms, Questions, Source
from hybridsp.neural.network import Network, Tag
from hybridsp.neural.search import beam_search
from hybridsp.neural.storage import load_network, save_network
from hybridsp.proposal import Proposal

LOG_PROBABILITY_FLOOR = -60.0
"""The least that a form is given, and what one that the network cannot spell gets."""

_MIN_BEAM_WIDTH = 5
_WIDEST_BEAM = 200


@dataclass(frozen=True)
class Assessment:
    log_probabilities: list[float]
    """Of each form."""
    types: dict[str, float]
    """The probability of each question type."""
    mention_probabilities: list[float]
    """For each token, that it is part of a mention."""


class NeuralProposer:
    name = "neural"

    def __init__(self, network: Network) -> None:
        self.network = network.eval()

    @torch.inference_mode()
    def propose(self, question: Question, k: int) -> list[Proposal]:
        """At most k closed, simply typed forms, the most probable first. Kinds are not checked."""
        found = beam_search(self.network, *self._encode(question), max(k, _MIN_BEAM_WIDTH))
        ranked = sorted(found, key=found.__getitem__, reverse=True)
        return [Proposal(form, found[form]) for form in ranked[:k]]

    def reaches(self, question: Question, is_right: Callable[[Term], bool]) -> bool:
        """Whether any form in a much wider beam is right."""
        return any(is_right(proposal.form) for proposal in self.propose(question, _WIDEST_BEAM))

    @torch.inference_mode()
    def assess(self, question: Question, forms: Sequence[Term]) -> Assessment:
        """What the three heads make of a question and of any simply typed, canonical forms."""
        source, encoding = self._encode(question)
        types = self.network.type_log_probabilities(encoding)[0].exp()
        outside = self.network.tag_log_probabilities(encoding)[0, :, Tag.OUTSIDE].exp()
        return Assessment(
            self._log_probabilities(source, encoding, forms),
            dict(zip(self.network.vocabulary.types, types.tolist(), strict=True)),
            (1 - outside).tolist(),
        )

    def save(self, folder: Path) -> None:
        save_network(self.network, folder / self.name)

    @classmethod
    def load(cls, folder: Path, kb: KnowledgeBase | None) -> "NeuralProposer":
        """Facts reach the network only as mentions, so `kb` may have changed since training."""
        network = load_network(folder / cls.name)
        if kb is None and network.vocabulary.name_style is None:
            raise ModelError(f"{folder}: the network needs the knowledge base it was trained on")
        return cls(network)

    def _encode(self, question: Question) -> tuple[Source, Encoding]:
        source = Source(question, self.network.vocabulary)
        return source, self.network.encoder(Questions.of([source]))

    def _log_probabilities(
        self, source: Source, encoding: Encoding, forms: Sequence[Term]
    ) -> list[float]:
        max_steps = self.network.settings.max_steps
        targets = {form: target for form in forms if (target := source.target(form, max_steps))}
        scores: dict[Term, float] = {}
        if targets:
            batch = Forms.of([list(targets.values())], self.network.vocabulary)
            values = self.network.form_log_probabilities(encoding, batch)
            scores = dict(
                zip(targets, values.clamp(min=LOG_PROBABILITY_FLOOR).tolist(), strict=True)
            )
        return [scores.get(form, LOG_PROBABILITY_FLOOR) for form in forms]
