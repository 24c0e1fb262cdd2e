"""The optional TOML file that overrides what is inferred, and adds aliases, words and views."""

import tomllib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from hybridsp.errors import FileError
from hybridsp.files import read_text
from hybridsp.kb.loaders.tables.cells import Convention, folded
from hybridsp.kb.loaders.tables.columns import Format
from hybridsp.logic.values import Kind

_CONVENTIONS = {
    "date_order": {"day-first": Convention.DAY_FIRST, "month-first": Convention.MONTH_FIRST},
    "decimal_mark": {".": Convention.DECIMAL_POINT, ",": Convention.DECIMAL_COMMA},
}
_TYPES = {kind.value: kind for kind in Kind if kind != Kind.ENTITY}
_FORMAT_KEYS = (*_CONVENTIONS, "first_year")
_COLUMN_KEYS = (*_FORMAT_KEYS, "type", "references", "separator")
_TABLE_KEYS = ("key", "name")
_TOP_KEYS = (*_FORMAT_KEYS, "ignore", "tables", "columns", "aliases", "words", "views")

T = TypeVar("T")


class Entry(NamedTuple):
    """One setting, with what a message needs to point at it."""

    path: Path
    keys: tuple[str, ...]
    value: Any

    @property
    def name(self) -> str:
        return self.keys[-1]

    @property
    def place(self) -> str:
        return f"{self.path}, {'.'.join(self.keys)}"

    def error(self, problem: str) -> FileError:
        return FileError(f"{self.place}: {problem}")

    def unknown(self, what: str, name: str, known: Iterable[str]) -> FileError:
        spelled = {folded(choice): choice for choice in known}
        close = get_close_matches(folded(name), spelled, n=1)
        hint = f"; did you mean {spelled[close[0]]!r}?" if close else ""
        if not close and 0 < len(spelled) <= 12:
            hint = f"; there are {', '.join(spelled.values())}"
        return self.error(f"there is no {what} {name!r}{hint}")

    def section(self, allowed: Collection[str] | None = None) -> dict[str, "Entry"]:
        if not isinstance(self.value, dict):
            raise self.error(f"expected a section, such as [{'.'.join(self.keys)}]")
        entries = {key: Entry(self.path, (*self.keys, key), v) for key, v in self.value.items()}
        for key, entry in entries.items():
            if allowed is not None and key not in allowed:
                raise entry.unknown("setting", key, allowed)
        return entries

    def text(self) -> str:
        if not isinstance(self.value, str) or not self.value:
            raise self.error("expected text in quotation marks")
        return self.value

    def texts(self) -> tuple[str, ...]:
        values = self.value if isinstance(self.value, list) else [self.value]
        return tuple(self._replace(value=value).text() for value in values)

    def choice(self, choices: Mapping[str, T]) -> T:
        if not isinstance(self.value, str) or self.value not in choices:
            raise self.error(f"expected one of {', '.join(map(repr, choices))}")
        return choices[self.value]


Section = dict[str, Entry]


@dataclass
class Settings:
    formats: Section = field(default_factory=dict)
    """Those for every column."""
    tables: list[Entry] = field(default_factory=list)
    columns: list[Entry] = field(default_factory=list)
    ignore: list[Entry] = field(default_factory=list)
    aliases: list[Entry] = field(default_factory=list)
    words: list[Entry] = field(default_factory=list)
    views: list[Entry] = field(default_factory=list)

    def ignores(self, *names: str) -> bool:
        return not {folded(entry.value) for entry in self.ignore}.isdisjoint(map(folded, names))

    def of_table(self, table: str) -> Section:
        return _merged(self.tables, [table])

    def of_column(self, table: str, column: str) -> Section:
        """What is said of `table.column` overrides what is said of `column`."""
        return self.formats | _merged(self.columns, [column, f"{table}.{column}"])

    def format(self, table: str, column: str) -> Format:
        return _format(self.of_column(table, column))


def read_settings(paths: Sequence[Path]) -> Settings:
    """Where two files set the same thing, the later one holds."""
    settings = Settings()
    for path in paths:
        try:
            top = Entry(path, (), tomllib.loads(read_text(path))).section(_TOP_KEYS)
        except ValueError as error:
            raise FileError(f"{path}: {error}") from error
        except RecursionError as error:
            raise FileError(f"{path}: nested too deeply") from error
        _add(top, settings)
    return settings


def _add(top: Section, settings: Settings) -> None:
    """Every value is checked here, so that a mistake shows before a large source is read."""
    _format(top)
    settings.formats |= {key: top[key] for key in _FORMAT_KEYS if key in top}
    if ignore := top.get("ignore"):
        settings.ignore += [ignore._replace(value=name) for name in ignore.texts()]
    for table in top["tables"].section().values() if "tables" in top else ():
        for entry in table.section(_TABLE_KEYS).values():
            entry.texts()
        settings.tables.append(table)
    for column in _named(top.get("columns"), sections=True):
        _format(column.section(_COLUMN_KEYS))
        settings.columns.append(column)
    settings.aliases += [e._replace(value=e.texts()) for e in _named(top.get("aliases"))]
    settings.words += [e._replace(value=e.texts()) for e in _named(top.get("words"))]
    settings.views += [e._replace(value=e.text()) for e in _named(top.get("views"))]


def _named(section: Entry | None, *, sections: bool = False) -> Iterator[Entry]:
    """A section's entries. To TOML, a bare `track.name` is nested; here it is one name."""
    pending = list(section.section().values())[::-1] if section else []
    while pending:
        entry = pending.pop()
        inner = entry.section().values() if isinstance(entry.value, dict) else ()
        deeper = [each for each in inner if not sections or isinstance(each.value, dict)]
        for each in reversed(deeper):
            pending.append(each._replace(keys=(*entry.keys[:-1], f"{entry.name}.{each.name}")))
        if not deeper:
            yield entry
        elif own := {each.name: each.value for each in inner if each not in deeper}:
            yield entry._replace(value=own)


def _merged(entries: Sequence[Entry], names: Sequence[str]) -> Section:
    merged: Section = {}
    for name in names:
        for entry in entries:
            if folded(entry.name) == folded(name):
                merged |= entry.section()
    return merged


def _format(section: Section) -> Format:
    year = section.get("first_year")
    if year and (type(year.value) is not int or not 1 <= year.value <= 9900):
        raise year.error("expected a year, such as 1950")
    return Format(
        section["type"].choice(_TYPES) if "type" in section else None,
        frozenset(
            section[key].choice(ways) for key, ways in _CONVENTIONS.items() if key in section
        ),
        year.value if year else None,
    )
