"""The decoder's steps. Each writes one node of a form, in pre-order, and opens slots for its parts.

Binders and the conjunctions under them are implied by the slot, and a superlative is always a test
of membership, so "the largest city" takes the same steps wherever it stands.
"""

from dataclasses import dataclass
from enum import Enum, StrEnum
from functools import cache
from typing import NamedTuple

from hybridsp.actions.choices import Choice
from hybridsp.logic.operators import OPERATORS, Parameter
from hybridsp.logic.terms import Const, Var
from hybridsp.logic.trees import Predicate
from hybridsp.logic.types import INDIVIDUAL, SET


class Mark(Enum):
    LAMBDA = "λ"  # the form is a set
    END = "end"  # closes a list of formulas


@dataclass(frozen=True)
class Operation:
    """An operator of `OPERATORS`."""

    name: str
    places: int = 0
    """How many places its table has, if it takes one."""


Step = Mark | Operation | Predicate | Var | Const | Choice


class Need(StrEnum):
    """What may fill a slot."""

    ANSWER = "answer"  # a set, a formula or a value
    FORMULA = "formula"
    FORMULAS = "formulas"  # any number, then END
    VALUE = "value"
    RANK = "rank"


class Slot(NamedTuple):
    need: Need
    binds: int = 0
    """How many variables come into scope."""


_SLOTS = {
    Parameter.FORMULA: Slot(Need.FORMULA),
    Parameter.VALUE: Slot(Need.VALUE),
    Parameter.SET: Slot(Need.FORMULAS, 1),
    Parameter.MEASURE: Slot(Need.FORMULAS, 2),
    Parameter.RANK: Slot(Need.RANK),
}

GRAMMAR_STEPS: tuple[Step, ...] = (
    *Mark,
    *(
        Operation(operator.name, places)
        for operator in OPERATORS.values()
        if not operator.derived
        for places in ((1, 2) if Parameter.TABLE in operator.parameters else (0,))
    ),
    *map(Const, range(1, 4)),
    *map(Var, range(4)),
)
"""The steps that any domain is likely to need. Rarer ones are learned from the examples."""


def slots(step: Step) -> tuple[Slot, ...]:
    """The parts that must follow a step, in order."""
    match step:
        case Mark.LAMBDA:
            return (_SLOTS[Parameter.SET],)
        case Predicate(_, arity):
            return (Slot(Need.VALUE),) * arity
        case Operation():
            return _operation_slots(step)
    return ()


def fills(step: Step) -> tuple[Need, ...]:
    """The needs that a step can begin to meet."""
    match step:
        case Mark.LAMBDA:
            return (Need.ANSWER,)
        case Mark.END:
            return (Need.FORMULAS,)
        case Const(value) if type(value) is int and value >= 1:
            return Need.ANSWER, Need.VALUE, Need.RANK
        case Operation(name) if OPERATORS[name].result is INDIVIDUAL:
            return Need.ANSWER, Need.VALUE
        case Operation() | Predicate():
            return Need.ANSWER, Need.FORMULA, Need.FORMULAS
    return Need.ANSWER, Need.VALUE


@cache
def _operation_slots(operation: Operation) -> tuple[Slot, ...]:
    operator = OPERATORS[operation.name]
    if operator.variadic:
        return (Slot(Need.FORMULAS),)
    table = Slot(Need.FORMULAS, operation.places)
    member = [Slot(Need.VALUE)] if operator.result == SET else []
    return *member, *(table if p is Parameter.TABLE else _SLOTS[p] for p in operator.parameters)
