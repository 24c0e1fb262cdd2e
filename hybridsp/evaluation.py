"""Scores of a model on examples, with its failures sorted by the stage that is to blame."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Failure(StrEnum):
    UNREACHABLE = "unreachable"  # not even a far wider search finds a right form
    LOST = "lost_from_beam"  # the wider search does
    MISRANKED = "misranked"  # a right form is among the candidates, but is not the answer given


class Mark(NamedTuple):
    """How the model did on one example."""

    failure: Failure | None
    is_answered: bool
    is_exact: bool | None
    """Whether the best form is the example's own; None if that is not known."""


@dataclass(frozen=True)
class Report:
    """Shares run from 0 to 1, and are None where there is nothing to take a share of."""

    examples: int
    accuracy: float
    """Of the answer or, with no facts, of the form. An `unsure` best guess counts."""
    oracle_accuracy: float
    """How often some candidate is right."""
    exact_match: float | None
    answered: float
    """How often the status is `answered`."""
    answered_accuracy: float | None
    failures: dict[str, int]

    @classmethod
    def of(cls, marks: Sequence[Mark]) -> "Report":
        failures = Counter(mark.failure for mark in marks)
        return cls(
            examples=len(marks),
            accuracy=failures[None] / len(marks),
            oracle_accuracy=(failures[None] + failures[Failure.MISRANKED]) / len(marks),
            exact_match=_share(mark.is_exact for mark in marks if mark.is_exact is not None),
            answered=sum(mark.is_answered for mark in marks) / len(marks),
            answered_accuracy=_share(mark.failure is None for mark in marks if mark.is_answered),
            failures={failure.value: failures[failure] for failure in Failure},
        )


def _share(outcomes: Iterable[bool]) -> float | None:
    counts = Counter(outcomes)
    return counts[True] / counts.total() if counts else None
