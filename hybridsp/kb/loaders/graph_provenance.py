"""Where each class and predicate of an RDF graph came from, as kept in `notes["graph"]`.

An entity's id is its IRI, or `_:b1`, `_:b2`, … for a blank node. A yes-or-no property also serves
as a class; that class is not listed here.
"""

from collections.abc import Mapping
from typing import Any, Literal, TypedDict

NOTE = "graph"


class ClassSource(TypedDict):
    iri: str
    types: list[str]
    """Its members are whatever has one of these as `rdf:type`: itself and its subclasses in use."""


class PropertySource(TypedDict):
    iri: str
    datatypes: list[str]
    """Those of its literals in the source. `rdf.xsd.literal_value` gives their values."""
    languages: list[str]
    has_entities: bool
    converted: Literal["number", "date"] | None
    """What its strings were read as: numbers such as "1,358", or ISO dates."""
    missing: list[str]
    """The strings of a converted property that stand for no value, and give no fact."""
    strays: int
    """How many facts of a converted property kept their string."""


class GraphSource(TypedDict):
    classes: dict[str, ClassSource]
    """By predicate name, like `properties`."""
    properties: dict[str, PropertySource]
    label_properties: list[str]
    """The IRIs in use that give names, best first."""


def graph_source(notes: Mapping[str, Any]) -> GraphSource | None:
    """What `KnowledgeBase.notes` records; None if no source was RDF."""
    return notes.get(NOTE)
