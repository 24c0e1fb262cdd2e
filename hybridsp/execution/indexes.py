"""The ways into a knowledge base's facts. Each is built when a form first needs it, and kept."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import compress, count
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from hybridsp.execution.aggregates import Floats, numbers_of
from hybridsp.execution.members import Many, Members, codes_of, contains, distinct, from_sorted
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.arrays import Codes, run_starts
from hybridsp.kb.dictionary import Dictionary
from hybridsp.kb.relation import Relation
from hybridsp.logic.trees import Predicate

SMALL = 4096
"""The most rows of a relation that are also held as Python sets."""
_SINGLE_LOOKUPS = 6  # keys that are found sooner one by one than as an array
_BULK = 64  # a search for a key costs as much as so many entries of a table of offsets
_SCAN_SHARE = 6  # reading every row beats an index that leads to more than one row in so many

Pairs = tuple[Codes, Codes]


class Column:
    """One place of a relation, searched by value."""

    def __init__(self, relation: Relation, place: int) -> None:
        self._index = relation.index(place)
        self._keys = self._index.keys.data
        self._offsets: Codes | None = None
        self.fanout = self._index.fanout

    @cached_property
    def members(self) -> Members:
        keys = self._index.keys
        if len(keys) <= SMALL:
            return frozenset(keys.tolist())
        return from_sorted(keys if self.fanout == 1 else keys[run_starts(keys)])

    def rows_of(self, key: int) -> Codes:
        start = bisect_left(keys := self._keys, key)
        end = min(start + 1, len(keys)) if self.fanout == 1 else len(keys)
        return self._index.rows[start : bisect_right(keys, key, start, end)]

    def ranges(self, keys: Codes) -> Pairs:
        """Where each key's rows start in the index, and how many there are."""
        stored = self._index.keys
        if self._offsets is None and len(stored) and len(keys) * _BULK > len(stored) + stored[-1]:
            # A missing value, -1, gets the first offset twice, and a code past the end the last.
            self._offsets = np.concatenate([[0, 0], np.bincount(stored).cumsum()])
        if self._offsets is None:
            starts = stored.searchsorted(keys)
            return starts, stored.searchsorted(keys, "right") - starts
        starts = self._offsets.take(keys + 1, mode="clip")
        return starts, self._offsets.take(keys + 2, mode="clip") - starts

    def rows_in(self, starts: Codes, counts: Codes) -> Pairs:
        """Every row in some ranges, each with the number of its range."""
        if self.fanout == 1:
            owners = counts.nonzero()[0]
            return owners, self._index.rows[starts[owners]]
        owners = np.arange(len(starts)).repeat(counts)
        positions = np.arange(len(owners)) + (starts - counts.cumsum() + counts)[owners]
        return owners, self._index.rows[positions]


class Ranking(NamedTuple):
    """The rows of a link whose targets have a magnitude, from the smallest target up."""

    sources: Codes
    targets: Codes
    magnitudes: Floats
    kinds: list[int]


class Link:
    """A relation of two places, read from one of them, its sources, to the other."""

    def __init__(self, relation: Relation, source: int, dictionary: Dictionary) -> None:
        self._relation = relation
        self._source = source
        self._dictionary = dictionary
        self._sources, self._targets = relation.columns[source], relation.columns[1 - source]
        self.size = len(relation)

    @cached_property
    def column(self) -> Column:
        """The sources."""
        return Column(self._relation, self._source)

    def image(self, sources: Members) -> Members:
        """All that some sources lead to."""
        if self.size <= SMALL:
            adjacent = self._adjacent
            known = sources.codes.tolist() if isinstance(sources, Many) else sources
            return frozenset().union(*filter(None, map(adjacent.get, known)))
        return distinct(self._targets[self._rows(sources)])

    def pairs(self, sources: Members) -> Pairs:
        """The source and the target of each row of some sources."""
        rows = self._rows(sources)
        return self._sources[rows], self._targets[rows]

    def leaders(self, sources: frozenset[int], *, largest: bool) -> frozenset[int]:
        """Of some sources of a small link, those with the largest or the smallest target."""
        order, magnitudes = self._listed_ranking[largest]
        first = next(compress(count(), map(sources.__contains__, order)), None)
        if first is None:
            return frozenset()
        return sources.intersection(order[first : bisect_right(magnitudes, magnitudes[first])])

    @cached_property
    def ranking(self) -> Ranking:
        magnitudes = self._dictionary.magnitudes[self._targets]
        rows = magnitudes.argsort()[: np.count_nonzero(~np.isnan(magnitudes))]
        targets = self._targets[rows]
        kinds = np.bincount(self._dictionary.kinds[targets]).nonzero()[0].tolist()
        return Ranking(self._sources[rows], targets, magnitudes[rows], kinds)

    @cached_property
    def numbers(self) -> Floats:
        """By code, the number of a source that has one target, or NaN. It ends in NaN."""
        numbers = np.full(self._sources.max(initial=0) + 2, np.nan)
        numbers[self._sources] = numbers_of(self._targets, self._dictionary)
        return numbers

    def _rows(self, sources: Members) -> Codes:
        if isinstance(sources, frozenset) and 0 < len(sources) <= _SINGLE_LOOKUPS:
            rows = list(map(self.column.rows_of, sources))
            return np.concatenate(rows) if len(rows) > 1 else rows[0]
        if self.size <= SMALL or len(sources) * self.column.fanout * _SCAN_SHARE > self.size:
            return contains(sources, self._sources).nonzero()[0]
        return self.column.rows_in(*self.column.ranges(codes_of(sources)))[1]

    @cached_property
    def _listed_ranking(self) -> dict[bool, tuple[list[int], list[float]]]:
        """By whether the largest comes first, the sources in order and their rising scores."""
        sources, _, magnitudes, _ = self.ranking
        return {
            False: (sources.tolist(), magnitudes.tolist()),
            True: (sources[::-1].tolist(), (-magnitudes[::-1]).tolist()),
        }

    @cached_property
    def _adjacent(self) -> dict[int, list[int]]:
        adjacent: dict[int, list[int]] = {}
        for source, target in zip(self._sources.tolist(), self._targets.tolist(), strict=True):
            adjacent.setdefault(source, []).append(target)
        return adjacent


class Indexes:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._relations = kb.relations
        self._dictionary = kb.dictionary
        self._columns: dict[tuple[str, int, int], Column] = {}
        self._links: dict[tuple[str, int], Link] = {}
        sizes = [len(relation) for relation in kb.relations.values()]
        self.facts = sum(sizes)
        self.is_small = max(sizes, default=0) <= SMALL
        """Then any set is cheap, so it is better to share sets between forms than to plan."""

    def column(self, name: str, arity: int, place: int) -> Column:
        if (column := self._columns.get((name, arity, place))) is None:
            if arity == 2:
                column = self.link(name, place).column
            else:
                column = Column(self._relations[Predicate(name, arity)], place)
            self._columns[name, arity, place] = column
        return column

    def link(self, name: str, source: int) -> Link:
        if (link := self._links.get((name, source))) is None:
            relation = self._relations[Predicate(name, 2)]
            link = self._links[name, source] = Link(relation, source, self._dictionary)
        return link


_INDEXES: WeakKeyDictionary[KnowledgeBase, Indexes] = WeakKeyDictionary()


def indexes_of(kb: KnowledgeBase) -> Indexes:
    return _INDEXES.get(kb) or _INDEXES.setdefault(kb, Indexes(kb))
