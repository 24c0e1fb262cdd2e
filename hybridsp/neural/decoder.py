"""The GRU decoder with attention and a copy gate: Equations 2 and 3 of Shao et al."""

import math

import torch
from torch import Tensor, nn

from hybridsp.neural.encoder import Encoding, embedding
from hybridsp.neural.inputs import ROLES, Cues
from hybridsp.neural.settings import NetworkSettings
from hybridsp.neural.vocabulary import UNKNOWN, Vocabulary

# Finite, so that a row with nothing allowed, such as padding, gives zeros and not NaN.
_MASKED = -1e9


class Decoder(nn.Module):
    def __init__(self, vocabulary: Vocabulary, settings: NetworkSettings) -> None:
        super().__init__()
        size, hidden = settings.embedding_size, settings.hidden_size
        self.bridge = nn.Linear(hidden, hidden)
        self.previous = embedding(vocabulary.steps.size, size)
        self.copied = nn.Linear(hidden, size, bias=False)
        self.parents = embedding(vocabulary.steps.size, size)
        self.roles = embedding(ROLES, size)
        self.gru = nn.GRU(size, hidden, batch_first=True)
        self.query = nn.Linear(hidden, hidden, bias=False)
        self.combine = nn.Linear(2 * hidden, hidden)
        self.output = nn.Linear(hidden, vocabulary.steps.size)
        self.lexical = nn.Linear(size, vocabulary.steps.size, bias=False)
        self.pointer = nn.Linear(hidden, hidden, bias=False)
        self.gate = nn.Linear(hidden, 1)
        self.dropout = nn.Dropout(settings.dropout)

    def start(self, encoding: Encoding) -> Tensor:
        """The first state, as [form, hidden]."""
        return torch.tanh(self.bridge(encoding.last))

    def forward(self, cues: Cues, state: Tensor, encoding: Encoding) -> tuple[Tensor, Tensor]:
        """The distribution after each cue, as [form, step, id], and the state after the last."""
        states, _ = self.gru(self.dropout(self._embed(cues, encoding)), state[None])
        relevance = _affinity(self.query(states), encoding.states)
        attention = _masked_softmax(relevance, encoding.is_token[:, None])
        context = attention @ encoding.states
        features = self.dropout(self.combine(torch.cat([states, context], dim=-1)).tanh())
        # Equation 2, and a direct path from the words attended to. Without it a decoder with few
        # examples prefers a familiar form to what the question says.
        scores = self.output(features) + self.lexical(attention @ encoding.tokens)
        pointing = (
            _affinity(self.pointer(features), encoding.offers) + encoding.offer_priors[:, None]
        )
        may_generate = cues.allowed.index_fill(-1, torch.tensor(UNKNOWN), False)
        may_copy = cues.allowed[..., UNKNOWN, None] & (encoding.offer_steps != UNKNOWN)[:, None]
        distribution = final_distribution(
            generated=_masked_softmax(scores, may_generate),
            copied=_masked_softmax(pointing, may_copy),
            copy_gate=self.gate(features).sigmoid() * may_copy.any(-1, keepdim=True),
            offer_steps=encoding.offer_steps,
        )
        return distribution, states[:, -1]

    def _embed(self, cues: Cues, encoding: Encoding) -> Tensor:
        """A step that the question offers also brings the offers, to show what has been used."""
        previous, steps = cues.previous, encoding.offer_steps[:, None]
        used = ((previous[..., None] == steps) & (steps != UNKNOWN)).float()
        copied = used / used.sum(-1, keepdim=True).clamp(min=1) @ encoding.offers
        known = previous.where(previous < self.previous.num_embeddings, UNKNOWN)
        last_step: Tensor = self.previous(known) + self.copied(copied)
        next_hole: Tensor = self.parents(cues.parents) + self.roles(cues.roles)
        return last_step + next_hole


def final_distribution(
    generated: Tensor, copied: Tensor, copy_gate: Tensor, offer_steps: Tensor
) -> Tensor:
    """Equation 3: P(y) = (1 − g) P_generated(y) + g Σ P_copied(i), over the offers i of y."""
    extended = nn.functional.pad((1 - copy_gate) * generated, (0, copied.shape[-1]))
    return extended.scatter_add(-1, offer_steps[:, None].expand_as(copied), copy_gate * copied)


def _affinity(queries: Tensor, keys: Tensor) -> Tensor:
    return queries @ keys.mT / math.sqrt(keys.shape[-1])


def _masked_softmax(scores: Tensor, allowed: Tensor) -> Tensor:
    return scores.masked_fill(~allowed, _MASKED).softmax(-1) * allowed
