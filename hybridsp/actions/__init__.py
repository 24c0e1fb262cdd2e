"""The transition system: forms as sequences of decoder steps, and which step may come next."""

from hybridsp.actions.choices import Choice, constant_of, values_of
from hybridsp.actions.prefix import Constraint, Hole, Prefix
from hybridsp.actions.spelling import to_form, to_steps
from hybridsp.actions.steps import GRAMMAR_STEPS, Mark, Need, Operation, Rank, Step

__all__ = [
    "GRAMMAR_STEPS",
    "Choice",
    "Constraint",
    "Hole",
    "Mark",
    "Need",
    "Operation",
    "Prefix",
    "Rank",
    "Step",
    "constant_of",
    "to_form",
    "to_steps",
    "values_of",
]
