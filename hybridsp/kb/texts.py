"""Many texts in flat arrays, which can be mapped from a file and read one text at a time."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from hybridsp.kb.arrays import LOW_HALF, Arrays, Codes, ranges

_ENCODING = ("utf-8", "surrogatepass")  # JSON and command lines can hold half a surrogate pair
_END = "\0"
_BATCH = 20_000


class Texts:
    """A list of texts, each stored with a NUL after it."""

    def __init__(self, data: NDArray[np.uint8], offsets: Codes) -> None:
        self._arrays = data, offsets
        self._data, self._offsets = data.data, offsets.data

    def __reduce__(self) -> tuple[type, tuple[NDArray[np.uint8], Codes]]:
        return type(self), self._arrays

    @staticmethod
    def pack(name: str, texts: Sequence[str]) -> Arrays:
        """The arrays that `unpack` reads under the same name."""
        joined = _END.join([*texts, ""])
        lengths = map(len, texts if joined.isascii() else _encoded(texts))
        offsets = np.zeros(len(texts) + 1, np.int64)
        np.cumsum(np.fromiter(lengths, np.int64, len(texts)) + 1, out=offsets[1:])
        data = np.frombuffer(joined.encode(*_ENCODING), np.uint8)
        return {f"{name}.data": data, f"{name}.offsets": offsets}

    @classmethod
    def unpack(cls, name: str, arrays: Arrays) -> "Texts":
        return cls(arrays[f"{name}.data"], arrays[f"{name}.offsets"])

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, position: int) -> str:
        start, end = self._offsets[position], self._offsets[position + 1] - 1
        return str(self._data[start:end], "utf-8", "surrogatepass")

    def filled(self) -> Codes:
        """The positions of the texts that are not empty."""
        return np.flatnonzero(np.diff(self._arrays[1]) > 1)

    def take(self, positions: Codes) -> list[str]:
        data, offsets = self._arrays
        texts: list[str] = []
        for first in range(0, len(positions), _BATCH):
            batch = positions[first : first + _BATCH]
            starts = offsets[batch]
            gathered = data[ranges(starts, offsets[batch + 1] - starts)]
            parts = str(gathered.data[:-1], *_ENCODING).split(_END)
            holds_nul = len(parts) != len(batch)
            texts += map(self.__getitem__, batch.tolist()) if holds_nul else parts
        return texts


class TextIndex:
    """From a text to the codes that may go with it. Texts can share a hash, so callers check."""

    def __init__(self, entries: NDArray[np.uint64]) -> None:
        self._array, self._entries = entries, entries.data

    def __reduce__(self) -> tuple[type, tuple[NDArray[np.uint64]]]:
        return type(self), (self._array,)

    @staticmethod
    def pack(texts: Iterable[str], codes: Codes) -> NDArray[np.uint64]:
        """The sorted entries, each a hash above a code."""
        entries = np.fromiter(map(crc32, _encoded(texts)), np.uint64, len(codes))
        entries <<= 32
        entries |= codes.astype(np.uint64)
        entries.sort()
        return entries

    def candidates(self, text: str) -> list[int]:
        """In rising order."""
        entries, lowest = self._entries, crc32(text.encode("utf-8", "surrogatepass")) << 32
        position, codes = bisect_left(entries, lowest), []
        while position < len(entries) and (code := entries[position] - lowest) <= LOW_HALF:
            codes.append(code)
            position += 1
        return codes


def _encoded(texts: Iterable[str]) -> Iterator[bytes]:
    return map(str.encode, texts, *map(repeat, _ENCODING))
