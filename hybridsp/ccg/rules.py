"""The combinatory rules, on categories and their sorts. Each also names its combinator.

Composition and type raising reach many meanings a second time. As in Eisner's normal form, their
results are used only where nothing else would do: for coordination, and as arguments.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property

from hybridsp.ccg.categories import (
    SETS,
    Atomic,
    Category,
    Functor,
    Slash,
    arity,
    backward,
    forward,
    target,
    width,
)
from hybridsp.ccg.signatures import Row, Signature
from hybridsp.logic.terms import App, Term, apply, fresh, lam
from hybridsp.logic.values import Kind


class Rule(StrEnum):
    FORWARD_APPLICATION = ">"
    BACKWARD_APPLICATION = "<"
    FORWARD_COMPOSITION = "B>"
    BACKWARD_COMPOSITION = "B<"
    FORWARD_RAISING = "T>"
    BACKWARD_RAISING = "T<"
    COORDINATION = "Φ"
    # The relaxed rules
    IDENTITY = "I"
    TYPE_SHIFT = "shift"
    DISHARMONIC_FORWARD = "~>"
    DISHARMONIC_BACKWARD = "~<"


APPLICATION = {Slash.FORWARD: Rule.FORWARD_APPLICATION, Slash.BACKWARD: Rule.BACKWARD_APPLICATION}
COMPOSITION = {Slash.FORWARD: Rule.FORWARD_COMPOSITION, Slash.BACKWARD: Rule.BACKWARD_COMPOSITION}
_DISHARMONIC = {Slash.FORWARD: Rule.DISHARMONIC_FORWARD, Slash.BACKWARD: Rule.DISHARMONIC_BACKWARD}
_LITERAL_SORTS = frozenset(Kind) - {Kind.ENTITY}
_MODIFIER = backward(Atomic.N, Atomic.N)


@dataclass(frozen=True, eq=False)
class Shape:
    """All that the rules see of a constituent. Made by `shape`, so equal ones are identical."""

    category: Category
    rows: Signature
    made_by: Rule | None
    """Kept only for the rules that restrict how their result is used."""

    @cached_property
    def sorts(self) -> str:
        """The sorts of what it denotes once it has all its arguments, as one name."""
        has_sort = width(target(self.category))
        return "|".join(sorted({row[0] for row in self.rows})) if has_sort else "truth"


@cache
def shape(category: Category, rows: Signature, made_by: Rule | None, /) -> Shape:
    return Shape(category, rows, made_by)


def combinations(functor: Shape, argument: Shape, side: Slash) -> Iterator[tuple[Rule, Shape]]:
    """What a functor makes with an argument on the side to which `side` points."""
    category = functor.category
    if category is Atomic.CONJ and side is Slash.FORWARD:
        outcomes = [(Rule.COORDINATION, coordination(argument))]
    elif not isinstance(category, Functor) or functor.made_by is COMPOSITION[side]:
        outcomes = []
    elif category.slash is side:
        outcomes = [
            (APPLICATION[side], application(functor, argument)),
            (COMPOSITION[side], composition(functor, argument)),
        ]
    else:
        outcomes = [] if functor.made_by else [(_DISHARMONIC[side], application(functor, argument))]
    return ((rule, result) for rule, result in outcomes if result)


def application(functor: Shape, argument: Shape) -> Shape | None:
    """X/Y : f   Y : a   ⇒   X : f(a), and likewise for X\\Y."""
    category = functor.category
    if not isinstance(category, Functor) or category.argument != argument.category:
        return None
    split = width(category.result)
    rows = frozenset(row[:split] for row in functor.rows if row[split:] in argument.rows)
    return shape(category.result, rows, None) if rows else None


def ill_sorted_application(functor: Shape, argument: Shape) -> Shape | None:
    """Application to entities of a sort that no fact has in that place.

    People do ask what the facts have no word on, and then the answer is rightly empty.
    """
    category = functor.category
    if not isinstance(category, Functor) or category.argument != argument.category:
        return None
    if isinstance(category.argument, Functor) or functor.made_by:
        return None
    if application(functor, argument) or not any(map(_is_of_entities, argument.rows)):
        return None
    split = width(category.result)
    rows = frozenset(row[:split] for row in functor.rows if _is_of_entities(row[split:]))
    return shape(category.result, rows, None) if rows else None


def composition(functor: Shape, argument: Shape) -> Shape | None:
    """X/Y : f   Y/Z : g   ⇒   X/Z : λz.f(g(z)), and likewise for X\\Y and Y\\Z."""
    outer, inner = functor.category, argument.category
    if not (isinstance(outer, Functor) and isinstance(inner, Functor)):
        return None
    if (outer.slash, outer.argument) != (inner.slash, inner.result):
        return None
    if functor.made_by is Rule.COORDINATION:
        return None
    split, shared = width(outer.result), width(outer.argument)
    rows = frozenset(
        first[:split] + second[shared:]
        for first in functor.rows
        for second in argument.rows
        if first[split:] == second[:shared]
    )
    category = Functor(outer.result, outer.slash, inner.argument)
    return shape(category, rows, COMPOSITION[outer.slash]) if rows else None


def coordination(conjunct: Shape) -> Shape | None:
    """CONJ : c   X : g   ⇒   X\\X : λf.λ…. c(g(…))(f(…)), if X ends in a formula or a set."""
    if target(conjunct.category) not in (Atomic.S, *SETS) or conjunct.made_by is Rule.COORDINATION:
        return None
    rows = frozenset(row + row for row in conjunct.rows)
    return shape(backward(conjunct.category, conjunct.category), rows, Rule.COORDINATION)


def type_raising(argument: Shape, sorts: Sequence[str]) -> tuple[Rule, Shape] | None:
    """X : a   ⇒   Y/(Y\\X) : λf.f(a) for a subject, and Y\\(Y/X) for the object of a modifier."""
    if argument.category is Atomic.NP:
        subject = forward(Atomic.S, backward(Atomic.S, Atomic.NP))
        return Rule.FORWARD_RAISING, shape(subject, argument.rows, None)
    if argument.category is Atomic.N:
        rows = frozenset((sort,) * 4 + row for sort in sorts for row in argument.rows)
        object_ = backward(_MODIFIER, forward(_MODIFIER, Atomic.N))
        return Rule.BACKWARD_RAISING, shape(object_, rows, None)
    return None


def combined_meaning(rule: Rule, functor: Term, argument: Term, category: Category) -> Term:
    """The meaning that a binary rule gives, not yet reduced. `category` is the argument's."""
    if rule in COMPOSITION.values():
        z = fresh()
        return lam(z, App(functor, App(argument, z)))
    if rule is Rule.COORDINATION:
        first = fresh()
        shared = [fresh() for _ in range(arity(category) + (target(category) in SETS))]
        joined = App(App(functor, apply(argument, *shared)), apply(first, *shared))
        return lam(first, *shared, joined)
    return App(functor, argument)


def raised_meaning(argument: Term) -> Term:
    f = fresh()
    return lam(f, App(f, argument))


def _is_of_entities(row: Row) -> bool:
    return _LITERAL_SORTS.isdisjoint(row)
