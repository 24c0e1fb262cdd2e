"""The English word nearest to a word of another language.

A multilingual sentence encoder places a content word near its translation. It places function words
in one spot with nonsense, so those are told apart by the embeddings that it starts from.
"""

from collections.abc import Sequence
from itertools import compress, starmap
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import normalize

from hybridsp.neural.pretrained import PretrainedEncoder, fetch
from hybridsp.neural.vocabulary import Vocabulary

MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_LEAST_LIKENESS = 0.6
_LEAST_EMPTINESS = 0.55
_LEAD_OVER_EMPTINESS = 0.1
_LEAST_EMBEDDING_LIKENESS = 0.4
_LEAST_CLOSED_LIKENESS = 0.25
_NONSENSE = ("gurq", "vlopst", "eknu", "zwarfle", "ibbet", "thrund", "oosk", "plimet")
_WORD_START = "▁"


class Guess(NamedTuple):
    likeness: float
    word: str


class Translation(NamedTuple):
    guess: Guess | None
    is_empty: bool = False
    """Whether it is a whole word to the encoder, and yet means nothing by itself."""


class Translator:
    def __init__(self, content_words: Sequence[str], function_words: Sequence[str]) -> None:
        transformer, tokenizer = fetch(MULTILINGUAL_ENCODER)
        self._encoder = PretrainedEncoder(Vocabulary(tokenizer=tokenizer), transformer).eval()
        self._closed = function_words
        meanings = normalize(self._encoder.meanings(content_words))
        self._centre = meanings.mean(0)
        self._emptiness = normalize(self._meanings(_NONSENSE).mean(0), dim=0)
        meanings = normalize(meanings - self._centre)
        # An English word that means nothing to the encoder would attract all others that do not.
        is_known = meanings @ self._emptiness < _LEAST_EMPTINESS
        self._open, self._targets = list(compress(content_words, is_known)), meanings[is_known]

    def translate(self, words: Sequence[str]) -> list[Translation]:
        if not words:
            return []
        meanings = self._meanings(words)
        rows = zip(
            map(self._is_whole, words),
            (meanings @ self._emptiness).tolist(),
            _nearest(meanings @ self._targets.T, self._open),
            self._by_embedding(words, self._open),
            self._by_embedding(words, self._closed),
            strict=True,
        )
        return list(starmap(_choose, rows))

    def _meanings(self, words: Sequence[str]) -> Tensor:
        return normalize(normalize(self._encoder.meanings(words)) - self._centre)

    def _by_embedding(self, words: Sequence[str], english: Sequence[str]) -> list[Guess]:
        whole = list(filter(self._is_whole, english))
        return _nearest(self._encoder.plain(words) @ self._encoder.plain(whole).T, whole)

    def _is_whole(self, word: str) -> bool:
        """Only a word of one piece has an embedding of its own. Function words are such."""
        pieces = self._encoder.tokenizer.encode(word, add_special_tokens=False).tokens
        return sum(piece != _WORD_START for piece in pieces) == 1


def _choose(
    is_whole: bool, emptiness: float, by_meaning: Guess, by_embedding: Guess, closed: Guess
) -> Translation:
    if is_whole and closed.likeness >= max(by_embedding.likeness, _LEAST_CLOSED_LIKENESS):
        return Translation(closed)
    if by_meaning.likeness >= max(_LEAST_LIKENESS, emptiness + _LEAD_OVER_EMPTINESS):
        return Translation(by_meaning)
    if is_whole and by_embedding.likeness >= _LEAST_EMBEDDING_LIKENESS:
        return Translation(by_embedding)
    return Translation(None, is_whole and emptiness >= _LEAST_EMPTINESS)


def _nearest(likeness: Tensor, words: Sequence[str]) -> list[Guess]:
    values, places = (part.tolist() for part in torch.max(likeness, dim=1))
    return [Guess(value, words[place]) for value, place in zip(values, places, strict=True)]
