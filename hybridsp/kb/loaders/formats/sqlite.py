"""The tables of an SQLite database, with the keys and references that it declares."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from hybridsp.errors import FileError
from hybridsp.files import read_head
from hybridsp.kb.loaders.limits import check_cells
from hybridsp.kb.loaders.locating import write_ahead_log
from hybridsp.kb.loaders.tables.columns import RawColumn
from hybridsp.kb.loaders.tables.table import ForeignKey, Table
from hybridsp.progress import log

_WAL_VERSION = slice(18, 19), b"\2"
_COMPUTED_ON_READ = 2  # `hidden` in pragma table_xinfo
_SHADOW = re.compile(r"(.+)_(data|idx|content|docsize|config|seg\w+|stat|node|parent|rowid)")


def connect(path: Path) -> sqlite3.Connection:
    """Open a database so that nothing is written, beside it either, and its schema runs nothing."""
    # A reader of a database in WAL mode creates the log's files, unless told that it is at rest.
    place, wal = _WAL_VERSION
    at_rest = read_head(path, place.stop)[place] == wal and not write_ahead_log(path).exists()
    uri = f"{path.resolve().as_uri()}?mode=ro{'&immutable=1' if at_rest else ''}"
    connection = sqlite3.connect(uri, uri=True)
    connection.execute("PRAGMA trusted_schema = OFF")
    return connection


def read_sqlite(path: Path) -> list[Table[RawColumn]]:
    try:
        with closing(connect(path)) as connection:
            connection.execute("BEGIN")  # every table as of one moment
            names = _table_names(connection, path)
            tables = [_read_table(connection, path, name, names) for name in names]
    except sqlite3.Error as error:
        raise FileError(f"{path}: not readable as an SQLite database: {error}") from error
    if not any(table.size for table in tables):
        raise FileError(f"{path}: the database has no table with rows")
    return tables


def _table_names(connection: sqlite3.Connection, path: Path) -> list[str]:
    """Views and virtual tables are programs rather than rows, so they are not read."""
    listed = connection.execute(
        "SELECT name, rootpage FROM sqlite_master WHERE type IN ('table', 'view') "
        "AND substr(name, 1, 7) != 'sqlite_' ORDER BY name"
    ).fetchall()
    computed = [name for name, page in listed if not page]
    if computed:
        log.warning("%s: views and virtual tables are left out: %s", path, ", ".join(computed))
    return [
        name
        for name, page in listed
        if page and not ((shadow := _SHADOW.fullmatch(name)) and shadow[1] in computed)
    ]


def _read_table(
    connection: sqlite3.Connection, path: Path, name: str, tables: Sequence[str]
) -> Table[RawColumn]:
    listed = connection.execute("SELECT name, type, hidden FROM pragma_table_xinfo(?)", [name])
    types, left_out = {}, []
    for header, declared, hidden in listed.fetchall():
        if hidden == _COMPUTED_ON_READ:
            left_out.append(f"column {header!r} (computed)")
        else:
            types[header] = declared.upper()
    (size,) = connection.execute(f"SELECT count(*) FROM {_quote(name)}").fetchone()
    check_cells(size * len(types), f"{path}, {name!r}")
    query = f"SELECT {', '.join(map(_quote, types))} FROM {_quote(name)}"
    by_column = zip(*connection.execute(query).fetchall(), strict=True)
    key, references = _key(connection, name), list(_references(connection, name, tables))
    identifying = {*key, *(header for reference in references for header in reference.columns)}
    columns = []
    for (header, declared), cells in zip(types.items(), by_column, strict=False):
        if bytes in set(map(type, cells)):
            if header not in identifying:
                left_out.append(f"column {header!r} (binary)")
                continue
            cells = tuple(cell.hex() if isinstance(cell, bytes) else cell for cell in cells)
        is_flag = declared.startswith("BOOL") or declared in ("BIT", "TINYINT(1)")
        columns.append(RawColumn(header, cells, range(1, size + 1), "row", is_flag=is_flag))
    return Table(
        name, path, size, columns, name, key or None, references=references, left_out=left_out
    )


def _key(connection: sqlite3.Connection, table: str) -> tuple[str, ...]:
    query = "SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk"
    return tuple(name for (name,) in connection.execute(query, [table]))


def _references(
    connection: sqlite3.Connection, name: str, tables: Sequence[str]
) -> Iterator[ForeignKey]:
    """A declaration may spell its target in any letter case, or name one that does not exist."""
    query = 'SELECT id, "table", "from", "to" FROM pragma_foreign_key_list(?) ORDER BY id, seq'
    pairs = defaultdict(list)
    for number, table, own, other in connection.execute(query, [name]).fetchall():
        pairs[number, table.lower()].append((own, other))
    spelled = {table.lower(): table for table in tables}
    for (_, table), columns in pairs.items():
        listed = connection.execute("SELECT name FROM pragma_table_info(?)", [table])
        headers = {header.lower(): header for (header,) in listed} if table in spelled else {}
        named = [other for _, other in columns if other] or _key(connection, table)
        target = tuple(headers[other.lower()] for other in named if other.lower() in headers)
        if len(target) == len(columns):
            yield ForeignKey(tuple(own for own, _ in columns), spelled[table], target)


def _quote(identifier: str) -> str:
    return '"{}"'.format(identifier.replace('"', '""'))
