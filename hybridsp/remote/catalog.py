"""The tables that a PostgreSQL user may read, with their keys and references."""

from collections import Counter
from dataclasses import dataclass, field

from hybridsp.kb.loaders.tables.table import ForeignKey
from hybridsp.logic.values import Kind
from hybridsp.progress import log
from hybridsp.remote.database import Database
from hybridsp.remote.server import MAX_NAMES

_COLUMNS = """
SELECT c.oid, n.nspname, c.relname, c.relkind IN ('v', 'f'), a.attname,
       COALESCE(base.typname, t.typname), t.typcategory::text
FROM pg_catalog.pg_class c
JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
JOIN pg_catalog.pg_type t ON t.oid = a.atttypid
LEFT JOIN pg_catalog.pg_type base ON base.oid = t.typbasetype
WHERE c.relkind IN ('r', 'p', 'm', 'v', 'f') AND NOT c.relispartition AND c.relispopulated
  AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
  AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')
ORDER BY n.nspname, c.relname, a.attnum
"""
_NAMES_OF = """ARRAY(SELECT a.attname::text FROM unnest({}) WITH ORDINALITY AS k(number, place)
JOIN pg_catalog.pg_attribute a ON a.attrelid = {} AND a.attnum = k.number ORDER BY k.place)"""
_CONSTRAINTS = f"""
SELECT conrelid, {_NAMES_OF.format("conkey", "conrelid")},
       confrelid, {_NAMES_OF.format("confkey", "confrelid")}
FROM pg_catalog.pg_constraint WHERE contype IN ('p', 'f') ORDER BY conname
"""
_TYPES: dict[str, tuple[Kind, list[str]]] = {
    **{name: (Kind.NUMBER, []) for name in ("int2", "int4", "int8", "numeric", "float8")},
    "float4": (Kind.NUMBER, ["TEXT", "NUMERIC"]),  # or it would not equal the 0.1 that it shows
    "money": (Kind.NUMBER, ["NUMERIC"]),
    **{name: (Kind.DATE, []) for name in ("date", "timestamp", "timestamptz")},
    **{name: (Kind.TIME, []) for name in ("time", "timetz")},
    "bool": (Kind.BOOLEAN, []),
    **{name: (Kind.TEXT, []) for name in ("text", "varchar")},
    "uuid": (Kind.TEXT, ["TEXT"]),
}
_TEXT_CATEGORIES = ("S", "E")  # other strings, and enumerations


@dataclass
class Listing:
    name: str
    schema: str
    part: str
    """Its name within its schema."""
    kinds: dict[str, Kind] = field(default_factory=dict)
    casts: dict[str, list[str]] = field(default_factory=dict)
    key: tuple[str, ...] = ()
    references: list[ForeignKey] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


def read_catalog(database: Database) -> list[Listing]:
    listings: dict[int, Listing] = {}
    views, uuids = set(), set()
    for oid, schema, name, is_view, header, type_, category in database.rows(_COLUMNS, MAX_NAMES):
        if is_view:
            views.add(name)
            continue
        listing = listings.setdefault(oid, Listing(name, schema, name))
        if type_ in _TYPES or category in _TEXT_CATEGORIES:
            listing.kinds[header], listing.casts[header] = _TYPES.get(type_, (Kind.TEXT, ["TEXT"]))
            uuids |= {(oid, header)} if type_ == "uuid" else set()
        else:
            listing.left_out.append(f"column {header!r} ({type_})")
    if views:
        log.warning("%s: views are left out: %s", database.address, ", ".join(sorted(views)))
    uses = Counter(listing.name.casefold() for listing in listings.values())
    for listing in listings.values():
        if uses[listing.name.casefold()] > 1:
            listing.name = f"{listing.schema}_{listing.name}"
    for oid, headers, target_oid, target_headers in database.rows(_CONSTRAINTS, MAX_NAMES):
        if oid not in listings or not listings[oid].kinds.keys() >= set(headers):
            continue
        if not target_oid:
            listings[oid].key = tuple(headers)
        elif target := listings.get(target_oid):
            listings[oid].references.append(
                ForeignKey(tuple(headers), target.name, tuple(target_headers))
            )
        ends = {(oid, h) for h in headers} | {(target_oid, h) for h in target_headers}
        for owner, header in ends & uuids:
            listings[owner].casts[header] = []  # so that joins can use its index
    return [listing for listing in listings.values() if listing.kinds]
