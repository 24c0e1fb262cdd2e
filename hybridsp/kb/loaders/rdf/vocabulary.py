"""The RDF vocabulary that has a meaning here, and the rules by which IRIs become names."""

import re
from collections import defaultdict
from collections.abc import Iterable

from hybridsp.logic.values import local_name

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
_DUBLIN_CORE = "http://purl.org/dc/"

TYPE = RDF + "type"
LABEL = RDFS + "label"
SUBCLASS = RDFS + "subClassOf"
SUBPROPERTY = RDFS + "subPropertyOf"
BLANK_PREFIX = "_:"

_ANNOTATIONS = (RDFS, OWL, SKOS, _DUBLIN_CORE)
_METACLASSES = (RDFS, OWL, RDF + "Property")
_UNIVERSAL_CLASSES = frozenset({RDFS + "Resource", OWL + "Thing", OWL + "NamedIndividual"})

TITLE_RANK = 3
"""Beside a better name, a title is as likely to be "Dr" or a job as another name."""
_LABEL_RANKS = {SKOS + "prefLabel": 0, LABEL: 1, SKOS + "altLabel": 4}
_NAME_RANKS = {"name": 2, "title": TITLE_RANK}


def name_rank(iri: str) -> int | None:
    """How good a source of names a property is, the lowest best. None if it gives no names."""
    return _LABEL_RANKS.get(iri, _NAME_RANKS.get(local_name(iri).lower()))


def is_foreign(language: str | None) -> bool:
    """Questions are in English, so names in other languages come last."""
    return (language or "en").partition("-")[0] != "en"


def states_facts(iri: str) -> bool:
    """Whether a property is a predicate, rather than only a source of classes or names."""
    return iri != TYPE and iri not in _LABEL_RANKS


def is_annotation(iri: str) -> bool:
    """Whether what a property says of a class or another property is a declaration, not a fact."""
    return iri.startswith(_ANNOTATIONS)


def is_metaclass(iri: str) -> bool:
    """Whether the members of a class are classes, properties or ontologies."""
    return iri.startswith(_METACLASSES) and iri not in _UNIVERSAL_CLASSES


def is_named_class(iri: str) -> bool:
    """Whether a class is a predicate."""
    return not iri.startswith((*_METACLASSES, BLANK_PREFIX))


def short_names(iris: Iterable[str]) -> dict[str, str]:
    """Each IRI's local name, qualified by its namespace (`foaf.name`) where several share it."""
    namesakes: dict[str, list[str]] = defaultdict(list)
    for iri in iris:
        namesakes[local_name(iri)].append(iri)
    names = {}
    for name, group in namesakes.items():
        if len(group) == 1:
            names[group[0]] = name
            continue
        qualified = [f"{_namespace_word(iri)}.{name}" for iri in group]
        distinct = len(set(qualified)) == len(group) and namesakes.keys().isdisjoint(qualified)
        names.update(zip(group, qualified if distinct else group, strict=True))
    return names


def _namespace_word(iri: str) -> str:
    """The last segment before the local name that is not a version number or a year."""
    segments = re.split("[/#]", iri.rstrip("/#"))[:-1]
    return next((segment for segment in reversed(segments) if segment[:1].isalpha()), "")
