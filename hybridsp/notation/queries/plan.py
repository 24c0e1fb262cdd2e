"""A form as a sequence of steps that both SPARQL and SQL can take.

SPARQL cannot pass a variable into a subquery, so a `Choice` or `Aggregate` stands alone: its own
steps bind every variable that they use, and its rows are joined to the rest afterwards.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from hybridsp.logic.terms import Const, Free, Term
from hybridsp.logic.trees import Predicate

Operand = Free | Const

TOTALS = ("count", "sum")
"""The functions that are zero, rather than without a value, where there are no rows."""


@dataclass(frozen=True)
class Fact:
    """Joins a predicate's rows."""

    predicate: Predicate
    arguments: tuple[Operand, ...]


@dataclass(frozen=True)
class AnyEntity:
    """Lets a variable that no fact supplies range over all entities."""

    variable: Free


@dataclass(frozen=True)
class Alias:
    """Gives a value one more name."""

    variable: Free
    value: Operand


@dataclass(frozen=True)
class Condition:
    """Keeps the rows that pass comparisons of operands, joined by `and`, `or` and `not`."""

    formula: Term


@dataclass(frozen=True)
class Defined:
    """Keeps the rows in which an average, minimum or maximum has a value."""

    variable: Free


@dataclass(frozen=True)
class Absent:
    """Keeps the rows that its steps cannot extend. They see the variables bound so far."""

    steps: "Steps"


@dataclass(frozen=True)
class Choice:
    """Joins the rows of all its branches."""

    columns: tuple[Free, ...]
    branches: "tuple[Steps, ...]"


class Window(NamedTuple):
    """Some rows, in the order of their last column."""

    descending: bool
    offset: int
    limit: int


@dataclass(frozen=True)
class Aggregate:
    """Binds `result` to a function of the distinct rows that agree with the bound `keys`."""

    function: str
    keys: tuple[Free, ...]
    columns: tuple[Free, ...]
    """The last holds the values."""
    steps: "Steps"
    result: Free
    window: Window | None = None


Step = Fact | AnyEntity | Alias | Condition | Defined | Absent | Choice | Aggregate
Steps = tuple[Step, ...]


class Plan(NamedTuple):
    steps: Steps
    columns: tuple[Free, ...]
    """With none, the answer is whether there is any row."""

    @property
    def lone_aggregate(self) -> Aggregate | None:
        """The aggregate whose value is the whole answer, and which so needs no query around it."""
        match self.steps:
            case (Aggregate() as only, Alias()) | (Aggregate() as only, Defined(), Alias()):
                return only if self.columns else None
        return None


def all_steps(steps: Steps) -> Iterator[Step]:
    """Each step, and those inside it."""
    for step in steps:
        yield step
        if isinstance(step, Absent | Aggregate):
            yield from all_steps(step.steps)
        for branch in step.branches if isinstance(step, Choice) else ():
            yield from all_steps(branch)
