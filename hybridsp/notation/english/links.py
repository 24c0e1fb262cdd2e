"""The shapes of formula that English can say without naming a variable."""

from collections.abc import Sequence
from typing import NamedTuple

from hybridsp.logic.operators import MIRRORED, conjuncts, disjuncts, is_op, op
from hybridsp.logic.terms import Atom, Free, Term, subterms
from hybridsp.notation.shapes import open_set


class Group(NamedTuple):
    """A variable, and all that is said of it."""

    variable: Free
    parts: Sequence[Term]

    @classmethod
    def of(cls, members: Term) -> "Group":
        variable, body = open_set(members)
        return cls(variable, conjuncts(body))

    def without(self, part: Term) -> "Group":
        return Group(self.variable, [other for other in self.parts if other is not part])


class Link(NamedTuple):
    """The one atom or comparison that ties a group to a variable outside it."""

    tie: Term
    group: Group


def link_of(outer: Free, members: Term) -> Link | None:
    group = Group.of(members)
    ties = [part for part in group.parts if outer in part.free]
    if len(ties) == 1 and set(sides(unnegated(ties[0])[0])) == {outer, group.variable}:
        return Link(ties[0], group.without(ties[0]))
    return None


def sides(formula: Term) -> tuple[Term, ...]:
    """The two arguments of a binary atom or a comparison. Anything else has none."""
    is_binary = type(formula) is Atom or is_op(formula, *MIRRORED)
    return formula.children if is_binary and len(formula.children) == 2 else ()


def unnegated(formula: Term) -> tuple[Term, bool]:
    if is_op(formula, "not"):
        return formula.arguments[0], True
    return formula, False


def negated(formula: Term) -> Term:
    positive, is_negated = unnegated(formula)
    return positive if is_negated else op("not", formula)


def occurrences(variable: Free, formula: Term) -> int:
    return sum(part is variable for part in subterms(formula))


def alternatives(variable: Free, formula: Term) -> list[Term]:
    """The values in `x = a ∨ x = b`, or in `x = a`. Any other formula has none."""
    branches = disjuncts(formula)
    values = []
    for branch in branches:
        others = [side for side in sides(branch) if variable not in side.free]
        if not is_op(branch, "=") or variable not in branch.arguments:
            return []
        values += others
    return values if len(values) == len(branches) else []
