"""Which triples hold each predicate's facts, where they did not come from RDF."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from urllib.parse import quote

import numpy as np
import pyoxigraph as ox

from hybridsp.kb import KnowledgeBase
from hybridsp.kb.loaders.rdf.vocabulary import LABEL, TYPE
from hybridsp.kb.schema import Schema
from hybridsp.logic.terms import Term
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity, Kind, Sort, Value
from hybridsp.notation.queries.naming import NameSupply
from hybridsp.notation.queries.views import views_of
from hybridsp.notation.sparql.terms import Terms, rdf_literal

# The notation's own namespace, in which a name stands if no knowledge base says otherwise.
_DEFAULT_NAMESPACE = "http://rdf.freebase.com/ns/"
_ENTITY, _CLASS, _PROPERTY = (f"urn:hybridsp:{word}:" for word in ("entity", "class", "property"))


class GraphMapping:
    """With no knowledge base, each name is written as it is."""

    schema: Schema | None = None
    views: Mapping[Predicate, Term] = {}

    def entity(self, entity: Entity) -> str:
        return _as_written(entity.id)

    def classes(self, name: str) -> Sequence[str]:
        """A member of any of them is a member."""
        return [_as_written(name)]

    def property(self, name: str) -> str:
        return _as_written(name)

    def sorts(self, predicate: Predicate, position: int) -> set[Sort]:
        return set()

    def has_clock(self, predicate: Predicate, position: int) -> bool:
        """Whether some date in a place has a time of day."""
        return False

    def reading(self, predicate: Predicate, position: int, terms: Terms) -> str:
        """If the nodes in a place are not the values themselves, how to make one of `{}`."""
        return ""

    def pattern(
        self, predicate: Predicate, places: Sequence[str], terms: Terms, names: NameSupply
    ) -> list[str]:
        if predicate.arity == 2:
            return [f"{places[0]} {terms.iri(self.property(predicate.name))} {places[1]} ."]
        classes = list(map(terms.iri, self.classes(predicate.name)))
        if len(classes) == 1:
            return [f"{places[0]} a {classes[0]} ."]
        cls = f"?{names.new('class')}"
        return [f"{places[0]} a {cls} .", f"FILTER ({cls} IN ({', '.join(classes)}))"]

    def any_entity(self, variable: str, terms: Terms, names: NameSupply) -> list[str]:
        return [f"{variable} ?{names.new('property')} [] ."]


class KnownGraph(GraphMapping):
    schema: Schema

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self.schema = kb.schema
        self.views = views_of(kb)

    def sorts(self, predicate: Predicate, position: int) -> set[Sort]:
        return {row[position] for row in self.schema.signatures[predicate]}

    def has_clock(self, predicate: Predicate, position: int) -> bool:
        if Sort.whole(Kind.DATE) not in self.sorts(predicate, position):
            return False
        codes = np.unique(self._kb.relations[predicate].columns[position])
        return any(isinstance(value, datetime) for value in self._kb.dictionary.decode(codes))


class PlainGraph(KnownGraph):
    """The graph that `plain_triples` gives for facts that did not come from RDF."""

    def entity(self, entity: Entity) -> str:
        return _ENTITY + quote(entity.id, safe="")

    def classes(self, name: str) -> Sequence[str]:
        return [_CLASS + quote(name, safe="")]

    def property(self, name: str) -> str:
        return _PROPERTY + quote(name, safe="")

    def any_entity(self, variable: str, terms: Terms, names: NameSupply) -> list[str]:
        return [f"{variable} {terms.iri(LABEL)} [] ."]


def _as_written(name: str) -> str:
    return name if "://" in name else _DEFAULT_NAMESPACE + quote(name, safe="")


def plain_triples(kb: KnowledgeBase) -> Iterator[ox.Triple]:
    """The facts as RDF, with a label for every entity."""
    mapping, is_a, label = PlainGraph(kb), ox.NamedNode(TYPE), ox.NamedNode(LABEL)

    def node(value: Value) -> ox.NamedNode:
        assert isinstance(value, Entity)
        return ox.NamedNode(mapping.entity(value))

    for entity in kb.entities:
        yield ox.Triple(node(entity), label, ox.Literal(kb.label(entity)))
    for predicate, relation in kb.relations.items():
        if predicate in mapping.views:
            continue
        subjects, *rest = map(kb.dictionary.decode, relation.columns)
        if rest:
            link = ox.NamedNode(mapping.property(predicate.name))
            for subject, value in zip(subjects, *rest, strict=True):
                target = node(value) if isinstance(value, Entity) else rdf_literal(value)
                yield ox.Triple(node(subject), link, target)
        else:
            cls = ox.NamedNode(mapping.classes(predicate.name)[0])
            yield from (ox.Triple(node(subject), is_a, cls) for subject in subjects)
