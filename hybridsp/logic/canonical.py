"""The canonical form, in which terms that differ only in how they were put together are equal.

It is beta-normal and free of `forall`, `implies` and double negation. Conjunctions are flat,
sorted and without repeats. A variable that only names another value is replaced by it. Each
`exists` has the narrowest scope, so a tree-shaped question is a tree of one-variable formulas,
which the executor can share between candidates.
"""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from hybridsp.logic.operators import (
    CUTOFFS,
    MIRRORED,
    SUPERLATIVES,
    TRUE,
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
    body_of,
    bound,
    fresh,
    instantiate,
    map_children,
    shift,
    substitute,
)

# Variables that look alike could nest in factorially many orders. Once this many have been tried,
# the first order is taken: the result is still equivalent, though perhaps not unique.
_MAX_ORDERS = 500

Scope = tuple[Free, ...]
"""The variables bound around the term being built, innermost first."""


class _Block(NamedTuple):
    """A conjunction under existential quantifiers."""

    variables: list[Free]
    formulas: list[Term]


def canonical(term: Term) -> Term:
    term = beta_normal(term)
    while True:
        rewrite = _Rewrite()
        term = rewrite.build(term, ())
        if not rewrite.collapsed:
            break
    match term:
        case Lam(Op("=", (Var(0), Op() as value))) if not value.loose:
            return value
    return term


class _Rewrite:
    """One pass over a term, from the outside in."""

    def __init__(self) -> None:
        self.collapsed = False
        """A part vanished after the parts around it were arranged, so another pass is due."""
        self._orders = 0

    def build(self, term: Term, scope: Scope) -> Term:
        """Rewrite an opened term, and turn the scope's variables back into indices."""
        match term:
            case Free():
                return bound(scope.index(term)) if term in scope else term
            case Atom() | App() | Const():
                pass  # the commonest, so they go before the slower patterns
            case Lam():
                variable = fresh()
                return _abstraction(self.build(apply(term, variable), (variable, *scope)))
            case Op("and" | "exists" | "forall" | "not" | "implies"):
                block = _flatten(term, _Block([], []))
                return self._nest(_eliminate_equalities(block, scope), scope)
            case Op("or", arguments):
                branches = [self.build(argument, scope) for argument in arguments]
                branches = self._in_order([b for branch in branches for b in _disjuncts(branch)])
                self.collapsed |= len(branches) == 1
                return disjoin(branches)
            case Op(operator, (left, right)) if operator in MIRRORED:
                return _comparison(operator, self.build(left, scope), self.build(right, scope))
            case Op(operator, (members, measure, rank)) if operator in SUPERLATIVES:
                operator = CUTOFFS.get(operator, operator) if rank == Const(1) else operator
                return op(operator, *self._members_and_measure(members, measure, scope), rank)
        return map_children(term, lambda child: self.build(child, scope))

    def _members_and_measure(self, members: Term, measure: Term, scope: Scope) -> tuple[Term, Term]:
        """Divide a superlative's conditions: those that bear on the degree are the measure."""
        member, degree = fresh(), fresh()
        both = op("and", apply(members, member), apply(measure, member, degree))
        parts = conjuncts(self.build(both, (degree, member, *scope)))
        conditions = conjoin(shift(part, -1) for part in parts if not part.loose & 1)
        return Lam(conditions), Lam(Lam(conjoin(part for part in parts if part.loose & 1)))

    def _nest(self, block: _Block, scope: Scope) -> Term:
        """Rebuild a block with each quantifier around only what needs it."""
        parts: list[Term] = []
        for component in _components(block):
            if component.variables:
                parts.append(min(self._nestings(component, scope), key=attrgetter("key")))
            else:
                parts += conjuncts(self._literal(component.formulas[0], scope))
        return conjoin(self._in_order(parts))

    def _nestings(self, block: _Block, scope: Scope) -> Iterator[Term]:
        for outermost in _outermost_choices(block, scope):
            rest = _Block([v for v in block.variables if v is not outermost], block.formulas)
            yield op("exists", Lam(self._nest(rest, (outermost, *scope))))
            self._orders += 1
            if self._orders > _MAX_ORDERS:
                return

    def _literal(self, formula: Term, scope: Scope) -> Term:
        if not _is(formula, "not"):
            built = self.build(formula, scope)
        elif _is(inner := self.build(formula.children[0], scope), "not"):
            built, self.collapsed = inner.children[0], True
        else:
            built = op("not", inner)
        self.collapsed |= built.loose.bit_count() + len(built.free) < len(formula.free)
        return built

    def _in_order(self, terms: list[Term]) -> list[Term]:
        distinct = set(terms)
        self.collapsed |= len(distinct) < len(terms)
        return sorted(distinct, key=attrgetter("key"))


def _abstraction(body: Term) -> Term:
    match body:
        case App(Op() as members, Var(0)) if not members.loose & 1:
            return shift(members, -1)
    return Lam(body)


def _comparison(operator: str, left: Term, right: Term) -> Term:
    """Variables stand to the left of aggregates, and those to the left of constants."""
    if operator == "=" and left == right and not isinstance(left, Op):
        return TRUE
    spellings = (operator, left, right), (MIRRORED[operator], right, left)
    return op(*min(spellings, key=lambda s: (isinstance(s[1], Const), s[1].key, s[0])))


def _flatten(formula: Term, block: _Block, opened: Scope = ()) -> _Block:
    """Add a formula to a block. `opened` names the binders that were taken off it."""
    match formula:
        case Op("and", parts):
            for part in parts:
                _flatten(part, block, opened)
        case Op("exists", (members,)):
            block.variables.append(fresh())
            _flatten(body_of(members), block, (block.variables[-1], *opened))
        case Op("not" | "forall" | "implies") if plainer := _plainer(formula):
            _flatten(plainer, block, opened)
        case _:
            block.formulas.append(instantiate(formula, opened))
    return block


def _plainer(formula: Term) -> Term | None:
    """The formula without the `forall`, `implies` or double negation at its top, if it has one."""
    match formula:
        case Op("forall", (members,)):
            return op("not", op("exists", Lam(op("not", body_of(members)))))
        case Op("implies", (condition, consequence)):
            return op("not", op("and", condition, op("not", consequence)))
        case Op("not", (Op("not", (inner,)),)):
            return inner
        case Op("not", (inner,)) if plainer := _plainer(inner):
            return op("not", plainer)
    return None


def _eliminate_equalities(block: _Block, scope: Scope) -> _Block:
    """Apply ∃y.(y = t ∧ φ(y)) ⇒ φ(t) until it no longer fits."""

    def preference(value: Term) -> tuple[object, ...]:
        """Of several names for one value, the same one must win in any order of conjuncts."""
        depth = -scope.index(value) if value in scope else 1
        return isinstance(value, Op), value in block.variables, depth, value.key

    while choices := list(_inlinable(block)):
        equality, variable, value = min(choices, key=lambda choice: preference(choice[2]))
        block = _Block(
            [other for other in block.variables if other != variable],
            [substitute(f, {variable: value}) for f in block.formulas if f is not equality],
        )
    return block


def _inlinable(block: _Block) -> Iterator[tuple[Term, Term, Term]]:
    """Each equality that defines one of the block's variables, with that variable and its value."""
    for formula in block.formulas:
        if _is(formula, "="):
            others = [other for other in block.formulas if other is not formula]
            for variable, value in (formula.children, formula.children[::-1]):
                if variable in block.variables and _can_inline(variable, value, others):
                    yield formula, variable, value


def _can_inline(variable: Term, value: Term, formulas: Sequence[Term]) -> bool:
    if variable in value.free:
        return False
    if not isinstance(value, Op):
        return True
    # An aggregate may have no value, so it may only move to a place that needs one.
    uses = [formula for formula in formulas if variable in formula.free]
    return (
        len(uses) == 1
        and (isinstance(uses[0], Atom | App) or _is(uses[0], *MIRRORED))
        and [child for child in uses[0].children if variable in child.free] == [variable]
    )


def _outermost_choices(block: _Block, scope: Scope) -> list[Free]:
    """The best-connected variables next to the innermost bound one that is mentioned."""
    choices = block.variables
    for outer in scope if len(choices) > 1 else ():
        if linking := [formula.free for formula in block.formulas if outer in formula.free]:
            choices = [v for v in choices if any(v in variables for variables in linking)]
            break
    if len(choices) == 1:
        return choices
    profiles = {variable: _profile(variable, block.formulas) for variable in choices}
    best = min(profiles.values())
    return [variable for variable in choices if profiles[variable] == best]


def _profile(variable: Free, formulas: Sequence[Term]) -> tuple[int, list[tuple[int, str]]]:
    """How a variable is used, in terms that do not depend on the order of anything."""
    uses = [formula for formula in formulas if variable in formula.free]
    places = [
        (place, atom.predicate)
        for atom in uses
        if isinstance(atom, Atom)
        for place, argument in enumerate(atom.arguments)
        if argument == variable
    ]
    return -len(uses), sorted(places)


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
    return formula.children if _is(formula, "or") else (formula,)


def _is(term: Term, *operators: str) -> bool:
    return isinstance(term, Op) and term.operator in operators
