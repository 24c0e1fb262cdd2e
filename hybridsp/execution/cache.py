"""The sets that earlier forms have computed."""

from hybridsp.execution.members import Many, Members
from hybridsp.logic.terms import Term

_MAX_KEPT_VALUES = 6_000_000  # at up to about 50 bytes each
_MIN_KEPT_VALUES = 100_000
_KEPT_VALUES_PER_FACT = 50  # on few facts, a set is soon computed again
_OVERHEAD_OF_A_SET = 50  # what keeping a set's formula costs, counted in values


class Cache:
    """Forgets everything when it is full, which costs far less than tracking use."""

    def __init__(self, facts: int) -> None:
        self.sets: dict[Term, Members] = {}
        self._room = min(max(_KEPT_VALUES_PER_FACT * facts, _MIN_KEPT_VALUES), _MAX_KEPT_VALUES)
        self._weight = 0

    def keep(self, term: Term, members: Members) -> Members:
        weight = _OVERHEAD_OF_A_SET + (members.weight if type(members) is Many else len(members))
        self._weight += weight
        if self._weight > self._room:
            self.sets, self._weight = {}, weight
        self.sets[term] = members
        return members
