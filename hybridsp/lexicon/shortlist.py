"""On a large schema, the few predicates that a question could be about."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from rank_bm25 import BM25Plus

from hybridsp.kb.schema import Schema
from hybridsp.lexicon.question import Question
from hybridsp.lexicon.tokens import stem
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Kind

if TYPE_CHECKING:
    import networkx as nx

SHORTLIST_SIZE = 40
_MAX_STEPS = 5


class Shortlist:
    def __init__(self, schema: Schema, stems: Mapping[Predicate, Sequence[str]]) -> None:
        self._schema = schema
        self._stems = stems
        self._predicates = list(stems)

    def select(self, question: Question) -> list[Predicate]:
        """Those whose names BM25 retrieves, then those nearest to them and to linked entities."""
        if len(self._predicates) <= SHORTLIST_SIZE:
            return self._predicates
        import networkx as nx  # which takes a tenth of a second, and small schemas do without

        relevance = self._retriever.get_scores([stem(token.word) for token in question.tokens])
        retrieved = np.argsort(-relevance, kind="stable")[: SHORTLIST_SIZE // 2]
        chosen = [self._predicates[place] for place in retrieved if relevance[place] > 0]
        linked = [mention.sort for mention in question.mentions if mention.sort in self._graph]
        steps = [
            nx.multi_source_dijkstra_path_length(self._graph, set(sources), cutoff=_MAX_STEPS)
            for sources in (linked, chosen)
            if sources
        ]

        def remoteness(predicate: Predicate) -> int:
            if predicate in chosen:
                return -1
            return sum(distances.get(predicate, _MAX_STEPS + 1) for distances in steps)

        return sorted(sorted(self._predicates, key=remoteness)[:SHORTLIST_SIZE])

    @cached_property
    def _retriever(self) -> BM25Plus:
        # Unlike Okapi's, its weights stay positive for a word that most names share.
        return BM25Plus([list(stems) or [""] for stems in self._stems.values()], delta=0)

    @cached_property
    def _graph(self) -> "nx.Graph":
        """Each predicate, joined to the sorts of entity that it speaks of."""
        import networkx as nx

        graph = nx.Graph()
        graph.add_nodes_from(self._predicates)
        for predicate, signature in self._schema.signatures.items():
            sorts = (sort for row in signature for sort in row if sort.kind is Kind.ENTITY)
            graph.add_edges_from((predicate, sort) for sort in sorts)
        return graph
