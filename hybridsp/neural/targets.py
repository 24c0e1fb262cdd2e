"""Forms as the decoder writes them, and batches of them as tensors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from hybridsp.actions import Choice, Constraint, Need, Prefix, to_steps
from hybridsp.logic.terms import Const, Term
from hybridsp.logic.trees import Predicate
from hybridsp.neural.inputs import Source
from hybridsp.neural.tensors import pad
from hybridsp.neural.vocabulary import UNKNOWN, Vocabulary

_POSITIONS = 4
_FIRST_ROLES = {need: place * _POSITIONS for place, need in enumerate(Need)}
ROLES = len(Need) * _POSITIONS
"""A hole's role is what it needs and which of its parent's slots it is."""


class Cue(NamedTuple):
    """What the decoder is told before it takes a step."""

    previous: int
    parent: int
    role: int
    last_predicate: int
    taken: tuple[int, ...]
    """The predicates and constants so far."""
    constraint: Constraint

    @classmethod
    def after(cls, prefix: Prefix, source: Source) -> "Cue":
        hole, steps = prefix.holes[0], source.vocabulary.steps
        predicates = (step for step in reversed(prefix.steps) if isinstance(step, Predicate))
        return cls(
            source.id_of(prefix.steps[-1]) if prefix.steps else UNKNOWN,
            UNKNOWN if hole.parent is None else steps[hole.parent],
            _FIRST_ROLES[hole.need] + min(hole.position, _POSITIONS - 1),
            next(map(steps.__getitem__, predicates), UNKNOWN),
            tuple(
                source.id_of(s) for s in prefix.steps if isinstance(s, Predicate | Const | Choice)
            ),
            prefix.constraint,
        )


class Target(NamedTuple):
    cues: list[Cue]
    steps: list[int]

    @classmethod
    def of(cls, form: Term, source: Source, max_steps: int) -> "Target | None":
        """None if the form is too long, or has a step that can be neither generated nor copied."""
        prefix, target = Prefix(max_steps), cls([], [])
        for step in to_steps(form, source.spoken):
            if source.id_of(step) == UNKNOWN or not prefix.allows(step):
                return None
            target.cues.append(Cue.after(prefix, source))
            target.steps.append(source.id_of(step))
            prefix = prefix.then(step)
        return target


class Cues(NamedTuple):
    """A row holds the steps of one form or, in a search, the next step of each in a beam."""

    previous: Tensor  # [row, cue], like the next three
    parents: Tensor
    roles: Tensor
    last_predicates: Tensor
    taken: Tensor  # [row, cue, earlier step]
    allowed: Tensor  # [row, cue, id]

    @classmethod
    def of(
        cls, rows: Sequence[Sequence[Cue]], vocabulary: Vocabulary, device: torch.device
    ) -> "Cues":
        ids = pad([np.array([cue[:4] for cue in row]) for row in rows], device)
        masks = [np.array([vocabulary.allowed(cue.constraint) for cue in row]) for row in rows]
        longest = max(len(cue.taken) for row in rows for cue in row)
        taken = [
            np.array([cue.taken + (UNKNOWN,) * (1 + longest - len(cue.taken)) for cue in row])
            for row in rows
        ]
        return cls._make([*ids.unbind(-1), pad(taken, device), pad(masks, device)])


class Forms(NamedTuple):
    """Any number of forms for each question of a batch."""

    cues: Cues
    steps: Tensor  # [form, step]
    owners: Tensor  # [form]: the question

    @property
    def questions(self) -> Tensor:
        """Those that have a form."""
        distinct: Tensor = torch.unique_consecutive(self.owners)
        return distinct

    @classmethod
    def of(
        cls, groups: Sequence[Sequence[Target]], vocabulary: Vocabulary, device: torch.device
    ) -> "Forms":
        targets = [target for group in groups for target in group]
        owners = [owner for owner, group in enumerate(groups) for _ in group]
        return cls(
            Cues.of([target.cues for target in targets], vocabulary, device),
            pad([np.array(target.steps) for target in targets], device),
            torch.tensor(owners, device=device),
        )
