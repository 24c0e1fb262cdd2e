"""The vectors of the decoder's steps, which are made from their names."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

import torch
from torch import Tensor, nn

from hybridsp.lexicon.tokens import stem
from hybridsp.neural.names import features, name_of
from hybridsp.neural.tensors import embedding
from hybridsp.neural.vocabulary import UNKNOWN, Index, Vocabulary, own_feature

if TYPE_CHECKING:
    from hybridsp.neural.pretrained import PretrainedEncoder

NAME_PARTS = 2
"""Its qualifiers, and its own words."""
# Unrelated words' embeddings are about this alike.
_CHANCE_LIKENESS = 0.2


def above_chance(cosines: Tensor) -> Tensor:
    return (cosines - _CHANCE_LIKENESS).relu()


class Bags(nn.Module):
    """A fixed list of items for each step, over which rows of a matrix are summed."""

    ids: Tensor
    offsets: Tensor
    weights: Tensor
    members: Tensor

    def __init__(self, index: Index[str], rows: Sequence[Sequence[str]]) -> None:
        super().__init__()
        bags = [[], *([index[item] for item in row if item in index] for row in rows)]
        sizes = torch.tensor([len(bag) for bag in bags])
        ids = torch.tensor([id_ for bag in bags for id_ in bag], dtype=torch.int64)
        self.register_buffer("ids", ids, persistent=False)
        self.register_buffer("offsets", sizes.cumsum(0) - sizes, persistent=False)
        self.register_buffer("weights", sizes.rsqrt().repeat_interleave(sizes), persistent=False)
        members = nn.utils.rnn.pad_sequence(
            list(torch.split(ids, sizes.tolist())), batch_first=True
        )
        self.register_buffer("members", members, persistent=False)
        self.items = index.size

    def columns(self, steps: Tensor) -> Tensor:
        """The bags of some steps as unit vectors: [item, step]."""
        marks = self.weights.new_zeros(len(steps), self.items).scatter(1, self.members[steps], 1.0)
        marks[:, UNKNOWN] = 0
        return nn.functional.normalize(marks, dim=-1).T.contiguous()

    def forward(self, matrix: Tensor) -> Tensor:
        return nn.functional.embedding_bag(
            self.ids, matrix, self.offsets, mode="sum", per_sample_weights=self.weights
        )


class StepTable(nn.Module):
    """A step's vector is its features' learned ones, beside the pretrained meaning of its name."""

    meanings: Tensor
    word_vectors: Tensor

    def __init__(
        self, vocabulary: Vocabulary, size: int, meaning_size: int, word_size: int
    ) -> None:
        """With no pretrained encoder, meanings and word vectors have size 0."""
        super().__init__()
        self.vocabulary = vocabulary
        steps, stems = vocabulary.steps, vocabulary.name_stems
        self.size = size + meaning_size
        self.features = embedding(vocabulary.features.size, size)
        rows = [[own_feature(steps[step]), *features(step)] for step in steps]
        self.features_of = Bags(vocabulary.features, rows)
        self.parts = nn.ModuleList(
            Bags(stems, [list(map(stem, name_of(step)[part])) for step in steps])
            for part in range(NAME_PARTS)
        )
        self.register_buffer("meanings", torch.zeros(steps.size, meaning_size))
        self.register_buffer("word_vectors", torch.zeros(stems.size, word_size))

    def forward(self) -> Tensor:
        """[id, size]"""
        return torch.cat([self.features_of(self.features.weight), self.meanings], dim=-1)

    @torch.no_grad()
    def likeness(self, plain: Tensor, stems: Tensor) -> Tensor:
        """How like each word is to each part of each name, as [question, part and word, id]."""
        cosines = plain[..., : self.word_vectors.shape[1]] @ self.word_vectors.T
        alike = above_chance(cosines).scatter(-1, stems[..., None], 1.0)
        by_stem = alike.flatten(0, 1).T.contiguous()
        return torch.cat([part(by_stem).T.unflatten(0, stems.shape) for part in self.parts], dim=1)

    @torch.no_grad()
    def kinship(self, steps: Tensor) -> Tensor:
        """How much each part of these steps' names shares with each part of every name.

        As [*steps.shape, pair of parts, id].
        """
        distinct, places = torch.unique(steps, return_inverse=True)
        bags = cast(Sequence[Bags], self.parts)
        shared = [theirs(own.columns(distinct)).T for own in bags for theirs in bags]
        return torch.stack(shared, dim=1)[places]

    def read_names(self, encoder: PretrainedEncoder) -> None:
        names = dict(enumerate(map(name_of, self.vocabulary.steps), 1))
        named = {id_: name for id_, name in names.items() if name.own}
        if not named:
            return
        whole = encoder.meanings([name.text for name in named.values()])
        own = encoder.meanings([" ".join(name.own) for name in named.values()])
        self.meanings[list(named)] = nn.functional.normalize(whole + own, dim=-1)
        self.word_vectors[UNKNOWN + 1 :] = encoder.plain(list(self.vocabulary.name_words.values()))
