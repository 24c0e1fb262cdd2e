"""Combinatory categorial grammar, with a lexicon learned from logical forms."""

from hybridsp.ccg.derivation import Derivation
from hybridsp.ccg.entries import Entry, read_entries, write_entries
from hybridsp.ccg.proposer import CcgProposer

__all__ = ["CcgProposer", "Derivation", "Entry", "read_entries", "write_entries"]
