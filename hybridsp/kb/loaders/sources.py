"""What each file holds: an RDF graph, Prolog facts, triples in text, or tables."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from hybridsp.errors import FileError
from hybridsp.files import read_text, stem_of, suffix_of
from hybridsp.kb.loaders.formats.delimited import Sheet, parse_sheet, sheet_table
from hybridsp.kb.loaders.formats.documents import read_json
from hybridsp.kb.loaders.formats.excel import read_workbook
from hybridsp.kb.loaders.formats.parquet import read_parquet
from hybridsp.kb.loaders.formats.sqlite import read_sqlite
from hybridsp.kb.loaders.locating import SUPPORTED, Located
from hybridsp.kb.loaders.settings import Settings
from hybridsp.kb.loaders.suffixes import (
    JSON_SUFFIXES,
    PARQUET_SUFFIXES,
    PLAIN_TEXT,
    PROLOG_SUFFIXES,
    RDF_SUFFIXES,
    SQLITE_SUFFIXES,
    WORKBOOK_SUFFIXES,
)
from hybridsp.kb.loaders.tables.columns import RawColumn
from hybridsp.kb.loaders.tables.table import Table
from hybridsp.kb.loaders.triples import holds_triples
from hybridsp.progress import log

_TABLE_READERS: dict[str, Callable[[Path], list[Table[RawColumn]]]] = {
    **dict.fromkeys(JSON_SUFFIXES, read_json),
    **dict.fromkeys(WORKBOOK_SUFFIXES, read_workbook),
    **dict.fromkeys(PARQUET_SUFFIXES, read_parquet),
    **dict.fromkeys(SQLITE_SUFFIXES, read_sqlite),
}
_NAMED_AS_EXAMPLES = re.compile(r"(?i)(?<![a-z])(train|test|dev|valid|eval|example|question)")


@dataclass
class Sources:
    graphs: list[Path] = field(default_factory=list)
    prolog: list[Path] = field(default_factory=list)
    triples: list[Sheet] = field(default_factory=list)
    tables: list[Table[RawColumn]] = field(default_factory=list)
    skipped: dict[Path, str] = field(default_factory=dict)
    """What looks like data but gives no facts, with the reason."""


def gather_sources(located: Located, settings: Settings) -> Sources:
    """Sort the files, and those in the folders, by what they hold."""
    sources = Sources()
    sources.skipped = {p: why for p, why in located.skipped.items() if not settings.ignores(p.name)}
    named = {path.resolve() for path in located.named}
    taken = {
        path.resolve()
        for path in located.data
        if not settings.ignores(path.name) and _add(path, sources, named=path.resolve() in named)
    }
    for path, reason in sources.skipped.items():
        log.warning("%s is left out: %s", path, reason)
    for folder, files in located.folders.items():
        if taken.isdisjoint(path.resolve() for path in files):
            raise FileError(f"{folder}: the folder has no files of facts ({SUPPORTED})")
    return sources


def _add(path: Path, sources: Sources, *, named: bool) -> bool:
    """Whether the file holds facts. One that was `named`, not just found in a folder, must."""

    def skip(reason: str) -> bool:
        if named:
            raise FileError(f"{path}: {reason}")
        sources.skipped[path] = reason
        return False

    def skip_examples() -> bool:
        if not _NAMED_AS_EXAMPLES.search(stem_of(path)):
            skip("it looks like examples; if it holds facts, give it with --kb")
        return False

    suffix = suffix_of(path)
    if suffix in RDF_SUFFIXES or suffix in PROLOG_SUFFIXES:
        (sources.graphs if suffix in RDF_SUFFIXES else sources.prolog).append(path)
        return True
    if suffix in _TABLE_READERS:
        tables = _TABLE_READERS[suffix](path)
        headers = (column.name.partition(".")[0] for column in tables[0].columns)
        if not named and suffix in JSON_SUFFIXES and _are_examples(headers):
            return skip_examples()
        if not any(table.columns for table in tables):
            return skip("the file holds no records")
        sources.tables += tables
        return True
    text = read_text(path)
    # In plain text, commas are most likely punctuation.
    if suffix == PLAIN_TEXT and "\t" not in text and "|" not in text:
        return skip("no triples or table separated by tabs or bars")
    sheet = parse_sheet(text, path)
    if holds_triples(sheet):
        sources.triples.append(sheet)
    elif not named and _are_examples(sheet.header.cells):
        return skip_examples()
    elif not named and suffix == PLAIN_TEXT:
        return skip("it holds no triples; if it is a table, give it with --kb or name it .tsv")
    else:
        sources.tables.append(sheet_table(sheet))
    return True


def _are_examples(headers: Iterable[str]) -> bool:
    names = {header.lower() for header in headers}
    return "question" in names and (len(names) == 1 or bool(names & {"answer", "form"}))
