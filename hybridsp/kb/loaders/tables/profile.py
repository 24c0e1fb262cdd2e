"""What its values show about a column: how distinct they are, and which rows they match."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from hybridsp.kb.loaders.tables.columns import Column
from hybridsp.kb.loaders.tables.conversion import text_column
from hybridsp.kb.loaders.tables.table import Table
from hybridsp.logic.values import Kind, Value

SAMPLE = 2000
_ADDRESS = re.compile(r"\w+://\S+|\S+@\S+\.\w+")
_MAX_MEAN_NAME_LENGTH = 60


def identity(value: Value) -> str:
    """What cells that mean the same have in common, also if only one was read as a number."""
    if isinstance(value, str):
        return unicodedata.normalize("NFKC", value).casefold()
    return str(value).removesuffix(".0")


def distinct_share(column: Column) -> float:
    """1 if every row has a value of its own."""
    if column.source.owners is not None:
        return 0
    return len(set(column.meanings.values())) / len(column.source.cells)


def holds_names(column: Column) -> bool:
    """Whether the column holds names or categories, rather than prose, links or numbers."""
    texts = [str(value) for value in islice(column.meanings.values(), SAMPLE)]
    return (
        column.kind == Kind.TEXT
        and sum(map(len, texts)) <= _MAX_MEAN_NAME_LENGTH * len(texts)
        and not all(map(_ADDRESS.fullmatch, texts))
    )


def labels(table: Table[Column], naming: Sequence[str]) -> Sequence[Value | None]:
    """Each row's name, as the columns spell it together."""
    parts = [as_text(table.column(name)).values for name in naming]
    if len(parts) == 1:
        return parts[0]
    return [" ".join(map(str, filter(None, row))) or None for row in zip(*parts, strict=True)]


def as_text(column: Column) -> Column:
    return column if column.kind == Kind.TEXT else text_column(column.source)


def marks(table: Table[Column], names: Sequence[str], width: int) -> Sequence[Value | None]:
    """What each row is matched by, in a reference of `width` columns."""
    if len(names) == 1:
        return table.column(names[0]).values
    if width == 1:
        return labels(table, names)
    rows = zip(*(table.column(name).values for name in names), strict=True)
    return [
        None if None in row else "\0".join(identity(v) for v in row if v is not None)
        for row in rows
    ]


def identities(values: Sequence[Value | None]) -> Counter[str]:
    """How often each occurs. No value has a line break, so all can be folded as one text."""
    texts = [
        value if isinstance(value, str) else identity(value)
        for value in values
        if value is not None
    ]
    return Counter(identity("\n".join(texts)).split("\n") if texts else ())
