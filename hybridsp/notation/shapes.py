"""Ways to take a canonical term apart, which several notations need."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from hybridsp.errors import InexpressibleError
from hybridsp.logic.canonical import canonical
from hybridsp.logic.operators import (
    CUTOFFS,
    SUPERLATIVES,
    VALUED,
    conjoin,
    conjuncts,
    is_op,
    op,
    superlative,
)
from hybridsp.logic.terms import (
    Const,
    Free,
    Lam,
    Op,
    Term,
    apply,
    body_of,
    fresh,
    lam,
    with_children,
)
from hybridsp.logic.typecheck import type_of
from hybridsp.logic.types import INDIVIDUAL

_MAX_SPELLED_RANK = 5  # each further rank doubles the text

T = TypeVar("T")


def partition(items: Iterable[T], test: Callable[[T], bool]) -> tuple[list[T], list[T]]:
    """The items that pass a test, and those that do not."""
    passed: list[T] = []
    failed: list[T] = []
    for item in items:
        (passed if test(item) else failed).append(item)
    return passed, failed


def open_set(members: Term) -> tuple[Free, Term]:
    """A fresh variable, and the formula which says that it is a member."""
    variable = fresh()
    return variable, apply(members, variable)


def open_answer(form: Term) -> tuple[Free, Term]:
    """As `open_set`, where a single value is the set of just itself."""
    variable = fresh()
    is_value = type_of(form) is INDIVIDUAL
    return variable, op("=", variable, form) if is_value else apply(form, variable)


def open_relation(relation: Term) -> tuple[list[Free], Term]:
    """Fresh variables for all places of a relation, and the formula over them."""
    variables = []
    while isinstance(relation, Lam) or is_superlative(relation):
        variable, relation = open_set(relation)
        variables.append(variable)
    return variables, relation


def is_superlative(term: Term) -> bool:
    return is_op(term, *SUPERLATIVES)


def is_aggregate(term: Term) -> bool:
    return is_op(term, *VALUED)


def prenex(formula: Term) -> tuple[list[Free], list[Term]]:
    """A fresh variable for each existential quantifier, and the conjuncts under them all."""
    variables: list[Free] = []
    parts: list[Term] = []

    def gather(part: Term) -> None:
        if is_op(part, "exists"):
            variable, body = open_set(part.arguments[0])
            variables.append(variable)
            gather(body)
        elif is_op(part, "and"):
            for conjunct in part.arguments:
                gather(conjunct)
        else:
            parts.append(part)

    gather(formula)
    return variables, parts


def open_conjuncts(formula: Term) -> list[Term]:
    return prenex(formula)[1]


def members_and_measure(table: Term) -> tuple[Term, Term]:
    """A table of members and degrees as a set, and a measure: the conditions on the degree."""
    member, degree = fresh(), fresh()
    parts = conjuncts(apply(table, member, degree))
    measure, members = partition(parts, lambda part: degree in part.free)
    return lam(member, conjoin(members)), lam(member, degree, conjoin(measure))


def most_as_counts(most: Op) -> Term:
    """Most A are B if more of them are than are not."""
    restrictor, scope = map(body_of, most.arguments)
    counts = (op("count", Lam(op("and", restrictor, part))) for part in (scope, op("not", scope)))
    return op(">", *counts)


def replace_child(term: Term, old: Term, new: Term) -> Term:
    """The same node with the first such child replaced."""
    children = list(term.children)
    children[children.index(old)] = new
    return with_children(term, children)


def split_on(variable: Free, formula: Term) -> tuple[Term, Term]:
    """The conditions that do not involve a variable, and those that do."""
    linking, own = partition(conjuncts(canonical(formula)), lambda part: variable in part.free)
    return conjoin(own), conjoin(linking)


def at_first_rank(term: Op) -> tuple[Term, Term]:
    """The members and measure of a superlative, less the members that rank above its winners."""
    if term.operator in CUTOFFS:
        raise InexpressibleError(f"it has no word for {term.operator}")
    members, measure, rank = term.arguments
    assert isinstance(rank, Const)
    assert isinstance(rank.value, int)
    if rank.value > _MAX_SPELLED_RANK:
        raise InexpressibleError(f"it has no ranks, and spells out only {_MAX_SPELLED_RANK}")
    for _ in range(rank.value - 1):
        member, conditions = open_set(members)
        better = apply(superlative(term.operator, members, measure), member)
        members = lam(member, conjoin([*conjuncts(conditions), op("not", better)]))
    return members, measure


class Branches:
    """The conjuncts of a tree-shaped formula, handed out one variable at a time."""

    def __init__(self, parts: Iterable[Term], *, visited: Iterable[Term] = ()) -> None:
        self._parts = list(parts)
        self._visited = set(visited)

    def take(self, variable: Term) -> list[Term]:
        """The remaining conjuncts that mention a variable. To come to it twice shows a cycle."""
        if variable in self._visited:
            raise InexpressibleError("its variables form a cycle, not a tree")
        self._visited.add(variable)
        return self.take_if(lambda part: variable in part.free)

    def take_if(self, test: Callable[[Term], bool]) -> list[Term]:
        taken, self._parts = partition(self._parts, test)
        return taken

    def finish(self) -> None:
        if self._parts:
            raise InexpressibleError("one of its conditions is not connected to the rest")


def only_about(variable: Term | None, term: Term) -> Term:
    """The term, which may mention no other variable from outside."""
    if term.free - {variable}:
        raise InexpressibleError("a nested part depends on a variable from further out")
    return term


def counted_in(degree: Term, measure: Term) -> Term | None:
    """The set whose size a measure takes for the degree, if it is a count."""
    match measure:
        case Op("=", (left, Op("count", (members,)))) if left == degree:
            return None if degree in members.free else members
    return None


def without_guard(conditions: Term, counted: Term) -> Term | None:
    """The conditions less "there is something to count", or None if they do not say so."""
    guard = set(conjuncts(canonical(op("exists", counted))))
    parts = conjuncts(canonical(conditions))
    return conjoin(p for p in parts if p not in guard) if guard.issubset(parts) else None
