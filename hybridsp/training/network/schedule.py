"""How long the network trains, and at what rate: warm up, hold, then cool down to nothing.

Early stopping ends the holding. The held-out examples join in for the cooling, so none is wasted.
"""

import math
from dataclasses import dataclass

_WARM_UP = 0.04
_COOLING = 0.5
"""The share of a run that it takes."""
_CHECKS = 10
_PATIENCE = 3
_GAIN_WORTH_WAITING_FOR = 0.002


@dataclass
class Schedule:
    budget: int
    """The most updates."""
    cooling_from: int
    done: int = 0
    best_score: float = 0.0
    checks_since_best: int = 0

    @classmethod
    def of(cls, budget: int) -> "Schedule":
        return cls(budget, math.ceil(budget * (1 - _COOLING)))

    @property
    def end(self) -> int:
        return min(self.budget, math.ceil(self.cooling_from / (1 - _COOLING)))

    @property
    def is_cooling(self) -> bool:
        return self.done >= self.cooling_from

    @property
    def wants_a_score(self) -> bool:
        interval = max(1, self.cooling_from // _CHECKS)
        return not self.is_cooling and self.done % interval == 0

    @property
    def rate(self) -> float:
        """The share of the full learning rate."""
        cooling = (self.end - self.done) / max(1, self.end - self.cooling_from)
        return min((self.done + 1) / (_WARM_UP * self.budget), 1.0, cooling)

    def note(self, score: float) -> None:
        """Begin to cool once the held-out score has stopped rising."""
        if score > self.best_score + _GAIN_WORTH_WAITING_FOR:
            self.best_score, self.checks_since_best = score, 0
        elif self.best_score:  # a network that gets nothing right yet has not stalled
            self.checks_since_best += 1
        if self.checks_since_best == _PATIENCE:
            self.cooling_from = self.done
