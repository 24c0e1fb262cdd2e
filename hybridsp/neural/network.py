"""The multi-task network: one encoder under the decoder, the type head and the mention head."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import torch
from torch import Tensor, nn

from hybridsp.lexicon import Question
from hybridsp.neural.decoder import Decoder, Memory
from hybridsp.neural.encoding import Encoding
from hybridsp.neural.gazetteer import Gazetteer
from hybridsp.neural.inputs import Ids, Questions, Source
from hybridsp.neural.mentions import MentionHead, span_log_probabilities
from hybridsp.neural.recurrent import RecurrentEncoder
from hybridsp.neural.settings import NetworkSettings
from hybridsp.neural.step_table import StepTable
from hybridsp.neural.targets import Forms, Target
from hybridsp.neural.vocabulary import UNKNOWN, Vocabulary

if TYPE_CHECKING:
    from hybridsp.neural.pretrained import PretrainedEncoder, Transformer


class Understanding(NamedTuple):
    """What the encoder and the two heads make of a batch of questions."""

    questions: Questions
    encoding: Encoding
    types: Tensor  # [question, type]: log P_type of Equation 5
    tags: Tensor  # [question, word, tag]: log P_tag of Equation 7


class Network(nn.Module):
    encoder: RecurrentEncoder | PretrainedEncoder

    def __init__(
        self, vocabulary: Vocabulary, settings: NetworkSettings, transformer: Transformer | None
    ) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.settings = settings
        name_sizes = 0, 0
        if transformer is None:
            self.encoder = RecurrentEncoder(vocabulary, settings)
        else:
            from hybridsp.neural.pretrained import PretrainedEncoder

            self.encoder = PretrainedEncoder(vocabulary, transformer)
            if settings.names:
                name_sizes = self.encoder.state_size, self.encoder.embedding_size
        state_size = self.encoder.state_size
        steps = StepTable(vocabulary, settings.hidden_size, *name_sizes)
        self.decoder = Decoder(steps, settings, self.encoder.embedding_size, state_size)
        self.gazetteer = Gazetteer(vocabulary.listed, name_sizes[0])
        self.type_head = nn.Linear(state_size, len(vocabulary.types))
        self.mention_head = MentionHead(state_size, settings.tagger_size)
        # How far an offer must agree with the tags, which may leave out numbers, for example.
        self.tag_trust = nn.Embedding(vocabulary.clues.size, 1, UNKNOWN)
        nn.init.zeros_(self.tag_trust.weight)

    @property
    def device(self) -> torch.device:
        return self.type_head.weight.device

    @property
    def transformer(self) -> Transformer | None:
        return None if isinstance(self.encoder, RecurrentEncoder) else self.encoder.transformer

    def source(self, question: Question) -> Source:
        return Source(question, self.vocabulary, copies=self.settings.copy)

    def questions(self, rows: Sequence[Ids]) -> Questions:
        return Questions.of(rows, self.device)

    def forms(self, groups: Sequence[Sequence[Target]]) -> Forms:
        return Forms.of(groups, self.vocabulary, self.device)

    def forward(self, questions: Questions) -> Understanding:
        encoding = self.encoder(questions)
        types = torch.log_softmax(self.type_head(encoding.summary), dim=-1)
        return Understanding(questions, encoding, types, self.mention_head(encoding))

    def memory(self, understood: Understanding) -> Memory:
        questions, encoding, _, tags = understood
        priors = questions.offer_priors
        tagged = span_log_probabilities(tags, questions.is_word, questions.offer_ends)
        if self.settings.tagged_spans:
            priors = priors + tagged * self.tag_trust(questions.offer_clues).sum((2, 3)).exp()
        topics = self.gazetteer(questions, tagged.detach().exp())
        return self.decoder.remember(questions, encoding, topics, priors)

    def form_log_probabilities(self, memory: Memory, forms: Forms, table: Tensor) -> Tensor:
        """Equation 1: log p(L | Q) of each form. `table` is what `decoder.steps` gives."""
        decoder = self.decoder
        if len(forms.owners) != len(memory.states) or (forms.owners.diff() != 1).any():
            memory = memory.select(forms.owners)
        states, _ = decoder.gru(decoder.embed(forms.cues, memory, table), memory.first_state[None])
        distributions = decoder.distribution(states, forms.cues, memory, table)
        taken = distributions.gather(-1, forms.steps[..., None])[..., 0]
        taken = taken.where(forms.steps != UNKNOWN, 1.0)
        return taken.clamp(min=torch.finfo(taken.dtype).tiny).log().sum(-1)

    @torch.no_grad()
    def inherit(self, earlier: Network) -> None:
        """Take the weights of a network of the same sizes, whose vocabularies these extend."""
        theirs = earlier.state_dict()
        for name, own in self.state_dict().items():
            own[: len(theirs[name])] = theirs[name]
