"""Questions and forms as ids, and batches of them as padded tensors."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from hybridsp.actions import Constraint, Need, Prefix, Step, to_steps
from hybridsp.lexicon import Question, Token
from hybridsp.logic.terms import Term
from hybridsp.neural.offers import Offer, mention_clues, offers
from hybridsp.neural.vocabulary import UNKNOWN, Index, Vocabulary

_POSITIONS = 4
_NEEDS = list(Need)
ROLES = len(_NEEDS) * _POSITIONS
"""A hole's role is what it needs and which of its parent's slots it is."""

Ids = NDArray[np.int64]


def token_words(token: Token) -> tuple[str, str]:
    return token.word, f"{token.stem}-"


def token_clues(question: Question) -> list[list[str]]:
    """For each token, its case and the mentions over it: what is left of an unknown name."""
    clues = [["capital"] if t.start and t.text[0].isupper() else [] for t in question.tokens]
    for mention in question.mentions:
        for place in range(mention.start, mention.end):
            clues[place] += (
                *mention_clues(mention),
                "first" if place == mention.start else "later",
            )
    return [list(dict.fromkeys(found)) for found in clues]


class Cue(NamedTuple):
    """What the decoder is told before it takes a step."""

    previous: int
    parent: int
    role: int
    constraint: Constraint


class Target(NamedTuple):
    """A form as the decoder writes it."""

    cues: list[Cue]
    steps: list[int]


class Source:
    """A question as the network reads it.

    The constants that it offers extend the vocabulary of steps, for this question only.
    """

    def __init__(self, question: Question, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.offers: list[Offer] = offers(question, vocabulary.name_style)
        self._new = Index[Step](
            o.constant for o in self.offers if o.constant not in vocabulary.steps
        )
        self.words = _look_up(vocabulary.words, list(map(token_words, question.tokens)))
        self.clues = _look_up(vocabulary.clues, token_clues(question))
        self.offer_clues = _look_up(vocabulary.clues, [offer.clues for offer in self.offers])
        self.offer_ends = _table([(offer.start, offer.end - 1) for offer in self.offers], width=2)
        self.offer_steps = np.array([self.id_of(offer.constant) for offer in self.offers], np.int64)
        self.offer_priors = np.array([offer.prior for offer in self.offers], np.float32)

    @cached_property
    def steps(self) -> dict[int, Step]:
        """The step of each id."""
        return dict(enumerate([*self.vocabulary.steps, *self._new], 1))

    def id_of(self, step: Step) -> int:
        known = self.vocabulary.steps
        return known.size - 1 + self._new[step] if step in self._new else known[step]

    def cue(self, prefix: Prefix) -> Cue:
        hole = prefix.holes[0]
        return Cue(
            self.id_of(prefix.steps[-1]) if prefix.steps else UNKNOWN,
            UNKNOWN if hole.parent is None else self.id_of(hole.parent),
            _NEEDS.index(hole.need) * _POSITIONS + min(hole.position, _POSITIONS - 1),
            prefix.constraint,
        )

    def target(self, form: Term, max_steps: int) -> Target | None:
        """None if the form is too long, or has a step that can be neither generated nor copied."""
        prefix, target = Prefix(max_steps), Target([], [])
        for step in to_steps(form, self._new):
            if self.id_of(step) == UNKNOWN or not prefix.allows(step):
                return None
            target.cues.append(self.cue(prefix))
            target.steps.append(self.id_of(step))
            prefix = prefix.then(step)
        return target


class Questions(NamedTuple):
    words: Tensor  # [question, token, word or stem]
    clues: Tensor  # [question, token, clue]
    lengths: Tensor  # [question]
    offer_clues: Tensor  # [question, offer, clue]
    offer_ends: Tensor  # [question, offer, first or last token]
    offer_steps: Tensor  # [question, offer]
    offer_priors: Tensor  # [question, offer]

    @classmethod
    def of(cls, sources: Sequence[Source]) -> "Questions":
        return cls(
            pad([source.words for source in sources]),
            pad([source.clues for source in sources]),
            torch.tensor([len(source.words) for source in sources]),
            pad([source.offer_clues for source in sources]),
            pad([source.offer_ends for source in sources]),
            pad([source.offer_steps for source in sources]),
            pad([source.offer_priors for source in sources]),
        )


class Cues(NamedTuple):
    previous: Tensor  # [form, step], like the next two
    parents: Tensor
    roles: Tensor
    allowed: Tensor  # [form, step, id]

    @classmethod
    def of(cls, rows: Sequence[Sequence[Cue]], vocabulary: Vocabulary) -> "Cues":
        ids = pad([np.array([cue[:3] for cue in row]) for row in rows])
        masks = [np.array([vocabulary.allowed(cue.constraint) for cue in row]) for row in rows]
        return cls(ids[..., 0], ids[..., 1], ids[..., 2], pad(masks))


class Forms(NamedTuple):
    """Any number of forms for each question of a batch."""

    cues: Cues
    steps: Tensor  # [form, step]
    owners: Tensor  # [form]: the question

    @classmethod
    def of(cls, groups: Sequence[Sequence[Target]], vocabulary: Vocabulary) -> "Forms":
        targets = [target for group in groups for target in group]
        return cls(
            Cues.of([target.cues for target in targets], vocabulary),
            pad([np.array(target.steps) for target in targets]),
            torch.tensor([owner for owner, group in enumerate(groups) for _ in group]),
        )


def pad(arrays: Sequence[NDArray[Any]]) -> Tensor:
    """Stack arrays, filling each axis with zeros up to the longest, and to at least one."""
    shape = [max(1, *sizes) for sizes in zip(*(array.shape for array in arrays), strict=True)]
    padded = np.zeros((len(arrays), *shape), arrays[0].dtype)
    for row, array in zip(padded, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(padded)


def _look_up(index: Index[str], rows: Sequence[Sequence[str]]) -> Ids:
    return _table([[index[item] for item in row] for row in rows])


def _table(rows: Sequence[Sequence[int]], width: int = 1) -> Ids:
    table = np.zeros((len(rows), max([width, *map(len, rows)])), np.int64)
    for cells, row in zip(table, rows, strict=True):
        cells[: len(row)] = row
    return table
