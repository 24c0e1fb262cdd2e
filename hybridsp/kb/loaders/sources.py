"""Which files hold facts, and what each holds: an RDF graph, triples in text, or a table."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hybridsp.errors import FileError
from hybridsp.files import read_text
from hybridsp.kb.loaders.delimited import DELIMITED_SUFFIXES, Sheet, parse_sheet
from hybridsp.kb.loaders.rdf import RDF_FORMATS
from hybridsp.kb.loaders.table import Table, read_table
from hybridsp.kb.loaders.triples import holds_triples

_PLAIN_TEXT = ".txt"
VIEWS_SUFFIX = ".views"
_SUFFIXES = (*RDF_FORMATS, *DELIMITED_SUFFIXES, _PLAIN_TEXT)
_UNRELATED_PREFIXES = (".", "~$")
_UNRELATED_STEMS = frozenset({"readme", "license", "licence"})


@dataclass
class Sources:
    graphs: list[Path] = field(default_factory=list)
    triples: list[Sheet] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)


def gather_sources(paths: Sequence[Path]) -> Sources:
    """Sort the files, and those in the folders, by what they hold. Each is taken once."""
    sources = Sources()
    taken: set[Path] = set()

    def take(path: Path, *, named: bool) -> bool:
        if path.resolve() not in taken and _add(path, sources, named=named):
            taken.add(path.resolve())
        return path.resolve() in taken

    for path in paths:
        if not path.exists():
            raise FileError(f"{path}: no such file or folder")
        if path.is_dir():
            if not sum(take(file, named=False) for file in _candidates(path)):
                raise FileError(
                    f"{path}: the folder has no files of facts ({', '.join(_SUFFIXES)})"
                )
        elif path.suffix.lower() != VIEWS_SUFFIX:
            take(path, named=True)
    if not taken:
        raise FileError(f"{', '.join(map(str, paths))}: views need a file of facts beside them")
    return sources


def _candidates(folder: Path) -> list[Path]:
    try:
        return sorted(
            path
            for path in folder.iterdir()
            if path.suffix.lower() in _SUFFIXES
            and not path.name.startswith(_UNRELATED_PREFIXES)
            and path.stem.lower() not in _UNRELATED_STEMS
            and not path.is_dir()
        )
    except OSError as error:
        raise FileError(f"{folder}: {error.strerror}") from error


def _add(path: Path, sources: Sources, *, named: bool) -> bool:
    """Whether the file holds facts. One that was `named`, not just found in a folder, must."""
    suffix = path.suffix.lower()
    if suffix not in _SUFFIXES:
        raise FileError(f"{path}: not a supported kind of file ({', '.join(_SUFFIXES)})")
    if suffix in RDF_FORMATS:
        sources.graphs.append(path)
        return True
    text = read_text(path)
    # In plain text, commas are most likely punctuation.
    if suffix == _PLAIN_TEXT and "\t" not in text and "|" not in text:
        if named:
            raise FileError(f"{path}: no triples or table separated by tabs or bars")
        return False
    sheet = parse_sheet(text, path)
    if holds_triples(sheet):
        sources.triples.append(sheet)
    elif named or (suffix != _PLAIN_TEXT and not _holds_examples(sheet)):
        sources.tables.append(read_table(sheet))
    else:
        return False
    return True


def _holds_examples(sheet: Sheet) -> bool:
    headers = {cell.lower() for cell in sheet.header.cells}
    return "question" in headers and (len(headers) == 1 or bool(headers & {"answer", "form"}))
