"""Numbers for millions of byte strings, which are known only by a 128-bit fingerprint of each.

A dict of that size spends its time waiting for memory, one key after another. This hash table is
probed for a whole batch at once, so the waits overlap, and it keeps no strings.
"""

import os
from collections.abc import Sequence
from itertools import repeat

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_128_digest

from hybridsp.kb.arrays import Codes

Fingerprints = NDArray[np.int64]
"""Two numbers a row."""

ABSENT = -1
_SLOTS_PER_ENTRY = 4


class FingerprintTable:
    """Open addressing with linear probing. Entries are numbered in the order they are added."""

    def __init__(self) -> None:
        self._seed = int.from_bytes(os.urandom(8))
        self._size = 0
        self._entries: Fingerprints = np.zeros((1024, 2), np.int64)
        self._slots = np.full(len(self._entries) * _SLOTS_PER_ENTRY, ABSENT, np.int32)

    def __len__(self) -> int:
        return self._size

    def fingerprints(self, strings: Sequence[bytes]) -> Fingerprints:
        digests = b"".join(map(xxh3_128_digest, strings, repeat(self._seed)))
        return np.frombuffer(digests, np.int64).reshape(-1, 2)

    def find(self, prints: Fingerprints) -> Codes:
        """The number of each, or `ABSENT`."""
        numbers = np.empty(len(prints), np.int64)
        pending, slots = np.arange(len(prints)), prints[:, 0]
        while len(pending):
            slots = slots & len(self._slots) - 1
            numbers[pending] = found = self._slots[slots]
            differ = self._entries.take(found, axis=0) != prints.take(pending, axis=0)
            is_other = (found != ABSENT) & (differ[:, 0] | differ[:, 1])
            pending, slots = pending[is_other], slots[is_other] + 1
        return numbers

    def add(self, prints: Fingerprints) -> None:
        """They must be distinct and absent."""
        start, self._size = self._size, self._size + len(prints)
        is_full = self._size > len(self._entries)
        if is_full:
            capacity = 1 << self._size.bit_length()
            self._entries = np.resize(self._entries, (capacity, 2))
            self._slots = np.full(capacity * _SLOTS_PER_ENTRY, ABSENT, np.int32)
        self._entries[start : self._size] = prints
        self._place(np.arange(0 if is_full else start, self._size))

    def forget(self, numbers: Sequence[int]) -> None:
        """Let nothing match these entries again. Their numbers stay taken."""
        self._entries[numbers, 1] = 0

    def _place(self, numbers: Codes) -> None:
        slots = self._entries[numbers, 0]
        while len(numbers):
            slots = slots & len(self._slots) - 1
            is_free = self._slots[slots] == ABSENT
            self._slots[slots[is_free]] = numbers[is_free]  # of several, one wins
            lost = self._slots[slots] != numbers
            numbers, slots = numbers[lost], slots[lost] + 1
