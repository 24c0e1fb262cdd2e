"""The paper's encoder: a bidirectional GRU, here over each word, its stem and its clues."""

import numpy as np
import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from hybridsp.neural.encoding import Encoding
from hybridsp.neural.inputs import Questions
from hybridsp.neural.settings import NetworkSettings
from hybridsp.neural.tensors import embedding
from hybridsp.neural.vocabulary import UNKNOWN, Index, Vocabulary


class RecurrentEncoder(nn.Module):
    def __init__(self, vocabulary: Vocabulary, settings: NetworkSettings) -> None:
        super().__init__()
        self.embedding_size, self.state_size = settings.embedding_size, settings.hidden_size
        self.words = embedding(vocabulary.words.size, self.embedding_size)
        self.clues = embedding(vocabulary.clues.size, self.embedding_size, UNKNOWN)
        self.gru = nn.GRU(
            self.embedding_size, self.state_size // 2, batch_first=True, bidirectional=True
        )
        self.shortcut = nn.Linear(self.embedding_size, self.state_size)
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, questions: Questions) -> Encoding:
        words = questions.words.where(questions.is_shown[..., None], UNKNOWN)
        plain = self.dropout(self.words(words).sum(2) + self.clues(questions.clues).sum(2))
        lengths = questions.is_word.sum(-1).cpu()
        outputs, last = self.gru(
            pack_padded_sequence(plain, lengths, batch_first=True, enforce_sorted=False)
        )
        states = pad_packed_sequence(outputs, batch_first=True)[0] + self.shortcut(plain)
        summary = torch.cat(tuple(last), dim=-1)
        return Encoding(plain, self.dropout(states), self.dropout(summary), questions.is_word)

    @torch.no_grad()
    def start_from(self, vectors: dict[str, np.ndarray], words: Index[str]) -> None:
        for word, vector in vectors.items():
            self.words.weight[words[word]] = torch.from_numpy(vector)
