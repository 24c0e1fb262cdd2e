"""Reads each shape of text once: a later text that differs only in its constants reuses the form.

A reader sees no more of a constant than the sorts of what it may mean, and the canonical form no
more than how the values are ordered. Where both are the same, so is all but the values.
"""

import re
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import NamedTuple

from hybridsp.logic.patterns import Patterns, order_of
from hybridsp.logic.terms import Const, Term
from hybridsp.logic.values import Value
from hybridsp.notation.names import KnownNames

_MAX_LENGTH = 2000  # longer texts seldom recur, and to search them for tokens can take long
_MAX_TOKENS = 1 << 15
_MAX_SHAPES = 4_000


class Hole(NamedTuple):
    """A token that may spell a constant."""

    role: Hashable
    """Tokens with one role and the same sorts can replace each other. One that none can replace
    has its own text as its role."""
    values: Sequence[Value] = ()


class Holes(NamedTuple):
    """Where a notation's constants are."""

    pattern: re.Pattern[str]
    """Its one group captures every token that may spell a constant."""
    describe: Callable[[str, KnownNames], Hole | None]
    """None for a token that rules out reuse."""


class PreparedReader:
    def __init__(
        self, read: Callable[[str, KnownNames], Term], holes: Holes, names: KnownNames
    ) -> None:
        self._read, self._holes, self._names = read, holes, names
        self._described = lru_cache(_MAX_TOKENS)(self._describe)
        self._patterns = Patterns(_MAX_SHAPES)

    def read(self, text: str) -> Term:
        if len(text) > _MAX_LENGTH:
            return self._read(text, self._names)
        pieces: list[Hashable] = [*self._holes.pattern.split(text)]
        constants: list[Const] = []
        for at in range(1, len(pieces), 2):
            if (described := self._described(pieces[at])) is None:
                return self._read(text, self._names)
            pieces[at] = described[0]
            constants += described[1]
        if len(constants) > 1:
            pieces += order_of(constants)
        form = self._patterns.fill(shape := tuple(pieces), constants)
        return form or self._patterns.keep(shape, constants, self._read(text, self._names))

    def _describe(self, token: str) -> tuple[Hashable, list[Const]] | None:
        if (hole := self._holes.describe(token, self._names)) is None:
            return None
        sorts = map(self._names.schema.sort_of, hole.values)
        return (hole.role, *sorts), list(map(Const, hole.values))
