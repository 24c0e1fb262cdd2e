"""XML made safe and plain for the RDF/XML parser: UTF-8, with no document type and no entities.

Expat does the expanding, because it bounds it (to 100 times the input, once past 8 MiB) and opens
no file or address. It also knows other encodings and line numbers, which the RDF parser does not.
"""

import io
import re
from collections import deque
from collections.abc import Mapping
from pathlib import Path
from typing import NoReturn
from xml.parsers import expat

from hybridsp.errors import FileError
from hybridsp.files import place

MAX_NESTING = 1000
TOO_DEEP = f"nested deeper than the limit of {MAX_NESTING:,}"

_OWL_XML = ("Ontology", "http://www.w3.org/2002/07/owl#")
_CHUNK_BYTES = 2**16
_TEXT_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_ATTRIBUTE_ESCAPES = _TEXT_ESCAPES | str.maketrans({'"': "&quot;", "\n": "&#10;", "\t": "&#9;"})
_SPECIAL = re.compile('[&<>"\r\n\t]')


def _escaped(text: str, escapes: Mapping[int, str]) -> str:
    return text.translate(escapes) if _SPECIAL.search(text) else text


class PlainXml:
    """A file-like object. Slowly, it gives one tag at a time, so `line` is where its reader is."""

    def __init__(self, data: bytes, path: Path, *, slowly: bool) -> None:
        self.line = 1
        self._written: list[str] = []
        self._source, self._path = io.BytesIO(data), path
        self._pieces: deque[tuple[int, bytes]] = deque()
        self._depth, self._finished = 0, False
        self._write = self._write_with_line if slowly else self._written.append
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = lambda text: self._write(_escaped(text, _TEXT_ESCAPES))
        parser.ExternalEntityRefHandler = parser.NotStandaloneHandler = self._refuse_external

    def read(self, size: int) -> bytes:
        while not self._pieces and not self._finished:
            self._parse_more()
        if not self._pieces:
            return b""
        self.line, piece = self._pieces.popleft()
        if len(piece) > size:
            self._pieces.appendleft((self.line, piece[size:]))
        return piece[:size]

    def _parse_more(self) -> None:
        chunk = self._source.read(_CHUNK_BYTES)
        self._finished = not chunk
        try:
            self._parser.Parse(chunk, self._finished)
        except expat.ExpatError as error:
            advice = "" if self._depth or self.line > 1 else "; if it is Turtle, name it .ttl"
            self._fail(f"not readable as XML: {expat.ErrorString(error.code)}{advice}")
        except (LookupError, ValueError) as error:
            self._fail(f"{error}; save the file as UTF-8")
        if self._written:
            self._write_with_line("".join(self._written))
            self._written.clear()

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > MAX_NESTING:
            self._fail(TOO_DEEP)
        if self._depth == 1 and (name, attributes.get("xmlns")) == _OWL_XML:
            self._fail("this is OWL/XML; save the ontology as RDF/XML or Turtle")
        pairs = [
            f' {key}="{_escaped(text, _ATTRIBUTE_ESCAPES)}"' for key, text in attributes.items()
        ]
        self._write(f"<{name}{''.join(pairs)}>")

    def _end(self, name: str) -> None:
        self._depth -= 1
        self._write(f"</{name}>")

    def _write_with_line(self, text: str) -> None:
        self._pieces.append((self._parser.CurrentLineNumber, text.encode()))

    def _refuse_external(self, *_: object) -> NoReturn:
        self._fail("it depends on an external entity or document type, and those are never read")

    def _fail(self, reason: str) -> NoReturn:
        raise FileError(f"{place(self._path, self._parser.CurrentLineNumber)}: {reason}")
