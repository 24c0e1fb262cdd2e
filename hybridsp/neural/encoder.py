"""The shared encoder: a bidirectional GRU over each token's word, stem and linked mentions."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from hybridsp.neural.inputs import Questions
from hybridsp.neural.settings import NetworkSettings
from hybridsp.neural.vocabulary import UNKNOWN, Vocabulary

_EMBEDDING_SCALE = 0.3


class Encoding(NamedTuple):
    """All that the decoder and the heads see of a batch of questions."""

    tokens: Tensor  # [question, token, embedding]: each word out of context
    states: Tensor  # [question, token, hidden]: the paper's h
    is_token: Tensor  # [question, token]
    last: Tensor  # [question, hidden]: the final state of each direction
    offers: Tensor  # [question, offer, hidden]
    offer_steps: Tensor  # [question, offer]
    offer_priors: Tensor  # [question, offer]

    def select(self, questions: Tensor) -> "Encoding":
        return Encoding(*(part.index_select(0, questions) for part in self))


def embedding(count: int, size: int, padding: int | None = None) -> nn.Embedding:
    """Vectors that start small enough for a few updates to matter."""
    table = nn.Embedding(count, size, padding)
    with torch.no_grad():
        table.weight.mul_(_EMBEDDING_SCALE)
    return table


class Encoder(nn.Module):
    def __init__(self, vocabulary: Vocabulary, settings: NetworkSettings) -> None:
        super().__init__()
        size, hidden = settings.embedding_size, settings.hidden_size
        self.words = embedding(vocabulary.words.size, size)
        self.clues = embedding(vocabulary.clues.size, size, UNKNOWN)
        self.gru = nn.GRU(size, hidden // 2, batch_first=True, bidirectional=True)
        self.shortcut = nn.Linear(size, hidden)
        self.offer_ends = nn.Linear(hidden, 2 * hidden)
        self.offer_clues = embedding(vocabulary.clues.size, hidden, UNKNOWN)
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, questions: Questions) -> Encoding:
        tokens = self.words(questions.words).sum(2) + self.clues(questions.clues).sum(2)
        tokens = self.dropout(tokens)
        outputs, last = self.gru(
            pack_padded_sequence(tokens, questions.lengths, batch_first=True, enforce_sorted=False)
        )
        states = pad_packed_sequence(outputs, batch_first=True)[0]
        states = self.dropout(states + self.shortcut(tokens))
        return Encoding(
            tokens,
            states,
            torch.arange(states.shape[1]) < questions.lengths[:, None],
            self.dropout(torch.cat(tuple(last), dim=-1)),
            self._offers(states, questions),
            questions.offer_steps,
            questions.offer_priors,
        )

    def _offers(self, states: Tensor, questions: Questions) -> Tensor:
        """An offer is the sum of its first token, its last token and its clues."""
        offers: Tensor = self.offer_clues(questions.offer_clues).sum(2)
        ends = self.offer_ends(states).chunk(2, dim=-1)
        for vectors, places in zip(ends, questions.offer_ends.unbind(-1), strict=True):
            offers = offers + vectors.gather(1, places[..., None].expand_as(offers))
        return offers
