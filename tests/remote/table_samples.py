"""Random tables that have the predicates of the random worlds, as CSV files or as a database."""

import csv
from datetime import date, time
from pathlib import Path
from random import Random

from hybridsp.logic.values import Kind
from hybridsp.notation.sql import terms as sql
from tests.oracles.random_worlds import VALUES
from tests.remote.samples import DISTANCE, NAMES, TEXTS

_STATES = [NAMES["a"], NAMES["b"], NAMES["c"], TEXTS["a"], "Sixth", "Seventh"]
_CITIES = [NAMES["d"], TEXTS["1"], "Twin", "Twin", "Port", "Lone"]
_SHARED = "name TEXT, size NUMERIC, founded DATE, opens TIME, coastal BOOLEAN, climate TEXT"
_HEADERS = {
    "state": f"id INTEGER PRIMARY KEY, {_SHARED}",
    "city": f"{_SHARED}, state_id INTEGER REFERENCES state",
    "state_pairs": "from_state INTEGER REFERENCES state, to_state INTEGER REFERENCES state",
}
VIEWS = f"""\
border(x, y) := state_pairs(x, y)
loc(x, y) := state_id(x, y) ∨ climate(x, y)
motto(x, t) := name(x, t)
{DISTANCE}"""


def random_tables(seed: int) -> dict[str, list[tuple]]:
    """Two tables share their columns; one has no key, and names that repeat."""
    random = Random(seed)

    def cells(row: int) -> list:
        kinds = (Kind.NUMBER, Kind.DATE, Kind.TIME, Kind.BOOLEAN)
        choices = [*(VALUES[kind] for kind in kinds), [NAMES["e"], "E", "dry"]]
        # The first rows give every column some values.
        return [c[row] if row < 2 else random.choice([*c, None]) for c in choices]

    ids = range(1, len(_STATES) + 1)
    return {
        "state": [(row + 1, name, *cells(row)) for row, name in enumerate(_STATES)],
        "city": [(name, *cells(row), random.choice(ids)) for row, name in enumerate(_CITIES)],
        "state_pairs": random.sample([(a, b) for a in ids for b in ids], 12),
    }


def entity_in(kb):
    return lambda letter: kb.find_named(NAMES[letter])[0]


def script(seed: int) -> str:
    """Statements that make the tables in SQLite or PostgreSQL."""
    statements = []
    for name, rows in random_tables(seed).items():
        statements.append(f"CREATE TABLE {name} ({_HEADERS[name]})")
        for row in rows:
            cells = ("NULL" if cell is None else sql.literal(cell).sql() for cell in row)
            statements.append(f"INSERT INTO {name} VALUES ({', '.join(cells)})")
    return ";\n".join(statements)


def write_csv(seed: int, folder: Path) -> Path:
    """The same tables as people type them, with a stray cell and a reference to no row."""
    random = Random(seed)

    def typed(cell) -> str:
        match cell:
            case None:
                return random.choice(["", "N/A"])
            case bool():
                return random.choice(["yes", "Yes"]) if cell else "no"
            case date():
                return f"{cell.day:02}.{cell.month:02}.{cell.year}"
            case time():
                return f"{cell.hour}:{cell.minute:02}"
        return f" {cell}" if random.random() < 0.2 else str(cell)

    tables = random_tables(seed)
    tables["city"].append(("Far", "huge", None, None, None, None, 99))
    for name, rows in tables.items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            header = [column.split()[0] for column in _HEADERS[name].split(", ")]
            csv.writer(file).writerows([header, *(map(typed, row) for row in rows)])
    return folder
