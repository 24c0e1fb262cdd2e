"""The construction mechanism: how one tree attaches under another, in terms of their shapes.

A head has slots. A dependent makes offers: itself, perhaps executed, perhaps under a trace. A slot
takes an offer of the right channel and sort, and so no tree with an empty abstract denotation is
ever built.
"""

from collections.abc import Iterator, Sequence
from enum import IntFlag, StrEnum, auto
from typing import NamedTuple

from hybridsp.dcs.shapes import AbstractWorld, Pending, Role, Shape, Step, domain, image, inverse
from hybridsp.logic.operators import AGGREGATES, ORDERINGS, SUPERLATIVES
from hybridsp.logic.trees import Predicate

QUANTIFIERS = ("no", "every", "most")
ROOT = Shape(Role.ROOT, "root")


class Channel(IntFlag):
    DIRECT = auto()  # a set
    TRACED = auto()  # a set, under a trace
    MARKED = auto()  # either, with a mark that the head takes over
    MEASURE = auto()  # things, with an ordered value that is still open
    QUANTITY = auto()  # ordered values, with the things that have them
    RELATIONAL = auto()  # a noun such as "neighbours", which brings its own join to its owner


class Rule(StrEnum):
    RESTRICT = "restrict"  # major + cities
    FILL = "fill"  # capital + of Ohio
    AGGREGATE = "aggregate"  # how many + cities; total + area
    QUANTIFY = "quantify"  # no + rivers
    RANK = "rank"  # most + populous
    RANK_COUNT = "rank count"  # most + rivers
    COMPARE = "compare"  # more + populous
    COMPARE_COUNT = "compare count"  # more + rivers
    STANDARD = "standard"  # more populous + than Ohio
    THRESHOLD = "threshold"  # more populous + than 500; more + than 500
    BOUND = "bound"  # more than 500 + people
    BOUND_COUNT = "bound count"  # more than 2 + rivers; 2 + rivers
    ALTERNATIVE = "alternative"  # or + Ohio
    EITHER = "either"  # Utah + or Ohio
    BOTH = "both"  # Utah + and Ohio, as "every one of"
    ANSWER = "answer"
    TRUTH = "truth"


class Slot(NamedTuple):
    rule: Rule
    channels: Channel
    sorts: int


class Offer(NamedTuple):
    channel: Channel
    sorts: int
    trace: tuple[Step, ...] = ()
    """Outermost step first."""
    executed: bool = False
    other: bool = False
    """A path that leaves a constant and comes back leaves that constant out: "other than"."""


_SETS = Channel.DIRECT | Channel.TRACED
_NOUNS = Channel.DIRECT | Channel.RELATIONAL
_COUNTING = (Rule.RANK_COUNT, Rule.BOUND_COUNT, Rule.COMPARE_COUNT)


class Grammar:
    def __init__(self, world: AbstractWorld, predicates: Sequence[Predicate]) -> None:
        self.world = world
        self.traces = [(), *world.traces(predicates)]

    def slots(self, head: Shape) -> Iterator[Slot]:
        world = self.world
        match head.role:
            case Role.SET | Role.RELATION if head.pending in (Pending.NONE, Pending.SCOPED):
                if entities := head.sorts & world.entities:
                    yield Slot(Rule.RESTRICT, _SETS | Channel.MARKED, entities)
                if head.role is Role.RELATION:
                    channels = _SETS | Channel.MARKED if head.pending is Pending.NONE else _SETS
                    yield Slot(Rule.FILL, channels, domain(head.pairs))
                elif head.is_constant and head.sorts == world.numbers:
                    yield Slot(Rule.BOUND_COUNT, _NOUNS, world.entities)
            case Role.OPERATOR:
                yield from self._operator_slots(head.label)
            case Role.COMPARISON:
                yield Slot(Rule.STANDARD, _SETS, head.sorts)
                yield Slot(Rule.THRESHOLD, Channel.DIRECT, domain(head.pairs))
            case Role.COUNT_COMPARISON:
                yield Slot(Rule.STANDARD, Channel.DIRECT, world.entities)
            case Role.BOUND:
                yield Slot(Rule.BOUND, Channel.MEASURE, world.entities)
                if head.sorts & world.numbers:
                    yield Slot(Rule.BOUND_COUNT, _NOUNS, world.entities)
            case Role.ALTERNATIVE:
                yield Slot(Rule.EITHER, Channel.DIRECT, head.sorts)
                yield Slot(Rule.BOTH, Channel.DIRECT, head.sorts)
            case Role.ROOT:
                yield Slot(Rule.ANSWER, _SETS | Channel.QUANTITY, world.anything & ~world.events)
                yield Slot(Rule.TRUTH, Channel.DIRECT | Channel.MARKED, world.entities)

    def _operator_slots(self, name: str) -> Iterator[Slot]:
        entities = self.world.entities
        if name == "count":
            yield Slot(Rule.AGGREGATE, Channel.DIRECT, entities)
        elif name in AGGREGATES:
            values = self.world.ordered if name in ("min", "max") else self.world.numbers
            yield Slot(Rule.AGGREGATE, Channel.QUANTITY, values)
        elif name in QUANTIFIERS:
            yield Slot(Rule.QUANTIFY, _NOUNS, self.world.anything)
        elif name in SUPERLATIVES:
            yield Slot(Rule.RANK, Channel.MEASURE, entities)
            yield Slot(Rule.RANK_COUNT, _NOUNS, entities)
            yield Slot(Rule.AGGREGATE, Channel.QUANTITY, self.world.ordered)
        elif name in ORDERINGS:
            yield Slot(Rule.COMPARE, Channel.MEASURE, entities)
            yield Slot(Rule.THRESHOLD, Channel.DIRECT, self.world.ordered)
            if name in ("<", ">"):
                yield Slot(Rule.COMPARE_COUNT, Channel.DIRECT, entities)
        else:
            yield Slot(Rule.ALTERNATIVE, Channel.DIRECT, self.world.anything)

    def offers(self, child: Shape) -> Iterator[Offer]:
        if child.role is Role.BOUND:
            yield from (offer for offer in self._traced(child) if offer.trace)
        if child.role not in (Role.SET, Role.RELATION):
            return
        if child.pending is Pending.NONE:
            # "Has some length" holds of nearly everything, and would only soak up a word.
            if measured := image(child.pairs, self.world.ordered):
                yield Offer(Channel.MEASURE, measured)
            elif child.role is Role.SET or not child.is_quantity:
                yield from self._traced(child)
            if child.role is Role.RELATION and child.sorts & self.world.entities and not measured:
                yield Offer(Channel.RELATIONAL, child.sorts & self.world.entities)
            if child.is_quantity:
                yield Offer(Channel.QUANTITY, child.sorts)
            return
        if child.pending is not Pending.SCOPED:
            for offer in self._traced(child):
                if not offer.other and offer.sorts & self.world.entities:
                    yield offer._replace(channel=Channel.MARKED)
        if child.pending is not Pending.HERE or child.mark in SUPERLATIVES:
            yield from (offer._replace(executed=True) for offer in self._traced(child))

    def _traced(self, child: Shape) -> Iterator[Offer]:
        for trace in self.traces:
            sorts = child.sorts
            for step in reversed(trace):
                sorts = image(step.pairs, sorts)
            if sorts:
                offer = Offer(Channel.TRACED if trace else Channel.DIRECT, sorts, trace)
                yield offer
                if child.hops + len(trace) == 2 and child.origin & sorts & self.world.entities:
                    yield offer._replace(other=True)

    def combine(self, head: Shape, slot: Slot, child: Shape, offer: Offer) -> Shape | None:
        """The shape of the head with the child in one of its slots; None if that means nothing."""
        sorts = slot.sorts & offer.sorts
        if not sorts or (child.is_constant and slot.rule in (*_COUNTING, Rule.AGGREGATE)):
            return None
        marked = Shape(Role.SET, child.label, sorts, pending=Pending.HERE)
        if offer.channel is Channel.RELATIONAL:
            owners = domain(child.pairs)
            marked = Shape(Role.SET, inverse(child.label), owners, pending=Pending.RISING)
        match slot.rule:
            case Rule.RESTRICT | Rule.FILL:
                return self._join(head, slot.rule, child, offer, sorts)
            case Rule.AGGREGATE:
                values = self.world.numbers if head.label == "count" else sorts
                return Shape(Role.SET, head.label, values)
            case Rule.QUANTIFY | Rule.RANK:
                return marked._replace(mark=head.label)
            case Rule.RANK_COUNT | Rule.BOUND_COUNT:
                return marked._replace(mark=f"{head.label} count")
            case Rule.COMPARE:
                pairs = tuple(pair for pair in child.pairs if pair[1] & self.world.ordered)
                return Shape(Role.COMPARISON, child.label, sorts, pairs, mark=head.label)
            case Rule.COMPARE_COUNT:
                return Shape(Role.COUNT_COMPARISON, child.label, sorts, mark=f"{head.label} count")
            case Rule.STANDARD if head.role is Role.COUNT_COMPARISON:
                return head._replace(role=Role.SET, pending=Pending.HERE)
            case Rule.THRESHOLD if head.role is Role.OPERATOR:
                return Shape(Role.BOUND, head.label, sorts)
            case Rule.STANDARD | Rule.THRESHOLD:
                return Shape(Role.SET, head.label, head.sorts)
            case Rule.BOUND:
                measured = image(child.pairs, head.sorts)
                return Shape(Role.SET, child.label, measured) if measured else None
            case Rule.ALTERNATIVE:
                return Shape(Role.ALTERNATIVE, child.label, sorts)
            case Rule.EITHER:
                return Shape(Role.SET, child.label, child.sorts | head.sorts)
            case Rule.BOTH:
                return marked._replace(mark="every")
            case Rule.ANSWER if offer.channel is Channel.QUANTITY and child.role is Role.SET:
                return None  # it is offered as a set too
            case Rule.ANSWER if child.is_constant and not offer.trace:
                return None  # no question is answered by the name that it gives
            case Rule.TRUTH if offer.channel is Channel.MARKED and child.mark not in QUANTIFIERS:
                return None
        return Shape(Role.ROOT, slot.rule, sorts)

    def _join(
        self, head: Shape, rule: Rule, child: Shape, offer: Offer, sorts: int
    ) -> Shape | None:
        if head.is_constant and child.is_constant and not offer.trace:
            return None
        if rule is Rule.FILL:
            joined = head._replace(role=Role.SET, sorts=image(head.pairs, sorts), pairs=())
        else:
            pairs = tuple(pair for pair in head.pairs if pair[0] & sorts)
            joined = head._replace(sorts=sorts, pairs=pairs)
        hops = child.hops + len(offer.trace) + (rule is Rule.FILL)
        if child.origin & self.world.entities and not (head.origin or offer.other) and hops <= 2:
            joined = joined._replace(origin=child.origin, hops=hops)
        if offer.channel is not Channel.MARKED:
            return joined
        if not joined.sorts & self.world.entities or (_ranks(head) and _ranks(child)):
            return None
        counts_itself = child.pending is Pending.HERE and child.mark.endswith("count")
        if counts_itself and rule is Rule.RESTRICT and not offer.trace:
            return None
        pending = Pending.RISING if rule is Rule.FILL else Pending.SCOPED
        mark = head.mark if _ranks(head) else child.mark
        return joined._replace(pending=pending, mark=mark, origin=0, hops=0)


def _ranks(shape: Shape) -> bool:
    return shape.mark.startswith(SUPERLATIVES)
