"""A sense: a category with a meaning, ready for the chart. Entries give senses to phrases."""

from dataclasses import dataclass
from typing import NamedTuple

from hybridsp.ccg.categories import Atomic
from hybridsp.ccg.rules import Shape, shape
from hybridsp.logic.operators import one_of
from hybridsp.logic.terms import Const, Lam, Term, Var
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Sort, Value

Symbol = Predicate | Const | str
"""What a word adds to a form: a predicate, a constant, or the name of an operator."""


class Head(NamedTuple):
    """How features name a sense, and each constituent of which it is the main functor."""

    template: str
    label: str
    """The template with what fills it."""


@dataclass(frozen=True, eq=False)
class Sense:
    shape: Shape
    meaning: Term
    head: Head
    symbols: tuple[Symbol, ...] = ()


def name_sense(values: tuple[Value, ...], sort: Sort, symbols: tuple[Symbol, ...] = ()) -> Sense:
    """`N : λx.x = a ∨ x = b` for the bearers of a name."""
    return set_sense(one_of(Var(0), map(Const, values)), sort, symbols)


def set_sense(condition: Term, sort: Sort, symbols: tuple[Symbol, ...] = ()) -> Sense:
    """The sense of a constant that stands for all values of a sort that meet a condition."""
    sorted_noun = shape(Atomic.N, frozenset({(sort.name,)}), None)
    return Sense(sorted_noun, Lam(condition), Head("name", f"name {sort.name}"), symbols)


def symbol_name(symbol: Symbol) -> str:
    return f"={symbol.value}" if isinstance(symbol, Const) else str(symbol)
