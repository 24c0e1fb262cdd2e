"""The on-disk index: compiled facts in the user's cache folder, so that sources are parsed once.

Each list of sources has one folder there. Nothing that goes wrong with it costs more than time.
"""

import gc
import json
import logging
import os
import re
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from xxhash import xxh3_128_hexdigest

from hybridsp.files import reading
from hybridsp.kb.array_file import UNFINISHED_SUFFIX, checksum_of, read_arrays, write_arrays
from hybridsp.kb.arrays import Arrays
from hybridsp.kb.compiled import Compiled, compile_facts
from hybridsp.kb.loaders.locating import locate, source_files
from hybridsp.kb.relation import Relation
from hybridsp.logic.trees import Predicate
from hybridsp.progress import log

CACHE_VARIABLE = "HYBRIDSP_CACHE"
MIN_BYTES = 500_000
"""Sources smaller than this, all together, are parsed on each load."""

_FACTS, _SOURCES = "facts.arrays", "sources.json"
_FOLDER_NAME = re.compile("[0-9a-f]{32}")
_UNUSED_SECONDS = 30 * 24 * 3600
_ABANDONED_SECONDS = 3600
_CLOCK_TICK_SECONDS = 3  # FAT, the coarsest file system in use, keeps time to two seconds


@dataclass(frozen=True)
class IndexFolder:
    """Where one build of some sources is kept."""

    path: Path
    build: str
    """Names the state of the sources and of the code, so that nothing derived outlives either."""

    def derived(self, name: str, build: Callable[[], Arrays]) -> Arrays:
        path = self.path / f"{name}.derived"
        found = read_arrays(path)
        if found and found[0] == self.build:
            return found[1]
        arrays = build()
        with suppress(OSError):
            write_arrays(path, self.build, arrays)
        return arrays

    def with_relation(self, predicate: Predicate, relation: Relation) -> "IndexFolder":
        """What is derived from the facts and a view is not derived from the facts alone."""
        rows = [xxh3_128_hexdigest(column.tobytes()) for column in relation.columns]
        return IndexFolder(self.path, _digest([self.build, predicate, rows]))


class _State(NamedTuple):
    stamps: list[list[Any]]
    """For each file: its name, size, inode, and times of change."""
    names: list[str]
    """Tables are named after links rather than their targets, and files left out are reported."""
    recent: list[str]
    """Changed so lately that another change might keep their times, so their contents count too."""


def load_compiled(paths: Sequence[Path]) -> tuple[Compiled, IndexFolder | None]:
    """The facts of files and folders, read from their index if that is whole and current."""
    state = _state(paths)
    if sum(size for _, size, *_ in state.stamps) < MIN_BYTES:
        return _compile(paths), None
    sources = [str(path.resolve()) for path in paths]
    folder = _indexes_folder() / _digest(sources)
    origin = _digest([_code_digest(), state.stamps, state.names])
    if found := _open(folder, origin):
        return found

    contents = _contents(state.recent)
    with _recorded_warnings() as warnings:
        compiled = _compile(paths)
    if _state(paths).stamps != state.stamps:  # changed while it was read
        return compiled, None
    data = {"origin": origin, "contents": contents, "warnings": warnings, "header": compiled.header}
    try:
        _prepare(folder, sources)
        write_arrays(folder / _FACTS, data, compiled.arrays)
    except OSError as error:
        log.info("no index is kept in %s: %s", folder.parent, error.strerror)
        return compiled, None
    return compiled, IndexFolder(folder, _digest([origin, contents]))


def _open(folder: Path, origin: str) -> tuple[Compiled, IndexFolder] | None:
    found = read_arrays(folder / _FACTS)
    if not found:
        return None
    data, arrays = found
    if data.get("origin") != origin or data["contents"] != _contents(list(data["contents"])):
        return None
    with suppress(OSError):
        os.utime(folder)  # marks it as used
    for warning in data["warnings"]:
        log.warning("%s", warning)
    build = _digest([origin, data["contents"]])
    return Compiled(data["header"], arrays), IndexFolder(folder, build)


def _compile(paths: Sequence[Path]) -> Compiled:
    from hybridsp.kb.loaders.loading import load_facts

    # Loading makes millions of objects and no garbage; collecting would walk them again and again.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return compile_facts(load_facts(paths))
    finally:
        if collecting:
            gc.enable()


def _indexes_folder() -> Path:
    if chosen := os.environ.get(CACHE_VARIABLE):
        return Path(chosen).expanduser().absolute() / "indexes"
    from platformdirs import user_cache_path

    return user_cache_path("hybridsp", appauthor=False) / "indexes"


def _state(paths: Sequence[Path]) -> _State:
    located, lately = locate(paths), time.time() - _CLOCK_TICK_SECONDS
    state = _State([], [path.name for path in (*located.data, *located.skipped)], [])
    for file in source_files(paths):
        with reading(file):
            status = file.stat()
        times = status.st_mtime_ns, status.st_ctime_ns
        state.stamps.append([str(file), status.st_size, status.st_ino, *times])
        if max(status.st_mtime, status.st_ctime) > lately:
            state.recent.append(str(file))
    return state


def _contents(names: Sequence[str]) -> dict[str, str | None]:
    digests: dict[str, str | None] = dict.fromkeys(names)
    for name in names:
        with suppress(OSError), Path(name).open("rb") as file:
            digests[name] = checksum_of(file).hex()
    return digests


def _code_digest() -> str:
    """Changes with the code that loads facts, so no version number needs keeping in step."""
    package = Path(__file__).parents[1]
    modules = [*package.glob("*.py"), *package.glob("kb/**/*.py"), package / "logic" / "values.py"]
    code = b"".join(module.read_bytes() for module in sorted(modules))
    return xxh3_128_hexdigest(code + sys.byteorder.encode())


def _digest(data: object) -> str:
    return xxh3_128_hexdigest(json.dumps(data).encode())


@contextmanager
def _recorded_warnings() -> Iterator[list[str]]:
    """What loading warns of, to be said again whenever the index stands in for it."""
    messages: list[str] = []

    def record(entry: logging.LogRecord) -> bool:
        if entry.levelno >= logging.WARNING:
            messages.append(entry.getMessage())
        return True

    log.addFilter(record)
    try:
        yield messages
    finally:
        log.removeFilter(record)


def _prepare(folder: Path, sources: Sequence[str]) -> None:
    """Make the folder, private to the user, and clear away what has been superseded."""
    for private in (folder.parents[1], folder.parent, folder):
        private.mkdir(0o700, parents=True, exist_ok=True)
    (folder / _SOURCES).write_text(json.dumps(sources), encoding="ascii")
    for stale in folder.glob("*.derived"):
        stale.unlink(missing_ok=True)
    for other in folder.parent.iterdir():
        if _FOLDER_NAME.fullmatch(other.name):
            with suppress(OSError, ValueError):  # another process may be at work on it
                _prune(other)


def _prune(folder: Path) -> None:
    """Remove an index that is long unused or whose sources are gone, and what a crash left."""
    now = time.time()
    if now - folder.stat().st_mtime > _UNUSED_SECONDS or not all(
        Path(source).exists() for source in json.loads((folder / _SOURCES).read_bytes())
    ):
        shutil.rmtree(folder)
    for unfinished in folder.glob(f"*{UNFINISHED_SUFFIX}"):
        if now - unfinished.stat().st_mtime > _ABANDONED_SECONDS:
            unfinished.unlink()
