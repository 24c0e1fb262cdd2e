"""Dictionary encoding: each value has one integer code, so that facts are arrays of integers."""

from collections.abc import Iterable
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from hybridsp.logic.values import Kind, Value, kind_of, magnitude

Codes = NDArray[np.int64]
KIND_CODES = {kind: code for code, kind in enumerate(Kind)}


class Dictionary:
    """Grows as forms bring new constants and compute new numbers; a code never changes."""

    _growing = Lock()

    def __init__(self) -> None:
        self.values: list[Value] = []
        self.kinds = np.empty(0, np.int8)
        """By code, as in `KIND_CODES`. Like `magnitudes`, it has spare room at its end."""
        self.magnitudes = np.empty(0, np.float64)
        # Keyed by kind as well, because Python takes True for 1.
        self._codes: dict[tuple[bool, Value], int] = {}

    def find(self, value: Value) -> int | None:
        return self._codes.get((isinstance(value, bool), value))

    def encode(self, value: Value) -> int:
        code = self.find(value)
        return self._add(value) if code is None else code

    def encode_all(self, values: Iterable[Value]) -> Codes:
        return np.fromiter(map(self.encode, values), np.int64)

    def decode(self, codes: Codes) -> list[Value]:
        return [self.values[code] for code in codes.tolist()]

    def _add(self, value: Value) -> int:
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        with self._growing:
            if (code := self.find(value)) is not None:
                return code
            code = len(self.values)
            if code == len(self.kinds):
                self.kinds = np.resize(self.kinds, 2 * code + 1024)
                self.magnitudes = np.resize(self.magnitudes, 2 * code + 1024)
            self.kinds[code] = KIND_CODES[kind_of(value)]
            self.magnitudes[code] = magnitude(value)
            self.values.append(value)
            self._codes[isinstance(value, bool), value] = code
            return code
