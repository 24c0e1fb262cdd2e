"""Readers of the file formats that hold facts."""

from collections.abc import Sequence
from pathlib import Path

from hybridsp.kb.facts import Facts
from hybridsp.kb.loaders.graph import add_graph
from hybridsp.kb.loaders.rdf import read_statements


def load_facts(paths: Sequence[Path]) -> Facts:
    facts = Facts()
    add_graph(read_statements([path for path in paths if path.suffix != ".views"]), facts)
    return facts
