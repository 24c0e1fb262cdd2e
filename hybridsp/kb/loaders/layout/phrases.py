"""The plain words by which a question may call a table's class and predicates."""

import re
from collections.abc import Iterator

from hybridsp.kb.loaders.provenance import ColumnLayout, Role, TableLayout
from hybridsp.kb.loaders.tables.headers import own_words, subject_words, table_words, words

_ASIDE = re.compile(r"\(.*?\)|\[.*?\]")
_NESTED = re.compile(r"\w+(?:\.(\w+))+")  # `address.city`
_PLAIN_NAMES = (["name"], ["title"], ["label"], ["full"], ["display"])


def readable_words(layout: TableLayout) -> Iterator[tuple[str, str]]:
    """Pairs of a predicate's name and a phrase for it, which its name does not already spell."""
    phrases = [(layout.name, phrase) for phrase in _class_phrases(layout)]
    for column in layout.columns:
        if column.predicates:
            phrases += [(column.predicates[0], p) for p in _column_phrases(column, layout)]
    for name, phrase in phrases:
        if phrase and phrase != words(name):
            yield name, " ".join(phrase)


def _class_phrases(layout: TableLayout) -> Iterator[list[str]]:
    own = table_words(layout.name)
    yield own
    if layout.is_class and own and own[-1].endswith("s"):
        yield own[-1:]  # `world_cup_players` are players
    if len(layout.naming) == 1:  # rows that are named under `Country` are countries
        named = subject_words(layout.naming[0])
        if named not in _PLAIN_NAMES:
            yield named
    if not layout.is_class:
        yield from (subject_words(name) for name in layout.link)


def _column_phrases(column: ColumnLayout, layout: TableLayout) -> Iterator[list[str]]:
    header = _ASIDE.sub(" ", column.name)
    yield words(header)
    if column.reference:
        yield subject_words(header)
        if column.reference.table != layout.name:
            yield table_words(column.reference.table)
    elif column.role == Role.CATEGORY and words(header)[-1:] == ["name"]:
        yield subject_words(header)
    elif column.role == Role.VALUE:
        yield own_words(header, layout.name)
        if unit := words(column.conversion.unit):  # questions may then name another unit
            yield words(header) + unit
    if nested := _NESTED.fullmatch(header):
        yield subject_words(nested[1])
