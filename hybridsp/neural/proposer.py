"""The network as a proposer of forms, and as a judge of forms that others propose."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from hybridsp.errors import ModelError
from hybridsp.kb import KnowledgeBase
from hybridsp.lexicon import Question
from hybridsp.logic.terms import Term
from hybridsp.neural.decoder import Memory
from hybridsp.neural.examples import mention_tags
from hybridsp.neural.inputs import Source
from hybridsp.neural.mentions import Tag, to_spans
from hybridsp.neural.network import Network
from hybridsp.neural.recurrent import RecurrentEncoder
from hybridsp.neural.search import beam_search
from hybridsp.neural.step_table import above_chance
from hybridsp.neural.storage import load_network, save_network
from hybridsp.neural.targets import Target
from hybridsp.neural.words import Span, Words
from hybridsp.proposal import Proposal

LOG_PROBABILITY_FLOOR = -60.0
"""The least that a form is given, and what one that the network cannot spell gets."""

_MIN_BEAM_WIDTH = 5
_WIDEST_BEAM = 100
_QUESTIONS_AT_ONCE = 32


@dataclass(frozen=True)
class Assessment:
    log_probabilities: list[float]
    """Of each form."""
    type: str
    """The likeliest of the types that the examples were labelled with."""
    types: dict[str, float]
    """The probability that the form is of each of the nine `QuestionType`s."""
    mention_probabilities: list[float]
    """For each of the question's tokens, that it is part of a mention."""
    mentions: list[Span]


class Reading(NamedTuple):
    """All that the network makes of one question, from a single pass of the encoder."""

    source: Source
    memory: Memory
    types: list[float]
    tags: torch.Tensor
    found: dict[Term, float]


class NeuralProposer:
    name = "neural"

    def __init__(self, network: Network, kb: KnowledgeBase | None) -> None:
        self.network = network.eval()
        self._schema = kb.schema if kb else None
        with torch.inference_mode():
            self._table = network.decoder.steps()
        self._recent: dict[Question, Reading] = {}

    def read_ahead(self, questions: Iterable[Question]) -> None:
        """Read the questions that are about to be asked, in batches, which is much faster."""
        ordered = sorted(set(questions), key=lambda question: (len(question.text), question.text))
        readings: list[Reading] = []
        for first in range(0, len(ordered), _QUESTIONS_AT_ONCE):
            readings += self._read(ordered[first : first + _QUESTIONS_AT_ONCE], _MIN_BEAM_WIDTH)
        self._recent = dict(zip(ordered, readings, strict=True))

    def propose(self, question: Question, k: int) -> list[Proposal]:
        """At most k well-typed forms, the most probable first."""
        reading = self._read([question], k)[0] if k > _MIN_BEAM_WIDTH else self._reading(question)
        if not reading.found:  # every form in the beam turned out to be ill-typed
            reading = self._read([question], _WIDEST_BEAM)[0]
        ranked = sorted(reading.found.items(), key=lambda item: -item[1])
        return [Proposal(form, log_probability) for form, log_probability in ranked[:k]]

    def reaches(self, question: Question, is_right: Callable[[Term], bool]) -> bool:
        """Whether any form in a much wider beam is right."""
        return any(is_right(proposal.form) for proposal in self.propose(question, _WIDEST_BEAM))

    @torch.inference_mode()
    def assess(self, question: Question, forms: Sequence[Term]) -> Assessment:
        """What the three heads make of a question and of any simply typed, canonical forms."""
        reading = self._reading(question)
        scores = reading.found | self._score(reading, [f for f in forms if f not in reading.found])
        words = reading.source.words
        labels = dict(zip(self.network.vocabulary.types, reading.types, strict=True))
        inside = (1 - reading.tags[:, Tag.OUTSIDE].exp()).tolist()
        by_start = {token.start: p for token, p in zip(words.tokens, inside, strict=True)}
        return Assessment(
            [max(scores.get(form, -torch.inf), LOG_PROBABILITY_FLOOR) for form in forms],
            max(labels, key=labels.__getitem__),
            self.network.vocabulary.form_types(labels),
            [by_start[token.start] for token in question.tokens],
            list(map(words.span, to_spans(reading.tags.argmax(-1).tolist()))),
        )

    def word_likeness(self, these: Sequence[str], those: Sequence[str]) -> NDArray[np.float32]:
        """Only a pretrained encoder knows, since it has met words that training has not."""
        encoder = self.network.encoder
        if isinstance(encoder, RecurrentEncoder) or not (these and those):
            return np.zeros((len(these), len(those)), np.float32)
        vectors = encoder.plain([*these, *those])
        return above_chance(vectors[: len(these)] @ vectors[len(these) :].T).numpy()

    def taught_mentions(
        self, question: Question, form: Term | None, given: tuple[Span, ...] | None
    ) -> list[Span] | None:
        """The mentions as training would take them: those given, or else read off the form."""
        tags = mention_tags(self._reading(question).source, form, given)
        return None if tags is None else list(map(Words.of(question).span, to_spans(tags.tolist())))

    def save(self, folder: Path) -> None:
        save_network(self.network, folder / self.name)

    @classmethod
    def load(cls, folder: Path, kb: KnowledgeBase | None) -> "NeuralProposer":
        """Facts reach the network only as mentions, so `kb` may have changed since training."""
        network = load_network(folder / cls.name)
        if kb is None and network.vocabulary.name_style is None:
            raise ModelError(f"{folder}: the network needs the knowledge base it was trained on")
        return cls(network, kb)

    def _reading(self, question: Question) -> Reading:
        if (reading := self._recent.get(question)) is None:
            reading = self._read([question], _MIN_BEAM_WIDTH)[0]
            self._recent = {question: reading}
        return reading

    @torch.inference_mode()
    def _read(self, questions: Sequence[Question], width: int) -> list[Reading]:
        network = self.network
        sources = list(map(network.source, questions))
        understood = network(network.questions([source.ids for source in sources]))
        memory = network.memory(understood)
        found = beam_search(network, sources, memory, self._table, self._schema, width)
        types = understood.types.exp().tolist()
        return [
            Reading(
                source,
                Memory(*(part[row : row + 1] for part in memory)),
                types[row],
                understood.tags[row, : len(source.words.tokens)],
                found[row],
            )
            for row, source in enumerate(sources)
        ]

    def _score(self, reading: Reading, forms: Sequence[Term]) -> dict[Term, float]:
        network, max_steps = self.network, self.network.settings.max_steps
        targets = {f: target for f in forms if (target := Target.of(f, reading.source, max_steps))}
        if not targets:
            return {}
        batch = network.forms([list(targets.values())])
        scores = network.form_log_probabilities(reading.memory, batch, self._table)
        return dict(zip(targets, scores.tolist(), strict=True))
