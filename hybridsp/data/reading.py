"""Reading examples, and the questions or forms that a command takes as a batch."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import TypeVar

from hybridsp.data.blocks import block_records, dialogue_records, is_blocks
from hybridsp.data.example import AnswerItem, Example
from hybridsp.data.records import Record, is_table, json_record, numbered_lines, table_records
from hybridsp.errors import FileError
from hybridsp.files import decode_text, read_text

_STANDARD_INPUT = "standard input"
# An object opens with a quoted key and a colon, which the forms {x : ...} and {"a", "b"} do not.
_JSON_OBJECT = re.compile(r'\{\s*"[^"]*"\s*:')

T = TypeVar("T")


def read_examples(path: str | PathLike[str]) -> list[Example]:
    """The examples of a CSV or TSV file or, with any other suffix, JSON Lines or MSParS blocks."""
    path = Path(path)
    text = read_text(path)
    records: Iterable[Record | FileError]
    if is_blocks(text):
        records = block_records(text, path)
    elif is_table(path):
        records = table_records(path, "question")
    else:
        records = (json_record(*line) for line in numbered_lines(text, path))
    if not (examples := [_example(_raised(record)) for record in records]):
        raise FileError(f"{path}: the file holds no examples")
    return examples


def read_dialogues(path: str | PathLike[str]) -> list[list[Example]]:
    """The turns of each block of an MSParS file."""
    path = Path(path)
    if not is_blocks(text := read_text(path)):
        raise FileError(f"{path}: expected MSParS blocks, which open with <question id=...>")
    return [list(map(_example, _raised(turns))) for turns in dialogue_records(text, path)]


def _raised(result: T | FileError) -> T:
    if isinstance(result, FileError):
        raise result
    return result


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
    if is_blocks(text):
        yield from (_item(record, key) for record in block_records(text, source))
        return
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
