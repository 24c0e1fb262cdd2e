"""A file of JSON data and arrays, written whole, checked whole, and then mapped into memory.

It holds a checksum of all that follows, the length of a JSON header, the header, and the arrays.
"""

import json
import mmap
import os
import struct
import tempfile
from hashlib import file_digest
from io import BufferedReader
from pathlib import Path
from typing import Any

import numpy as np
from xxhash import xxh3_128

from hybridsp.kb.arrays import Arrays

UNFINISHED_SUFFIX = ".part"

_CHECKSUM_BYTES = xxh3_128().digest_size
_LENGTH = struct.Struct("<Q")
_HEADER_START = _CHECKSUM_BYTES + _LENGTH.size
_ALIGNMENT = 64


def write_arrays(path: Path, data: Any, arrays: Arrays) -> None:
    """Write aside and rename, so that readers and other writers never meet half a file.

    Only the user can read the file. It is not synced, since the checksum reveals a torn write.
    """
    layout, offset = {}, 0
    for name, array in arrays.items():
        if array.dtype.kind not in "biufSU":
            raise TypeError(f"{name} must hold numbers or bytes, not {array.dtype}")
        layout[name] = array.dtype.str, array.shape, offset
        offset += _padded(array.nbytes)
    header = json.dumps({"data": data, "layout": layout}).encode()
    descriptor, aside = tempfile.mkstemp(UNFINISHED_SUFFIX, dir=path.parent)
    try:
        with open(descriptor, "wb") as file:  # noqa: PTH123
            checksum = xxh3_128()
            file.seek(_CHECKSUM_BYTES)
            flat = (array.ravel().view(np.uint8).data for array in arrays.values())
            for part in (memoryview(_LENGTH.pack(len(header)) + header), *flat):
                end = file.tell() + len(part)
                for piece in (part, memoryview(bytes(_padded(end) - end))):
                    checksum.update(piece)
                    file.write(piece)
            file.seek(0)
            file.write(checksum.digest())
        Path(aside).replace(path)
    finally:
        Path(aside).unlink(missing_ok=True)


def read_arrays(path: Path) -> tuple[Any, Arrays] | None:
    """The data and read-only arrays; None if the file is missing, damaged or another user's."""
    try:
        with path.open("rb") as file:
            if hasattr(os, "geteuid") and os.fstat(file.fileno()).st_uid != os.geteuid():
                return None
            # Reading through a small buffer is far faster than touching each mapped page.
            if file.read(_CHECKSUM_BYTES) != checksum_of(file):
                return None
            mapped = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    except OSError:
        return None
    end = _HEADER_START + _LENGTH.unpack_from(mapped, _CHECKSUM_BYTES)[0]
    header = json.loads(bytes(mapped[_HEADER_START:end]))
    arrays = {
        name: np.ndarray(shape, dtype, mapped, _padded(end) + offset)
        for name, (dtype, shape, offset) in header["layout"].items()
    }
    return header["data"], arrays


def checksum_of(file: BufferedReader) -> bytes:
    """Of the rest of the file."""
    return file_digest(file, xxh3_128).digest()


def _padded(size: int) -> int:
    return size + -size % _ALIGNMENT
