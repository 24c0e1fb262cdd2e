"""The rows of JSON, a table or a workbook as records. A bad row is an error in its position."""

import json
import re
from collections.abc import Iterator, Mapping
from datetime import date, time
from pathlib import Path
from typing import NamedTuple

from hybridsp.errors import FileError
from hybridsp.files import place, suffix_of
from hybridsp.kb.literals import read_number
from hybridsp.kb.loaders.formats.delimited import parse_sheet
from hybridsp.kb.loaders.formats.excel import read_workbook
from hybridsp.kb.loaders.suffixes import DELIMITED_SUFFIXES
from hybridsp.kb.loaders.tables.cells import Cell, is_filled

JSON_LIST = re.compile(r'\s*\[\s*[{"]')

_ANSWER_SEPARATOR = "|"
_KEYS = ("question", "answer", "form", "type", "mentions", "entities")
_HEADING = re.compile(r"([\w-]+( [\w-]+)?)?")
# The halves of a UTF-16 pair, which JSON can escape singly but nothing can print.
_SURROGATE = re.compile("[\ud800-\udfff]")


class Record(NamedTuple):
    place: str
    fields: Mapping[str, object]
    """JSON values, by their keys in lower case."""

    def error(self, reason: str) -> FileError:
        return FileError(f"{self.place}: {reason}")

    def text(self, key: str) -> str:
        """The value of a field that must hold some text."""
        value = self.fields.get(key)
        if not isinstance(value, str | None):
            raise self.error(f'"{key}" must be text')
        if not (value and value.strip()):
            raise self.error(f'"{key}" is missing or empty')
        if _SURROGATE.search(value):
            raise self.error(f'"{key}" holds half of a character, such as \\ud83d alone')
        return value


def is_table(text: str, path: Path, key: str) -> bool:
    """By its suffix, or by a header in which `key` is one of several columns."""
    first_line = text.lstrip().partition("\n")[0]
    cells = [cell.strip(' "').lower() for cell in re.split("[,;\t]", first_line)]
    is_header = len(cells) > 1 and key in cells and all(map(_HEADING.fullmatch, cells))
    return is_header or suffix_of(path) in DELIMITED_SUFFIXES


def numbered_lines(text: str, source: Path | str) -> Iterator[tuple[str, str]]:
    """The place and the text of each line that is not blank."""
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield place(source, number), line.strip()


def json_record(where: str, line: str) -> Record | FileError:
    try:
        return _object_record(where, _parse_json(line, where))
    except FileError as error:
        return error


def json_records(text: str, source: Path | str, key: str) -> Iterator[Record | FileError]:
    """JSON Lines, or else one JSON list, of objects or of the texts of `key`."""
    if not JSON_LIST.match(text):
        yield from (json_record(*line) for line in numbered_lines(text, source))
        return
    for number, value in enumerate(_json_list(text, source), 1):
        fields = {key: value} if isinstance(value, str) else value
        yield _object_record(f"{source}, item {number}", fields)


def _json_list(text: str, source: Path | str) -> list[object]:
    try:
        return list(json.loads(text))
    except (ValueError, RecursionError) as error:
        raise _invalid_json(place(source, getattr(error, "lineno", 1)), error) from error


def _object_record(where: str, fields: object) -> Record | FileError:
    if not isinstance(fields, dict):
        return FileError(f'{where}: expected a JSON object, such as {{"question": "..."}}')
    return Record(where, {key.strip().lower(): value for key, value in fields.items()})


def table_records(text: str, path: Path, required: str) -> Iterator[Record | FileError]:
    """The rows of a table, which must have the `required` column. An empty cell is no field."""
    sheet = parse_sheet(text, path)
    keys = [cell.lower() for cell in sheet.header.cells]
    if required not in keys:
        raise FileError(f'{sheet.place(sheet.header)}: the header has no "{required}" column')
    for key in _KEYS:
        if keys.count(key) > 1:
            raise FileError(f'{sheet.place(sheet.header)}: the header has two "{key}" columns')
    at = keys.index("answer") if "answer" in keys else len(keys)
    decimal_comma = _show_decimal_commas([c for row in sheet.rows for c in row.cells[at : at + 1]])
    for row in sheet.rows:
        where = sheet.place(row)
        try:
            cells = [
                (key, _with_decimal_points(cell) if decimal_comma and key == "answer" else cell)
                for key, cell in zip(keys, sheet.cells(row), strict=True)
            ]
            yield Record(where, {key: read_cell(key, cell, where) for key, cell in cells if cell})
        except FileError as error:
            yield error


def _show_decimal_commas(answers: list[str]) -> bool:
    """Whether some number needs a decimal comma (12,5) and none a point. That settles 1.200."""
    readable = {
        (read_number(item) is not None, read_number(item, decimal_comma=True) is not None)
        for cell in answers
        for item in map(str.strip, cell.split(_ANSWER_SEPARATOR))
    }
    return (False, True) in readable and (True, False) not in readable


def _with_decimal_points(cell: str) -> str:
    return _ANSWER_SEPARATOR.join(
        item
        if read_number(item.strip(), decimal_comma=True) is None
        else item.replace(".", "").replace(",", ".")
        for item in cell.split(_ANSWER_SEPARATOR)
    )


def workbook_records(path: Path, required: str) -> Iterator[Record | FileError]:
    """The rows of each sheet that has the `required` column."""
    sheets = [(t.place, {c.name.lower(): c for c in t.columns}) for t in read_workbook(path)]
    if not (sheets := [(name, columns) for name, columns in sheets if required in columns]):
        raise FileError(f'{path}: no sheet has a "{required}" column')
    for name, columns in sheets:
        for position, row in enumerate(columns[required].lines):
            where = f"{name}, row {row}"
            cells = ((key, column.cells[position]) for key, column in columns.items())
            try:
                yield Record(where, {k: read_cell(k, c, where) for k, c in cells if is_filled(c)})
            except FileError as error:
                yield error


def read_cell(key: str, cell: Cell, where: str) -> object:
    if not isinstance(cell, str):
        return cell.isoformat() if isinstance(cell, date | time) else cell
    cell = cell.strip()
    if key in ("mentions", "entities"):
        return _parse_json(cell, f"{where}, column {key}")
    if key != "answer":
        return cell
    # A name may begin with a bracket too, but hardly with a bracket and then a letter.
    if cell.startswith("[") and (not cell[1:2].isalpha() or cell in ("[true]", "[false]")):
        return _parse_json(cell, f"{where}, column {key}")
    return [item.strip() for item in cell.split(_ANSWER_SEPARATOR) if item.strip()]


def _parse_json(text: str, where: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise _invalid_json(where, error) from error


def _invalid_json(where: str, error: Exception) -> FileError:
    reason = error.msg if isinstance(error, json.JSONDecodeError) else "too large or too deep"
    return FileError(f"{where}: not valid JSON ({reason})")
