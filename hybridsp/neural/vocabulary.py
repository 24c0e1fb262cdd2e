"""The network's separate vocabularies. They only ever grow at the end, so weights carry over."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from hybridsp.actions import GRAMMAR_STEPS, Constraint, Step
from hybridsp.actions.steps import fills, slots
from hybridsp.folding import fold
from hybridsp.lexicon.tokens import stem
from hybridsp.logic.terms import Const, Var
from hybridsp.logic.values import Entity
from hybridsp.neural.names import name_of
from hybridsp.neural.offers import NameStyle

T = TypeVar("T", bound=Hashable)

UNKNOWN = 0
"""The id of whatever an index lacks, and of padding."""

_ANY_CONSTANT = Const(1)


class Index(Generic[T]):
    """Distinct items, numbered from 1."""

    def __init__(self, items: Iterable[T] = ()) -> None:
        self._items = list(dict.fromkeys(items))
        self._ids = {item: number for number, item in enumerate(self._items, 1)}

    def __iter__(self) -> Iterator[T]:
        return iter(self._items)

    def __contains__(self, item: object) -> bool:
        return item in self._ids

    def __getitem__(self, item: T) -> int:
        return self._ids.get(item, UNKNOWN)

    def __add__(self, items: Iterable[T]) -> "Index[T]":
        return Index([*self, *items])

    def item(self, id_: int) -> T:
        return self._items[id_ - 1]

    @property
    def size(self) -> int:
        """The number of ids, `UNKNOWN` included."""
        return len(self._ids) + 1


@dataclass(frozen=True)
class Vocabulary:
    words: Index[str] = field(default_factory=Index)
    """Words and stems, for a GRU encoder."""
    tokenizer: Tokenizer | None = None
    """For a pretrained encoder."""
    clues: Index[str] = field(default_factory=Index)
    """What the linker found, such as the sort of a mention."""
    steps: Index[Step] = field(default_factory=lambda: Index(GRAMMAR_STEPS))
    features: Index[str] = field(default_factory=Index)
    """The features of steps that have weights: the parts of names, and common steps' own ids."""
    types: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    """Each label of a question's type, with how many of its forms were of each `QuestionType`."""
    name_style: NameStyle | None = None
    """None where a knowledge base names the constants."""
    listed: Index[str] = field(default_factory=Index)
    """The names in the gazetteer."""
    _masks: dict[Constraint, NDArray[np.bool_]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def allowed(self, constraint: Constraint) -> NDArray[np.bool_]:
        """A flag for each step's id. That of `UNKNOWN` says whether a constant may be copied."""
        if constraint not in self._masks:
            samples, groups = self._alike
            self._masks[constraint] = np.array(list(map(constraint.allows, samples)))[groups]
        return self._masks[constraint]

    def form_types(self, labels: Mapping[str, float]) -> dict[str, float]:
        """From a distribution over the labels, which may be any, to one over `QuestionType`."""
        probabilities: dict[str, float] = defaultdict(float)
        for label, counts in self.types.items():
            for form_type, count in counts.items():
                probabilities[form_type] += labels[label] * count / sum(counts.values())
        return dict(probabilities)

    @cached_property
    def known_names(self) -> dict[str, Const]:
        constants = (step for step in self.steps if isinstance(step, Const))
        return {fold(c.value.id): c for c in constants if isinstance(c.value, Entity)}

    @cached_property
    def name_words(self) -> dict[str, str]:
        """For each stem in the steps' names, the first word that has it."""
        found: dict[str, str] = {}
        for name in map(name_of, self.steps):
            for word in (*name.qualifiers, *name.own):
                found.setdefault(stem(word), word)
        return found

    @cached_property
    def name_stems(self) -> Index[str]:
        return Index(self.name_words)

    @cached_property
    def _alike(self) -> tuple[list[Step], list[int]]:
        """One of each group of steps that the grammar cannot tell apart, and each id's group."""
        steps = [_ANY_CONSTANT, *self.steps]
        shapes = [(fills(s), slots(s), s if isinstance(s, Var) else None) for s in steps]
        samples = dict(zip(shapes, steps, strict=True))
        groups = {shape: group for group, shape in enumerate(samples)}
        return list(samples.values()), [groups[shape] for shape in shapes]


def own_feature(step_id: int) -> str:
    return f"step {step_id}"
