"""Syntax trees whose nodes know where they stand, so that any error can point at its place."""

from collections.abc import Iterable
from typing import NamedTuple

from hybridsp.errors import FormError
from hybridsp.printing import printable

MAX_LENGTH = 20_000
"""Characters in a form."""
MAX_NESTING = 100
"""Levels of a syntax tree, and of the term that it means."""
MAX_PARTS = 10_000
"""Nodes in that term, which reduction and repeated goals can make far larger than its text."""
TOO_DEEP = f"the form is nested more than {MAX_NESTING} levels deep"

_CONTEXT = 60  # characters shown on each side of the caret


class Place(NamedTuple):
    source: str
    offset: int

    def error(self, message: str, kind: type[FormError] = FormError) -> FormError:
        """An error that gives the line and column, and shows the line with a caret."""
        *earlier, before = self.source[: self.offset].split("\n")
        after = self.source[self.offset :].partition("\n")[0]
        left = before if len(before) <= _CONTEXT else f"...{before[-_CONTEXT:]}"
        right = after if len(after) <= _CONTEXT else f"{after[:_CONTEXT]}..."
        shown = printable(left + right)
        where = f"line {len(earlier) + 1}, column {len(before) + 1}"
        return kind(f"{where}: {message}\n  {shown}\n  {' ' * len(left)}^")


class Node(NamedTuple):
    kind: str
    """The grammar's name for a rule or, in capitals, for a token."""
    place: Place
    text: str = ""
    """A token's text, without its quotes and escapes."""
    children: tuple["Node", ...] = ()

    @property
    def word(self) -> str:
        """An unquoted name in lower case, which may be a keyword; otherwise nothing."""
        return self.text.lower() if self.kind == "NAME" else ""


def listed(parts: Iterable[str], conjunction: str) -> str:
    """As in "a, b or c", with each part once."""
    *first, last = dict.fromkeys(parts)
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def either(options: Iterable[str]) -> str:
    return listed(options, "or")


def count_arguments(name: Node, found: int, *allowed: int) -> None:
    if found not in allowed:
        noun = "argument" if allowed == (1,) else "arguments"
        expected = either(map(str, allowed))
        raise name.place.error(f"{name.text} takes {expected} {noun}, not {found}")
