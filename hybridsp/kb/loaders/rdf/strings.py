"""Numbers and dates that a graph holds as strings."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from typing import Literal, NamedTuple

from hybridsp.kb.literals import is_placeholder, read_date, read_number
from hybridsp.logic.values import Value, kind_of

# A property is still of one kind if no more than one of its facts in this many is not.
_FACTS_PER_STRAY = 10
_ISO_START = re.compile(r"\d{4}-\d\d-\d\d")
_CODE_NAME = re.compile(r"(?i)(zip|code|phone|isbn)$")


class Conversion(NamedTuple):
    kind: Literal["number", "date"]
    values: list[Value]
    """For each value given: what it reads as, or else itself."""
    missing: list[int]
    """The positions of placeholders, such as "unknown"."""
    strays: list[int]
    """The positions of other strings that are not of the kind."""


def convert_strings(name: str, values: Sequence[Value], counts: Sequence[int]) -> Conversion | None:
    """Read a property's distinct values, each with its count of facts, if they are of one kind."""
    allowed = 0 if _CODE_NAME.search(name) else sum(counts) // _FACTS_PER_STRAY
    return _convert("number", read_number, zip(values, counts, strict=True), allowed) or _convert(
        "date", _read_iso_date, zip(values, counts, strict=True), allowed
    )


def _convert(
    kind: Literal["number", "date"],
    read: Callable[[str], Value | None],
    counted: Iterable[tuple[Value, int]],
    allowed_strays: int,
) -> Conversion | None:
    found, has_read = Conversion(kind, [], [], []), False
    for position, (value, count) in enumerate(counted):
        if not isinstance(value, str):
            if kind_of(value) != kind:
                return None
        elif (meant := read(value.strip())) is not None:
            value, has_read = meant, True
        elif is_placeholder(value.strip()):
            found.missing.append(position)
        else:
            # With no letter in it ("02134", "1,5"), it puts the reading of the others in doubt.
            allowed_strays -= count
            if allowed_strays < 0 or not any(map(str.isalpha, value)):
                return None
            found.strays.append(position)
        found.values.append(value)
    has_typed = len(found.values) > len(found.missing) + len(found.strays)
    return found if has_read or (has_typed and found.missing) else None


def _read_iso_date(text: str) -> date | None:
    return read_date(text) if _ISO_START.match(text) else None
