"""The schema that the facts imply: each entity's sort, and which sorts each predicate relates."""

import re
from collections.abc import Collection, Mapping
from functools import cached_property
from itertools import combinations
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from hybridsp.kb.arrays import Codes, distinct, ranges, sort_with_order
from hybridsp.kb.dictionary import KIND_CODES, Dictionary
from hybridsp.kb.relation import Relation
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Kind, Sort, Value, kind_of

# Groups that share less of the smaller one than this meet by accident, as when a film's title is
# also a person's name.
_MIN_OVERLAP = 0.3
_SAMPLED_IDS = 50
_NOT_A_LETTER = re.compile(r"[\W\d_]")

Signature = list[tuple[Sort, ...]]
"""The distinct rows of a predicate, with each value replaced by its sort."""
SortCodes = NDArray[np.int32]


class Schema:
    """The `Vocabulary` of a knowledge base."""

    def __init__(
        self,
        dictionary: Dictionary,
        sorts: list[Sort],
        sort_codes: SortCodes,
        signatures: dict[Predicate, Signature],
        events: frozenset[Sort],
    ) -> None:
        self._dictionary = dictionary
        self.sorts = sorts
        self.sort_codes = sort_codes
        """For each stored value, by code, the position of its sort in `sorts`."""
        self.signatures = signatures
        self.events = events
        """The sorts of event (CVT) nodes: those without names, where others have them."""
        self.event_roles = frozenset(
            predicate.name
            for predicate, signature in signatures.items()
            if predicate.arity > 1 and all(events.intersection(row) for row in signature)
        )

    def pack(self) -> tuple[dict[str, Any], SortCodes]:
        """JSON data and an array, for `unpack`."""
        numbers = {sort: number for number, sort in enumerate(self.sorts)}
        signatures = [
            (name, arity, [[numbers[sort] for sort in row] for row in rows])
            for (name, arity), rows in self.signatures.items()
        ]
        events = sorted(numbers[sort] for sort in self.events)
        return {"sorts": self.sorts, "signatures": signatures, "events": events}, self.sort_codes

    @classmethod
    def unpack(cls, dictionary: Dictionary, data: Mapping[str, Any], sort_codes: SortCodes) -> Self:
        sorts = [Sort(Kind(kind), name) for kind, name in data["sorts"]]
        signatures = {
            Predicate(name, arity): [tuple(sorts[number] for number in row) for row in rows]
            for name, arity, rows in data["signatures"]
        }
        events = frozenset(sorts[number] for number in data["events"])
        return cls(dictionary, sorts, sort_codes, signatures, events)

    @cached_property
    def sort_sizes(self) -> NDArray[np.intp]:
        """How many stored values each of `sorts` has."""
        return np.bincount(self.sort_codes, minlength=len(self.sorts))

    def sort_of(self, value: Value) -> Sort:
        code = self._dictionary.find(value)
        if code is None or code >= len(self.sort_codes):
            return Sort.whole(kind_of(value))
        return self.sorts[self.sort_codes.item(code)]

    def signature(self, name: str, arity: int) -> Signature | None:
        return self.signatures.get(Predicate(name, arity))

    def abstract(self, relation: Relation) -> Signature:
        computed = self._dictionary.kinds[len(self.sort_codes) :]  # their sort is their kind
        return _abstract(relation, self.sorts, np.concatenate([self.sort_codes, computed]))


def infer_schema(
    dictionary: Dictionary,
    relations: Mapping[Predicate, Relation],
    classes: Collection[Predicate],
    labelled: Codes,
) -> Schema:
    """Sorts come from classes and, for entities in none, from how the entities are used."""
    sorts = [Sort.whole(kind) for kind in Kind]
    sort_codes = dictionary.kinds[: dictionary.stored].astype(np.int32)
    members = {cls.name: relations[cls].columns[0] for cls in classes}
    _assign(members, sorts, sort_codes, nested=True)
    _assign(_roles(relations), sorts, sort_codes, nested=False)
    signatures = {name: _abstract(rows, sorts, sort_codes) for name, rows in relations.items()}
    named = np.bincount(sort_codes[labelled], minlength=len(sorts))
    unlabelled = (c for c in range(len(Kind), len(sorts)) if len(labelled) and not named[c])
    events = frozenset(
        sorts[code]
        for code in unlabelled
        if not _ids_are_names(dictionary, np.flatnonzero(sort_codes == code), sorts[code])
    )
    return Schema(dictionary, sorts, sort_codes, signatures, events)


def _ids_are_names(dictionary: Dictionary, members: Codes, sort: Sort) -> bool:
    """As `ex:olive_oil` is, but not `ex:m0431`, nor `ex:ann_wedding` for a Wedding."""
    ids = [str(member).casefold() for member in dictionary.decode(members[:_SAMPLED_IDS])]
    kind = _NOT_A_LETTER.sub("", sort.name.casefold())
    serial = (any(map(str.isdigit, id_)) or kind in _NOT_A_LETTER.sub("", id_) for id_ in ids)
    return 2 * sum(serial) < len(ids)


def _abstract(relation: Relation, sorts: list[Sort], sort_codes: SortCodes) -> Signature:
    columns = [sort_codes[column].astype(np.int64) for column in relation.columns]
    rows = zip(*(column.tolist() for column in Relation.distinct(columns).columns), strict=True)
    return [tuple(sorts[code] for code in row) for row in rows]


def _roles(relations: Mapping[Predicate, Relation]) -> dict[str, Codes]:
    """The values in each place of each predicate, which stand in for classes that are missing."""
    return {
        _role_name(predicate.name, place): column
        for predicate, relation in relations.items()
        for place, column in enumerate(relation.columns)
    }


def _role_name(predicate: str, place: int) -> str:
    if place < 2:
        return predicate if place else f"{predicate}_subject"
    return f"{predicate}_{place + 1}"


def _assign(
    groups: Mapping[str, Codes], sorts: list[Sort], sort_codes: SortCodes, *, nested: bool
) -> None:
    """Give the entities that have no sort yet one for each cluster of overlapping groups."""
    unsorted = sort_codes == KIND_CODES[Kind.ENTITY]
    groups = {name: distinct(codes[unsorted[codes]]) for name, codes in groups.items()}
    groups = {name: codes for name, codes in groups.items() if len(codes)}
    votes, claims = np.zeros((2, len(unsorted)))
    for cluster, weight in _clusters(groups, nested=nested):
        for name in cluster:  # a small group says more about a member than a large one
            claims[groups[name]] += weight / len(groups[name])
        claimed = np.concatenate([groups[name] for name in cluster])
        won = claimed[claims[claimed] > votes[claimed]]
        votes[won], claims[claimed] = claims[won], 0
        if len(won):
            sort_codes[won] = len(sorts)
            sorts.append(Sort(Kind.ENTITY, max(cluster, key=lambda name: len(groups[name]))))


def _clusters(groups: Mapping[str, Codes], *, nested: bool) -> list[tuple[list[str], float]]:
    """Groups that overlap, with the weight of each cluster's claim on its members.

    Among classes, one that cuts across disjoint others (major cities, major rivers) must not
    merge them. It only claims the members that no other class does.
    """
    overlaps = _overlaps(groups)
    crossing = [
        name
        for name, others in overlaps.items()
        if nested and not all(one in overlaps[other] for one, other in combinations(others, 2))
    ]
    clusters, left = [], set(groups).difference(crossing)
    while left:  # connected components; importing networkx would double the time to start
        cluster = [left.pop()]
        for name in cluster:
            cluster += overlaps[name] & left
            left -= overlaps[name]
        clusters.append(sorted(cluster))
    return [(cluster, 1.0) for cluster in sorted(clusters)] + [([n], 1e-12) for n in crossing]


def _overlaps(groups: Mapping[str, Codes]) -> dict[str, set[str]]:
    """For each group, the others that it shares enough members with."""
    if not groups:
        return {}
    names = list(groups)
    sizes = np.array([len(codes) for codes in groups.values()])
    members, order = sort_with_order(np.concatenate(list(groups.values())))
    owners = np.arange(len(names)).repeat(sizes)[order]
    counts = np.bincount(members)
    starts = counts.cumsum() - counts
    overlaps = {}
    for own, (name, codes) in enumerate(groups.items()):
        shared = np.bincount(owners[ranges(starts[codes], counts[codes])], minlength=len(names))
        others = np.flatnonzero(shared >= _MIN_OVERLAP * np.minimum(sizes, sizes[own]))
        overlaps[name] = {names[other] for other in others.tolist() if other != own}
    return overlaps
