"""Reading a user's text file, with failures that name the file."""

from pathlib import Path

from hybridsp.errors import FileError


def read_text(path: Path) -> str:
    """The text of a UTF-8 file, without its byte-order mark and with `\\n` line ends."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FileError(f"{path}, line {line}: not UTF-8 text; save the file as UTF-8") from error
