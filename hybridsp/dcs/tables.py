"""The grammar under one set of weights: each shape's slots, offers and links, worked out once."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import Any, NamedTuple, TypeVar

import numpy as np

from hybridsp.dcs.derivation import Link
from hybridsp.dcs.features import (
    SIDES,
    bridge_features,
    link_features,
    offer_features,
    step_word_features,
    trace_features,
)
from hybridsp.dcs.grammar import Channel, Grammar, Offer, Rule, Slot
from hybridsp.dcs.ports import COLUMNS, Floats
from hybridsp.dcs.shapes import Shape, symbol, under
from hybridsp.scoring import Weights

_SORT_BITS = 48  # what a float holds exactly, with room to spare
_MAX_LINKS = 60_000  # at about 500 bytes each
_MAX_OFFERS = 300_000  # at about 70 bytes each

Part = TypeVar("Part")


class ScoredLink(NamedTuple):
    link: Link
    score: float
    """Of what the slot's and offer's own scores leave out."""
    salts: tuple[int, ...]
    """What the offer adds to the child's meaning, innermost first."""
    rule_salt: int

    def meaning(self, head: int, child: int) -> int:
        """Joins add, so their order is lost; a trace adds what its triggered twin would."""
        for salt in self.salts:
            child = under(salt, child)
        if self.link.slot.rule is Rule.RESTRICT:
            return head + child
        if self.link.slot.rule is Rule.FILL:
            return head + hash((self.rule_salt, child))
        return hash((head, self.rule_salt, child))


class Tables:
    def __init__(self, grammar: Grammar, weights: Weights) -> None:
        self.grammar = grammar
        self.weights = weights
        self._slots: list[tuple[Shape, Slot]] = []
        self._offers: list[Offer] = []
        self._children: list[Shape] = []
        """Which makes each offer."""
        self._parts: dict[Any, Any] = {}
        self._trace_scores = [weights.score(trace_features(trace)) for trace in grammar.traces]
        self._steps = list(dict.fromkeys(chain.from_iterable(grammar.traces)))
        numbers = {step: number for number, step in enumerate(self._steps)}
        self._steps_of_traces = np.zeros((len(numbers), len(grammar.traces)))
        for column, trace in enumerate(grammar.traces):
            np.add.at(self._steps_of_traces[:, column], [numbers[step] for step in trace], 1)
        self.slot_rows = cache(self._slot_rows)
        self.offer_rows = cache(self._offer_rows)
        self.link = cache(self._link)
        self._salts = cache(self._salts_of)
        self._symbol = cache(symbol)
        self.trace_word_scores = lru_cache(1 << 12)(self._trace_word_scores)

    @property
    def is_full(self) -> bool:
        """Charts know slots and offers by number, so tables can only be dropped as a whole."""
        return len(self._offers) > _MAX_OFFERS or self.link.cache_info().currsize > _MAX_LINKS

    def _shared(self, part: Part) -> Part:
        """One copy of each: links are many, but the shapes and features that they have are few."""
        shared: Part = self._parts.setdefault(part, part)
        return shared

    def _slot_rows(self, head: Shape) -> Floats:
        rows = []
        for slot in self.grammar.slots(head):
            rows.append((0.0, _fold(slot.sorts), slot.channels, len(self._slots), 0))
            self._slots.append((head, slot))
        return _table(rows)

    def _offer_rows(self, child: Shape) -> Floats:
        rows = []
        for offer in self.grammar.offers(child):
            trace = offer.trace_number
            score = self.weights.score(offer_features(child, offer)) + self._trace_scores[trace]
            rows.append((score, _fold(offer.sorts), offer.channel, len(self._offers), trace))
            self._offers.append(self._shared(offer))
            self._children.append(child)
        return _table(rows)

    def _link(self, slot_number: int, offer_number: int, side: str) -> ScoredLink | None:
        head, slot = self._slots[slot_number]
        child, offer = self._children[offer_number], self._offers[offer_number]
        shape = self.grammar.combine(head, slot, child, offer)
        if shape is None:
            return None
        own = tuple(link_features(head, slot, child, offer, side, self.grammar.world.things))
        own = self._parts.get(own) or self._shared(tuple(map(self._shared, own)))
        link = Link(slot, offer, side, self._shared(shape), own)
        rule = head.label if slot.rule is Rule.FILL else slot.rule
        salts = self._salts(offer_number)
        return ScoredLink(link, self.weights.score(own), salts, self._symbol(rule))

    def _salts_of(self, offer_number: int) -> tuple[int, ...]:
        child, offer = self._children[offer_number], self._offers[offer_number]
        names = [
            *(["relational"] if offer.channel is Channel.RELATIONAL else []),
            *([f"X {child.pending}"] if offer.executed else []),
            *(step.label for step in reversed(offer.trace)),
            *(["other"] if offer.other else []),
        ]
        return self._shared(tuple(map(self._symbol, names)))

    def _trace_word_scores(self, stem: str, kind: str) -> Floats:
        """By side and trace. The first trace is the empty one."""
        score = self.weights.score
        by_step = [
            [score(step_word_features(stem, s, step)) for step in self._steps] for s in SIDES
        ]
        scores: Floats = np.array(by_step) @ self._steps_of_traces
        for row, side in zip(scores, SIDES, strict=True):
            row[0] += score(bridge_features(stem, kind, side, is_traced=False))
            row[1:] += score(bridge_features(stem, kind, side, is_traced=True))
        return scores


def _fold(sorts: int) -> int:
    """Past this many sorts some share a bit. That only lets through pairs that `link` refuses."""
    folded = 0
    while sorts:
        sorts, bits = divmod(sorts, 1 << _SORT_BITS)
        folded |= bits
    return folded


def _table(rows: Sequence[tuple[float, ...]]) -> Floats:
    return np.array(rows, np.float64).reshape(-1, len(COLUMNS))
