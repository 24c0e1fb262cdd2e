"""Reading examples, and the questions or forms that a command takes as a batch."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path

from hybridsp.data.example import AnswerItem, Example
from hybridsp.data.records import Record, is_table, json_record, numbered_lines, table_records
from hybridsp.errors import FileError
from hybridsp.files import decode_text, read_text

_STANDARD_INPUT = "standard input"
# An object opens with a quoted key and a colon, which the forms {x : ...} and {"a", "b"} do not.
_JSON_OBJECT = re.compile(r'\{\s*"[^"]*"\s*:')


def read_examples(path: str | PathLike[str]) -> list[Example]:
    """The examples of a CSV, TSV or (with any other suffix) JSON Lines file."""
    path = Path(path)
    records: Iterable[Record | FileError]
    if is_table(path):
        records = table_records(path, "question")
    else:
        records = (json_record(*line) for line in numbered_lines(read_text(path), path))
    examples = []
    for record in records:
        if isinstance(record, FileError):
            raise record
        examples.append(_example(record))
    if not examples:
        raise FileError(f"{path}: the file holds no examples")
    return examples


def read_items(source: str | PathLike[str], key: str) -> Iterator[str | FileError]:
    """The `key` of each example, or each line of plain text; `-` is standard input.

    A bad row is yielded as an error. What spoils the whole file is raised.
    """
    path = Path(source)
    if str(source) == "-":
        text = decode_text(sys.stdin.buffer.read(), _STANDARD_INPUT)
        return _line_items(text, _STANDARD_INPUT, key, is_json=False)
    if is_table(path):
        return (_item(record, key) for record in table_records(path, key))
    return _line_items(read_text(path), path, key, is_json=path.suffix.lower() == ".jsonl")


def _line_items(
    text: str, source: Path | str, key: str, *, is_json: bool
) -> Iterator[str | FileError]:
    is_json = is_json or bool(_JSON_OBJECT.match(text.lstrip()))
    for where, line in numbered_lines(text, source):
        yield _item(json_record(where, line), key) if is_json or _JSON_OBJECT.match(line) else line


def _item(record: Record | FileError, key: str) -> str | FileError:
    try:
        return record.text(key) if isinstance(record, Record) else record
    except FileError as error:
        return error


def _example(record: Record) -> Example:
    question = record.text("question")
    return Example(
        question=question,
        answer=_answer(record),
        form=_unchecked_text(record.fields.get("form")),
        type=_unchecked_text(record.fields.get("type")),
        mentions=_mentions(record, len(question)),
        entities=_entities(record),
        place=record.place,
    )


def _unchecked_text(value: object) -> str | None:
    """Any JSON value as text, so that only the code that needs the field can object to it."""
    if value is None:
        return None
    return (value if isinstance(value, str) else json.dumps(value)).strip() or None


def _answer(record: Record) -> tuple[AnswerItem, ...] | None:
    def checked(item: object) -> AnswerItem:
        if isinstance(item, str) or (
            isinstance(item, int | float) and abs(item) <= sys.float_info.max
        ):
            return item
        raise record.error(
            f'"answer" holds {json.dumps(item)}, which is not a name, a number or a boolean'
        )

    answer = record.fields.get("answer")
    if answer is None:
        return None
    return tuple(map(checked, answer if isinstance(answer, list) else [answer]))


def _mentions(record: Record, length: int) -> tuple[tuple[int, int], ...] | None:
    def checked(span: object) -> tuple[int, int]:
        match span:
            case [int(start), int(end)] if 0 <= start < end <= length:
                return start, end
        raise record.error(
            f'"mentions" holds {json.dumps(span)}, which is not a [start, end] pair of offsets '
            f"within the question's {length} characters"
        )

    spans = record.fields.get("mentions")
    if spans is None:
        return None
    return tuple(map(checked, spans if isinstance(spans, list) else [spans]))


def _entities(record: Record) -> Mapping[str, str]:
    names = record.fields.get("entities") or {}
    if not (isinstance(names, dict) and all(isinstance(name, str) for name in names.values())):
        raise record.error('"entities" must be an object from ids to names')
    return names
