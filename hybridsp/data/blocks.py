"""The block format of MSParS as records. A block is one question, or the turns of a dialogue."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from hybridsp.data.records import Record, numbered_lines
from hybridsp.errors import FileError

_OPENING = re.compile(r"[\s=]*<question\sid=")
_LINE = re.compile(r"<(question|logical form|parameters|question type) id=[^>]*>\s*(.*)")
_PARAMETER = re.compile(r".* \((\w+)\) \[(-?\d{1,9}), ?(-?\d{1,9})\](?: @Q(\d{1,9}))?")
_SEPARATOR = re.compile(r"\s+\|\|\|\s+")

_Line = tuple[str, str]
"""A place and a text."""


def is_blocks(text: str) -> bool:
    return _OPENING.match(text) is not None


def block_records(text: str, source: Path | str) -> Iterator[Record | FileError]:
    """A record for each turn. A bad block is an error in its position."""
    for turns in dialogue_records(text, source):
        yield from [turns] if isinstance(turns, FileError) else turns


def dialogue_records(text: str, source: Path | str) -> Iterator[list[Record] | FileError]:
    for lines in _blocks(text, source):
        try:
            yield _turns(_fields(lines))
        except FileError as error:
            yield error


def _blocks(text: str, source: Path | str) -> Iterator[list[_Line]]:
    block: list[_Line] = []
    for where, line in numbered_lines(text.replace("\N{NO-BREAK SPACE}", " "), source):
        if block and line.startswith("<question id="):
            yield block
            block = []
        if line.strip("="):
            block.append((where, line))
    yield block


def _fields(lines: list[_Line]) -> dict[str, _Line]:
    fields: dict[str, _Line] = {}
    for where, line in lines:
        if not (match := _LINE.fullmatch(line)):
            raise FileError(
                f"{where}: expected <question id=...>, <logical form id=...>, "
                "<parameters id=...> or <question type id=...>"
            )
        name, value = match.groups()
        if name in fields:
            raise FileError(f"{where}: this line does not belong to the question above it")
        fields[name] = where, value
    return fields


def _turns(fields: Mapping[str, _Line]) -> list[Record]:
    where, text = fields["question"]
    questions = _SEPARATOR.split(text)
    turns: list[dict[str, object]] = [{"question": question} for question in questions]
    given = {name: line for name, line in fields.items() if line[1]}
    if line := given.get("logical form"):
        if len(forms := _SEPARATOR.split(line[1])) != len(turns):
            raise FileError(f"{line[0]}: the number of forms is not the number of questions")
        turns = [turn | {"form": form} for turn, form in zip(turns, forms, strict=True)]
    if line := given.get("question type"):
        turns = [turn | {"type": line[1]} for turn in turns]
    if line := given.get("parameters"):
        mentions = _mentions(*line, questions)
        turns = [turn | {"mentions": spans} for turn, spans in zip(turns, mentions, strict=True)]
    return [Record(where, turn) for turn in turns]


def _mentions(where: str, parameters: str, questions: list[str]) -> list[list[tuple[int, int]]]:
    """For each turn, where it names entities. Values and types are no mentions."""
    mentions: list[set[tuple[int, int]]] = [set() for _ in questions]
    for parameter in _SEPARATOR.split(parameters):
        if not (match := _PARAMETER.fullmatch(parameter)):
            raise FileError(f"{where}: expected a parameter such as 'new_york (entity) [3,4]'")
        first, last, turn = int(match[2]), int(match[3]), int(match[4] or 1) - 1
        if match[1] != "entity" or first == last == -1:
            continue
        tokens = list(re.finditer(r"\S+", questions[turn])) if 0 <= turn < len(questions) else []
        if not 0 <= first <= last < len(tokens):
            raise FileError(f"{where}: the span of {parameter!r} is not within its question")
        mentions[turn].add((tokens[first].start(), tokens[last].end()))
    return [sorted(spans) for spans in mentions]
