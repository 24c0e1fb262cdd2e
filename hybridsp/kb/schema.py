"""The schema that the facts imply: each entity's sort, and which sorts each predicate relates."""

from collections.abc import Collection, Mapping
from itertools import combinations

import networkx as nx
import numpy as np

from hybridsp.kb.dictionary import KIND_CODES, Codes, Dictionary
from hybridsp.kb.relation import Relation
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Kind, Sort, Value, kind_of

# Groups that share less of the smaller one than this meet by accident, as when a film's title is
# also a person's name.
_MIN_OVERLAP = 0.3

Signature = list[tuple[Sort, ...]]
"""The distinct rows of a predicate, with each value replaced by its sort."""


class Schema:
    """The `Vocabulary` of a knowledge base."""

    def __init__(
        self,
        dictionary: Dictionary,
        relations: Mapping[Predicate, Relation],
        classes: Collection[Predicate],
        labelled: Codes,
    ) -> None:
        self._dictionary = dictionary
        self.sorts = [Sort.whole(kind) for kind in Kind]
        self._sort_codes = dictionary.kinds[: len(dictionary.values)].astype(np.int64)
        self._assign({cls.name: relations[cls].columns[0] for cls in classes}, nested=True)
        self._assign(_roles(relations), nested=False)
        self.signatures = {name: self.abstract(rows) for name, rows in relations.items()}
        named = set(self._sort_codes[labelled].tolist())
        self.events = frozenset(
            sort
            for code, sort in enumerate(self.sorts)
            if named and code not in named and code >= len(Kind)
        )
        """The sorts of event (CVT) nodes: those without names, where others have them."""
        self.event_roles = frozenset(
            predicate.name
            for predicate, signature in self.signatures.items()
            if predicate.arity > 1 and all(self.events.intersection(row) for row in signature)
        )

    def sort_of(self, value: Value) -> Sort:
        code = self._dictionary.find(value)
        if code is None or code >= len(self._sort_codes):
            return Sort.whole(kind_of(value))
        return self.sorts[int(self._sort_codes[code])]

    def signature(self, name: str, arity: int) -> Signature | None:
        return self.signatures.get(Predicate(name, arity))

    def _assign(self, groups: Mapping[str, Codes], *, nested: bool) -> None:
        """Give the entities that have no sort yet one for each cluster of overlapping groups."""
        unsorted = self._sort_codes == KIND_CODES[Kind.ENTITY]
        groups = {name: codes[unsorted[codes]] for name, codes in groups.items()}
        groups = {name: codes for name, codes in groups.items() if len(codes)}
        votes = np.zeros(len(unsorted), np.float64)
        for cluster, weight in _clusters(groups, nested=nested):
            claims = np.zeros_like(votes)
            for name in cluster:  # a small group says more about a member than a large one
                claims[groups[name]] += weight / len(groups[name])
            won = np.flatnonzero(claims > votes)
            votes[won] = claims[won]
            if len(won):
                self._sort_codes[won] = len(self.sorts)
                self.sorts.append(Sort(Kind.ENTITY, max(cluster, key=lambda n: len(groups[n]))))

    def abstract(self, relation: Relation) -> Signature:
        known = len(self._sort_codes)  # later values were computed, and their sort is their kind
        sort_codes = np.concatenate([self._sort_codes, self._dictionary.kinds[known:]])
        columns = [sort_codes[column] for column in relation.columns]
        distinct = Relation.distinct(columns).columns
        return [tuple(self.sorts[code] for code in row) for row in zip(*distinct, strict=True)]


def _roles(relations: Mapping[Predicate, Relation]) -> dict[str, Codes]:
    """The entities in each place of each predicate, which stand in for classes that are missing."""
    return {
        predicate.name if place else f"{predicate.name}_subject": np.unique(column)
        for predicate, relation in relations.items()
        for place, column in enumerate(relation.columns)
    }


def _clusters(groups: Mapping[str, Codes], *, nested: bool) -> list[tuple[list[str], float]]:
    """Groups that overlap, with the weight of each cluster's claim on its members.

    Among classes, one that cuts across disjoint others (major cities, major rivers) must not
    merge them. It only claims the members that no other class does.
    """
    graph = nx.Graph()
    graph.add_nodes_from(groups)
    graph.add_edges_from(_overlaps(groups))
    crossing = [
        name
        for name in graph
        if nested and not all(graph.has_edge(*pair) for pair in combinations(graph[name], 2))
    ]
    graph.remove_nodes_from(crossing)
    clusters = sorted(sorted(component) for component in nx.connected_components(graph))
    return [(cluster, 1.0) for cluster in clusters] + [([name], 1e-12) for name in crossing]


def _overlaps(groups: Mapping[str, Codes]) -> list[tuple[str, str]]:
    if not groups:
        return []
    names = list(groups)
    sizes = np.array([len(codes) for codes in groups.values()])
    members = np.concatenate(list(groups.values()))
    owners = np.repeat(np.arange(len(names)), sizes)
    pairs = []
    for own, name in enumerate(names):
        inside = np.isin(members, groups[name], kind="table")
        shared = np.bincount(owners[inside], minlength=len(names))
        others = np.flatnonzero(shared >= _MIN_OVERLAP * np.minimum(sizes, sizes[own]))
        pairs += [(name, names[other]) for other in others if other > own]
    return pairs
