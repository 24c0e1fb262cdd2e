"""What is read from an endpoint: every name and class, and enough facts to show the schema."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import pyoxigraph as ox

from hybridsp.kb.loaders.rdf import vocabulary
from hybridsp.kb.loaders.rdf.ntriples import Statements, StatementTable
from hybridsp.progress import track
from hybridsp.remote.endpoint import Endpoint
from hybridsp.remote.http import Node, Row
from hybridsp.remote.server import (
    MAX_NAMES,
    MAX_TEXT_LENGTH,
    MAX_TEXTS,
    SAMPLE_ROWS,
    warn_of_unread,
)

_HIERARCHY = (vocabulary.TYPE, vocabulary.SUBCLASS, vocabulary.SUBPROPERTY)
# Virtuoso shows its own settings among the facts, unless the URL names a graph.
_SYSTEM = ("http://www.openlinksw.com/", "http://www.w3.org/ns/sparql-service-description#")
_SORT_OF_OBJECT = 'IF(isLiteral(?o), IF(LANG(?o) = "", STR(DATATYPE(?o)), "text"), "entity")'
_TEXT_SORTS = f'("text", "{vocabulary.XSD}string")'
_MAX_SIGNATURES = 200


def read_sample(endpoint: Endpoint) -> tuple[Statements, bool]:
    """The statements, and whether any were left unread."""
    found = endpoint.whole("SELECT DISTINCT ?p WHERE { ?s ?p ?o }", MAX_NAMES)
    links = sorted(iri.value for (iri,) in found if iri and _is_wanted(iri))
    pairs: dict[str, list[Row]] = {}
    cut = []
    for iri in track(links, "Reading the schema"):
        is_names = iri in _HIERARCHY or vocabulary.name_rank(iri) is not None
        query = f"SELECT DISTINCT ?s ?o WHERE {{ ?s <{iri}> ?o }}"
        pairs[iri], is_whole = endpoint.first(query, MAX_NAMES if is_names else SAMPLE_ROWS)
        if not is_whole:
            cut.append(iri)
            if is_names:
                warn_of_unread(endpoint.address, MAX_NAMES, f"<{iri}>")
    seen = {
        node for iri in links if vocabulary.states_facts(iri) for row in pairs[iri] for node in row
    }
    for iri in cut:
        if iri == vocabulary.TYPE:
            query = "SELECT (SAMPLE(?member) AS ?s) ?o WHERE { ?member a ?o } GROUP BY ?o"
            pairs[iri] += endpoint.first(query, MAX_NAMES)[0]
        elif vocabulary.states_facts(iri):
            pairs[iri] += _each_signature(endpoint, iri)
            pairs[iri] += _each_short_text(endpoint, iri)
            pairs[iri] += _untyped_things(endpoint, iri, seen)
    table = StatementTable()
    for iri, rows in pairs.items():
        if lines := ox.serialize(_triples(iri, rows), format=ox.RdfFormat.N_TRIPLES):
            table.add(lines)
    return table.statements(), bool(cut)


def _each_signature(endpoint: Endpoint, iri: str) -> Iterator[Row]:
    """A fact for each datatype and each class that it relates, which the first may not show."""
    fact = f"?s <{iri}> ?o ."
    for pattern, sorts in (
        (fact, [_SORT_OF_OBJECT]),
        (f"{fact} ?s a ?from .", ["STR(?from)"]),
        (f"{fact} ?o a ?to .", ["STR(?to)"]),
        (f"{fact} ?s a ?from . ?o a ?to .", ["STR(?from)", "STR(?to)"]),
    ):
        columns = " ".join(f"({sort} AS ?sort{place})" for place, sort in enumerate(sorts))
        rows, _ = endpoint.first(
            f"SELECT DISTINCT {columns} WHERE {{ {pattern} }}", _MAX_SIGNATURES
        )
        for row in rows:
            known = ((sort, node) for sort, node in zip(sorts, row, strict=True) if node)
            tests = " ".join(f"FILTER ({sort} = {ox.Literal(node.value)})" for sort, node in known)
            yield from endpoint.sample(f"SELECT ?s ?o WHERE {{ {pattern} {tests} }}", 1)


def _each_short_text(endpoint: Endpoint, iri: str) -> list[Row]:
    test = f"({_SORT_OF_OBJECT} IN {_TEXT_SORTS}) FILTER (STRLEN(STR(?o)) <= {MAX_TEXT_LENGTH})"
    query = f"SELECT (SAMPLE(?any) AS ?s) ?o WHERE {{ ?any <{iri}> ?o FILTER {test} }} GROUP BY ?o"
    rows, is_whole = endpoint.first(query, MAX_TEXTS)
    if not is_whole:
        warn_of_unread(endpoint.address, MAX_TEXTS, f"<{iri}>")
    return rows


def _untyped_things(endpoint: Endpoint, iri: str, seen: set[Node | None]) -> Iterator[Row]:
    """One fact about each thing that has no class, since only its facts can give it a sort."""
    for place, (thing, columns, pattern) in enumerate(
        [
            ("?s", "?s (SAMPLE(?any) AS ?o)", f"?s <{iri}> ?any"),
            ("?o", "(SAMPLE(?any) AS ?s) ?o", f"?any <{iri}> ?o"),
        ]
    ):
        untyped = f"FILTER (isIRI({thing})) FILTER NOT EXISTS {{ {thing} a ?class }}"
        query = f"SELECT {columns} WHERE {{ {pattern} {untyped} }} GROUP BY {thing}"
        for row in endpoint.first(query, MAX_NAMES)[0]:
            if row[place] not in seen:
                seen.update(row)
                yield row


def _triples(iri: str, rows: Iterable[Row]) -> Iterator[ox.Triple]:
    link = ox.NamedNode(iri)
    for subject, target in sorted((s, o) for s, o in rows if s and o):
        if _is_wanted(subject) and _is_wanted(target):
            with suppress(ValueError):  # a server may hold what RDF does not allow
                if not isinstance(first := _term(subject), ox.Literal):
                    yield ox.Triple(first, link, _term(target))


def _term(node: Node) -> ox.NamedNode | ox.BlankNode | ox.Literal:
    if node.type == "uri":
        return ox.NamedNode(node.value)
    if node.type == "bnode":
        return ox.BlankNode(f"b{node.value.encode().hex()}")
    if node.datatype and not node.language:
        return ox.Literal(node.value, datatype=ox.NamedNode(node.datatype))
    return ox.Literal(node.value, language=node.language or None)


def _is_wanted(node: Node) -> bool:
    """An IRI must be valid, as it will stand in queries."""
    if node.type != "uri":
        return node.type != "triple"
    with suppress(ValueError):
        return not ox.NamedNode(node.value).value.startswith(_SYSTEM)
    return False
