"""What the statements of an RDF graph mean: classes, properties, and names for both."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress
from typing import cast

import numpy as np
from numpy.typing import NDArray

from hybridsp.kb.arrays import Codes, distinct, group_positions, run_starts
from hybridsp.kb.dictionary import KIND_CODES, kind_codes
from hybridsp.kb.facts import Facts, Picks
from hybridsp.kb.loaders.graph_provenance import NOTE, ClassSource, GraphSource, PropertySource
from hybridsp.kb.loaders.rdf import vocabulary
from hybridsp.kb.loaders.rdf.ntriples import Statements
from hybridsp.kb.loaders.rdf.strings import convert_strings
from hybridsp.kb.loaders.rdf.vocabulary import SUBCLASS, SUBPROPERTY, TITLE_RANK, TYPE
from hybridsp.logic.values import Entity, Kind
from hybridsp.progress import log

_NO_ROWS = np.empty(0, np.int64)


def add_graph(statements: Statements, facts: Facts) -> None:
    if not len(statements.subjects):
        return
    graph = _Graph(statements, facts)
    classes, properties = graph.add_classes(), graph.add_properties()
    iris = [(source["iri"], name) for name, source in classes.items()]
    iris += [(source["iri"], name) for name, source in properties.items()]
    facts.notes[NOTE] = GraphSource(
        classes=classes, properties=properties, label_properties=graph.add_names(iris)
    )


class _Graph:
    """Terms and statements are known by their numbers, and handled a property at a time."""

    def __init__(self, statements: Statements, facts: Facts) -> None:
        self._statements, self._facts = statements, facts
        self._subjects, self._objects = statements.subjects, statements.objects
        self._values = statements.values
        self._kinds = kind_codes(self._values)
        self._is_entity = self._kinds == KIND_CODES[Kind.ENTITY]
        self._rows = {self._iri(t): rows for t, rows in group_positions(statements.predicates)}
        subjects, classes = self._links(TYPE)
        self._instances = {term: subjects[rows] for term, rows in group_positions(classes)}
        self._is_vocabulary = self._vocabulary()
        self._in_facts = np.zeros(len(self._values), np.bool_)

    def add_classes(self) -> dict[str, ClassSource]:
        """Each named class has its own members and those of its subclasses."""
        parents: dict[int, list[int]] = defaultdict(list)
        for child, parent in np.column_stack(self._links(SUBCLASS)).tolist():
            parents[child].append(parent)
        descendants: dict[str, list[int]] = defaultdict(list)
        for term in self._instances:
            for ancestor in filter(
                vocabulary.is_named_class, map(self._iri, _ancestors(term, parents))
            ):
                descendants[ancestor].append(term)
        sources = {}
        for iri, name in vocabulary.short_names(descendants).items():
            members = np.concatenate([self._instances[term] for term in descendants[iri]])
            self._in_facts[members] = True
            self._facts.add_columns(name, Picks(self._values, members))
            sources[name] = ClassSource(iri=iri, types=list(map(self._iri, descendants[iri])))
        return sources

    def add_properties(self) -> dict[str, PropertySource]:
        """The statements that are facts, rather than names, memberships or declarations."""
        stated = {}
        for iri, rows in self._rows.items():
            if vocabulary.is_annotation(iri):
                rows = rows[~self._is_vocabulary[self._subjects[rows]]]
            if len(rows) and vocabulary.states_facts(iri):
                stated[iri] = rows
        names = vocabulary.short_names(stated)
        return {name: self._add_property(iri, name, stated[iri]) for iri, name in names.items()}

    def add_names(self, predicates: Sequence[tuple[str, str]]) -> list[str]:
        """Name entities, and the predicates given by IRI and name. Returns the properties used."""
        ranks = {iri: rank for iri in self._rows if (rank := vocabulary.name_rank(iri)) is not None}
        if not ranks:
            return []
        subjects, names = self._ranked_names(ranks)
        words: dict[str, list[str]] = defaultdict(list)
        for position in np.flatnonzero(self._is_vocabulary[subjects]).tolist():
            words[self._iri(subjects[position])].append(names[position])
        for iri, predicate in predicates:
            if iri in words:
                self._facts.predicate_words[predicate] += dict.fromkeys(words[iri])

        # A class that also takes part in facts (an eagle is a species) is an entity as well.
        is_kept, is_label = (self._in_facts | ~self._is_vocabulary)[subjects], run_starts(subjects)

        def named(chosen: NDArray[np.bool_]) -> Iterator[tuple[Entity, str]]:
            entities = cast("Iterable[Entity]", Picks(self._values, subjects[chosen]))
            return zip(entities, compress(names, chosen.tolist()), strict=True)

        self._facts.labels.update(named(is_kept & is_label))
        for entity, alias in dict.fromkeys(named(is_kept & ~is_label)):
            if alias != self._facts.labels[entity]:
                self._facts.aliases[entity].append(alias)
        return sorted(ranks, key=ranks.__getitem__)

    def _ranked_names(self, ranks: Mapping[str, int]) -> tuple[Codes, list[str]]:
        """Each name with its subject: by subject, and the best first."""
        rows = np.concatenate([self._rows[iri] for iri in ranks])
        rank = np.repeat(list(ranks.values()), [len(self._rows[iri]) for iri in ranks])
        subjects, objects = self._subjects[rows], self._objects[rows]
        names = np.array([str(value).strip() for value in Picks(self._values, objects)], object)
        is_name = ~self._is_entity[objects] & names.astype(np.bool_)
        has_better = np.zeros(len(self._values), np.bool_)
        has_better[subjects[is_name & (rank < TITLE_RANK)]] = True
        is_name &= (rank != TITLE_RANK) | ~has_better[subjects]
        foreign = np.array(
            [vocabulary.is_foreign(form.language) for form in self._statements.forms]
        )
        order = np.lexsort((rows, foreign[self._statements.form_numbers[objects]], rank, subjects))
        order = order[is_name[order]]
        return subjects[order], names[order].tolist()

    def _add_property(self, iri: str, name: str, rows: Codes) -> PropertySource:
        subjects, objects = self._subjects[rows], self._objects[rows]
        self._in_facts[subjects] = self._in_facts[objects] = True
        numbers = distinct(self._statements.form_numbers[objects])
        forms = [self._statements.forms[number] for number in numbers.tolist()]
        source = PropertySource(
            iri=iri,
            datatypes=sorted({form.datatype for form in forms if form.datatype}),
            languages=sorted({form.language for form in forms if form.language}),
            has_entities=not all(form.datatype for form in forms),
            converted=None,
            missing=[],
            strays=0,
        )
        targets = Picks(self._values, objects)
        if (self._kinds[objects] == KIND_CODES[Kind.TEXT]).any():
            terms, positions, counts = np.unique(objects, return_inverse=True, return_counts=True)
            if found := convert_strings(name, list(Picks(self._values, terms)), counts.tolist()):
                known = ~np.isin(positions, found.missing)
                subjects, targets = subjects[known], Picks(found.values, positions[known])
                source["converted"], source["strays"] = found.kind, int(counts[found.strays].sum())
                source["missing"] = sorted({str(found.values[place]) for place in found.missing})
                if found.strays:
                    message = "%r in %r is not a %s and stays text (%d such in all)"
                    stray = found.values[found.strays[0]]
                    log.warning(message, stray, name, found.kind, source["strays"])
        self._facts.add_columns(name, Picks(self._values, subjects), targets)
        return source

    def _vocabulary(self) -> NDArray[np.bool_]:
        """By term: the classes, properties and ontologies, whether declared or only used."""
        marked = np.zeros(len(self._values), np.bool_)
        marked[self._statements.predicates] = marked[list(self._instances)] = True
        marked[np.concatenate([*self._links(SUBCLASS), *self._links(SUBPROPERTY)])] = True
        for term, members in self._instances.items():
            if vocabulary.is_metaclass(self._iri(term)):
                marked[members] = True
        return marked

    def _links(self, iri: str) -> tuple[Codes, Codes]:
        """The subjects and objects of a property, where the object is an entity."""
        rows = self._rows.get(iri, _NO_ROWS)
        rows = rows[self._is_entity[self._objects[rows]]]
        return self._subjects[rows], self._objects[rows]

    def _iri(self, term: int) -> str:
        return cast("Entity", self._values[term]).id


def _ancestors(term: int, parents: Mapping[int, Sequence[int]]) -> list[int]:
    """The class and all above it, once each even if the hierarchy has a cycle."""
    found, seen = [term], {term}
    for known in found:
        new = [parent for parent in dict.fromkeys(parents.get(known, ())) if parent not in seen]
        found += new
        seen.update(new)
    return found
