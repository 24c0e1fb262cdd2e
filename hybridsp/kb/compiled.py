"""Facts compiled to arrays and JSON data: what a knowledge base reads, from memory or from disk."""

import json
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from hybridsp.kb.arrays import Arrays, Codes, Numbering, distinct
from hybridsp.kb.dictionary import Dictionary
from hybridsp.kb.facts import FactColumn, Facts, Picks
from hybridsp.kb.names import EntityNames
from hybridsp.kb.relation import Relation
from hybridsp.kb.schema import infer_schema
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Value

# Python takes True for 1, so booleans are numbered under these keys.
_BOOLEAN_KEYS = {True: (True,), False: (False,)}


class Compiled(NamedTuple):
    header: dict[str, Any]
    arrays: Arrays

    def relations(self) -> dict[Predicate, Relation]:
        return {
            Predicate(name, arity): Relation(
                [self.arrays[f"facts.{number}.{place}"] for place in range(arity)]
            )
            for number, (name, arity) in enumerate(self.header["predicates"])
        }


def compile_facts(facts: Facts) -> Compiled:
    encoder = _Encoder()
    blocks = {p: rows.all_blocks() for p, rows in sorted(facts.rows.items()) if len(rows)}
    relations = encoder.relations(blocks)
    classes = [predicate for predicate in relations if predicate.arity == 1]
    _add_flags(relations, *encoder.encode([True, False]).tolist())
    labelled = encoder.encode(list(facts.labels))
    aliases = {code: names for e, names in facts.aliases.items() if (code := encoder.find(e)) >= 0}
    values = encoder.values()
    del encoder

    arrays = Dictionary.pack(values)
    arrays |= EntityNames.pack(len(values), labelled, list(facts.labels.values()), aliases)
    schema = infer_schema(Dictionary(arrays), relations, classes, labelled)
    schema_data, arrays["sorts"] = schema.pack()
    for number, relation in enumerate(relations.values()):
        arrays |= {f"facts.{number}.{place}": codes for place, codes in enumerate(relation.columns)}
    header = {
        "predicates": list(relations),
        "schema": schema_data,
        "words": facts.predicate_words,
        "notes": facts.notes,
    }
    return Compiled(json.loads(json.dumps(header)), arrays)  # just as an index would give it back


class _Encoder:
    """Gives values their codes, in order of first appearance."""

    def __init__(self) -> None:
        self._numbering: Numbering[Value | tuple[bool]] = Numbering()
        self._shared: dict[int, Codes] = {}
        """For each list that `Picks` point into, by its `id`: its values' codes so far, or -1."""

    def relations(
        self, blocks: Mapping[Predicate, Sequence[Sequence[FactColumn]]]
    ) -> dict[Predicate, Relation]:
        return {
            predicate: Relation.distinct(list(np.concatenate(list(map(self._block, parts))).T))
            for predicate, parts in blocks.items()
        }

    def encode(self, values: Sequence[Value]) -> Codes:
        if bool not in set(map(type, values)):
            return self._numbering(values)
        return self._numbering([_BOOLEAN_KEYS[v] if type(v) is bool else v for v in values])

    def find(self, value: Value) -> int:
        return self._numbering.numbers.get(value, -1)

    def values(self) -> list[Value]:
        return [key[0] if isinstance(key, tuple) else key for key in self._numbering.numbers]

    def _block(self, columns: Sequence[FactColumn]) -> Codes:
        """One row of codes for each row."""
        if any(isinstance(column, Picks) for column in columns):
            return np.column_stack(list(map(self._column, columns)))
        cells = list(chain.from_iterable(zip(*columns, strict=True)))
        return self.encode(cells).reshape(-1, len(columns))

    def _column(self, column: FactColumn) -> Codes:
        if not isinstance(column, Picks):
            return self.encode(column)
        if id(column.values) not in self._shared:
            self._shared[id(column.values)] = np.full(len(column.values), -1)
        codes = self._shared[id(column.values)]
        new = distinct(column.positions[codes[column.positions] < 0])
        codes[new] = self.encode(list(Picks(column.values, new)))
        return codes[column.positions]


def _add_flags(relations: dict[Predicate, Relation], true: int, false: int) -> None:
    """Let a yes-or-no property also serve as the class of the things that have it."""
    for (name, arity), relation in list(relations.items()):
        holds = relation.columns[-1] == true
        if arity == 2 and holds.any() and (holds | (relation.columns[1] == false)).all():
            relations.setdefault(Predicate(name, 1), Relation([relation.columns[0][holds]]))
