"""Abstract denotations: all that the chart needs to know of a tree in order to extend it.

A set of sorts is a bit mask, so that types are checked for many pairs of trees at once.
"""

from collections.abc import Iterable
from enum import StrEnum
from functools import reduce
from operator import or_
from typing import NamedTuple
from zlib import crc32

from hybridsp.logic.trees import Predicate

Pairs = tuple[tuple[int, int], ...]
"""The sorts that a relation pairs: of what it denotes, and of its argument."""

CONSTANT = "#"
"""Begins the label of a constant, which its sort ends."""


class Role(StrEnum):
    SET = "set"  # "cities in Ohio"
    RELATION = "relation"  # "capital": a set too, whose argument can still be filled
    OPERATOR = "operator"  # "how many", "no", "most", "more", "or"
    COMPARISON = "comparison"  # "longer": lacks what to compare with
    COUNT_COMPARISON = "count comparison"  # "more rivers"
    BOUND = "bound"  # "more than 3": lacks what is measured or counted
    SUMMARY = "summary"  # "average age": a measure of groups, which lacks its judge
    ALTERNATIVE = "alternative"  # "or Ohio"
    ROOT = "root"  # the question itself, which takes the finished tree


class Pending(StrEnum):
    """Where a tree has a mark that is not yet executed."""

    NONE = "none"
    HERE = "here"  # on its root
    RISING = "rising"  # in a relation's argument, on its way to a noun
    SCOPED = "scoped"  # under a noun, which is as wide a scope as it can take


class Shape(NamedTuple):
    role: Role
    label: str
    """The root's predicate, as features name it."""
    category: str
    """What general features call it instead, as "class" or "number object"."""
    sorts: int = 0
    pairs: Pairs = ()
    is_constant: bool = False
    is_plural: bool = False
    is_quantity: bool = False
    """The root is a relation that denotes its ordered values, so they can be summed."""
    pending: Pending = Pending.NONE
    mark: str = ""
    """The operator stored with the latest mark, then "count" if it compares counts."""
    origin: int = 0
    """The sort of the constant where the tree starts, while it is at most two `hops` away."""
    hops: int = 0
    measures: frozenset[str] | None = None
    """The only properties that the value or the comparison fits, if it does not fit them all."""

    @property
    def names(self) -> tuple[str, str]:
        return self.label, self.category

    @property
    def group(self) -> str:
        """Coarser than the category, but it shows what the phrase has become."""
        if self.pending is not Pending.NONE:
            return self.pending
        if self.role is Role.BOUND:
            return self.category
        if self.role is Role.SET:
            is_noun = self.category in ("class", "kind")
            return self.category if self.is_constant or is_noun else "phrase"
        return self.category.partition(" ")[0] if self.role is Role.OPERATOR else self.role

    def fits(self, label: str) -> bool:
        return self.measures is None or label.rpartition(":")[0] in self.measures


class Step(NamedTuple):
    """A binary predicate read in one direction."""

    predicate: Predicate
    out: int
    """The component, 1 or 2, that it denotes. The other is its argument."""
    pairs: Pairs
    values: str
    """What the property holds: a thing, deed, flag, number, date or identifier."""
    is_single: bool
    """Whether an argument leads to at most one value."""

    @property
    def category(self) -> str:
        return f"{self.values} {'object' if self.out == 2 else 'subject'}"

    @property
    def label(self) -> str:
        return f"{self.predicate.name}:{self.out}"


def symbol(name: str) -> int:
    """A hash that, unlike Python's own, is the same in every process."""
    return hash((crc32(name.encode(errors="replace")), len(name)))


def under(step: int, child: int) -> int:
    """The meaning of a step with its argument, whether a word triggered the step or not."""
    return step + hash((step, child))


def inverse(label: str) -> str:
    """The label of the same step, taken the other way; empty if this is not a step's."""
    name, _, out = label.rpartition(":")
    return f"{name}:{3 - int(out)}" if out in ("1", "2") else ""


def image(pairs: Pairs, arguments: int) -> int:
    """The sorts that a relation denotes, given those of its argument."""
    return union(out for out, argument in pairs if argument & arguments)


def domain(pairs: Pairs) -> int:
    return union(argument for _, argument in pairs)


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)
