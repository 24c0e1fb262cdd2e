"""Which files a knowledge base is read from, found by their names alone."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hybridsp.errors import FileError
from hybridsp.files import MODEL_MANIFEST, is_packed, reading, stem_of, suffix_of
from hybridsp.kb.loaders.suffixes import (
    DELIMITED_SUFFIXES,
    FOLDER_SETTINGS,
    JSON_SUFFIXES,
    PARQUET_SUFFIXES,
    PLAIN_TEXT,
    PROLOG_SUFFIXES,
    RDF_SUFFIXES,
    SETTINGS_SUFFIX,
    SQLITE_SUFFIXES,
    VIEWS_SUFFIX,
    WORKBOOK_SUFFIXES,
)

_TEXT_SUFFIXES = (*DELIMITED_SUFFIXES, PLAIN_TEXT, *JSON_SUFFIXES, *RDF_SUFFIXES, *PROLOG_SUFFIXES)
_BINARY_SUFFIXES = (*WORKBOOK_SUFFIXES, *PARQUET_SUFFIXES, *SQLITE_SUFFIXES)
SUPPORTED = f"{', '.join(_TEXT_SUFFIXES)}, each also as .gz; {', '.join(_BINARY_SUFFIXES)}"

_UNRELATED_PREFIXES = (".", "~$", "__")
_UNRELATED_STEMS = frozenset({"readme", "license", "licence", "thumbs", "pyproject"})
# What is plainly not data. Any other file in a folder that is not read is reported.
_UNRELATED_SUFFIXES = frozenset(
    {"", ".md", ".rst", ".pdf", ".doc", ".docx", ".html", ".png", ".jpg", ".jpeg", ".gif", ".svg"}
    | {".py", ".ipynb", ".r", ".sh", ".js", ".log", ".ini", ".lock", ".lex"}
)
_JOURNAL_ENDINGS = ("-wal", "-shm", "-journal")


@dataclass
class Located:
    named: list[Path] = field(default_factory=list)
    folders: dict[Path, list[Path]] = field(default_factory=dict)
    """The files in each folder that may hold facts."""
    settings: list[Path] = field(default_factory=list)
    """Those found beside the data, and then those that were named."""
    views: list[Path] = field(default_factory=list)
    skipped: dict[Path, str] = field(default_factory=dict)
    """What looks like data or settings but is not read, with the reason."""

    @property
    def data(self) -> list[Path]:
        return _distinct([*self.named, *(f for files in self.folders.values() for f in files)])


def source_files(paths: Sequence[Path]) -> list[Path]:
    """Every file that loading reads. While the list and the files stay, so do the facts."""
    located = locate(paths)
    logs = [write_ahead_log(path) for path in located.data if suffix_of(path) in SQLITE_SUFFIXES]
    files = [*located.data, *filter(Path.exists, logs), *located.settings, *located.views]
    return [path.resolve() for path in files]


def write_ahead_log(path: Path) -> Path:
    """The file that holds the latest changes while a program has the database open."""
    return path.resolve().with_name(f"{path.resolve().name}-wal")


def locate(paths: Sequence[Path]) -> Located:
    located, given = Located(), []
    for path in paths:
        if not path.exists():
            raise FileError(f"{path}: no such file or folder")
        if path.is_dir():
            _search(path, located)
        elif path.suffix.lower() == SETTINGS_SUFFIX:
            given.append(path)
        elif path.suffix.lower() == VIEWS_SUFFIX:
            located.views.append(path)
        elif _is_supported(path):
            located.named.append(path)
            located.views += filter(Path.is_file, [_beside(path, VIEWS_SUFFIX)])
            if (general := path.with_name(FOLDER_SETTINGS)).is_file():
                own = _beside(path, SETTINGS_SUFFIX).name
                located.skipped[general] = f"it is for the folder; give it with --kb, or use {own}"
        else:
            raise FileError(f"{path}: not a supported kind of file ({SUPPORTED})")
    if not located.named and not located.folders:
        raise FileError(f"{', '.join(map(str, paths))}: settings and views need a file of facts")
    beside = [folder / FOLDER_SETTINGS for folder in located.folders]
    beside += [_beside(path, SETTINGS_SUFFIX) for path in located.data]
    located.settings = _distinct([*filter(Path.is_file, beside), *given][::-1])[::-1]
    located.views = _distinct(located.views)
    used = {path.resolve() for path in (*located.settings, *located.folders)}
    located.skipped = {p: why for p, why in located.skipped.items() if p.resolve() not in used}
    return located


def _search(folder: Path, located: Located) -> None:
    files = located.folders[folder] = []
    with reading(folder):
        entries = list(_related(folder))
    for path in entries:
        if path.is_dir():
            if _holds_data(path):
                located.skipped[path] = "a subfolder is read only if it is given with --kb"
        elif path.suffix.lower() == VIEWS_SUFFIX:
            located.views.append(path)
        elif path.suffix.lower() == SETTINGS_SUFFIX:
            located.skipped[path] = f"settings are read from {FOLDER_SETTINGS}, or with --kb"
        elif _is_supported(path):
            files.append(path)
        elif path.suffix.lower() not in _UNRELATED_SUFFIXES:
            located.skipped[path] = "not a supported kind of file"


def _related(folder: Path) -> Iterator[Path]:
    return (
        path
        for path in sorted(folder.iterdir())
        if not path.name.startswith(_UNRELATED_PREFIXES)
        and not path.name.endswith(_JOURNAL_ENDINGS)
        and stem_of(path).lower() not in _UNRELATED_STEMS
    )


def _holds_data(folder: Path) -> bool:
    try:
        is_model = (folder / MODEL_MANIFEST).exists()
        return not is_model and any(p.is_dir() or _is_supported(p) for p in _related(folder))
    except OSError:
        return True  # for all that can be told


def _is_supported(path: Path) -> bool:
    suffix = suffix_of(path)
    return suffix in _TEXT_SUFFIXES or (suffix in _BINARY_SUFFIXES and not is_packed(path))


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(stem_of(path) + suffix)


def _distinct(paths: Iterable[Path]) -> list[Path]:
    first: dict[Path, Path] = {}
    for path in paths:
        first.setdefault(path.resolve(), path)
    return list(first.values())
