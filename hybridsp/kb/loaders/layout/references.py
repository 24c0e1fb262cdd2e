"""The references between tables that no source declares, but headers and values make evident."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from hybridsp.kb.loaders.tables.columns import Column
from hybridsp.kb.loaders.tables.headers import mentions, words
from hybridsp.kb.loaders.tables.profile import SAMPLE, identities, identity, marks
from hybridsp.kb.loaders.tables.table import ForeignKey, Table
from hybridsp.logic.values import Kind

_POINTER_WORDS = frozenset({"id", "to", "by"})
_PERSON_WORDS = frozenset(
    {"by", "rep", "representative", "manager", "owner", "agent", "assignee", "supervisor", "boss"}
)
_PEOPLE = frozenset({"people", "person", "persons", "staff", "employee", "employees", "users"})
# The share of a column's values that must be found among a table's keys or names for it to refer
# to them. Less will do if the header says so too.
_MIN_SHARE = 0.8
_MIN_SHARE_WITH_HEADER = 0.5


@dataclass(frozen=True, eq=False)
class Target:
    """A way to refer to a table's rows: by their key, or by their name."""

    table: Table[Column]
    columns: tuple[str, ...]
    is_key: bool

    @cached_property
    def counts(self) -> Counter[str]:
        return identities(marks(self.table, self.columns, 1))

    def share_found(self, column: Column) -> float:
        values = set(map(identity, islice(column.meanings.values(), SAMPLE)))
        return sum(value in self.counts for value in values) / len(values) if values else 0

    def fit(self, column: Column) -> float:
        """How well the column refers to it: zero if it does not, over one if the header agrees.

        Small numbers fall among any table's keys by chance, so for them the header must agree.
        """
        if column.kind in (Kind.TEXT, Kind.NUMBER) and self._is_named_by(column):
            if self.table.is_sample:
                return 1.5 if column.kind == self.table.column(self.columns[0]).kind else 0
            share = self.share_found(column)
            return 1 + share if share >= _MIN_SHARE_WITH_HEADER else 0
        if column.kind != Kind.TEXT or self.table.column(self.columns[0]).kind != Kind.TEXT:
            return 0
        share = self.share_found(column)
        return share if share >= _MIN_SHARE else 0

    def is_ambiguous(self, column: Column) -> bool:
        return any(self.counts[identity(value)] > 1 for value in column.meanings.values())

    def _is_named_by(self, column: Column) -> bool:
        header = words(column.name)
        if self.is_key and len(header) > 1 and header == words(self.columns[0]):
            return True
        name = column.name
        if name.casefold().endswith("s") and header[-1:] != ["ids"]:
            if column.source.owners is not None:
                return mentions(name, self.table.name) or mentions(name[:-1], self.table.name)
            if column.kind == Kind.NUMBER:
                return False  # a number of `albums` is a count
        return mentions(name, self.table.name)


def evident_references(
    table: Table[Column], columns: Sequence[Column], targets: Sequence[Target], *, by_values: bool
) -> dict[str, ForeignKey]:
    """The references among these columns. Without `by_values`, the header must name the table."""
    found: dict[Column, Target] = {}
    references = {}
    for column in columns:
        fits = {target: fit for target in targets if (fit := target.fit(column)) > (not by_values)}
        if not fits:
            continue
        target = max(fits, key=fits.__getitem__)
        extra: tuple[str, ...] = ()
        if not target.is_key and target.is_ambiguous(column):
            extra = _telling_column(table, column, target)
            if not extra and fits[target] <= 1:
                continue
        found[column] = target
        references[column.name] = _reference(column, target, extra)
    left = [target for target in targets if target not in found.values()]
    for column in columns if by_values else ():
        if column not in found and (pointed := _pointed_at(table, column, left)):
            references[column.name] = _reference(column, pointed)
    return references


def _reference(column: Column, target: Target, extra: tuple[str, ...] = ()) -> ForeignKey:
    return ForeignKey(
        (column.name, *extra), target.table.name, (*target.columns, *extra), "inferred"
    )


def _telling_column(table: Table[Column], column: Column, target: Target) -> tuple[str, ...]:
    """A column of both tables that tells namesakes apart, as the state does for two towns."""
    if len(target.columns) > 1 or column.source.owners is not None or target.table is table:
        return ()
    own = {c.name for c in table.columns if c.source.owners is None and c is not column}
    for other in target.table.columns:
        if other.name in own and other.name not in target.columns and other.source.owners is None:
            known = identities(marks(target.table, (*target.columns, other.name), 2))
            wanted = identities(marks(table, (column.name, other.name), 2))
            matches = [known[mark] for mark in wanted]
            if matches and max(matches) == 1 and sum(matches) >= len(matches) / 2:
                return (other.name,)
    return ()


def _pointed_at(table: Table[Column], column: Column, targets: Sequence[Target]) -> Target | None:
    """`SupportRepId` and `ReportsTo` name no table, so their values must leave no doubt."""
    header = words(column.name)
    if len(header) < 2 or header[-1] not in _POINTER_WORDS or column.source.owners is not None:
        return None
    fitting = [target for target in targets if target.share_found(column) == 1]
    if own := [t for t in fitting if t.table is table and _is_hierarchy(column, t)]:
        fitting = own
    elif len(fitting) > 1 and not _PERSON_WORDS.isdisjoint(header):
        fitting = [t for t in fitting if t.table is not table and _lists_people(t.table)]
    return fitting[0] if len(fitting) == 1 else None


def _lists_people(table: Table[Column]) -> bool:
    return len(table.naming or ()) > 1 or not _PEOPLE.isdisjoint(words(table.name))


def _is_hierarchy(column: Column, own: Target) -> bool:
    """Whether, as a reference to its own table, the column has a root and no row above itself."""
    pairs = zip(column.values, marks(own.table, own.columns, 1), strict=True)
    return None in column.values and not any(
        value is not None and mark is not None and identity(value) == identity(mark)
        for value, mark in pairs
    )
