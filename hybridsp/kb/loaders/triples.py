"""Triples in delimited text: a subject, a predicate and an object on each line."""

from collections.abc import Callable, Collection, Sequence
from itertools import compress
from operator import itemgetter
from typing import cast

import numpy as np

from hybridsp.errors import FileError
from hybridsp.files import place, suffix_of
from hybridsp.kb.arrays import Codes, Numbering, group_positions
from hybridsp.kb.facts import Facts, Picks
from hybridsp.kb.literals import read_date, read_number
from hybridsp.kb.loaders.formats.delimited import Sheet
from hybridsp.kb.loaders.suffixes import DELIMITED_SUFFIXES
from hybridsp.kb.loaders.tables.cells import clean
from hybridsp.kb.loaders.tables.columns import Column, Format, RawColumn
from hybridsp.kb.loaders.tables.conversion import text_column, type_columns
from hybridsp.kb.names import name_key
from hybridsp.logic.values import Entity, Kind, Value

_TYPE_WORDS = frozenset({"type", "rdf:type", "a", "is a", "isa", "instance of", "instanceof"})
"""The objects of such a predicate are also classes."""
_HEADER_WORDS = (
    {"subject", "subj", "s", "head", "h", "source", "entity", "entity1", "from"},
    {"predicate", "pred", "p", "relation", "rel", "r", "relationship", "property", "attribute"},
    {"object", "obj", "o", "tail", "t", "target", "value", "entity2", "to"},
)


def holds_triples(sheet: Sheet) -> bool:
    """Whether the sheet is triples, rather than a table that happens to have three columns."""
    first = sheet.header.cells
    if len(first) != 3 or not all(first):
        return False
    if _has_header(sheet):
        return True
    records = [record for record in sheet.records[1:] if len(record) == 3]

    def column(position: int) -> set[str]:
        return set(map(str.strip, set(map(itemgetter(position), records))))

    recurring = column(1)
    predicates = {first[1], *recurring}
    if not all(predicates) or any(map(_is_literal, predicates)):
        return False
    # A table's header is not repeated in its columns, and holds no numbers or dates.
    if _is_literal(first[2]) or first[1] in recurring or first[0] in column(0):
        return True
    is_plain = sheet.delimiter == "|" or suffix_of(sheet.path) not in DELIMITED_SUFFIXES
    chained = first[2] in column(0) or first[0] in column(2)
    return chained or (is_plain and not any(name[0].isupper() for name in predicates))


def add_triples(sheet: Sheet, format_of: Callable[[str], Format], facts: Facts) -> None:
    """Subjects are entities. The kind of the objects is settled for each predicate."""
    names: Numbering[str] = Numbering()
    subjects, objects = _by_predicate(sheet, names)
    columns = [
        text_column(column.source)
        if not format_of(column.name).kind and _names_subjects(column, names.numbers)
        else column
        for column in type_columns(objects, sheet.path, sheet.delimiter, format_of)
    ]
    entities: list[Value] = []  # filled in last, when the objects have been numbered too
    for column, owners in zip(columns, subjects, strict=True):
        is_known = [value is not None for value in column.values]
        values = cast("list[Value]", list(compress(column.values, is_known)))
        members = Picks(entities, owners[np.array(is_known)])
        if column.kind != Kind.TEXT:
            facts.add_columns(column.name, members, values)
            continue
        targets = names(cast("list[str]", values))
        facts.add_columns(column.name, members, Picks(entities, targets))
        if name_key(column.name) in _TYPE_WORDS:
            for _, rows in group_positions(targets):
                facts.add_columns(str(values[rows[0]]), Picks(entities, members.positions[rows]))
    for name in names.numbers:
        entities.append(entity := Entity(name))
        facts.labels.setdefault(entity, name)


def _has_header(sheet: Sheet) -> bool:
    cells = sheet.header.cells
    return all(cell.lower() in words for cell, words in zip(cells, _HEADER_WORDS, strict=True))


def _is_literal(cell: str) -> bool:
    return read_number(cell) is not None or read_date(cell) is not None


def _by_predicate(sheet: Sheet, names: Numbering[str]) -> tuple[list[Codes], list[RawColumn]]:
    """For each predicate, the numbers of its subjects' names, and its objects as a column."""
    cells, lines = sheet.columns(), sheet.lines
    if _has_header(sheet):
        lines = lines[1:]
    else:
        cells = [[first, *rest] for first, rest in zip(sheet.header.cells, cells, strict=True)]
    if not lines:
        raise FileError(f"{sheet.place(sheet.header)}: a header with no triples below it")
    predicate_names: Numbering[str] = Numbering()
    subjects, predicates = _number(cells[0], names), _number(cells[1], predicate_names)
    for numbers, numbering in ((subjects, names), (predicates, predicate_names)):
        if "" in numbering.numbers:
            line = lines[int((numbers == numbering.numbers[""]).argmax())]
            raise FileError(f"{place(sheet.path, line)}: a triple with no subject or no predicate")
    groups = [rows for _, rows in group_positions(predicates)]
    targets, line_numbers = np.array(cells[2], object), np.array(lines)
    return [subjects[rows] for rows in groups], [
        RawColumn(name, targets[rows].tolist(), line_numbers[rows].tolist())
        for name, rows in zip(predicate_names.numbers, groups, strict=True)
    ]


def _number(cells: Sequence[str], names: Numbering[str]) -> Codes:
    """The number of each cell's name. A spelling is cleaned once, however often it occurs."""
    spellings: Numbering[str] = Numbering()
    positions = spellings(cells)
    return names(list(map(clean, spellings.numbers)))[positions]


def _names_subjects(column: Column, subjects: Collection[str]) -> bool:
    """Whether numerals are names: a few years are also titles, but most ids are also subjects."""
    if column.kind != Kind.NUMBER:
        return False
    numerals = {clean(str(cell)) for cell in column.meanings}
    return 2 * sum(numeral in subjects for numeral in numerals) > len(numerals)
