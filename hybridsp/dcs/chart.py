"""The chart: for each span, the best trees whose first and last words are the span's own.

Slots and offers are paired in arrays, by the part of the score that each has alone. Only the best
pairs become derivations and get the rest of their score.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import accumulate
from operator import attrgetter
from weakref import proxy

import numpy as np

from hybridsp.dcs.derivation import Derivation, Link
from hybridsp.dcs.features import (
    LEFT,
    RIGHT,
    SAME,
    SIDES,
    bridge_features,
    offer_features,
    skip_features,
    slot_word_features,
    step_word_features,
    trace_features,
)
from hybridsp.dcs.grammar import ROOT, Channel, Rule
from hybridsp.dcs.leaves import Leaves
from hybridsp.dcs.ports import CHANNELS, SCORE, TRACE, Ports, fitting
from hybridsp.dcs.shapes import Pending, Role, Shape
from hybridsp.dcs.tables import ScoredLink, Tables
from hybridsp.dcs.wholes import RootFeatures
from hybridsp.lexicon import Trigger
from hybridsp.lexicon.coverage import Coverage
from hybridsp.lexicon.phrasing import Phrasing
from hybridsp.scoring import Feature

Span = tuple[int, int]

# Work grows with the cube of the phrases in play, so a long question keeps its most telling ones.
_MAX_PHRASES = 14
_PAIRS_PER_PLACE = 2
_OFFERS_PER_PLACE = 4
_FINALISTS_PER_PLACE = 10
_FINAL_MARGIN = 1.3  # the features of the finished form have yet to speak
_KEEPING_THE_ANCHOR = (Rule.RESTRICT, Rule.FILL, Rule.STANDARD, Rule.THRESHOLD)


@dataclass(frozen=True)
class Beam:
    width: int
    """Trees kept for a span."""
    margin: float
    """How far a tree's score may lie below the best one's."""


class Chart:
    def __init__(
        self, phrasing: Phrasing, triggers: Sequence[Trigger], tables: Tables, beam: Beam
    ) -> None:
        self.coverage = Coverage(phrasing)
        self._tables = tables
        self._beam = beam
        stems = (token.stem for token in phrasing.question.tokens)
        self._words = list(zip(stems, phrasing.classes, strict=True))
        self._skips = skip_features(phrasing)
        self._skipped = [0.0, *accumulate(map(tables.weights.score, self._skips))]
        by_word = np.array([tables.trace_word_scores(*word) for word in self._words])
        self._traced = np.concatenate([np.zeros_like(by_word[:1]), by_word.cumsum(axis=0)])
        self._root_features = RootFeatures(phrasing, tables.grammar.world)
        self._slots: dict[Span, Ports] = {}
        self._offers: dict[Span, Ports] = {}
        weak = proxy(self)  # a cycle would keep each chart until a full garbage collection
        self._pool = cache(partial(Chart._pool_offers, weak))
        self._slot_word_score = cache(partial(Chart._score_slot_words, weak))
        self._root_score = cache(partial(Chart._score_root, weak))
        self._fill(self._choose_leaves(triggers))

    def finish(self, limit: int = sys.maxsize) -> list[Derivation]:
        """At most so many derivations of the whole question, the best first."""
        size = len(self._words)
        pools = [
            self._skipping(offers, SAME, [(0, start), (end, size)])
            for (start, end), offers in self._offers.items()
        ]
        root = Ports.of([Derivation(0.0, 0, ROOT, 0, size, 0)], self._tables.slot_rows)
        count = min(limit, _FINALISTS_PER_PLACE * self._beam.width)
        found = self._pair(
            [(root, Ports.best_of(pools), SAME)], count, self._beam.margin * _FINAL_MARGIN
        )
        return sorted(found, key=attrgetter("score"), reverse=True)

    def features(self, derivation: Derivation) -> Iterator[Feature]:
        """All that the derivation's score is the weight of."""
        step = derivation.step
        if step:
            yield from step.features
        if not isinstance(step, Link):
            return
        head, child = derivation.parts
        yield from self.features(head)
        yield from self.features(child)
        side, trace = step.side, step.offer.trace
        yield from offer_features(child.shape, step.offer)
        yield from trace_features(trace)
        if head.shape is ROOT:
            yield from self._root_features(step.shape, child.anchor)
        for start, end in _gaps(head, child):
            for place in range(start, end):
                stem, kind = self._words[place]
                yield from self._skips[place]
                yield from bridge_features(stem, kind, side, is_traced=bool(trace))
                for part in trace:
                    yield from step_word_features(stem, side, part)
                if head.shape is not ROOT:
                    yield from slot_word_features(
                        stem, kind, side, head.shape.names, step.slot.rule
                    )

    def _choose_leaves(self, triggers: Sequence[Trigger]) -> dict[Span, list[Derivation]]:
        tables = self._tables
        cells: dict[Span, list[Derivation]] = defaultdict(list)
        for leaf in Leaves(self.coverage.phrasing, tables.grammar.world).derive(
            triggers, tables.weights
        ):
            cells[leaf.start, leaf.end].append(leaf)
        gains = {}
        for (start, end), cell in list(cells.items()):
            cell += self._graded(cell, cells.get((end - 1, end), []))
            skipping = self._skipped[end] - self._skipped[start]
            cell[:] = self._best(d for d in cell if d.score >= skipping - self._beam.margin / 2)
            if cell:
                gains[start, end] = cell[0].score - skipping
        telling = sorted(gains, key=gains.__getitem__, reverse=True)[:_MAX_PHRASES]
        return {span: cells[span] for span in sorted(telling)}

    def _graded(self, cell: list[Derivation], last_word: list[Derivation]) -> list[Derivation]:
        """Let "largest" be "most large", and "larger" be "more large"."""
        operators = [leaf for leaf in cell if leaf.shape.role is Role.OPERATOR]
        relations = [leaf for leaf in last_word if leaf.shape.role is Role.RELATION]
        if not operators or not relations:
            return []
        slots = Ports.of(operators, self._tables.slot_rows)
        offers = Ports.of(relations, self._tables.offer_rows)
        measures = offers.take(np.flatnonzero(offers.rows[:, CHANNELS] == Channel.MEASURE))
        return self._pair([(slots, measures, SAME)], self._beam.width, self._beam.margin)

    def _fill(self, cells: dict[Span, list[Derivation]]) -> None:
        starts, ends = (sorted({span[side] for span in cells}) for side in (0, 1))
        spans = sorted(((i, j) for i in starts for j in ends if i < j), key=lambda s: s[1] - s[0])
        for start, end in spans:
            splits = [
                (self._slots[start, cut], self._pool(cut, end, RIGHT), RIGHT)
                for cut in ends
                if cut < end and (start, cut) in self._slots
            ] + [
                (self._slots[cut, end], self._pool(start, cut, LEFT), LEFT)
                for cut in starts
                if cut > start and (cut, end) in self._slots
            ]
            found = self._pair(splits, _PAIRS_PER_PLACE * self._beam.width, self._beam.margin)
            if cell := self._best([*cells.get((start, end), ()), *found]):
                self._slots[start, end] = Ports.of(cell, self._tables.slot_rows)
                self._offers[start, end] = Ports.of(cell, self._tables.offer_rows)

    def _pool_offers(self, start: int, end: int, side: str) -> Ports:
        """The offers that reach the span's outer edge, with the words up to the head skipped."""
        pools = []
        for cut in range(start, end):
            span, gap = (cut, end), (start, cut)
            if side == LEFT:
                span, gap = (start, cut + 1), (cut + 1, end)
            if span in self._offers:
                pools.append(self._skipping(self._offers[span], side, [gap]))
        return Ports.best_of(pools, _OFFERS_PER_PLACE * self._beam.width)

    def _skipping(self, offers: Ports, side: str, gaps: Iterable[Span]) -> Ports:
        rows = offers.rows.copy()
        traces, number = rows[:, TRACE].astype(np.intp), SIDES.index(side)
        for start, end in gaps:
            by_trace = self._traced[end, number] - self._traced[start, number]
            rows[:, SCORE] += by_trace[traces] + (self._skipped[end] - self._skipped[start])
        return Ports(rows, offers.owners)

    def _pair(
        self, splits: Sequence[tuple[Ports, Ports, str]], count: int, margin: float
    ) -> list[Derivation]:
        """Derivations for the best pairs of a slot and an offer that fit, over all the splits."""
        found = [fitting(slots.rows, offers.rows, count) for slots, offers, _ in splits]
        if not found:
            return []
        pairs = np.concatenate(found)
        split_of = np.arange(len(found)).repeat([len(part) for part in found])
        order = np.argsort(-pairs[:, 0], kind="stable")[:count]
        derivations = []
        floor = -np.inf
        for split, row in zip(split_of[order].tolist(), pairs[order].tolist(), strict=True):
            score, slot_place, slot_number, offer_place, offer_number = row
            if score < floor:
                break
            slots, offers, side = splits[split]
            head, child = slots.owners[int(slot_place)], offers.owners[int(offer_place)]
            if scored := self._tables.link(int(slot_number), int(offer_number), side):
                derivation = self._derive(head, child, scored, score)
                derivations.append(derivation)
                floor = max(floor, derivation.score - margin)
        return derivations

    def _derive(
        self, head: Derivation, child: Derivation, scored: ScoredLink, score: float
    ) -> Derivation:
        link, side, rule = scored.link, scored.link.side, scored.link.slot.rule
        start, end, names = head.start, head.end, head.shape.names
        if side == RIGHT:
            score += self._slot_word_score(end, child.start, side, names, rule)
            end = child.end
        elif side == LEFT:
            score += self._slot_word_score(child.end, start, side, names, rule)
            start = child.start
        elif head.shape is ROOT:
            score += self._root_score(link.shape, child.anchor)
        meaning = scored.meaning(head.meaning, child.meaning)
        anchor = head.anchor if rule in _KEEPING_THE_ANCHOR else child.anchor
        return Derivation(
            score + scored.score, meaning, link.shape, start, end, anchor, link, (head, child)
        )

    def _score_slot_words(
        self, start: int, end: int, side: str, head: tuple[str, str], rule: Rule
    ) -> float:
        return sum(
            self._tables.weights.score(slot_word_features(stem, kind, side, head, rule))
            for stem, kind in self._words[start:end]
        )

    def _score_root(self, shape: Shape, anchor: int) -> float:
        return self._tables.weights.score(self._root_features(shape, anchor))

    def _best(self, derivations: Iterable[Derivation]) -> list[Derivation]:
        """The best derivation of each meaning, within the beam."""
        kept: dict[tuple[int, Role, Pending], Derivation] = {}
        ordered = sorted(derivations, key=attrgetter("score"), reverse=True)
        for derivation in ordered:
            if (
                len(kept) == self._beam.width
                or derivation.score < ordered[0].score - self._beam.margin
            ):
                break
            shape = derivation.shape
            kept.setdefault((derivation.meaning, shape.role, shape.pending), derivation)
        return list(kept.values())


def _gaps(head: Derivation, child: Derivation) -> list[Span]:
    if head.shape is ROOT:
        return [(0, child.start), (child.end, head.end)]
    return [(head.end, child.start), (child.end, head.start)]
