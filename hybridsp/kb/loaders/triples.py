"""Triples in delimited text: a subject, a predicate and an object on each line."""

from collections import defaultdict
from collections.abc import Collection

from hybridsp.errors import FileError
from hybridsp.kb.facts import Facts
from hybridsp.kb.loaders.columns import Column, TextColumn, clean, text_column, type_columns
from hybridsp.kb.loaders.delimited import DELIMITED_SUFFIXES, Sheet
from hybridsp.kb.loaders.literals import read_date, read_number
from hybridsp.logic.values import Entity, Kind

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
    rows = [row.cells for row in sheet.rows if len(row.cells) == 3]
    predicates = {first[1], *(row[1] for row in rows)}
    if not all(predicates) or any(map(_is_literal, predicates)):
        return False
    # A table's header is not repeated in its columns, and holds no numbers or dates.
    if _is_literal(first[2]) or any(row[0] == first[0] or row[1] == first[1] for row in rows):
        return True
    is_plain = sheet.delimiter == "|" or sheet.path.suffix.lower() not in DELIMITED_SUFFIXES
    chained = any(row[0] == first[2] or row[2] == first[0] for row in rows)
    return chained or (is_plain and not any(name[0].isupper() for name in predicates))


def add_triples(sheet: Sheet, facts: Facts) -> None:
    """Subjects are entities. The kind of the objects is settled for each predicate."""
    subjects, objects = _by_predicate(sheet)
    names = {name for group in subjects.values() for name in group}
    entities: dict[str, Entity] = {}

    def entity(name: str) -> Entity:
        if name not in entities:
            entities[name] = Entity(name)
        return entities[name]

    for column in type_columns(objects, sheet.path, sheet.delimiter):
        if _names_subjects(column, names):
            column = text_column(column.source)
        for subject, value in zip(map(entity, subjects[column.name]), column.values, strict=True):
            if value is not None:
                target = entity(str(value)) if column.kind == Kind.TEXT else value
                facts.add(column.name, subject, target)
    for name, named in entities.items():
        facts.labels.setdefault(named, name)


def _has_header(sheet: Sheet) -> bool:
    cells = sheet.header.cells
    return all(cell.lower() in words for cell, words in zip(cells, _HEADER_WORDS, strict=True))


def _is_literal(cell: str) -> bool:
    return read_number(cell) is not None or read_date(cell) is not None


def _by_predicate(sheet: Sheet) -> tuple[dict[str, list[str]], list[TextColumn]]:
    """Each predicate's subjects, and its objects as a column."""
    rows = sheet.rows if _has_header(sheet) else [sheet.header, *sheet.rows]
    if not rows:
        raise FileError(f"{sheet.place(sheet.header)}: a header with no triples below it")
    subjects: dict[str, list[str]] = defaultdict(list)
    objects: dict[str, list[str]] = defaultdict(list)
    lines: dict[str, list[int]] = defaultdict(list)
    for row in rows:
        subject, predicate, target = map(clean, sheet.cells(row))
        if not (subject and predicate):
            raise FileError(f"{sheet.place(row)}: a triple with no subject or no predicate")
        subjects[predicate].append(subject)
        objects[predicate].append(target)
        lines[predicate].append(row.line)
    return subjects, [TextColumn(name, objects[name], lines[name]) for name in objects]


def _names_subjects(column: Column, subjects: Collection[str]) -> bool:
    """Whether numerals are names: a few years are also titles, but most ids are also subjects."""
    if column.kind != Kind.NUMBER:
        return False
    numerals = set(column.source.cells)
    return 2 * sum(numeral in subjects for numeral in numerals) > len(numerals)
