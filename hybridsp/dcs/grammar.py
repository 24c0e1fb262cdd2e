"""The construction mechanism: how one tree attaches under another, in terms of their shapes.

A head has slots. A dependent makes offers: itself, perhaps executed, perhaps under a trace. A slot
takes an offer of the right channel and sort, and so no tree with an empty abstract denotation is
ever built.
"""

from collections.abc import Iterator, Sequence
from enum import IntFlag, StrEnum, auto
from functools import cache
from typing import NamedTuple

from hybridsp.dcs.shapes import Pending, Role, Shape, domain, image, inverse
from hybridsp.dcs.traces import Trace, find_traces
from hybridsp.dcs.world import AbstractWorld
from hybridsp.logic.operators import AGGREGATES, ORDERINGS, SUPERLATIVES
from hybridsp.logic.trees import Predicate

QUANTIFIERS = ("no", "every", "most")
ROOT = Shape(Role.ROOT, "root", "root")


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
    RANK_TOTAL = "rank total"  # most + points, of a team whose players score them
    SUMMARISE = "summarise"  # average + age, to be ranked or bounded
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
    trace: Trace = ()
    trace_number: int = 0
    executed: bool = False
    other: bool = False
    """A path that leaves a constant and comes back leaves that constant out: "other than"."""


_SETS = Channel.DIRECT | Channel.TRACED
_NOUNS = Channel.DIRECT | Channel.RELATIONAL
_OF_GROUPS = ("count", "total", "summary")
_COUNTING = (Rule.RANK_COUNT, Rule.BOUND_COUNT, Rule.COMPARE_COUNT)


class Grammar:
    def __init__(self, world: AbstractWorld, predicates: Sequence[Predicate]) -> None:
        self.world = world
        self.traces = [(), *find_traces(world, predicates)]
        self._reach = cache(self._traces_from)

    def slots(self, head: Shape) -> Iterator[Slot]:
        world = self.world
        match head.role:
            case Role.SET | Role.RELATION if head.pending in (Pending.NONE, Pending.SCOPED):
                if things := head.sorts & world.things:
                    yield Slot(Rule.RESTRICT, _SETS | Channel.MARKED, things)
                if head.role is Role.RELATION:
                    channels = _SETS | Channel.MARKED if head.pending is Pending.NONE else _SETS
                    yield Slot(Rule.FILL, channels, domain(head.pairs))
                elif head.category == "#number":
                    yield Slot(Rule.BOUND_COUNT, _NOUNS, world.things)
            case Role.OPERATOR:
                yield from self._operator_slots(head.label)
            case Role.COMPARISON:
                yield Slot(Rule.STANDARD, _SETS, head.sorts)
                yield Slot(Rule.THRESHOLD, Channel.DIRECT, domain(head.pairs))
            case Role.COUNT_COMPARISON:
                yield Slot(Rule.STANDARD, Channel.DIRECT, world.things)
            case Role.BOUND:
                yield Slot(Rule.BOUND, Channel.MEASURE, world.things)
                if head.sorts & world.numbers:
                    yield Slot(Rule.BOUND_COUNT, _NOUNS, world.things)
            case Role.ALTERNATIVE:
                yield Slot(Rule.EITHER, Channel.DIRECT, head.sorts)
                yield Slot(Rule.BOTH, Channel.DIRECT, head.sorts)
            case Role.ROOT:
                yield Slot(Rule.ANSWER, _SETS | Channel.QUANTITY, world.anything)
                yield Slot(Rule.TRUTH, Channel.DIRECT | Channel.MARKED, world.things)

    def _operator_slots(self, name: str) -> Iterator[Slot]:
        entities = self.world.things
        if name == "count":
            yield Slot(Rule.AGGREGATE, Channel.DIRECT, entities)
        elif name in AGGREGATES:
            values = self.world.ordered if name in ("min", "max") else self.world.numbers
            yield Slot(Rule.AGGREGATE, Channel.QUANTITY, values)
            if name not in ("min", "max"):
                yield Slot(Rule.SUMMARISE, Channel.MEASURE, entities)
        elif name in QUANTIFIERS:
            yield Slot(Rule.QUANTIFY, _NOUNS, self.world.anything)
        elif name in SUPERLATIVES:
            yield Slot(Rule.RANK, Channel.MEASURE, entities)
            yield Slot(Rule.RANK_COUNT, _NOUNS, entities)
            yield Slot(Rule.RANK_TOTAL, Channel.MEASURE, entities)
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
        if child.role is Role.SUMMARY:
            yield Offer(Channel.MEASURE, child.sorts)
        if child.role not in (Role.SET, Role.RELATION):
            return
        if child.pending is Pending.NONE:
            # "Has some length" holds of nearly everything, and would only soak up a word.
            if measured := image(child.pairs, self.world.ordered):
                yield Offer(Channel.MEASURE, measured)
            elif child.role is Role.SET or not child.is_quantity:
                yield from self._traced(child)
            if child.role is Role.RELATION and child.sorts & self.world.things and not measured:
                yield Offer(Channel.RELATIONAL, child.sorts & self.world.things)
            if child.is_quantity:
                yield Offer(Channel.QUANTITY, child.sorts)
            return
        if child.pending is not Pending.SCOPED:
            for offer in self._traced(child):
                if not offer.other and offer.sorts & self.world.things:
                    yield offer._replace(channel=Channel.MARKED)
        if child.pending is not Pending.HERE or child.mark in SUPERLATIVES:
            yield from (offer._replace(executed=True) for offer in self._traced(child))

    def _traced(self, child: Shape) -> Iterator[Offer]:
        for offer in self._reach(child.sorts):
            if not offer.trace or child.fits(offer.trace[-1].label):
                yield offer
                returns = child.origin & offer.sorts & self.world.entities
                if returns and child.hops + len(offer.trace) == 2:
                    yield offer._replace(other=True)

    def _traces_from(self, start: int) -> list[Offer]:
        offers = []
        for number, trace in enumerate(self.traces):
            sorts = start
            for step in reversed(trace):
                sorts = sorts and image(step.pairs, sorts)
            if sorts:
                channel = Channel.TRACED if trace else Channel.DIRECT
                offers.append(Offer(channel, sorts, trace, number))
        return offers

    def combine(self, head: Shape, slot: Slot, child: Shape, offer: Offer) -> Shape | None:
        """The shape of the head with the child in one of its slots; None if that means nothing."""
        sorts = slot.sorts & offer.sorts
        if not sorts or not _suits(head, slot.rule, child, offer):
            return None
        like_child = Shape(Role.SET, child.label, child.category, sorts)
        marked = like_child._replace(pending=Pending.HERE)
        if offer.channel is Channel.RELATIONAL:
            owners = domain(child.pairs)
            marked = marked._replace(
                label=inverse(child.label), sorts=owners, pending=Pending.RISING
            )
        match slot.rule:
            case Rule.RESTRICT | Rule.FILL:
                return self._join(head, slot.rule, child, offer, sorts)
            case Rule.AGGREGATE if head.label == "count":
                return Shape(Role.SET, head.label, "count", self.world.numbers)
            case Rule.AGGREGATE:
                return Shape(Role.SET, head.label, "aggregate", sorts)
            case Rule.SUMMARISE:
                return Shape(Role.SUMMARY, child.label, "summary", sorts, child.pairs)
            case Rule.RANK | Rule.BOUND if child.role is Role.SUMMARY:
                return marked._replace(mark=f"{head.label} summary")
            case Rule.QUANTIFY | Rule.RANK:
                return marked._replace(mark=head.label)
            case Rule.RANK_TOTAL:
                return marked._replace(mark=f"{head.label} total")
            case Rule.RANK_COUNT | Rule.BOUND_COUNT:
                return marked._replace(mark=f"{head.label} count")
            case Rule.COMPARE:
                pairs = tuple(pair for pair in child.pairs if pair[1] & self.world.ordered)
                return like_child._replace(role=Role.COMPARISON, pairs=pairs, mark=head.label)
            case Rule.COMPARE_COUNT:
                return like_child._replace(role=Role.COUNT_COMPARISON, mark=f"{head.label} count")
            case Rule.STANDARD if head.role is Role.COUNT_COMPARISON:
                return head._replace(role=Role.SET, pending=Pending.HERE)
            case Rule.THRESHOLD if head.role is Role.OPERATOR:
                return _bound(head, child, sorts)
            case Rule.STANDARD | Rule.THRESHOLD:
                return Shape(Role.SET, head.label, head.category, head.sorts)
            case Rule.BOUND:
                measured = image(child.pairs, head.sorts)
                return like_child._replace(sorts=measured) if measured else None
            case Rule.ALTERNATIVE:
                return like_child._replace(role=Role.ALTERNATIVE, measures=child.measures)
            case Rule.EITHER:
                sorts = child.sorts | head.sorts
                return Shape(Role.SET, child.label, "choice", sorts, measures=child.measures)
            case Rule.BOTH:
                return marked._replace(mark="every")
        return self._root(slot.rule, child, offer, sorts)

    def _root(self, rule: Rule, child: Shape, offer: Offer, sorts: int) -> Shape | None:
        if rule is Rule.TRUTH:
            if offer.channel is Channel.MARKED and child.mark not in QUANTIFIERS:
                return None
        elif offer.channel is Channel.QUANTITY and child.role is Role.SET:
            return None  # it is offered as a set too
        elif child.is_constant and not offer.trace:
            return None  # no question is answered by the name that it gives
        elif offer.trace or child.category != "class":
            sorts &= ~self.world.events  # what has no name is an answer only if it is asked for
        category = child.category if child.category in ("count", "aggregate") else "members"
        return (
            Shape(Role.ROOT, rule, "traced" if offer.trace else category, sorts) if sorts else None
        )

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
        if not joined.sorts & self.world.things or (_ranks(head) and _ranks(child)):
            return None
        counts_itself = child.pending is Pending.HERE and child.mark.endswith(_OF_GROUPS)
        if counts_itself and rule is Rule.RESTRICT and not offer.trace:
            return None
        pending = Pending.RISING if rule is Rule.FILL else Pending.SCOPED
        mark = head.mark if _ranks(head) else child.mark
        return joined._replace(pending=pending, mark=mark, origin=0, hops=0)


def _suits(head: Shape, rule: Rule, child: Shape, offer: Offer) -> bool:
    """What sorts leave open: which measures go with a value or an adjective, and what is summed."""
    if child.is_constant and rule in (*_COUNTING, Rule.AGGREGATE):
        return False
    if child.role is Role.SUMMARY and rule not in (Rule.RANK, Rule.BOUND):
        return False
    if rule is Rule.AGGREGATE and head.mark:  # the third highest price is no maximum
        return False
    if rule in (Rule.RANK_TOTAL, Rule.SUMMARISE) and not child.category.startswith("number"):
        return False
    if offer.channel in (Channel.MEASURE, Channel.QUANTITY):
        return head.fits(child.label)
    if rule in _COUNTING:
        return head.measures is None or head.category in ("#number", "bound #number")
    takes_value = rule is Rule.FILL or (rule is Rule.THRESHOLD and head.role is Role.COMPARISON)
    return not takes_value or bool(offer.trace) or child.fits(head.label)


def _bound(operator: Shape, value: Shape, sorts: int) -> Shape:
    limits = [measures for measures in (operator.measures, value.measures) if measures is not None]
    measures = frozenset.intersection(*limits) if limits else None
    # "Older than 30" counts nothing.
    category = f"bound {value.category}" if operator.measures is None else "bound"
    return Shape(Role.BOUND, operator.label, category, sorts, measures=measures)


def _ranks(shape: Shape) -> bool:
    return shape.mark.startswith(SUPERLATIVES)
