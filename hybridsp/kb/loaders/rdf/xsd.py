"""The values of RDF literals, by their XML Schema datatypes."""

import re
from collections.abc import Callable
from datetime import date, datetime, time

from hybridsp.kb.literals import finite_number
from hybridsp.kb.loaders.rdf.vocabulary import XSD
from hybridsp.logic.values import Value

_INTEGER_TYPES = (
    *("integer", "long", "int", "short", "byte"),
    *("positiveInteger", "nonPositiveInteger", "negativeInteger", "nonNegativeInteger"),
    *("unsignedLong", "unsignedInt", "unsignedShort", "unsignedByte"),
)
_ZONE = r"(?:Z|[-+]\d\d:\d\d)?"
_DAY = r"\d{4}-\d\d-\d\d"
_CLOCK = rf"\d\d:\d\d(?::\d\d(?:\.\d+)?)?{_ZONE}"
_REAL = r"([-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|INF)|NaN)"

# Python's readers accept more than XSD does (1_000, 2020-W01-1), so a pattern guards each. Its
# first group is what the reader gets.
_LEXICAL_FORMS: list[tuple[tuple[str, ...], str, Callable[[str], Value | None]]] = [
    (_INTEGER_TYPES, r"([-+]?\d+)", finite_number),
    (("decimal", "double", "float"), _REAL, finite_number),
    (("gYear",), rf"(-?\d+){_ZONE}", finite_number),
    (("boolean",), "(true|false|1|0)", lambda text: text in ("true", "1")),
    (("date",), f"({_DAY}){_ZONE}", date.fromisoformat),
    (("time",), f"({_CLOCK})", time.fromisoformat),
    (("dateTime", "dateTimeStamp"), f"({_DAY}T{_CLOCK})", datetime.fromisoformat),
]
_DATATYPES = {
    XSD + name: (re.compile(pattern), read)
    for names, pattern, read in _LEXICAL_FORMS
    for name in names
}


def literal_value(text: str, datatype: str) -> Value | None:
    """An ill-formed literal, or one of another datatype, stays text. NaN and INF have no value."""
    if datatype not in _DATATYPES:
        return text
    pattern, read = _DATATYPES[datatype]
    found = pattern.fullmatch(text.strip())
    try:
        return read(found[1]) if found else text
    except ValueError:
        return text
