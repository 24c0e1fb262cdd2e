"""The rows of a JSON Lines, CSV or TSV file as records. A bad row is an error in its position."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from hybridsp.errors import FileError
from hybridsp.files import place, read_text
from hybridsp.kb.loaders.delimited import DELIMITED_SUFFIXES, parse_sheet

_ANSWER_SEPARATOR = "|"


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
        return value


def is_table(path: Path) -> bool:
    return path.suffix.lower() in DELIMITED_SUFFIXES


def numbered_lines(text: str, source: Path | str) -> Iterator[tuple[str, str]]:
    """The place and the text of each line that is not blank."""
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield place(source, number), line.strip()


def json_record(where: str, line: str) -> Record | FileError:
    try:
        fields = _parse_json(line, where)
    except FileError as error:
        return error
    if not isinstance(fields, dict):
        return FileError(f'{where}: expected a JSON object, such as {{"question": "..."}}')
    return Record(where, {key.strip().lower(): value for key, value in fields.items()})


def table_records(path: Path, required: str) -> Iterator[Record | FileError]:
    """The rows of a table, which must have the `required` column. An empty cell is no field."""
    sheet = parse_sheet(read_text(path), path)
    keys = [cell.lower() for cell in sheet.header.cells]
    if required not in keys:
        raise FileError(f'{sheet.place(sheet.header)}: the header has no "{required}" column')
    for row in sheet.rows:
        where = sheet.place(row)
        try:
            cells = zip(keys, sheet.cells(row), strict=True)
            yield Record(where, {key: _read_cell(key, cell, where) for key, cell in cells if cell})
        except FileError as error:
            yield error


def _read_cell(key: str, cell: str, where: str) -> object:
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
        reason = error.msg if isinstance(error, json.JSONDecodeError) else "too large or too deep"
        raise FileError(f"{where}: not valid JSON ({reason})") from error
