"""Reading a user's file, with failures that name the file."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hybridsp.errors import FileError

MODEL_MANIFEST = "hybridsp.json"
"""The file that makes a folder a model."""
GZIP_SUFFIX = ".gz"
MAX_BYTES = 4 * 2**30
MAX_EXPANSION = 200
"""How many times its size a compressed file may hold, beyond `_FREE_EXPANSION` bytes."""
_FREE_EXPANSION = 64 * 2**20
_CHUNK = 2**22


def suffix_of(path: Path) -> str:
    """The suffix that tells the format: `.csv` for `Players.CSV.gz`."""
    return _unpacked(path).suffix.lower()


def stem_of(path: Path) -> str:
    """`Players` for `Players.CSV.gz`."""
    return _unpacked(path).stem


def is_packed(path: Path) -> bool:
    return path.suffix.lower() == GZIP_SUFFIX


def read_bytes(path: Path) -> bytes:
    """What a file holds, unpacked if its name ends with `.gz`."""
    with reading(path):
        if (size := path.stat().st_size) > MAX_BYTES:
            raise FileError(f"{path}: larger than the limit of {MAX_BYTES >> 30} GiB")
        if not is_packed(path):
            return path.read_bytes()
        chunks, unpacked = [], 0
        with gzip.open(path) as file:
            while chunk := file.read(_CHUNK):
                chunks.append(chunk)
                check_expansion(path, size, unpacked := unpacked + len(chunk))
        return b"".join(chunks)


def read_head(path: Path, size: int) -> bytes:
    with reading(path), path.open("rb") as file:
        return file.read(size)


def check_expansion(path: Path, packed: int, unpacked: int) -> None:
    if unpacked > min(MAX_BYTES, max(_FREE_EXPANSION, MAX_EXPANSION * packed)):
        raise FileError(
            f"{path}: unpacks to more than the limit of {MAX_EXPANSION} times its size, "
            f"or {MAX_BYTES >> 30} GiB"
        )


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn a failure to read into a message that names the file."""
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FileError(f"{path}: damaged, or not compressed as its name says: {error}") from error
    except OSError as error:
        raise FileError(f"{path}: {error.strerror or error}") from error


def read_text(path: Path) -> str:
    """The text of a UTF-8 file, without its byte-order mark and with `\\n` line ends."""
    return decode_text(read_bytes(path), path)


def decode_text(data: bytes, source: Path | str) -> str:
    """As `read_text`, for bytes that were read from `source`."""
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FileError(f"{place(source, line)}: not UTF-8 text; save the file as UTF-8") from error


def refuse_nul(text: str, source: Path | str) -> None:
    """UTF-16 text is full of them, and may otherwise pass for UTF-8."""
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise FileError(f"{place(source, line)}: a NUL character; save the file as UTF-8 text")


def place(source: Path | str, line: int) -> str:
    """How a message names a line of a file."""
    return f"{source}, line {line}"


def _unpacked(path: Path) -> Path:
    return Path(path.stem) if is_packed(path) else path
