"""Dictionary encoding: each value has one integer code, so that facts are arrays of integers.

The values of the facts are stored as text, and become Python objects only when they are asked for.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime, time
from threading import Lock
from typing import overload

import numpy as np
from numpy.typing import NDArray

from hybridsp.kb.arrays import Arrays, Codes
from hybridsp.kb.texts import TextIndex, Texts
from hybridsp.logic.values import KINDS_OF_TYPES, Entity, Kind, Value, magnitude

KIND_CODES = {kind: code for code, kind in enumerate(Kind)}

_TYPE_CODES = {cls: KIND_CODES[kind] for cls, kind in KINDS_OF_TYPES.items()}
_READERS: dict[int, Callable[[str], Value]] = {
    KIND_CODES[Kind.ENTITY]: Entity,
    KIND_CODES[Kind.NUMBER]: lambda text: (int if text.lstrip("-").isdecimal() else float)(text),
    KIND_CODES[Kind.DATE]: lambda text: (datetime if " " in text else date).fromisoformat(text),
    KIND_CODES[Kind.TIME]: time.fromisoformat,
    KIND_CODES[Kind.BOOLEAN]: lambda text: text == "True",
    KIND_CODES[Kind.TEXT]: str,
}
_BATCH = 4096


class Dictionary:
    """Grows as forms bring new constants and compute new numbers; a code never changes."""

    _growing = Lock()

    def __init__(self, arrays: Arrays) -> None:
        """`arrays` are those of `pack`."""
        self.kinds: NDArray[np.int8] = arrays["kinds"]
        """By code, as in `KIND_CODES`. Like `magnitudes`, it may have spare room at its end."""
        self.magnitudes: NDArray[np.float64] = arrays["magnitudes"]
        self.texts = Texts.unpack("values", arrays)
        """By code: an entity's id, or the `str` of another value."""
        self.stored = len(self.texts)
        """The codes below this are those of the facts, and the only ones in `texts`."""
        self._size = self.stored
        self._index = TextIndex(arrays["values.index"])
        self._values: dict[int, Value] = {}
        # Keyed by kind as well, because Python takes True for 1.
        self._codes: dict[tuple[bool, Value], int] = {}

    @staticmethod
    def pack(values: Sequence[Value]) -> Arrays:
        """The arrays of a dictionary in which these distinct values have their positions."""
        kinds, texts = kind_codes(values), list(map(_spell, values))
        arrays = Texts.pack("values", texts)
        magnitudes = np.full(len(values), np.nan)
        numbers = np.flatnonzero(kinds == KIND_CODES[Kind.NUMBER])
        magnitudes[numbers] = list(map(values.__getitem__, numbers.tolist()))
        moments = (kinds == KIND_CODES[Kind.DATE]) | (kinds == KIND_CODES[Kind.TIME])
        for code in np.flatnonzero(moments).tolist():
            magnitudes[code], texts[code] = magnitude(values[code]), _search_key(values[code])
        index = TextIndex.pack(texts, np.arange(len(values)))
        return arrays | {"kinds": kinds, "magnitudes": magnitudes, "values.index": index}

    def __len__(self) -> int:
        return self._size

    @property
    def values(self) -> "Values":
        """Every value, by code."""
        return Values(self)

    def value(self, code: int) -> Value:
        value = self._values.get(code)
        if value is None:
            if not 0 <= code < self.stored:
                raise IndexError(code)
            value = self._remember(_READERS[self.kinds.item(code)](self.texts[code]), int(code))
        return value

    def find(self, value: Value) -> int | None:
        key = isinstance(value, bool), value
        if (code := self._codes.get(key)) is None:
            for candidate in self._index.candidates(_search_key(value)):
                if self.value(candidate) == value:
                    return candidate
        return code

    def encode(self, value: Value) -> int:
        code = self.find(value)
        return self._add(value) if code is None else code

    def encode_all(self, values: Iterable[Value]) -> Codes:
        return np.fromiter(map(self.encode, values), np.int64)

    def decode(self, codes: Codes) -> list[Value]:
        try:
            return list(map(self._values.__getitem__, codes.tolist()))
        except KeyError:
            return list(map(self.value, codes.tolist()))

    def of_kind(self, kind: Kind) -> Codes:
        """The codes of the facts' values of one kind."""
        return np.flatnonzero(self.kinds[: self.stored] == KIND_CODES[kind])

    def _remember(self, value: Value, code: int) -> Value:
        self._values[code] = value
        self._codes[isinstance(value, bool), value] = code
        return value

    def _add(self, value: Value) -> int:
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        with self._growing:
            if (code := self._codes.get((isinstance(value, bool), value))) is not None:
                return code
            code = self._size
            if code == len(self.kinds) or not self.magnitudes.flags.writeable:
                spare = code // 8 + 1024
                self.kinds = np.concatenate([self.kinds[:code], np.zeros(spare, np.int8)])
                self.magnitudes = np.concatenate([self.magnitudes[:code], np.zeros(spare)])
            self.kinds[code] = _TYPE_CODES[type(value)]
            self.magnitudes[code] = magnitude(value)
            self._remember(value, code)
            self._size += 1
            return code


class Values(Sequence[Value]):
    """The values of some codes, or of all, each decoded when it is read."""

    def __init__(self, dictionary: Dictionary, codes: Codes | None = None) -> None:
        self._dictionary, self._codes = dictionary, codes

    def __len__(self) -> int:
        return len(self._dictionary if self._codes is None else self._codes)

    @overload
    def __getitem__(self, position: int) -> Value: ...
    @overload
    def __getitem__(self, position: slice) -> list[Value]: ...
    def __getitem__(self, position: int | slice) -> Value | list[Value]:
        if isinstance(position, slice):
            codes = np.arange(*position.indices(len(self)))
            return self._dictionary.decode(codes if self._codes is None else self._codes[codes])
        if self._codes is not None:
            return self._dictionary.value(self._codes[position])
        return self._dictionary.value(position if position >= 0 else position + len(self))

    def __iter__(self) -> Iterator[Value]:
        for start in range(0, len(self), _BATCH):
            yield from self[start : start + _BATCH]


def kind_codes(values: Sequence[Value]) -> NDArray[np.int8]:
    return np.fromiter(map(_TYPE_CODES.__getitem__, map(type, values)), np.int8, len(values))


def _spell(value: Value) -> str:
    if type(value) is Entity:
        return value.id
    return str(int(value) if type(value) is float and value.is_integer() else value)


def _search_key(value: Value) -> str:
    """The same for equal values, such as one moment in two time zones."""
    zoned = isinstance(value, datetime | time) and value.tzinfo
    return str(magnitude(value)) if zoned else _spell(value)
