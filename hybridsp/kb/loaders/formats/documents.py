"""The tables in JSON and JSON Lines, in the shapes that programs and people give them."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from hybridsp.errors import FileError
from hybridsp.files import place, read_text, stem_of, suffix_of
from hybridsp.kb.loaders.formats.nested import Fields, Unnester, too_deep
from hybridsp.kb.loaders.tables.columns import RawColumn
from hybridsp.kb.loaders.tables.table import Table
from hybridsp.progress import log

_WRAPPERS = frozenset({"data", "items", "results", "result", "records", "rows", "value", "entries"})
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def read_json(path: Path) -> list[Table[RawColumn]]:
    text = read_text(path)
    lines = [(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    if not lines:
        raise FileError(f"{path}: the file is empty")
    if _is_a_record_a_line([line for _, line in lines[:2]], suffix_of(path)):
        unnester = Unnester(path, "line")
        records = [_parse(line, path, number) for number, line in lines]
        numbers = [number for number, _ in lines]
        unnester.add(stem_of(path), _fields(records, unnester, path), numbers)
    else:
        unnester = Unnester(path, "record")
        _add_document(_parse(text, path, 1), unnester, path)
    return unnester.tables


def _parse(text: str, path: Path, line: int) -> Any:
    try:
        value = json.loads(text)
        if _SURROGATE.search(text):  # half of a pair is no character, and could not be printed
            json.dumps(value, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        raise FileError(f"{place(path, line + error.lineno - 1)}: {error.msg}") from error
    except RecursionError as error:
        raise too_deep(place(path, line)) from error
    except ValueError as error:
        raise FileError(f"{place(path, line)}: {error}") from error
    return value


def _is_a_record_a_line(first_lines: Sequence[str], suffix: str) -> bool:
    """Many programs call JSON Lines `.json`, and some call one long list `.jsonl`."""
    ends = [line.strip()[0] + line.strip()[-1] for line in first_lines]
    if suffix == ".json":
        return ends == ["{}", "{}"]
    return not ends[0].startswith("[") or ends == ["[]", "[]"]


def _add_document(document: Any, unnester: Unnester, path: Path) -> None:
    def add(name: str, fields: Fields, part: str = "") -> None:
        size = len(next(iter(fields.values()), ()))
        unnester.add(name, fields, range(1, size + 1), part)

    stem = stem_of(path)
    while _is_wrapped(document):
        (document,) = document.values()
    if not isinstance(document, dict | list):
        raise FileError(f"{path}: expected a list of objects, or an object")
    if isinstance(document, list):
        add(stem, _fields(document, unnester, path))
    elif fields := _by_column(document) or _by_key(document, unnester):
        add(stem, fields)
    elif (lists := _lists_of_objects(document)) and document.keys().isdisjoint({"name", "id"}):
        if rest := [key for key, value in document.items() if key not in lists and value != []]:
            log.warning(
                "%s: these keys hold no list of records and are left out: %s", path, ", ".join(rest)
            )
        for key, records in lists.items():
            name = stem if len(lists) == 1 and key.casefold() in _WRAPPERS else key
            add(name, _fields(records, unnester, path), key)
    else:
        add(stem, unnester.fields_of([document]))


def _is_wrapped(document: Any) -> bool:
    return (
        isinstance(document, dict)
        and len(document) == 1
        and all(key in _WRAPPERS and isinstance(v, dict) for key, v in document.items())
    )


def _fields(records: Sequence[Any], unnester: Unnester, path: Path) -> Fields:
    """The columns of objects, of lists below a list of headers, or of plain values."""
    shapes = {type(record) if isinstance(record, dict | list) else str for record in records}
    if shapes <= {dict}:
        return unnester.fields_of(records)
    if shapes == {str}:
        return {"name": records}
    header, *rows = records
    is_grid = shapes == {list} and all(isinstance(title, str) for title in header)
    if is_grid and set(map(len, records)) == {len(set(header))}:
        return {title: [row[at] for row in rows] for at, title in enumerate(header)}
    odd = next(n for n, record in enumerate(records, 1) if not isinstance(record, dict))
    raise FileError(
        f"{path}, record {odd}: expected an object, or lists of one length below a list of headers"
    )


def _lists_of_objects(document: Mapping[str, Any]) -> dict[str, list[Any]]:
    return {
        key: value
        for key, value in document.items()
        if isinstance(value, list) and any(isinstance(member, dict) for member in value)
    }


def _by_column(document: Mapping[str, Any]) -> Fields:
    """`{"age": [31, 45], …}`, or `{"age": {"0": 31, "1": 45}, …}` as pandas writes it."""
    columns = {
        key: list(value.values()) if _is_numbered(value) else value
        for key, value in document.items()
    }
    if _lists_of_objects(columns) or not all(isinstance(c, list) for c in columns.values()):
        return {}
    return columns if len(set(map(len, columns.values()))) == 1 else {}


def _is_numbered(value: Any) -> bool:
    return isinstance(value, dict) and list(value) == list(map(str, range(len(value))))


def _by_key(document: Mapping[str, Any], unnester: Unnester) -> Fields:
    """`{"ada": {"age": 31}, "bo": {"age": 45}}`."""
    if not document or not all(isinstance(value, dict) for value in document.values()):
        return {}
    fields = unnester.fields_of(list(document.values()))
    header = "key"
    while header in fields:
        header += "_"
    return {header: list(document), **fields}
