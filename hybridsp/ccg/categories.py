"""Syntactic categories: a few atomic ones, and functors between categories."""

from enum import StrEnum
from typing import NamedTuple


class Atomic(StrEnum):
    S = "S"  # a formula
    NP = "NP"  # an individual
    N = "N"  # a set
    PP = "PP"  # a set
    CONJ = "CONJ"  # a connective, which only coordination uses


class Slash(StrEnum):
    FORWARD = "/"
    BACKWARD = "\\"


class Functor(NamedTuple):
    """`X/Y` makes an X with a Y to its right, and `X\\Y` with a Y to its left."""

    result: "Category"
    slash: Slash
    argument: "Category"

    def __str__(self) -> str:
        return f"{_bracketed(self.result)}{self.slash}{_bracketed(self.argument)}"


Category = Atomic | Functor

SETS = (Atomic.N, Atomic.PP)


def forward(result: Category, argument: Category) -> Functor:
    return Functor(result, Slash.FORWARD, argument)


def backward(result: Category, argument: Category) -> Functor:
    return Functor(result, Slash.BACKWARD, argument)


def target(category: Category) -> Atomic:
    """What a category makes once it has all its arguments."""
    return target(category.result) if isinstance(category, Functor) else category


def arity(category: Category) -> int:
    return 1 + arity(category.result) if isinstance(category, Functor) else 0


def width(category: Category) -> int:
    """How many of a category's atoms speak of individuals, and so have a sort."""
    if isinstance(category, Functor):
        return width(category.result) + width(category.argument)
    return int(category is Atomic.NP or category in SETS)


def _bracketed(category: Category) -> str:
    return f"({category})" if isinstance(category, Functor) else str(category)
