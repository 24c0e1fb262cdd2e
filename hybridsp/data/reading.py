"""Reading examples, and the questions or forms that a command takes as a batch."""

import json
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TypeVar

from hybridsp.data.blocks import block_records, dialogue_records, is_blocks
from hybridsp.data.example import Example
from hybridsp.data.records import (
    JSON_LIST,
    Record,
    is_table,
    json_record,
    json_records,
    numbered_lines,
    read_cell,
    table_records,
    workbook_records,
)
from hybridsp.errors import FileError
from hybridsp.files import decode_text, read_bytes, read_text, refuse_nul, suffix_of
from hybridsp.kb.loaders.suffixes import WORKBOOK_SUFFIXES
from hybridsp.kb.names import AnswerItem

_STANDARD_INPUT = "standard input"
# An object opens with a quoted key and a colon, which the forms {x : ...} and {"a", "b"} do not.
_JSON_OBJECT = re.compile(r'\s*\{\s*"[^"]*"\s*:')

T = TypeVar("T")


def read_examples(path: str | PathLike[str]) -> list[Example]:
    """The examples of a table, of JSON Lines or a JSON list, or of MSParS blocks."""
    path = Path(path)
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        records = workbook_records(path, "question")
    else:
        text = _checked_text(read_bytes(path), path, lenient=False)
        records = _records(text, path, "question") or _undeclared_records(text, path)
    if not (examples := [_example(_raised(record)) for record in records]):
        raise FileError(f"{path}: the file holds no examples")
    return examples


def _undeclared_records(text: str, path: Path) -> Iterator[Record | FileError]:
    if text.strip() and suffix_of(path) != ".json":
        raise FileError(
            f"{path}: expected JSON Lines, or a table under a header such as question,answer"
        )
    return json_records(text, path, "question")


def read_dialogues(path: str | PathLike[str]) -> list[list[Example]]:
    """The turns of each block of an MSParS file."""
    path = Path(path)
    if not is_blocks(text := read_text(path)):
        raise FileError(f"{path}: expected MSParS blocks, which open with <question id=...>")
    return [list(map(_example, _raised(turns))) for turns in dialogue_records(text, path)]


def read_answer(given: str | Sequence[AnswerItem]) -> tuple[AnswerItem, ...]:
    """A text is read as a table's cell is: items between bars, or a JSON list."""
    where = "the answer"
    if isinstance(given, str) and not given.replace("|", "").strip():
        raise FileError(f"{where} is blank; write [] to say that there is none")
    items = read_cell("answer", given, where) if isinstance(given, str) else list(given)
    return _answer(Record(where, {"answer": items})) or ()


def _raised(result: T | FileError) -> T:
    if isinstance(result, FileError):
        raise result
    return result


def read_items(source: str | PathLike[str], key: str) -> Iterator[str | FileError]:
    """The `key` of each example, or each line of plain text; `-` is standard input.

    A bad row is yielded as an error. What spoils the whole file is raised.
    """
    is_piped = str(source) == "-"
    path = Path(_STANDARD_INPUT if is_piped else source)
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        return (_item(record, key) for record in workbook_records(path, key))
    data = sys.stdin.buffer.read() if is_piped else read_bytes(path)
    text = _checked_text(data, path, lenient=True)
    records = _records(text, path, key) or (
        json_record(where, line) if _JSON_OBJECT.match(line) else Record(where, {key: line})
        for where, line in numbered_lines(text, path)
    )
    return (_item(record, key) for record in records)


def _checked_text(data: bytes, path: Path, *, lenient: bool) -> str:
    """With `lenient`, bytes that are not UTF-8 spoil only the rows that hold them."""
    refuse_nul(patched := data.decode(errors="replace"), path)
    return decode_text(patched.encode() if lenient else data, path)


def _records(text: str, path: Path, key: str) -> Iterator[Record | FileError] | None:
    """None for a text that shows no format."""
    if is_blocks(text):
        return block_records(text, path)
    if is_table(text, path, key):
        return table_records(text, path, key)
    if suffix_of(path) == ".jsonl" or _JSON_OBJECT.match(text) or JSON_LIST.match(text):
        return json_records(text, path, key)
    return None


def _item(record: Record | FileError, key: str) -> str | FileError:
    try:
        item = (record := _raised(record)).text(key)
    except FileError as error:
        return error
    if "\N{REPLACEMENT CHARACTER}" in item:
        return record.error("not UTF-8 text; save the file as UTF-8")
    return item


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
