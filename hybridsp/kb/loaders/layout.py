"""What the columns of related tables are for: which is the key, which name a row, which refer."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from hybridsp.kb.loaders.columns import Column, text_column
from hybridsp.kb.loaders.table import Table
from hybridsp.logic.values import Kind, Value

_KEY_WORDS = frozenset({"id", "key", "code"})
_POINTER_WORDS = frozenset({"id", "to", "by"})
_NAME_WORDS = (["name"], ["full", "name"], ["title"], ["label"])
_NAME_PARTS = (("firstname", "givenname", "forename"), ("lastname", "familyname", "surname"))
_LETTER = re.compile(r"[^\W\d_]")
_ADDRESS = re.compile(r"\w+://\S+|\S+@\S+\.\w+")
_MAX_MEAN_NAME_LENGTH = 60

# The share of a column's values that must be distinct for it to name rows, or that must be found
# among a table's keys or names for it to refer to them. Less will do if the header says so too.
_MIN_SHARE = 0.8
_MIN_SHARE_WITH_HEADER = 0.5

Index = dict[str, list[int]]
"""The rows that have each key or name, as `identity` gives it."""


@dataclass(eq=False)
class Layout:
    table: Table
    key: Column | None
    naming: Sequence[Column]
    """None, one, or a first and a last name."""
    references: dict[Column, "Reference"] = field(default_factory=dict)

    @property
    def labels(self) -> list[str]:
        """Each row's name, which is empty if it has none."""
        parts = [text_column(column.source).values for column in self.naming]
        names = [" ".join(str(part) for part in row if part) for row in zip(*parts, strict=True)]
        return names or [""] * len(self.table)

    @cached_property
    def by_key(self) -> Index:
        return _index(self.key.values if self.key else ())


@dataclass(frozen=True, eq=False)
class Reference:
    target: Layout
    rows: Index


def infer_layouts(tables: Sequence[Table]) -> list[Layout]:
    layouts = [Layout(table, _key(table, tables), _declared_naming(table)) for table in tables]
    # Where two tables list the same things, the one that lists more of them defines them.
    for layout in sorted(layouts, key=lambda layout: -len(layout.table)):
        if not layout.naming:
            layout.naming = _evident_naming(layout, _targets(layouts))
    targets = _targets(layouts)
    for layout in layouts:
        _add_references(layout, targets)
    return layouts


def identity(value: Value) -> str:
    """What cells that mean the same have in common, also if only one was read as a number."""
    if isinstance(value, str):
        return unicodedata.normalize("NFKC", value).casefold()
    return str(value).removesuffix(".0")


def holds_names(column: Column) -> bool:
    """Whether the column holds names or categories, rather than prose, links or numbers."""
    texts = [value for value in column.values if isinstance(value, str)]
    return (
        column.kind == Kind.TEXT
        and sum(map(len, texts)) <= _MAX_MEAN_NAME_LENGTH * len(texts)
        and not all(map(_ADDRESS.fullmatch, texts))
    )


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def _is_row_of(words: Sequence[str], table: Table) -> bool:
    """Whether the words are the table's name, or its singular."""
    word = "".join(words)
    return "".join(_words(table.name)) in (word, f"{word}s", f"{word}es", f"{word[:-1]}ies")


def _own_words(column: Column, table: Table) -> list[str]:
    """The header without the table's name before it: `name` for `ArtistName` in `artists`."""
    words = _words(column.name)
    starts = (start for start in range(1, len(words) + 1) if _is_row_of(words[:start], table))
    return words[next(starts, 0) :]


def _mentions(column: Column, table: Table) -> bool:
    """Whether the header ends with the table's name, as `home_team` and `TeamId` do for `teams`."""
    words = _words(column.name)
    if words and words[-1] in {*_KEY_WORDS, "name"}:
        words.pop()
    elif column.kind == Kind.NUMBER and column.name.casefold().endswith("s"):
        return False  # a number of `albums` is a count
    return any(_is_row_of(words[start:], table) for start in range(len(words)))


def _index(values: Iterable[Value | None]) -> Index:
    rows = defaultdict(list)
    for row, value in enumerate(values):
        if value not in (None, ""):
            rows[identity(value)].append(row)
    return dict(rows)


def _distinct_share(column: Column) -> float:
    return len(_index(column.values)) / len(column.values)


def _key(table: Table, tables: Collection[Table]) -> Column | None:
    def is_key_header(column: Column) -> bool:
        words = _own_words(column, table)
        if len(words) == 1:
            return words[0] in _KEY_WORDS
        leads = column is table.columns[0] and words[-1:] == ["id"]
        return leads and not any(_mentions(column, other) for other in tables)

    keys = (c for c in table.columns if is_key_header(c) and _distinct_share(c) == 1)
    return min(keys, key=lambda column: _words(column.name)[-1] != "id", default=None)


def _declared_naming(table: Table) -> list[Column]:
    """The columns whose headers say that they name the row."""
    by_header = {"".join(_words(column.name)): column for column in table.columns}
    first, last = ([by_header[h] for h in headers if h in by_header] for headers in _NAME_PARTS)
    if first and last:
        return [first[0], last[0]]
    for words in (*_NAME_WORDS, []):
        for column in table.columns:
            # `city` in `cities` names the row, but `price` in `prices` does not.
            fits = _own_words(column, table) == words and (words or holds_names(column))
            if fits and _distinct_share(column) >= _MIN_SHARE_WITH_HEADER:
                return [column]
    return []


def _evident_naming(layout: Layout, targets: Sequence[Reference]) -> list[Column]:
    """The first column of nearly distinct names that are not those of another table's rows."""
    others = [target for target in targets if target.target is not layout]
    candidates = [
        column
        for column in layout.table.columns
        if column is not layout.key
        and holds_names(column)
        and any(map(_LETTER.search, column.source.cells))
        and _distinct_share(column) >= _MIN_SHARE
        and not any(_fit(column, target) for target in others)
    ]
    candidates.sort(key=lambda column: _words(column.name)[-1:] not in _NAME_WORDS)
    return candidates[:1]


def _targets(layouts: Iterable[Layout]) -> list[Reference]:
    """Every way to refer to a row."""
    return [
        Reference(layout, rows)
        for layout in layouts
        for rows in (layout.by_key, _index(layout.labels))
        if rows
    ]


def _share_found(column: Column, target: Reference) -> float:
    values = {identity(value) for value in set(column.values) if value is not None}
    return len(values & target.rows.keys()) / len(values) if values else 0


def _fit(column: Column, target: Reference) -> float:
    """How well the column refers to the target; zero if it does not.

    Small numbers fall among any table's keys by chance, so for them the header must agree.
    """
    key = target.target.key
    repeats_key = key and len(words := _words(key.name)) > 1 and words == _words(column.name)
    agrees = repeats_key or _mentions(column, target.target.table)
    if agrees and column.kind in (Kind.TEXT, Kind.NUMBER):
        share = _share_found(column, target)
        return 1 + share if share >= _MIN_SHARE_WITH_HEADER else 0
    share = _share_found(column, target) if column.kind == Kind.TEXT else 0
    return share if share >= _MIN_SHARE else 0


def _add_references(layout: Layout, targets: Sequence[Reference]) -> None:
    columns = [c for c in layout.table.columns if c is not layout.key and c not in layout.naming]
    for column in columns:
        fits = {target: fit for target in targets if (fit := _fit(column, target))}
        if fits:
            layout.references[column] = max(fits, key=fits.__getitem__)
    # `manager_id` and `ReportsTo` name no table. Their values must leave no doubt.
    left = [target for target in targets if target not in layout.references.values()]
    for column in columns:
        words = _words(column.name)
        if column not in layout.references and len(words) > 1 and words[-1] in _POINTER_WORDS:
            fitting = [target for target in left if _share_found(column, target) == 1]
            if own := [t for t in fitting if t.target is layout and _is_hierarchy(column, t)]:
                fitting = own
            if len(fitting) == 1:
                layout.references[column] = fitting[0]


def _is_hierarchy(column: Column, own: Reference) -> bool:
    """Whether, as a reference to its own table, the column has a root and no row above itself."""
    return None in column.values and not any(
        value is not None and row in own.rows[identity(value)]
        for row, value in enumerate(column.values)
    )
