"""How the facts of an RDF graph are found in that graph, as it was before loading tidied it."""

from collections.abc import Sequence

from hybridsp.errors import InexpressibleError
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.loaders.graph_provenance import GraphSource, PropertySource, graph_source
from hybridsp.kb.loaders.rdf import vocabulary
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity, Kind
from hybridsp.notation.queries.naming import NameSupply
from hybridsp.notation.queries.views import flags_of
from hybridsp.notation.sparql.graph_mapping import GraphMapping, KnownGraph, PlainGraph
from hybridsp.notation.sparql.terms import Terms

_METACLASSES = (
    *(vocabulary.RDFS + "Class", vocabulary.RDF + "Property"),
    *(vocabulary.OWL + name for name in ("Class", "Ontology", "Restriction")),
    *(f"{vocabulary.OWL}{kind}Property" for kind in ("Object", "Datatype", "Annotation")),
)


def graph_mapping(kb: KnowledgeBase | None) -> GraphMapping:
    if kb is None:
        return GraphMapping()
    source = graph_source(kb.notes)
    return RdfGraph(kb, source) if source else PlainGraph(kb)


class RdfGraph(KnownGraph):
    def __init__(self, kb: KnowledgeBase, source: GraphSource) -> None:
        super().__init__(kb)
        self._source = source
        self.views = {**flags_of(kb, source["classes"]), **self.views}

    def entity(self, entity: Entity) -> str:
        return entity.id

    def classes(self, name: str) -> Sequence[str]:
        if name not in self._source["classes"]:
            raise InexpressibleError(f"the class {name} is not from the RDF graph")
        return self._source["classes"][name]["types"]

    def property(self, name: str) -> str:
        return self._property(name)["iri"]

    def reading(self, predicate: Predicate, position: int, terms: Terms) -> str:
        if not position:
            return ""
        source, kinds = self._property(predicate.name), {s.kind for s in self.sorts(predicate, 1)}
        if kinds == {Kind.TEXT}:  # whatever its language or datatype
            return "STR({})"
        reading = "{}"
        if source["converted"] == "number":
            reading = terms.xsd("double") + """(REPLACE(STR({}), "[, '’]", ""))"""
        elif source["converted"] == "date":
            reading = terms.xsd("date") + "(STR({}))"
            if self.has_clock(predicate, 1):
                moment = terms.xsd("dateTime") + '(REPLACE(STR({}), " ", "T"))'
                reading = f"IF(STRLEN(STR({{}})) > 10, {moment}, {reading})"
        elif vocabulary.XSD + "gYear" in source["datatypes"]:
            year = terms.xsd("integer") + '(REPLACE(STR({}), "^(-?[0-9]+).*$", "$1"))'
            is_year = f"DATATYPE({{}}) = {terms.xsd('gYear')}"
            is_only = source["datatypes"] == [vocabulary.XSD + "gYear"]
            reading = year if is_only else f"IF({is_year}, {year}, {{}})"
        if source["languages"] and not source["converted"]:
            reading = f'IF(LANG({{}}) != "", STR({{}}), {reading})'
        if reading == "{}":
            return ""
        return f"COALESCE({reading}, {{}})" if len(kinds) > 1 else reading

    def pattern(
        self, predicate: Predicate, places: Sequence[str], terms: Terms, names: NameSupply
    ) -> list[str]:
        lines = super().pattern(predicate, places, terms, names)
        if predicate.arity == 1:
            return lines
        source = self._property(predicate.name)
        if source["missing"]:
            placeholders = ", ".join(map(terms.literal, source["missing"]))
            lines.append(f"FILTER (STR({places[1]}) NOT IN ({placeholders}))")
        if source["converted"] == "number" and not source["strays"]:  # a sample may not show all
            number = self.reading(predicate, 1, terms).replace("{}", places[1])
            lines.append(f"FILTER (isNumeric({number}))")
        if vocabulary.is_annotation(source["iri"]):
            lines += _is_no_vocabulary(places[0], terms, names)
        return lines

    def any_entity(self, variable: str, terms: Terms, names: NameSupply) -> list[str]:
        link = f"?{names.new('property')}"
        return [
            f"{{ SELECT DISTINCT {variable} WHERE {{",
            f"  {{ {variable} {link} [] }} UNION {{ [] {link} {variable} }}",
            f"  FILTER (!isLiteral({variable}))",
            *(f"  {line}" for line in _is_no_vocabulary(variable, terms, names)),
            "} }",
        ]

    def _property(self, name: str) -> PropertySource:
        if name not in self._source["properties"]:
            raise InexpressibleError(f"the property {name} is not from the RDF graph")
        return self._source["properties"][name]


def _is_no_vocabulary(node: str, terms: Terms, names: NameSupply) -> list[str]:
    """Filters against the classes, properties and ontologies, which are not entities."""
    subclass, metaclass = terms.iri(vocabulary.SUBCLASS), f"?{names.new('metaclass')}"
    metaclasses = ", ".join(map(terms.iri, _METACLASSES))
    patterns = (
        *(f"[] a {node}", f"[] {node} []", f"{node} {subclass} []", f"[] {subclass} {node}"),
        f"{node} a {metaclass} FILTER ({metaclass} IN ({metaclasses}))",
    )
    return [f"FILTER NOT EXISTS {{ {pattern} }}" for pattern in patterns]
