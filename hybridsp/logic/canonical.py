"""The canonical form, in which terms that differ only in how they were put together are equal.

It is beta-normal and free of `forall`, `implies` and double negation. Conjunctions are flat,
sorted and without repeats. A variable that only names another value is replaced by it. Each
`exists` has the narrowest scope, so a tree-shaped question is a tree of one-variable formulas,
which the executor can share between candidates.
"""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from hybridsp.logic.operators import (
    MIRRORED,
    SUPERLATIVES,
    conjoin,
    conjuncts,
    disjoin,
    op,
)
from hybridsp.logic.reduction import beta_normal
from hybridsp.logic.terms import (
    App,
    Atom,
    Const,
    Free,
    Lam,
    Op,
    Term,
    Var,
    apply,
    fresh,
    map_children,
    shift,
    substitute,
)

# Variables that form a cycle could nest in factorially many orders. Past this many variables
# only one order is tried: the result is still equivalent, though perhaps not unique.
_MAX_VARIABLES_TO_ORDER = 6

Scope = tuple[Free, ...]
"""The variables bound around the term being built, innermost first."""


class _Block(NamedTuple):
    """A conjunction under existential quantifiers."""

    variables: list[Free]
    formulas: list[Term]


def canonical(term: Term) -> Term:
    result = _build(beta_normal(term), ())
    match result:
        case Lam(Op("=", (Var(0), Op() as value))) if not value.loose:
            return value
    return result


def _build(term: Term, scope: Scope) -> Term:
    """The canonical form of an opened term, with the scope's variables turned back into indices."""
    match term:
        case Free():
            return Var(scope.index(term)) if term in scope else term
        case Lam():
            variable = fresh()
            return _abstract(variable, apply(term, variable), scope)
        case Op("and" | "exists" | "forall" | "not" | "implies"):
            return _nest(_flatten(term), scope)
        case Op("or", arguments):
            branches = (_build(argument, scope) for argument in arguments)
            return disjoin(_in_order(part for branch in branches for part in _disjuncts(branch)))
        case Op(operator, (left, right)) if operator in MIRRORED:
            left, right = _build(left, scope), _build(right, scope)
            if _comparison_order(right) < _comparison_order(left):
                return op(MIRRORED[operator], right, left)
            return op(operator, left, right)
        case Op(operator, (members, measure, rank)) if operator in SUPERLATIVES:
            return op(operator, *_members_and_measure(members, measure, scope), rank)
    return map_children(term, lambda child: _build(child, scope))


def _abstract(variable: Free, body: Term, scope: Scope) -> Term:
    built = _build(body, (variable, *scope))
    match built:
        case App(Op() as members, Var(0)) if not members.loose & 1:
            return shift(members, -1)
    return Lam(built)


def _members_and_measure(members: Term, measure: Term, scope: Scope) -> tuple[Term, Term]:
    """Divide a superlative's conditions: those that bear on the degree are the measure."""
    member, degree = fresh(), fresh()
    both = op("and", apply(members, member), apply(measure, member, degree))
    parts = conjuncts(_build(both, (degree, member, *scope)))
    conditions = conjoin(shift(part, -1) for part in parts if not part.loose & 1)
    return Lam(conditions), Lam(Lam(conjoin(part for part in parts if part.loose & 1)))


def _flatten(formula: Term) -> _Block:
    block = _Block([], [])
    pending = [formula]
    while pending:
        match pending.pop():
            case Op("and", arguments):
                pending.extend(arguments)
            case Op("exists", (members,)):
                block.variables.append(fresh())
                pending.append(apply(members, block.variables[-1]))
            case Op("forall", (members,)):
                block.formulas.append(op("not", op("exists", _complement(members))))
            case Op("implies", (condition, consequence)):
                block.formulas.append(op("not", op("and", condition, op("not", consequence))))
            case Op("not", (Op("not", (inner,)),)):
                pending.append(inner)
            case Op("not", (Op("implies", (condition, consequence)),)):
                pending += [condition, op("not", consequence)]
            case Op("not", (Op("forall", (members,)),)):
                pending.append(op("exists", _complement(members)))
            case other:
                block.formulas.append(other)
    return _eliminate_equalities(block)


def _complement(members: Term) -> Term:
    return Lam(op("not", members.body if isinstance(members, Lam) else App(members, Var(0))))


def _eliminate_equalities(block: _Block) -> _Block:
    """Apply ∃y.(y = t ∧ φ(y)) ⇒ φ(t) until it no longer fits."""
    for position, formula in enumerate(block.formulas):
        if not (isinstance(formula, Op) and formula.operator == "="):
            continue
        others = block.formulas[:position] + block.formulas[position + 1 :]
        for variable, value in (formula.arguments, formula.arguments[::-1]):
            if not isinstance(variable, Free):
                continue
            if variable == value:
                return _eliminate_equalities(_Block(block.variables, others))
            if variable in block.variables and _can_inline(variable, value, others):
                variables = [other for other in block.variables if other != variable]
                formulas = [substitute(other, {variable: value}) for other in others]
                return _eliminate_equalities(_Block(variables, formulas))
    return block


def _can_inline(variable: Free, value: Term, formulas: Sequence[Term]) -> bool:
    if not isinstance(value, Op):
        return True
    # An aggregate may have no value, so it may only move to a place that needs one.
    uses = [formula for formula in formulas if variable in formula.free]
    return (
        variable not in value.free
        and len(uses) == 1
        and (isinstance(uses[0], Atom | App) or getattr(uses[0], "operator", None) in MIRRORED)
        and [child for child in uses[0].children if variable in child.free] == [variable]
    )


def _nest(block: _Block, scope: Scope) -> Term:
    """Rebuild a block with each quantifier around only what needs it."""
    parts: list[Term] = []
    for variables, formulas in _components(block):
        if variables:
            choices = _outermost_choices(variables, formulas, scope)
            nestings = (_quantify(choice, variables, formulas, scope) for choice in choices)
            parts.append(min(nestings, key=attrgetter("key")))
        else:
            parts += conjuncts(_literal(formulas[0], scope))
    return conjoin(_in_order(parts))


def _literal(formula: Term, scope: Scope) -> Term:
    match formula:
        case Op("not", (inner,)):
            match _build(inner, scope):
                case Op("not", (positive,)):
                    return positive
                case built:
                    return op("not", built)
    return _build(formula, scope)


def _quantify(outermost: Free, variables: list[Free], formulas: list[Term], scope: Scope) -> Term:
    rest = _Block([variable for variable in variables if variable != outermost], formulas)
    return op("exists", Lam(_nest(rest, (outermost, *scope))))


def _outermost_choices(variables: list[Free], formulas: list[Term], scope: Scope) -> list[Free]:
    """The variables next to the innermost bound one that is mentioned: a tree has just one."""
    choices = variables
    for bound in scope:
        linking = [formula for formula in formulas if bound in formula.free]
        if linking:
            choices = [v for v in variables if any(v in formula.free for formula in linking)]
            break
    return choices if len(variables) <= _MAX_VARIABLES_TO_ORDER else choices[:1]


def _components(block: _Block) -> list[_Block]:
    """Split a block into parts that share no quantified variable."""
    parts: list[_Block] = []
    for formula in block.formulas:
        merged = _Block([v for v in block.variables if v in formula.free], [formula])
        for part in [part for part in parts if not formula.free.isdisjoint(part.variables)]:
            parts.remove(part)
            merged.variables.extend(v for v in part.variables if v not in formula.free)
            merged.formulas.extend(part.formulas)
        parts.append(merged)
    return parts


def _disjuncts(formula: Term) -> tuple[Term, ...]:
    return formula.children if isinstance(formula, Op) and formula.operator == "or" else (formula,)


def _in_order(terms: Iterable[Term]) -> list[Term]:
    return sorted(set(terms), key=attrgetter("key"))


def _comparison_order(term: Term) -> tuple[object, ...]:
    """Variables stand to the left of aggregates, and those to the left of constants."""
    return isinstance(term, Const), term.key
