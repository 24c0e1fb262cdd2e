"""Strings and look-up tables held in flat arrays, which a knowledge base can keep on disk."""

from collections.abc import Iterable
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hybridsp.kb.knowledge_base import Arrays

Numbers = NDArray[np.integer[Any]]


def text_hash(text: str) -> int:
    """The same in every process. Texts may collide, so a hit needs checking."""
    return crc32(_encode(text))


class Strings:
    """A list of strings."""

    def __init__(self, arrays: Arrays, name: str) -> None:
        self._bytes = arrays[f"{name}_bytes"].data
        self._bounds = arrays[f"{name}_bounds"]

    @staticmethod
    def pack(name: str, strings: Iterable[str]) -> Arrays:
        encoded = list(map(_encode, strings))
        return {
            f"{name}_bytes": np.frombuffer(b"".join(encoded), np.uint8),
            f"{name}_bounds": np.cumsum([0, *map(len, encoded)]),
        }

    def take(self, places: Numbers) -> list[str]:
        bounds = zip(self._bounds[places].tolist(), self._bounds[places + 1].tolist(), strict=True)
        return [str(self._bytes[start:end], "utf-8", "surrogatepass") for start, end in bounds]


class Multimap:
    """From a 32-bit key to the numbers filed under it, in the order of filing."""

    def __init__(self, arrays: Arrays, name: str) -> None:
        self._keys, self._values = arrays[f"{name}_keys"], arrays[f"{name}_values"]

    @staticmethod
    def pack(name: str, keys: ArrayLike, values: ArrayLike) -> Arrays:
        keys = np.asarray(keys, np.uint32)
        order = keys.argsort(kind="stable")
        return {f"{name}_keys": keys[order], f"{name}_values": np.asarray(values, np.int32)[order]}

    def __getitem__(self, key: int) -> Numbers:
        needle = np.uint32(key)  # given a wider type, NumPy would convert every key to search them
        return self._values[
            self._keys.searchsorted(needle) : self._keys.searchsorted(needle, "right")
        ]


def _encode(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
