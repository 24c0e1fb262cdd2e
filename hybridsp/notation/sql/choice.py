"""Which of the SQL mappings fits a knowledge base."""

import json
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from hybridsp.kb import KnowledgeBase
from hybridsp.kb.arrays import Arrays
from hybridsp.kb.loaders.locating import locate
from hybridsp.kb.loaders.overrides import with_overrides
from hybridsp.kb.loaders.provenance import table_layouts
from hybridsp.kb.loaders.settings import read_settings
from hybridsp.kb.loaders.sources import gather_sources
from hybridsp.kb.loaders.tables.preparation import named_apart, prepare_tables
from hybridsp.notation.names import KnownNames, Names
from hybridsp.notation.sql.mapping import PlainLayout, SqlMapping
from hybridsp.notation.sql.postgres_mapping import NOTE, PostgresMapping
from hybridsp.notation.sql.spellings import TableSpellings, find_spellings
from hybridsp.notation.sql.table_mapping import TableMapping

_MAPPINGS: WeakKeyDictionary[Names, SqlMapping] = WeakKeyDictionary()


def sql_mapping(names: Names) -> SqlMapping:
    if not isinstance(names, KnownNames):
        return SqlMapping()
    if names not in _MAPPINGS:
        _MAPPINGS[names] = _choose(names.kb)
    return _MAPPINGS[names]


def _choose(kb: KnowledgeBase) -> SqlMapping:
    if NOTE in kb.notes:
        return PostgresMapping(kb)
    if table_layouts(kb.notes):
        return TableMapping(kb, _spellings(kb))
    return PlainLayout(kb)


def _spellings(kb: KnowledgeBase) -> dict[str, TableSpellings]:
    """The cells are not kept once they are facts, so the files are read once more."""

    def build() -> Arrays:
        located = locate(list(map(Path, kb.sources)))
        settings = read_settings(located.settings)
        tables = prepare_tables(named_apart(gather_sources(located, settings).tables), settings)
        found = find_spellings(with_overrides(tables, settings), table_layouts(kb.notes), kb)
        return {"json": np.frombuffer(json.dumps(found).encode(), np.uint8)}

    stored = kb.derived("sql-spellings-1", build)["json"]
    spellings: dict[str, TableSpellings] = json.loads(stored.tobytes())
    return spellings
