"""RDF files, parsed into statements about plain values."""

import codecs
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import pyoxigraph as ox

from hybridsp.errors import FileError
from hybridsp.files import place, read_bytes
from hybridsp.kb.loaders.xsd import literal_value
from hybridsp.logic.values import Entity, Value

RDF_FORMATS = {".ttl": ox.RdfFormat.TURTLE, ".nt": ox.RdfFormat.N_TRIPLES}
BLANK_PREFIX = "_:"


class Statement(NamedTuple):
    subject: Entity
    predicate: str
    """An IRI."""
    object: Value
    language: str | None = None


def read_statements(paths: Sequence[Path]) -> list[Statement]:
    """The statements of all the files, as one graph."""
    # The parser names blank nodes at random, so they are numbered in order of appearance instead.
    blanks: dict[tuple[Path, str], int] = {}

    def entity(node: object, path: Path) -> Entity:
        if isinstance(node, ox.NamedNode):
            return Entity(node.value)
        if isinstance(node, ox.BlankNode):
            number = blanks.setdefault((path, node.value), len(blanks) + 1)
            return Entity(f"{BLANK_PREFIX}b{number}")
        raise FileError(f"{path}: statements about statements are not supported: {node}")

    statements = []
    for path in paths:
        for quad in _parse(path):
            subject, predicate, node = entity(quad.subject, path), quad.predicate.value, quad.object
            if not isinstance(node, ox.Literal):
                statements.append(Statement(subject, predicate, entity(node, path)))
            elif (value := literal_value(node.value, node.datatype.value)) is not None:
                statements.append(Statement(subject, predicate, value, node.language))
    return statements


def _parse(path: Path) -> Iterator[ox.Quad]:
    data = read_bytes(path).removeprefix(codecs.BOM_UTF8)
    # The base leaves out the folder, so that ids stay the same when the file is moved.
    base = f"file:///{quote(path.name)}"
    quads = ox.parse(data, RDF_FORMATS[path.suffix.lower()], base_iri=base)
    try:
        first = next(quads, None)
        if first is None:
            raise FileError(f"{path}: the file holds no triples")
        yield first
        yield from quads
    except SyntaxError as error:
        reason = error.msg.partition(": ")[2] or error.msg
        raise FileError(f"{place(path, error.lineno or 1)}: {reason}") from error
