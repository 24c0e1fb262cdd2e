"""The contract between the grammar and a decoder: an unfinished form, and what may come next."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from hybridsp.actions.steps import Mark, Need, Slot, Step, fills, slots
from hybridsp.logic.terms import Var

# Far from the length limit all constraints have this much room, so a decoder can cache its masks.
_AMPLE_ROOM = 16


class Hole(NamedTuple):
    """A slot that is still open."""

    need: Need
    scope: int = 0
    """How many variables are bound here."""
    parent: Step | None = None
    position: int = 0
    """Which of the parent's slots it is."""


class Constraint(NamedTuple):
    """All that decides whether a step may come next."""

    need: Need
    scope: int
    room: int
    """How many steps this hole may take, if the later ones are to be filled within the limit."""

    def allows(self, step: Step) -> bool:
        if self.need not in fills(step) or (isinstance(step, Var) and step.index >= self.scope):
            return False
        return 1 + _fewest_steps(slots(step)) + _stays_open(self.need, step) <= self.room


@dataclass(frozen=True)
class Prefix:
    """The steps taken so far. Any sequence of allowed steps ends in a closed, simply typed form."""

    max_steps: int
    steps: tuple[Step, ...] = ()
    holes: tuple[Hole, ...] = (Hole(Need.ANSWER),)
    """The next one first."""

    @property
    def complete(self) -> bool:
        return not self.holes

    @property
    def constraint(self) -> Constraint:
        hole, *later = self.holes
        room = self.max_steps - len(self.steps) - _fewest_steps(later)
        return Constraint(hole.need, hole.scope, min(room, _AMPLE_ROOM))

    def allows(self, step: Step) -> bool:
        return not self.complete and self.constraint.allows(step)

    def then(self, step: Step) -> "Prefix":
        """The prefix after a step that it allows."""
        hole = self.holes[0]
        opened = (
            Hole(slot.need, hole.scope + slot.binds, step, position)
            for position, slot in enumerate(slots(step))
        )
        waiting = self.holes if _stays_open(hole.need, step) else self.holes[1:]
        return Prefix(self.max_steps, (*self.steps, step), (*opened, *waiting))


def _stays_open(need: Need, step: Step) -> bool:
    return need is Need.FORMULAS and step is not Mark.END


def _fewest_steps(holes: Iterable[Hole | Slot]) -> int:
    """A leaf or END fills any hole but a formula's, which takes at least `and` and END."""
    return sum(2 if hole.need is Need.FORMULA else 1 for hole in holes)
