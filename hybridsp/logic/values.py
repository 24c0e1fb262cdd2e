"""The individuals that forms speak of, and their kinds and sorts."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import unquote


@dataclass(frozen=True, slots=True, order=True)
class Entity:
    """A thing with an identity: an IRI, a table's row, or a name in a file of triples."""

    id: str

    @property
    def local_name(self) -> str:
        return local_id(self.id)

    def __hash__(self) -> int:
        return hash(self.id)

    def __str__(self) -> str:
        return self.local_name


def local_id(identifier: str) -> str:
    """The last segment of an IRI. Any other id is its own local name."""
    return local_name(identifier) if "://" in identifier else identifier


def local_name(iri: str) -> str:
    segment = iri.rstrip("/#").rpartition("/")[2].rpartition("#")[2]
    return unquote(segment) if "%" in segment else segment


Value = Entity | bool | int | float | date | time | str


class Kind(StrEnum):
    """What an individual is. To mix kinds is a type error."""

    ENTITY = "entity"
    NUMBER = "number"
    DATE = "date"
    TIME = "time"
    BOOLEAN = "boolean"
    TEXT = "text"


ORDERED_KINDS = frozenset({Kind.NUMBER, Kind.DATE, Kind.TIME})

KINDS_OF_TYPES: dict[type, Kind] = {
    Entity: Kind.ENTITY,
    bool: Kind.BOOLEAN,
    int: Kind.NUMBER,
    float: Kind.NUMBER,
    date: Kind.DATE,
    datetime: Kind.DATE,
    time: Kind.TIME,
    str: Kind.TEXT,
}


def kind_of(value: Value) -> Kind:
    return KINDS_OF_TYPES[type(value)]


class Sort(NamedTuple):
    """A kind, divided further for entities (city, river). Mixed sorts are legal but empty."""

    kind: Kind
    name: str

    @classmethod
    def whole(cls, kind: Kind) -> "Sort":
        return cls(kind, kind.value)


def magnitude(value: Value) -> float:
    """The position of a value among those of its kind; NaN if the kind has no order."""
    match value:
        case bool() | str() | Entity():
            return float("nan")
        case datetime():
            return (value if value.tzinfo else value.replace(tzinfo=UTC)).timestamp()
        case date():
            return magnitude(datetime.combine(value, time()))
        case time():
            return magnitude(datetime.combine(date(1970, 1, 1), value))
    return float(value)
