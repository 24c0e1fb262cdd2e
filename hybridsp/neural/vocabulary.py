"""The network's separate vocabularies. They only ever grow at the end, so weights carry over."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from hybridsp.actions import GRAMMAR_STEPS, Constraint, Step
from hybridsp.logic.templates import QuestionType
from hybridsp.logic.terms import Const
from hybridsp.neural.offers import NameStyle

T = TypeVar("T", bound=Hashable)

UNKNOWN = 0
"""The id of whatever an index lacks, and of padding."""

_ANY_CONSTANT = Const(0)


class Index(Generic[T]):
    """Distinct items, numbered from 1."""

    def __init__(self, items: Iterable[T] = ()) -> None:
        self._ids = {item: number for number, item in enumerate(dict.fromkeys(items), 1)}

    def __iter__(self) -> Iterator[T]:
        return iter(self._ids)

    def __contains__(self, item: object) -> bool:
        return item in self._ids

    def __getitem__(self, item: T) -> int:
        return self._ids.get(item, UNKNOWN)

    def __add__(self, items: Iterable[T]) -> "Index[T]":
        return Index([*self, *items])

    @property
    def size(self) -> int:
        """The number of ids, `UNKNOWN` included."""
        return len(self._ids) + 1


@dataclass(frozen=True)
class Vocabulary:
    words: Index[str] = field(default_factory=Index)
    """Words and stems."""
    clues: Index[str] = field(default_factory=Index)
    """What the linker found, such as the sort of a mention."""
    steps: Index[Step] = field(default_factory=lambda: Index(GRAMMAR_STEPS))
    types: tuple[str, ...] = tuple(map(str, QuestionType))
    name_style: NameStyle | None = None
    """None where a knowledge base names the constants."""
    _masks: dict[Constraint, NDArray[np.bool_]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def allowed(self, constraint: Constraint) -> NDArray[np.bool_]:
        """A flag for each step's id. That of `UNKNOWN` says whether a constant may be copied."""
        if constraint not in self._masks:
            steps = (_ANY_CONSTANT, *self.steps)
            self._masks[constraint] = np.array([constraint.allows(step) for step in steps])
        return self._masks[constraint]
