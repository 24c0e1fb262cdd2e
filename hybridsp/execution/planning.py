"""Which formulas can be solved with the variables bound so far, at what cost, and in what order.

Sets of variables are bit masks over de Bruijn indices, as in `Term.loose`.
"""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from math import inf
from typing import TYPE_CHECKING

from hybridsp.execution.steps import as_step
from hybridsp.logic.operators import conjuncts, op
from hybridsp.logic.terms import App, Atom, Lam, Op, Term, Var, shift
from hybridsp.logic.trees import Predicate

if TYPE_CHECKING:
    from hybridsp.execution.sets import Sets

# To test a candidate, and to call NumPy at all, take as long as to list this many members.
_COST_OF_A_TEST = 4
_COST_OF_A_CALL = 200
_TINY = 32


class Priority(IntEnum):
    """Lower goes first: tests, then steps along a join, and last what may be a cross product."""

    LOOKUP = 0
    TEST = 1
    JOIN = 2
    SET = 3
    SCAN = 4


def is_ready(formula: Term, bound: int) -> bool:
    """Whether the facts themselves supply a value for each variable that is not yet bound."""
    return _is_ready(formula, bound & formula.loose)


@lru_cache(maxsize=1 << 12)
def _is_ready(formula: Term, bound: int) -> bool:
    unbound = formula.loose & ~bound
    if not unbound:
        return True
    match formula:
        case Atom():
            return _is_supplied(formula, unbound)
        case App(members, member):
            return isinstance(member, Var) and not members.loose & unbound
        case Op("=", (left, right)):
            return (isinstance(left, Var) and not right.loose & unbound) or (
                isinstance(right, Var) and not left.loose & unbound
            )
        case Op("exists", (Lam(body),)):
            return is_ready(body, bound << 1)
        case Op("or", branches):
            return all(not unbound & ~b.loose and is_ready(b, bound) for b in branches)
        case Op("and", parts):
            pending = list(parts)
            while ready := [part for part in pending if is_ready(part, bound)]:
                pending = [part for part in pending if part not in ready]
                for part in ready:
                    bound |= part.loose
            return not pending
    return False


def _is_supplied(atom: Atom, unbound: int) -> bool:
    return not [a for a in atom.arguments if a.loose & unbound and type(a) is not Var]


def is_set(formula: Term) -> bool:
    """Whether a formula defines a finite set on its own, which can be computed once and kept."""
    if formula.loose.bit_count() != 1:
        return False
    # Atoms differ in their constants, and would only fill the cache.
    return _is_supplied(formula, formula.loose) if type(formula) is Atom else _is_ready(formula, 0)


def cheapest(ready: Sequence[Term], bound: int, sets: "Sets") -> Term:
    """The conjunct to solve next: of those with the best priority, the one with the fewest rows."""
    if len(ready) == 1:
        return ready[0]
    priorities = [_priority(part, bound) for part in ready]
    best = min(priorities)
    first = [part for part, priority in zip(ready, priorities, strict=True) if priority == best]
    if len(first) == 1 or best in (Priority.LOOKUP, Priority.TEST):
        return first[0]
    if best is Priority.SET and sets.indexes.is_small:
        return min(first, key=lambda part: len(sets.members(part)))
    if best is Priority.SET:
        return min(first, key=lambda part: estimate(part, sets))
    return min(first, key=lambda part: _growth(part, bound, sets))


def narrowest_first(conditions: Sequence[Term], sets: "Sets") -> Sequence[Term]:
    """Conditions on one variable, by rising size. Once one is tiny, the rest hardly matter."""
    sizes = []
    for at, condition in enumerate(conditions):
        if (size := estimate(condition, sets)) <= _TINY:
            return [condition, *conditions[:at], *conditions[at + 1 :]]
        sizes.append((size, at))
    return [conditions[at] for _, at in sorted(sizes)]


def is_worth_listing(formula: Term, candidates: int, sets: "Sets") -> bool:
    """Whether to find all values of a formula's variable, rather than test some candidates."""
    if type(formula) is Atom and len(formula.arguments) == 1:
        return True
    if type(formula) is Op and formula.operator != "=" and candidates <= _TINY:
        return False
    return estimate(formula, sets) <= _COST_OF_A_TEST * candidates + _COST_OF_A_CALL


def estimate(formula: Term, sets: "Sets") -> float:
    """About how many rows it takes to list the values of a formula's one variable."""
    indexes = sets.indexes
    if type(formula) is Atom and is_set(formula):
        name, arguments = formula.predicate, formula.arguments
        if len(arguments) == 1:
            return len(indexes.column(name, 1, 0).members)
        for place, argument in enumerate(arguments):
            if not argument.loose:
                column = indexes.column(name, len(arguments), place)
                return len(column.rows_of(sets.value(argument)))
    match formula:
        case Op("exists", (members,)) if step := as_step(members):
            back = indexes.link(step.predicate, 1 - step.place)
            if step.conditions and (limited := sets.within_limits(step)) is not None:
                return len(limited)
            ends = min((estimate(part, sets) for part in step.conditions), default=inf)
            return back.size if ends >= back.size else min(back.size, ends * back.column.fanout)
        case Op("and", parts) if any(part.loose for part in parts):
            return min(estimate(part, sets) for part in parts if part.loose)
        case Op("or", parts) if is_set(formula):
            return sum(estimate(part, sets) for part in parts)
        case App() | Op("=") if is_set(formula):
            return 1
    return indexes.facts if is_set(formula) else inf


def _priority(formula: Term, bound: int) -> Priority:
    if not formula.loose & ~bound:
        return Priority.LOOKUP if is_set(formula) or not formula.loose else Priority.TEST
    if formula.loose & bound:
        return Priority.JOIN
    return Priority.SET if is_set(formula) else Priority.SCAN


def _growth(formula: Term, bound: int, sets: "Sets") -> float:
    """How many rows a formula makes of each one. Of all but atoms, nothing is known."""
    if type(formula) is not Atom:
        return inf
    name, arity = formula.predicate, len(formula.arguments)
    known = [at for at, argument in enumerate(formula.arguments) if not argument.loose & ~bound]
    fanouts = (sets.indexes.column(name, arity, place).fanout for place in known)
    return min(fanouts, default=len(sets.kb.relations[Predicate(name, arity)]))


def widen(conjunction: Term, stuck: Sequence[Term]) -> Term | None:
    """Stretch a stuck ∃ or ∨ over the other conjuncts, so that their parts can go in any order."""
    for part in stuck:
        others = [other for other in conjuncts(conjunction) if other is not part]
        match part:
            case Op("exists", (Lam(body),)):
                moved = (shift(other, 1) for other in others)
                return op("exists", Lam(op("and", *moved, *conjuncts(body))))
            case Op("or", branches):
                return op("or", *(op("and", *others, *conjuncts(branch)) for branch in branches))
    return None
