"""Statements as three columns of term numbers, cut in bulk from N-Triples.

Python code runs once for each distinct term. Only lines in the form that serialisers write
(`subject predicate object .`, with single spaces) are cut; the caller has pyoxigraph rewrite any
others. Every IRI, blank node, escape, datatype and language tag is checked by pyoxigraph too.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyoxigraph as ox

from hybridsp.kb.arrays import Codes, Numbering
from hybridsp.kb.loaders.rdf.fingerprints import ABSENT, FingerprintTable
from hybridsp.kb.loaders.rdf.vocabulary import BLANK_PREFIX
from hybridsp.kb.loaders.rdf.xsd import literal_value
from hybridsp.logic.values import Entity, Value

_NEWLINE, _SPACE, _FULL_STOP, _IRI_START, _BLANK_START = b"\n .<_"


class Form(NamedTuple):
    """How a term is written."""

    datatype: str = ""
    """Empty for an entity."""
    language: str | None = None
    has_value: bool = True
    """False for NaN and the infinities."""


@dataclass(frozen=True, eq=False)
class Statements:
    subjects: Codes
    predicates: Codes
    objects: Codes
    values: list[Value]
    """By term. An entity is one term, but `1` and `01` are two terms with one value."""
    forms: list[Form]
    form_numbers: Codes
    """By term, a position in `forms`."""


class StatementTable:
    """Collects the statements of one graph, file after file."""

    def __init__(self) -> None:
        self.size = 0
        self._terms = FingerprintTable()
        self._forms: Numbering[Form] = Numbering()
        self._values: list[Value] = []
        self._form_numbers = [np.empty(0, np.int64)]
        self._rows = [np.empty(0, np.int32)]
        self._blanks: list[int] = []
        """The terms that are blank nodes."""
        self._earlier_blanks = 0

    def add(self, lines: bytes) -> bool:
        """Add whole lines. If any is not in the plain form, add none and return False."""
        terms = _cut(lines)
        if terms is None:
            return False
        numbers = self._terms.find(self._terms.fingerprints(terms))
        absent = np.flatnonzero(numbers == ABSENT)
        new: Numbering[bytes] = Numbering()
        numbers[absent] = len(self._terms) + new(list(map(terms.__getitem__, absent.tolist())))
        try:
            values, forms, blanks = self._read(new.numbers)
        except (SyntaxError, ValueError):
            return False
        self._terms.add(self._terms.fingerprints(list(new.numbers)))
        self._values += values
        self._blanks += blanks
        self._form_numbers.append(self._forms(forms))
        self._rows.append(numbers.astype(np.int32))
        self.size += len(terms) // 3
        return True

    def end_file(self) -> None:
        """A blank node's name means nothing outside its file."""
        self._terms.forget(self._blanks[self._earlier_blanks :])
        self._earlier_blanks = len(self._blanks)

    def statements(self) -> Statements:
        rows = np.concatenate(self._rows).reshape(-1, 3)
        forms, form_numbers = list(self._forms.numbers), np.concatenate(self._form_numbers)
        kept = np.array([form.has_value for form in forms], np.bool_)[form_numbers]
        if not kept.all():
            rows = rows[kept[rows[:, 2]]]
        subjects, predicates, objects = (column.astype(np.int64) for column in rows.T)
        return Statements(subjects, predicates, objects, self._values, forms, form_numbers)

    def _read(self, terms: Iterable[bytes]) -> tuple[list[Value], list[Form], list[int]]:
        """The value and form of each new term, and the numbers of those that are blank nodes."""
        values: list[Value] = []
        forms, blanks, entity = [], [], Form()
        for term in map(bytes.decode, terms):
            value: Value | None
            if term.startswith("<") and term.endswith(">"):
                value, form = Entity(ox.NamedNode(term[1:-1]).value), entity
            elif term.startswith('"'):
                text, form = _literal(term)
                if (value := literal_value(text, form.datatype)) is None:
                    value, form = text, form._replace(has_value=False)
            elif term.startswith(BLANK_PREFIX) and str(_parse_object(term)) == term:
                # Parsers name blank nodes at random, so they are numbered in order of appearance.
                blanks.append(len(self._values) + len(values))
                value, form = Entity(f"{BLANK_PREFIX}b{len(self._blanks) + len(blanks)}"), entity
            else:
                raise ValueError(term)
            values.append(value)
            forms.append(form)
        return values, forms, blanks


def _cut(lines: bytes) -> list[bytes] | None:
    """The subject, predicate and object of each line, split at its first two spaces."""
    if b"\r" in lines or not lines.endswith(b" .\n"):
        return None
    data = np.frombuffer(lines, np.uint8).copy()
    ends, spaces = np.flatnonzero(data == _NEWLINE), np.flatnonzero(data == _SPACE)
    starts = np.concatenate([[0], ends[:-1] + 1])
    first = spaces.searchsorted(starts)
    if first[-1] + 2 >= len(spaces):
        return None
    is_plain = (
        ((data[starts] == _IRI_START) | (data[starts] == _BLANK_START))
        & (data[spaces[first] + 1] == _IRI_START)
        & (spaces[first + 1] < ends - 2)
        & (data[ends - 2] == _SPACE)
        & (data[ends - 1] == _FULL_STOP)
    )
    if not is_plain.all():
        return None
    data[spaces[first]] = data[spaces[first + 1]] = data[ends - 2] = _NEWLINE
    terms = data[:-1].tobytes().split(b"\n")
    del terms[3::4]  # the full stops
    return terms


def _literal(term: str) -> tuple[str, Form]:
    text, closed, suffix = term[1:].rpartition('"')
    if closed and "\\" not in text and '"' not in text:
        return text, _form(suffix)
    return _parse_literal(term)


@lru_cache(maxsize=1024)
def _form(suffix: str) -> Form:
    return _parse_literal(f'""{suffix}')[1]


def _parse_literal(term: str) -> tuple[str, Form]:
    literal = _parse_object(term)
    assert isinstance(literal, ox.Literal)
    return literal.value, Form(literal.datatype.value, literal.language)


def _parse_object(term: str) -> object:
    (quad,) = ox.parse(f"<a:s> <a:p> {term} .", ox.RdfFormat.N_TRIPLES)
    return quad.object
