"""Simple types: individuals, truth values, and functions between them."""

from dataclasses import dataclass
from enum import Enum


class Basic(Enum):
    INDIVIDUAL = "e"
    TRUTH = "t"


@dataclass(frozen=True)
class Function:
    argument: "Type"
    result: "Type"


Type = Basic | Function

INDIVIDUAL = Basic.INDIVIDUAL
TRUTH = Basic.TRUTH
SET = Function(INDIVIDUAL, TRUTH)
PAIRS = Function(INDIVIDUAL, SET)


def relation_arity(type_: Type) -> int | None:
    """How many individuals make a term of this type true or false; None if it is no relation."""
    arity = 0
    while isinstance(type_, Function) and type_.argument is INDIVIDUAL:
        arity, type_ = arity + 1, type_.result
    return arity if type_ is TRUTH else None


def describe(type_: Type) -> str:
    """The type in words, for messages."""
    if type_ is INDIVIDUAL:
        return "a single value"
    arity = relation_arity(type_)
    if arity is None:
        return "a function"
    return {0: "a true-or-false formula", 1: "a set"}.get(arity, f"a relation of {arity} places")
