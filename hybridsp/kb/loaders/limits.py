"""How large and how deep a source may be. `hybridsp.files` limits its bytes."""

from pathlib import Path

from hybridsp.errors import FileError

MAX_CELLS = 200_000_000
MAX_CELL_LENGTH = 2**24
MAX_DEPTH = 64


def check_cells(count: int, source: Path | str) -> None:
    if count > MAX_CELLS:
        raise FileError(f"{source}: {count:,} cells, more than the limit of {MAX_CELLS:,} a table")
