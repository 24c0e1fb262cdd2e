"""The sets that earlier forms have computed."""

from hybridsp.execution.members import Members
from hybridsp.logic.terms import Term

_MAX_KEPT_VALUES = 6_000_000  # at up to about 50 bytes each
_OVERHEAD_OF_A_SET = 50  # what keeping a set's formula costs, counted in values


class Cache:
    """Forgets everything when it is full, which costs far less than tracking use."""

    def __init__(self) -> None:
        self.sets: dict[Term, Members] = {}
        self._weight = 0

    def keep(self, term: Term, members: Members) -> Members:
        self._weight += len(members) + _OVERHEAD_OF_A_SET
        if self._weight > _MAX_KEPT_VALUES:
            self.sets, self._weight = {}, 0
        self.sets[term] = members
        return members
