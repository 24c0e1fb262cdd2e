"""The grammar under one set of weights: each shape's slots, offers and links, worked out once."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from hybridsp.dcs.derivation import Link
from hybridsp.dcs.features import (
    SIDES,
    link_features,
    offer_features,
    trace_word_features,
)
from hybridsp.dcs.grammar import Channel, Grammar, Offer, Rule, Slot
from hybridsp.dcs.leaves import symbol
from hybridsp.dcs.ports import COLUMNS, Floats
from hybridsp.dcs.shapes import Shape
from hybridsp.scoring import Weights

_SORT_BITS = 48  # what a float holds exactly, with room to spare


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
            child = salt + hash((salt, child))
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
        self._offers: list[tuple[Shape, Offer]] = []
        self._trace_numbers = {trace: number for number, trace in enumerate(grammar.traces)}
        self.slot_rows = cache(self._slot_rows)
        self.offer_rows = cache(self._offer_rows)
        self.link = cache(self._link)
        self.trace_word_scores = cache(self._trace_word_scores)

    def _slot_rows(self, head: Shape) -> Floats:
        rows = []
        for slot in self.grammar.slots(head):
            rows.append((0.0, _fold(slot.sorts), slot.channels, len(self._slots), 0))
            self._slots.append((head, slot))
        return _table(rows)

    def _offer_rows(self, child: Shape) -> Floats:
        rows = []
        for offer in self.grammar.offers(child):
            score = self.weights.score(offer_features(child, offer))
            trace = self._trace_numbers[offer.trace]
            rows.append((score, _fold(offer.sorts), offer.channel, len(self._offers), trace))
            self._offers.append((child, offer))
        return _table(rows)

    def _link(self, slot_number: int, offer_number: int, side: str) -> ScoredLink | None:
        (head, slot), (child, offer) = self._slots[slot_number], self._offers[offer_number]
        shape = self.grammar.combine(head, slot, child, offer)
        if shape is None:
            return None
        own = tuple(link_features(head, slot, child, offer, side, self.grammar.world.entities))
        link = Link(slot, offer, side, shape, (*own, *offer_features(child, offer)))
        names = [
            *(["relational"] if offer.channel is Channel.RELATIONAL else []),
            *([f"X {child.pending}"] if offer.executed else []),
            *(step.label for step in reversed(offer.trace)),
            *(["other"] if offer.other else []),
        ]
        rule = head.label if slot.rule is Rule.FILL else slot.rule
        return ScoredLink(link, self.weights.score(own), tuple(map(symbol, names)), symbol(rule))

    def _trace_word_scores(self, stem: str) -> Floats:
        """By side and trace."""
        return np.array(
            [
                [
                    self.weights.score(trace_word_features(stem, side, t))
                    for t in self.grammar.traces
                ]
                for side in SIDES
            ]
        )


def _fold(sorts: int) -> int:
    """Past this many sorts some share a bit. That only lets through pairs that `link` refuses."""
    folded = 0
    while sorts:
        sorts, bits = divmod(sorts, 1 << _SORT_BITS)
        folded |= bits
    return folded


def _table(rows: Sequence[tuple[float, ...]]) -> Floats:
    return np.array(rows, np.float64).reshape(-1, len(COLUMNS))
