"""A knowledge base on a SPARQL endpoint."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import cast

from hybridsp.errors import BudgetError
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.facts import Facts
from hybridsp.kb.loaders.overrides import check_names, drop_ignored
from hybridsp.kb.loaders.rdf.graph import add_graph
from hybridsp.kb.loaders.settings import Settings
from hybridsp.logic.terms import Term
from hybridsp.logic.values import Value
from hybridsp.notation.queries.planner import plan
from hybridsp.notation.sparql.rdf_mapping import graph_mapping
from hybridsp.notation.sparql.writer import select
from hybridsp.remote import virtuoso
from hybridsp.remote.address import Address
from hybridsp.remote.endpoint import Endpoint, value_of
from hybridsp.remote.errors import RefusedError, UnansweredError
from hybridsp.remote.graph_sample import read_sample
from hybridsp.remote.server import MAX_NAMES, Server, finish


def open_kb(address: Address, settings: Settings, make: type[KnowledgeBase]) -> KnowledgeBase:
    endpoint, facts = Endpoint(address), Facts()
    statements, is_sampled = read_sample(endpoint)
    add_graph(statements, facts)
    check_names(settings, [], [], {predicate.name for predicate in facts.rows})
    drop_ignored(settings, facts)
    kb = make(finish(facts, settings, address))
    kb.server = SparqlServer(endpoint, is_sampled)
    return kb


class SparqlServer(Server):
    def __init__(self, endpoint: Endpoint, is_sampled: bool) -> None:
        super().__init__(is_sampled)
        self._endpoint = endpoint

    def _check_health(self) -> None:
        self._endpoint.holds("ASK { }")

    def _run(self, form: Term, kb: KnowledgeBase, max_rows: int) -> Iterable[Value]:
        fetch = partial(self._rows, kb=kb, limit=max_rows)
        if not self._endpoint.is_virtuoso:
            return [value for (value,) in fetch(form)]
        mapping = graph_mapping(kb)
        if virtuoso.can_run(plan(form, kb.schema, mapping.views).steps, kb.schema):
            with suppress(RefusedError):
                return [value for (value,) in fetch(form)]
        try:
            return virtuoso.run_in_parts(form, kb, mapping.views, partial(fetch, limit=MAX_NAMES))
        except BudgetError as error:  # its answer may be small, and the one that was meant
            raise UnansweredError(self._endpoint.address.explain(error)) from None

    def _rows(self, relation: Term, kb: KnowledgeBase, limit: int) -> list[tuple[Value, ...]]:
        query = select(relation, graph_mapping(kb))
        prologue, text = "\n".join(query.prologue), "\n".join(query.lines)
        if not query.columns:
            return [(self._endpoint.holds(text, prologue),)]
        if self._endpoint.is_virtuoso and query.has_numbers:
            text = virtuoso.with_digits(text, query.columns)
            found = list(map(virtuoso.add_digits, self._endpoint.whole(text, limit, prologue)))
        else:
            found = self._endpoint.whole(text, limit, prologue)
        rows = (tuple(node and value_of(node) for node in nodes) for nodes in found)
        return [cast("tuple[Value, ...]", row) for row in rows if None not in row]
