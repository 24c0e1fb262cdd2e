"""The transition system: forms as sequences of decoder steps, and which step may come next."""

from hybridsp.actions.choices import Choice, constant_of, values_of
from hybridsp.actions.kinds import is_well_typed
from hybridsp.actions.prefix import Constraint, Hole, Prefix
from hybridsp.actions.spelling import to_form, to_steps
from hybridsp.actions.steps import GRAMMAR_STEPS, Mark, Need, Operation, Step

__all__ = [
    "GRAMMAR_STEPS",
    "Choice",
    "Constraint",
    "Hole",
    "Mark",
    "Need",
    "Operation",
    "Prefix",
    "Step",
    "constant_of",
    "is_well_typed",
    "to_form",
    "to_steps",
    "values_of",
]
