"""What the statements of an RDF graph mean: classes, properties, and names for both."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain

from hybridsp.kb.facts import Facts
from hybridsp.kb.loaders.literals import is_placeholder, read_number
from hybridsp.kb.loaders.rdf import BLANK_PREFIX, Statement
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity, Kind, Value, kind_of, local_name

_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_RDFS = "http://www.w3.org/2000/01/rdf-schema#"
_OWL = "http://www.w3.org/2002/07/owl#"
_SKOS = "http://www.w3.org/2004/02/skos/core#"
_DUBLIN_CORE = "http://purl.org/dc/"

_TYPE = _RDF + "type"
_SUBCLASS = _RDFS + "subClassOf"
_SUBPROPERTY = _RDFS + "subPropertyOf"
_ANNOTATIONS = (_RDFS, _OWL, _SKOS, _DUBLIN_CORE)
_METACLASSES = (_RDFS, _OWL, _RDF + "Property")
_UNIVERSAL_CLASSES = frozenset({_RDFS + "Resource", _OWL + "Thing", _OWL + "NamedIndividual"})

# The sources of an entity's names, best first: these IRIs, then any property's local name.
_LABEL_RANKS = {_SKOS + "prefLabel": 0, _RDFS + "label": 1, _SKOS + "altLabel": 4}
_NAME_RANKS = {"name": 2, "title": 3}

Pairs = list[tuple[Entity, Value]]


def add_graph(statements: Sequence[Statement], facts: Facts) -> None:
    members = _class_members(statements)
    vocabulary = _vocabulary(statements)
    properties = _properties(statements, vocabulary)
    class_names, property_names = _short_names(members), _short_names(properties)
    for iri, entities in members.items():
        facts.rows[Predicate(class_names[iri], 1)] += [(entity,) for entity in entities]
    for iri, pairs in properties.items():
        facts.rows[Predicate(property_names[iri], 2)] += _with_numbers(pairs)

    names = _names(statements)
    for iri, predicate in (*class_names.items(), *property_names.items()):
        if words := names.get(Entity(iri)):
            facts.predicate_words[predicate] += words
    # A class that also takes part in facts (an eagle is a species) is an entity as well.
    mentioned = chain(*members.values(), chain.from_iterable(chain(*properties.values())))
    terms = vocabulary.difference(mentioned)
    for entity, (label, *aliases) in names.items():
        if entity not in terms:
            facts.labels[entity] = label
            if aliases:
                facts.aliases[entity] += aliases


def _vocabulary(statements: Sequence[Statement]) -> set[Entity]:
    """The classes, properties and ontologies, whether declared or only used."""
    terms = set(map(Entity, {statement.predicate for statement in statements}))
    for subject, predicate, target, _ in statements:
        if predicate in (_TYPE, _SUBCLASS, _SUBPROPERTY) and isinstance(target, Entity):
            terms.add(target)
            if predicate != _TYPE or _is_metaclass(target.id):
                terms.add(subject)
    return terms


def _is_metaclass(iri: str) -> bool:
    return iri.startswith(_METACLASSES) and iri not in _UNIVERSAL_CLASSES


def _class_members(statements: Iterable[Statement]) -> dict[str, list[Entity]]:
    """The members of each named class, with those of its subclasses."""
    direct: dict[str, list[Entity]] = defaultdict(list)
    parents: dict[str, list[str]] = defaultdict(list)
    for subject, predicate, target, _ in statements:
        if predicate == _TYPE and isinstance(target, Entity):
            direct[target.id].append(subject)
        elif predicate == _SUBCLASS and isinstance(target, Entity):
            parents[subject.id].append(target.id)
    members: dict[str, list[Entity]] = defaultdict(list)
    for iri, entities in direct.items():
        for ancestor in _ancestors(iri, parents):
            if not ancestor.startswith((*_METACLASSES, BLANK_PREFIX)):
                members[ancestor] += entities
    return members


def _ancestors(iri: str, parents: Mapping[str, Sequence[str]]) -> list[str]:
    """The class and all above it, once each even if the hierarchy has a cycle."""
    found = [iri]
    for known in found:
        found += [parent for parent in dict.fromkeys(parents.get(known, ())) if parent not in found]
    return found


def _properties(statements: Iterable[Statement], terms: Collection[Entity]) -> dict[str, Pairs]:
    """The statements that are facts, rather than names, memberships or declarations."""
    properties: dict[str, Pairs] = defaultdict(list)
    for subject, predicate, target, _ in statements:
        declares = predicate.startswith(_ANNOTATIONS) and subject in terms
        if predicate != _TYPE and predicate not in _LABEL_RANKS and not declares:
            properties[predicate].append((subject, target))
    return properties


def _with_numbers(pairs: Pairs) -> Pairs:
    """If all of a property's known values are numbers, read those that are written as strings."""
    numbers: Pairs = []
    for subject, value in pairs:
        if isinstance(value, str) and is_placeholder(value.strip()):
            continue
        number = read_number(value.strip()) if isinstance(value, str) else value
        if number is None or kind_of(number) != Kind.NUMBER:
            return pairs
        numbers.append((subject, number))
    return numbers or pairs


def _names(statements: Sequence[Statement]) -> dict[Entity, list[str]]:
    """Each subject's names, with its label first. Questions are in English, so that comes first."""
    ranks = {
        iri: _LABEL_RANKS.get(iri, _NAME_RANKS.get(local_name(iri).lower()))
        for iri in {statement.predicate for statement in statements}
    }
    ranked: dict[Entity, list[tuple[int, bool, str]]] = defaultdict(list)
    for subject, predicate, name, language in statements:
        if (rank := ranks[predicate]) is not None and not isinstance(name, Entity):
            foreign = (language or "en").partition("-")[0] != "en"
            ranked[subject].append((rank, foreign, str(name).strip()))
    names = {}
    for subject, choices in ranked.items():
        choices.sort(key=lambda choice: choice[:2])
        # Beside a better name, a title is as likely to be "Dr" or a job as another name.
        unwanted = _NAME_RANKS["title"] if choices[0][0] < _NAME_RANKS["title"] else None
        if kept := [name for rank, _, name in choices if name and rank != unwanted]:
            names[subject] = list(dict.fromkeys(kept))
    return names


def _short_names(iris: Iterable[str]) -> dict[str, str]:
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
