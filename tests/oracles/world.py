"""A knowledge base as plain Python sets, and what the operators mean over such sets.

An individual is a `Const`, because Python itself takes True for 1.
"""

import math
import operator
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from hybridsp.kb import KnowledgeBase
from hybridsp.kb.facts import Facts
from hybridsp.logic.terms import Const
from hybridsp.logic.values import ORDERED_KINDS, Entity, Value, kind_of

Row = tuple[Const, ...]
Result = TypeVar("Result")

ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


@dataclass(frozen=True)
class World:
    entities: frozenset[Const]
    facts: Mapping[str, frozenset[Row]]

    @classmethod
    def of(
        cls, entities: Iterable[Entity], facts: Mapping[str, Iterable[Iterable[Value]]]
    ) -> "World":
        rows = {name: frozenset(tuple(map(Const, row)) for row in facts[name]) for name in facts}
        return cls(frozenset(map(Const, entities)), rows)

    def individuals(self) -> frozenset[Const]:
        return self.entities.union(*(row for rows in self.facts.values() for row in rows))

    def knowledge_base(self) -> KnowledgeBase:
        facts = Facts()
        for entity in sorted(self.entities, key=repr):
            assert isinstance(entity.value, Entity)
            facts.labels[entity.value] = entity.value.id
        for name, rows in self.facts.items():
            for row in sorted(rows, key=repr):
                facts.add(name, *(individual.value for individual in row))
        return KnowledgeBase(facts)


class Universe:
    """A finite stand-in for all values: the known ones, and every one that an aggregate gives."""

    def __init__(self, individuals: Iterable[Const]) -> None:
        self.individuals = frozenset(individuals)
        self._computed: set[Const] = set()

    def settle(self, evaluate: Callable[[], Result]) -> Result:
        """Evaluate again until no new value turns up."""
        while True:
            result = evaluate()
            if self._computed <= self.individuals:
                return result
            self.individuals |= self._computed

    def aggregate(self, name: str, rows: Collection[Row]) -> Const | None:
        values = [_plain(row[-1]) for row in rows]
        if not values and name not in ("count", "sum"):
            return None
        if name == "count":
            result = Const(len(values))
        elif name in ("min", "max"):
            result = Const(min(values) if name == "min" else max(values))
        else:
            total = math.fsum(values) / (len(values) if name == "average" else 1)
            result = Const(float(f"{total:.15g}"))
        self._computed.add(result)
        return result


def compare(name: str, left: Const | None, right: Const | None) -> bool:
    if left is None or right is None:
        return False
    if name == "=":
        return left == right
    comparable = kind_of(left.value) == kind_of(right.value) in ORDERED_KINDS
    return comparable and ORDERS[name](_plain(left), _plain(right))


def best_degrees(pairs: Collection[Row], largest: bool) -> dict[Const, Any]:
    best = max if largest else min
    return {member: best(_plain(d) for m, d in pairs if m == member) for member, _ in pairs}


def winners(pairs: Collection[Row], largest: bool, rank: int) -> set[Const]:
    degrees = best_degrees(pairs, largest)
    podium = sorted(set(degrees.values()), reverse=largest)
    return {member for member in degrees if podium.index(degrees[member]) == rank - 1}


def leaders(pairs: Collection[Row], largest: bool, count: int) -> set[Const]:
    degrees = best_degrees(pairs, largest)
    queue = sorted(degrees.values(), reverse=largest)
    return {member for member in degrees if queue.index(degrees[member]) < count}


def quantify(name: str, restrictor: frozenset[Row], scope: frozenset[Row]) -> bool:
    both = len(restrictor & scope)
    return {
        "some": both > 0,
        "no": both == 0,
        "every": both == len(restrictor),
        "most": both > len(restrictor) / 2,
    }[name]


def _plain(individual: Const) -> Any:
    return individual.value
