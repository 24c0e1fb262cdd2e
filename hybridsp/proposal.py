"""The one protocol behind which the grammar parsers and the network propose forms."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from hybridsp.lexicon import Question
from hybridsp.logic.terms import Term


@dataclass(frozen=True)
class Proposal:
    form: Term
    """Canonical."""
    log_probability: float
    """Summed over the ways in which the proposer reached the form."""
    derivation: object = None
    """The best of those ways, such as a DCS tree."""


class Proposer(Protocol):
    @property
    def name(self) -> str:
        """How a candidate lists it among its sources."""

    def propose(self, question: Question, k: int) -> list[Proposal]:
        """At most k distinct forms, the most probable first."""

    def reaches(self, question: Question, is_right: Callable[[Term], bool]) -> bool:
        """Whether a far wider search than parsing can afford finds a right form."""

    def save(self, folder: Path) -> None:
        """Write JSON and safetensors files whose names begin with `name`."""
