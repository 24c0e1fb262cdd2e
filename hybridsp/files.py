"""Reading a user's file, with failures that name the file."""

from pathlib import Path

from hybridsp.errors import FileError


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}") from error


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


def place(source: Path | str, line: int) -> str:
    """How a message names a line of a file."""
    return f"{source}, line {line}"
