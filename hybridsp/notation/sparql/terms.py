"""IRIs and literals in SPARQL. pyoxigraph checks and escapes each one."""

import re
from datetime import date, datetime, time

import pyoxigraph as ox

from hybridsp.errors import InexpressibleError
from hybridsp.kb.loaders.rdf.vocabulary import OWL, RDF, RDFS, XSD
from hybridsp.logic.values import Entity, Value
from hybridsp.notation.queries.naming import NameSupply
from hybridsp.notation.tokens import write_literal

_DATATYPES = {
    bool: "boolean",
    int: "integer",
    float: "double",
    date: "date",
    datetime: "dateTime",
    time: "time",
    str: "string",
}
_PREFIXABLE = re.compile(r"(.*[/#:])(\w(?:[\w.-]*[\w-])?)", re.ASCII)
_WELL_KNOWN = {XSD: "xsd", RDF: "rdf", RDFS: "rdfs", OWL: "owl"}


def rdf_literal(value: Value) -> ox.Literal:
    assert not isinstance(value, Entity)
    text = value if isinstance(value, str) else write_literal(value)
    return ox.Literal(text, datatype=ox.NamedNode(XSD + _DATATYPES[type(value)]))


class Terms:
    """Writes the terms of one query, and keeps the prefixes that they use."""

    def __init__(self) -> None:
        self._prefixes: dict[str, str] = {}
        self._names = NameSupply(*_WELL_KNOWN.values())

    def prologue(self) -> list[str]:
        return [f"PREFIX {name}: <{namespace}>" for namespace, name in self._prefixes.items()]

    def iri(self, iri: str) -> str:
        try:
            whole = str(ox.NamedNode(iri))
        except ValueError:
            raise InexpressibleError(f"{iri!r} has no IRI by which to name it") from None
        if not (parts := _PREFIXABLE.fullmatch(iri)):
            return whole
        namespace, local = parts.groups()
        if namespace not in self._prefixes:
            word = re.findall(r"[A-Za-z][A-Za-z0-9]*", namespace)[-1]
            self._prefixes[namespace] = _WELL_KNOWN.get(namespace) or self._names.new(word)
        return f"{self._prefixes[namespace]}:{local}"

    def xsd(self, name: str) -> str:
        return self.iri(XSD + name)

    def literal(self, value: Value) -> str:
        try:
            literal = rdf_literal(value)
        except UnicodeEncodeError:
            raise InexpressibleError(f"{value!r} is not valid Unicode") from None
        if isinstance(value, str):
            return str(literal)
        if isinstance(value, date | time):
            return f'"{literal.value}"^^{self.iri(literal.datatype.value)}'
        return literal.value
