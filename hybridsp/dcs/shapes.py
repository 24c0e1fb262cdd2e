"""Abstract denotations: all that the chart needs to know of a tree in order to extend it.

A set of sorts is a bit mask, so that types are checked for many pairs of trees at once.
"""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import reduce
from operator import or_
from typing import NamedTuple

from hybridsp.kb.schema import Schema
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import ORDERED_KINDS, Kind, Sort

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


class Step(NamedTuple):
    """A binary predicate read in one direction."""

    predicate: Predicate
    out: int
    """The component, 1 or 2, that it denotes. The other is its argument."""
    pairs: Pairs

    @property
    def label(self) -> str:
        return f"{self.predicate.name}:{self.out}"


def inverse(label: str) -> str:
    """The label of the same step, taken the other way; empty if this is not a step's."""
    name, _, out = label.rpartition(":")
    return f"{name}:{3 - int(out)}" if out in ("1", "2") else ""


def image(pairs: Pairs, arguments: int) -> int:
    """The sorts that a relation denotes, given those of its argument."""
    return _union(out for out, argument in pairs if argument & arguments)


def domain(pairs: Pairs) -> int:
    return _union(argument for _, argument in pairs)


def _union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


class AbstractWorld:
    """The knowledge base with each value replaced by its sort."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._bits = {sort: 1 << place for place, sort in enumerate(schema.sorts)}
        self.anything = self.mask(schema.sorts)
        self.entities = self.mask(sort for sort in schema.sorts if sort.kind is Kind.ENTITY)
        self.events = self.mask(schema.events)
        self.ordered = self.mask(map(Sort.whole, ORDERED_KINDS))
        self.numbers = self.mask([Sort.whole(Kind.NUMBER)])

    def mask(self, sorts: Iterable[Sort]) -> int:
        return _union(self._bits[sort] for sort in sorts)

    def sorts(self, mask: int) -> list[Sort]:
        return [sort for sort, bit in self._bits.items() if bit & mask]

    def members(self, predicate: Predicate) -> int:
        return self.mask(row[0] for row in self._schema.signatures[predicate])

    def steps(self, predicate: Predicate) -> tuple[Step, Step]:
        pairs = [(self._bits[a], self._bits[b]) for a, b in self._schema.signatures[predicate]]
        return Step(predicate, 1, tuple(pairs)), Step(predicate, 2, tuple(p[::-1] for p in pairs))

    def traces(self, predicates: Sequence[Predicate]) -> list[tuple[Step, ...]]:
        """The joins that need no word: one step in the schema graph, or two through an event."""
        steps = [step for p in predicates if p.arity == 2 for step in self.steps(p)]
        return [(step,) for step in steps] + [
            (outer, inner)
            for outer in steps
            for inner in steps
            if domain(outer.pairs) & image(inner.pairs, self.anything) & self.events
            and outer.predicate != inner.predicate
            and (image(outer.pairs, self.events) | domain(inner.pairs)) & self.entities
        ]
