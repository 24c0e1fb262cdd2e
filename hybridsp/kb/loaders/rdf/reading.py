"""RDF files, parsed by pyoxigraph into one table of statements."""

import codecs
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import BinaryIO, cast
from urllib.parse import quote

import pyoxigraph as ox

from hybridsp.errors import FileError
from hybridsp.files import MAX_BYTES, is_packed, place, read_bytes, reading, stem_of, suffix_of
from hybridsp.kb.loaders.rdf.ntriples import Statements, StatementTable
from hybridsp.kb.loaders.rdf.plain_xml import MAX_NESTING, TOO_DEEP, PlainXml
from hybridsp.kb.loaders.suffixes import N_TRIPLES, TURTLE

_FORMATS = {TURTLE: ox.RdfFormat.TURTLE, N_TRIPLES: ox.RdfFormat.N_TRIPLES}

_CHUNK_BYTES = 2**19
_CHUNK_TRIPLES = 5000
# The next bracket of Turtle that is outside strings, IRIs and comments, or else the end.
_BRACKET = re.compile(
    rb"""(?: [^"'<\#\\\[\]()]++ | \\.? | \#[^\r\n]*+ | <(?!<)[^>\s]*+
           | \"{3}(?:[^"\\]++|\\.|"(?!""))*+"{0,3} | "(?:[^"\\\r\n]++|\\.)*+"?
           | '{3}(?:[^'\\]++|\\.|'(?!''))*+'{0,3} | '(?:[^'\\\r\n]++|\\.)*+'?
         )*+ (<<|[\[\]()]|\Z)""",
    re.VERBOSE | re.DOTALL,
)
_NO_TRIPLE_TERMS = "statements about statements are not supported"


def read_statements(paths: Sequence[Path]) -> Statements:
    """The statements of all the files, as one graph."""
    table = StatementTable()
    for path in paths:
        before = table.size
        _read(path, table)
        if table.size == before:
            raise FileError(f"{path}: the file holds no triples")
        table.end_file()
    return table.statements()


def base_iri(path: Path) -> str:
    """What relative IRIs start from. It has no folder, so ids stay when the file is moved."""
    return f"file:///{quote(stem_of(path) + suffix_of(path), errors='surrogateescape')}"


def _format_of(path: Path) -> ox.RdfFormat:
    return _FORMATS.get(suffix_of(path), ox.RdfFormat.RDF_XML)


def _read(path: Path, table: StatementTable) -> None:
    match _format_of(path):
        case ox.RdfFormat.N_TRIPLES:
            _read_ntriples(path, table)
        case ox.RdfFormat.TURTLE:
            _add_text(read_bytes(path), 1, path, table)
        case _:
            _read_xml(path, table)


def _read_ntriples(path: Path, table: StatementTable) -> None:
    line = 1
    for chunk in _chunks(path):
        before = table.size
        if table.add(chunk):
            line += table.size - before
        else:
            _add_text(chunk, line, path, table)
            line += chunk.count(b"\n")


def _chunks(path: Path) -> Iterator[bytes]:
    """Runs of whole lines, short enough to stay in the processor's cache."""
    with reading(path):
        is_plain = not is_packed(path) and path.stat().st_size <= MAX_BYTES
        with path.open("rb") if is_plain else io.BytesIO(read_bytes(path)) as file:
            while chunk := file.read(_CHUNK_BYTES) + file.readline():
                has_returns = b"\r" in chunk
                yield chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if has_returns else chunk


def _read_xml(path: Path, table: StatementTable) -> None:
    data = read_bytes(path)
    try:
        _add_xml(PlainXml(data, path, slowly=False), path, table)
    except FileError:
        _add_xml(PlainXml(data, path, slowly=True), path, StatementTable())  # to find its line
        raise


def _add_xml(xml: PlainXml, path: Path, table: StatementTable) -> None:
    with _located(path, lambda _: xml.line):
        # Renamed, because XML allows names for blank nodes that N-Triples does not.
        source, base = cast("BinaryIO", xml), base_iri(path)
        quads = ox.parse(source, ox.RdfFormat.RDF_XML, base_iri=base, rename_blank_nodes=True)
        _add_quads(quads, path, table)


def _add_text(text: bytes, first_line: int, path: Path, table: StatementTable) -> None:
    if text.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise FileError(f"{place(path, first_line)}: not UTF-8 text; save the file as UTF-8")
    if first_line == 1:
        text = text.removeprefix(codecs.BOM_UTF8)
    _check_nesting(text, first_line, path)
    with _located(path, lambda line: first_line + line - 1):
        quads = ox.parse(text, _format_of(path), base_iri=base_iri(path))
        _add_quads(quads, path, table)


def _add_quads(quads: Iterator[ox.Quad], path: Path, table: StatementTable) -> None:
    while lines := ox.serialize(islice(quads, _CHUNK_TRIPLES), format=ox.RdfFormat.N_TRIPLES):
        if not table.add(lines):  # all that pyoxigraph writes is plain, but for triple terms
            raise FileError(f"{path}: {_NO_TRIPLE_TERMS}")


def _check_nesting(text: bytes, first_line: int, path: Path) -> None:
    """Done before parsing, since deeply nested `<<` would overflow the parser's stack."""
    if b"<<" not in text and text.count(b"[") + text.count(b"(") <= MAX_NESTING:
        return
    depth = 0
    for found in _BRACKET.finditer(text):
        depth += 1 if found[1] in (b"[", b"(") else -1
        if depth > MAX_NESTING or found[1] == b"<<":
            where = place(path, first_line + text.count(b"\n", 0, found.end()))
            raise FileError(f"{where}: {TOO_DEEP if depth > MAX_NESTING else _NO_TRIPLE_TERMS}")


@contextmanager
def _located(path: Path, line_in_file: Callable[[int], int]) -> Iterator[None]:
    """Give the parser's errors the name of the file and the line."""
    try:
        yield
    except SyntaxError as error:
        reason = re.sub(r"^Parser error .*?: ", "", error.msg)
        raise FileError(f"{place(path, line_in_file(error.lineno or 1))}: {reason}") from error
    except MemoryError as error:  # how the parser refuses a term beyond its buffer
        raise FileError(f"{path}: a term is over the limit of 16 MiB, or memory ran out") from error
