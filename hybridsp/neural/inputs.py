"""Questions as ids, and batches of them as tensors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from hybridsp.actions import Step
from hybridsp.lexicon import Question, Token
from hybridsp.lexicon.tokens import stem
from hybridsp.logic.terms import Term
from hybridsp.neural.offers import Offer, mention_clues, offers
from hybridsp.neural.tensors import look_up, pad
from hybridsp.neural.vocabulary import Index, Vocabulary
from hybridsp.neural.words import Words


def word_and_stem(token: Token) -> tuple[str, str]:
    return token.word, f"{token.stem}-"


def word_clues(words: Words) -> list[list[str]]:
    """For each word, its case and the mentions over it: what is left of an unknown name."""
    clues = [["capital"] if t.start and t.text[0].isupper() else [] for t in words.tokens]
    for mention in words.question.mentions:
        places = words.of_tokens(mention.start, mention.end)
        for place in places:
            clues[place] += (*mention_clues(mention), "later" if place > places[0] else "first")
    return [list(dict.fromkeys(found)) for found in clues]


class Ids(NamedTuple):
    """One question's part of `Questions`."""

    words: np.ndarray
    pieces: np.ndarray
    overlaps: np.ndarray
    name_stems: np.ndarray
    clues: np.ndarray
    offer_clues: np.ndarray
    offer_ends: np.ndarray
    offer_steps: np.ndarray
    offer_priors: np.ndarray
    offer_names: np.ndarray


class Source:
    """A question as the network reads it.

    The constants that it offers extend the vocabulary of steps, for this question only.
    """

    def __init__(self, question: Question, vocabulary: Vocabulary, *, copies: bool = True) -> None:
        self.vocabulary = vocabulary
        self.words = words = Words.of(question)
        self.offers: list[Offer] = (
            offers(words, vocabulary.name_style, vocabulary.known_names, vocabulary.listed)
            if copies
            else []
        )
        self.spoken: dict[Term, int] = {o.constant: o.places[0] for o in reversed(self.offers)}
        self._new = Index[Step](
            o.constant for o in self.offers if o.constant not in vocabulary.steps
        )
        self.ids = Ids(
            look_up(vocabulary.words, list(map(word_and_stem, words.tokens))),
            *self._pieces(),
            np.array([vocabulary.name_stems[stem(token.word)] for token in words.tokens]),
            look_up(vocabulary.clues, word_clues(words)),
            look_up(vocabulary.clues, [offer.clues for offer in self.offers]),
            np.array([(o.places[0], o.places[-1]) for o in self.offers], np.int64).reshape(-1, 2),
            np.array([self.id_of(offer.constant) for offer in self.offers], np.int64),
            np.array([offer.prior for offer in self.offers], np.float32),
            np.array([vocabulary.listed[offer.listed_as] for offer in self.offers], np.int64),
        )

    def id_of(self, step: Step) -> int:
        known = self.vocabulary.steps
        return known.size - 1 + self._new[step] if step in self._new else known[step]

    def step_of(self, id_: int) -> Step:
        known = self.vocabulary.steps
        return known.item(id_) if id_ < known.size else self._new.item(id_ - known.size + 1)

    def _pieces(self) -> tuple[np.ndarray, np.ndarray]:
        """A pretrained encoder's own tokens, and which of them each word overlaps."""
        tokenizer = self.vocabulary.tokenizer
        if tokenizer is None:
            return np.zeros(0, np.int64), np.zeros((0, 0), np.bool_)
        encoded = tokenizer.encode(self.words.question.text)
        starts, ends = np.array(encoded.offsets).T
        spans = np.array([(token.start, token.end) for token in self.words.tokens])
        return np.array(encoded.ids), (spans[:, :1] < ends) & (starts < spans[:, 1:])


class Questions(NamedTuple):
    words: Tensor  # [question, word, itself or its stem]
    pieces: Tensor  # [question, piece]
    overlaps: Tensor  # [question, word, piece]
    name_stems: Tensor  # [question, word]
    clues: Tensor  # [question, word, clue]
    offer_clues: Tensor  # [question, offer, clue]
    offer_ends: Tensor  # [question, offer, first or last word]
    offer_steps: Tensor  # [question, offer]
    offer_priors: Tensor  # [question, offer]
    offer_names: Tensor  # [question, offer]: ids in the gazetteer
    is_word: Tensor  # [question, word]: not padding
    is_piece: Tensor  # [question, piece]
    is_shown: Tensor  # [question, word]: not hidden by word dropout

    @classmethod
    def of(cls, rows: Sequence[Ids], device: torch.device) -> "Questions":
        is_word = pad([np.ones(len(row.words), np.bool_) for row in rows], device)
        is_piece = pad([np.ones(len(row.pieces), np.bool_) for row in rows], device)
        columns = [pad(column, device) for column in zip(*rows, strict=True)]
        return cls._make([*columns, is_word, is_piece, is_word])
