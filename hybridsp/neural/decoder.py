"""The GRU decoder with attention and a copy gate: Equations 2 and 3 of Shao et al."""

import torch
from torch import Tensor, nn

from hybridsp.neural.encoder import Encoding, embedding
from hybridsp.neural.inputs import ROLES, Cues
from hybridsp.neural.settings import NetworkSettings
from hybridsp.neural.vocabulary import UNKNOWN, Vocabulary

# Finite, so that a row with nothing allowed, such as padding, gives zeros and not NaN.
_MASKED = -1e9


def masked_softmax(scores: Tensor, allowed: Tensor) -> Tensor:
    return scores.masked_fill(~allowed, _MASKED).softmax(-1) * allowed


class AttentiveLayer(nn.Module):
    """A GRU, and the context that each of its states draws from the question."""

    def __init__(self, input_size: int, hidden: int) -> None:
        super().__init__()
        self.gru = nn.GRU(input_size, hidden, batch_first=True)
        self.query = nn.Linear(hidden, hidden, bias=False)
        self.combine = nn.Linear(2 * hidden, hidden)

    def forward(self, inputs: Tensor, state: Tensor, encoding: Encoding) -> tuple[Tensor, Tensor]:
        """W[s; c] + b at each step, and the last s."""
        states, state = self.gru(inputs, state[None].contiguous())
        scores = self.query(states) @ encoding.states.mT / states.shape[-1] ** 0.5
        context = masked_softmax(scores, encoding.is_token[:, None]) @ encoding.states
        return self.combine(torch.cat([states, context], dim=-1)).tanh(), state[0]


class Decoder(nn.Module):
    def __init__(self, vocabulary: Vocabulary, settings: NetworkSettings) -> None:
        super().__init__()
        size, hidden = settings.embedding_size, settings.hidden_size
        self.bridge = nn.Linear(hidden, settings.decoder_layers * hidden)
        self.previous = embedding(vocabulary.steps.size, size)
        self.copied = nn.Linear(hidden, size, bias=False)
        self.parents = embedding(vocabulary.steps.size, size)
        self.roles = embedding(ROLES, size)
        self.layers = nn.ModuleList(
            AttentiveLayer(hidden if depth else size, hidden)
            for depth in range(settings.decoder_layers)
        )
        self.output = nn.Linear(hidden, vocabulary.steps.size)
        self.pointer = nn.Linear(hidden, hidden, bias=False)
        self.gate = nn.Linear(hidden, 1)
        self.dropout = nn.Dropout(settings.dropout)

    def start(self, encoding: Encoding) -> Tensor:
        """The first state: [form, layer, hidden]."""
        state: Tensor = self.bridge(encoding.last).tanh().unflatten(-1, (len(self.layers), -1))
        return state

    def forward(self, cues: Cues, state: Tensor, encoding: Encoding) -> tuple[Tensor, Tensor]:
        """The distribution after each cue, as [form, step, id], and the state after the last."""
        features, states = self.dropout(self._embed(cues, encoding)), []
        for layer, before in zip(self.layers, state.unbind(1), strict=True):
            features, after = layer(features, before, encoding)
            features = self.dropout(features)
            states.append(after)
        may_copy = cues.allowed[..., UNKNOWN, None] & (encoding.offer_steps != UNKNOWN)[:, None]
        may_generate = cues.allowed.index_fill(-1, torch.tensor(UNKNOWN), False)
        distribution = final_distribution(
            generated=masked_softmax(self.output(features), may_generate),
            copied=masked_softmax(self._point(features, encoding), may_copy),
            copy_gate=self.gate(features).sigmoid() * may_copy.any(-1, keepdim=True),
            offer_steps=encoding.offer_steps,
        )
        return distribution, torch.stack(states, dim=1)

    def _embed(self, cues: Cues, encoding: Encoding) -> Tensor:
        """A step that the question offers also brings the offers, to show what has been used."""
        previous, steps = cues.previous, encoding.offer_steps[:, None]
        used = ((previous[..., None] == steps) & (steps != UNKNOWN)).float()
        copied = used / used.sum(-1, keepdim=True).clamp(min=1) @ encoding.offers
        known = previous.where(previous < self.previous.num_embeddings, UNKNOWN)
        last_step: Tensor = self.previous(known) + self.copied(copied)
        next_hole: Tensor = self.parents(cues.parents) + self.roles(cues.roles)
        return last_step + next_hole

    def _point(self, features: Tensor, encoding: Encoding) -> Tensor:
        scores: Tensor = self.pointer(features) @ encoding.offers.mT / features.shape[-1] ** 0.5
        return scores


def final_distribution(
    generated: Tensor, copied: Tensor, copy_gate: Tensor, offer_steps: Tensor
) -> Tensor:
    """Equation 3: P(y) = (1 − g) P_generated(y) + g Σ P_copied(i), over the offers i of y."""
    extended = nn.functional.pad((1 - copy_gate) * generated, (0, copied.shape[-1]))
    return extended.scatter_add(-1, offer_steps[:, None].expand_as(copied), copy_gate * copied)
