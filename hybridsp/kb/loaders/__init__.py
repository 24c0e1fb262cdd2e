"""Readers of the file formats that hold facts."""

from collections.abc import Sequence
from pathlib import Path

from hybridsp.kb.facts import Facts
from hybridsp.kb.loaders.rdf import read_rdf


def load_facts(paths: Sequence[Path]) -> Facts:
    facts = Facts()
    for path in paths:
        read_rdf(path, facts)
    return facts
