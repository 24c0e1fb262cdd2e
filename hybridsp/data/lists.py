"""The files that go with examples: pairs of paraphrases, and the predicates of a schema."""

import re
from collections.abc import Iterator
from itertools import islice
from os import PathLike
from pathlib import Path

from hybridsp.errors import FileError
from hybridsp.files import place, read_text, suffix_of
from hybridsp.kb.loaders.formats.delimited import parse_sheet

_HEADING = re.compile(
    r"(q|question|paraphrase|sentence|text|original|source|target|first|second)[ _]?[12ab]?",
    re.IGNORECASE,
)
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_MAX_TITLE_LINES = 5

_Row = tuple[int, list[str]]
"""A line's number, and its cells that are not empty."""


def read_paraphrases(path: str | PathLike[str]) -> list[tuple[str, str]]:
    """Two tab-separated questions a line, or two columns of a CSV file. A header is skipped."""
    path = Path(path)
    text = read_text(path)
    if suffix_of(path) == ".csv":
        sheet = parse_sheet(text, path)
        rows = [(row.line, list(filter(None, row.cells))) for row in (sheet.header, *sheet.rows)]
    else:
        rows = list(_tab_separated(text))
    pairs = []
    for line, cells in islice(rows, _after_header(rows), None):
        if len(cells) != 2:
            raise FileError(
                f"{place(path, line)}: expected two questions with a tab between them, or in two "
                f"columns of a .csv file, but found {len(cells)}"
            )
        pairs.append((cells[0], cells[1]))
    if not pairs:
        raise FileError(f"{path}: the file holds no paraphrases")
    return pairs


def read_schema(path: str | PathLike[str]) -> list[str]:
    """The distinct names of predicates, one a line, in order."""
    path = Path(path)
    names = {}
    for line, (name, *others) in _tab_separated(read_text(path)):
        if others:
            raise FileError(f"{place(path, line)}: expected one predicate a line, but found a tab")
        names[name] = line
    if not names:
        raise FileError(f"{path}: the file names no predicates")
    return list(names)


def _tab_separated(text: str) -> Iterator[_Row]:
    """Such files mostly have no quoting, so only a cell that a spreadsheet quoted is unquoted."""
    for line, row in enumerate(text.split("\n"), 1):
        cells = map(str.strip, row.split("\t"))
        if filled := list(filter(None, map(_unquoted, cells) if '"' in row else cells)):
            yield line, filled


def _unquoted(cell: str) -> str:
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"').strip() if quoted else cell


def _after_header(rows: list[_Row]) -> int:
    """Where the pairs begin: after the header, if there is one, and any title above it."""
    for position, (_, cells) in enumerate(rows[: _MAX_TITLE_LINES + 1]):
        if len(cells) > 1:
            return position + 1 if all(map(_HEADING.fullmatch, cells)) else 0
    return 0
