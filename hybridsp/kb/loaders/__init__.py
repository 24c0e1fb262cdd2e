"""Readers of the file formats that hold facts."""

from collections.abc import Sequence
from pathlib import Path

from hybridsp.kb.facts import Facts
from hybridsp.kb.loaders.graph import add_graph
from hybridsp.kb.loaders.rdf import read_statements
from hybridsp.kb.loaders.sources import gather_sources
from hybridsp.kb.loaders.table_facts import add_tables
from hybridsp.kb.loaders.triples import add_triples


def load_facts(paths: Sequence[Path]) -> Facts:
    """The facts of all the files and folders together, or a `FileError` if any is at fault."""
    sources = gather_sources(paths)
    facts = Facts()
    add_graph(read_statements(sources.graphs), facts)
    add_tables(sources.tables, facts)
    for sheet in sources.triples:
        add_triples(sheet, facts)
    return facts
