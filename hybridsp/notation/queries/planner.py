"""From a form to its plan: which part supplies each variable, and what each subquery needs."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from operator import attrgetter
from typing import NamedTuple

from hybridsp.errors import InexpressibleError
from hybridsp.logic.operators import (
    CUTOFFS,
    LARGEST_FIRST,
    MIRRORED,
    conjoin,
    disjoin,
    exists,
    is_op,
    op,
)
from hybridsp.logic.sorts import Vocabulary, infer_kinds
from hybridsp.logic.terms import (
    App,
    Atom,
    Const,
    Free,
    Op,
    Term,
    apply,
    fresh,
    lam,
    map_children,
)
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Kind, Sort
from hybridsp.notation.queries.formulas import is_comparison, is_flat, supplied
from hybridsp.notation.queries.plan import (
    TOTALS,
    Absent,
    Aggregate,
    Alias,
    AnyEntity,
    Choice,
    Condition,
    Defined,
    Fact,
    Operand,
    Plan,
    Step,
    Steps,
    Window,
)
from hybridsp.notation.queries.views import without_views
from hybridsp.notation.shapes import is_aggregate, most_as_counts, open_conjuncts, open_relation

# Each superlative repeats what it ranks, so that nesting them doubles the query.
_MAX_STEPS = 5_000
_ENTITY = Sort.whole(Kind.ENTITY)


def plan(form: Term, schema: Vocabulary | None, definitions: Mapping[Predicate, Term]) -> Plan:
    """The plan of a canonical, well-typed form, or of a relation."""
    scope = _Scope(schema, iter(range(_MAX_STEPS)))
    if isinstance(form, Const) or is_aggregate(form):
        answer = fresh()
        form = lam(answer, op("=", answer, form))
    variables, body = open_relation(_without_most(without_views(form, definitions)))
    scope.solve(body, variables)
    return Plan(scope.steps, tuple(variables))


class _Taken(NamedTuple):
    step: Step
    uses: frozenset[Free]
    binds: frozenset[Free]


class _Scope:
    """The steps of one query or subquery, as they are chosen."""

    def __init__(self, schema: Vocabulary | None, budget: Iterator[int]) -> None:
        self._schema = schema
        self._budget = budget
        self._taken: list[_Taken] = []
        self._bound: frozenset[Free] = frozenset()

    @property
    def steps(self) -> Steps:
        return tuple(taken.step for taken in self._taken)

    def solve(self, formula: Term, wanted: Collection[Free]) -> None:
        """Add the steps that make a formula true and bind the wanted variables."""
        pending = open_conjuncts(formula)
        while pending:
            if ready := [part for part in pending if part.free <= supplied(part, self._bound)]:
                part = min(ready, key=self._priority)
                pending.remove(part)
                self._solve_part(part)
            elif stuck := next((p for p in pending if _is_disjunction(p)), None):
                # Inside each branch, the other parts may find the values that they lack.
                pending.remove(stuck)
                branches = [conjoin([branch, *pending]) for branch in stuck.children]
                self._choose(branches, disjoin(branches).free & self._bound.union(wanted))
                break
            else:
                self._range_over_entities(self._entity_variable(conjoin(pending)))
        for variable in wanted:
            if variable not in self._bound:
                self._range_over_entities(variable)

    def _priority(self, part: Term) -> tuple[bool, bool, bool]:
        """Plain joins go first, outward from the constants; subqueries go last."""
        is_joined = not part.free.isdisjoint(self._bound)
        has_constant = any(isinstance(child, Const) for child in part.children)
        return not is_flat(part), not is_joined, not has_constant

    def _solve_part(self, part: Term) -> None:
        match part:
            case Atom(name, arguments):
                operands = tuple(map(self._operand, arguments))
                self._take(Fact(Predicate(name, len(operands)), operands), *operands)
            case App(Op() as superlative, member):
                self._rank(superlative, self._operand(member))
            case Op("=", sides) if not part.free <= self._bound:
                variable, value = sides if sides[1].free <= self._bound else sides[::-1]
                assert isinstance(variable, Free)
                operand = self._operand(value)
                if isinstance(value, Op) and value.operator not in TOTALS:
                    assert isinstance(operand, Free)
                    self._take(Defined(operand), operand)
                self._take(Alias(variable, operand), variable, operand)
            case Op(name, sides) if name in MIRRORED:
                self._require(op(name, *map(self._operand, sides)))
            case _ if is_comparison(part) and part.free <= self._bound:
                self._require(part)
            case Op("not", (inner,)) if is_flat(inner):
                inside = self._inside(self._taken)
                inside.solve(inner, ())
                self._take(Absent(inside.steps[len(self._taken) :]), part)
            case Op("not", (inner,)):
                # Engines disagree on what is in scope deep inside NOT EXISTS.
                self._require(op("=", self._aggregate("count", inner), Const(0)))
            case Op("or", branches):
                self._choose(branches, part.free)
            case _:
                raise ValueError("only a canonical form that has passed the type check has a plan")

    def _operand(self, value: Term) -> Operand:
        if isinstance(value, Free | Const):
            return value
        assert isinstance(value, Op)
        return self._aggregate(value.operator, value.arguments[0])

    def _aggregate(self, function: str, relation: Term, window: Window | None = None) -> Free:
        columns, body = open_relation(relation)
        keys, result = _in_order(relation.free), fresh()
        steps = self._subquery(body, [*keys, *columns])
        self._take(Aggregate(function, keys, tuple(columns), steps, result, window), result, *keys)
        return result

    def _rank(self, superlative: Op, member: Operand) -> None:
        """A winner is a member whose degree is the right one, so that ties all win."""
        members, measure, rank = superlative.arguments
        assert isinstance(rank, Const)
        assert isinstance(rank.value, int)
        descending = superlative.operator in LARGEST_FIRST
        keeps_best = superlative.operator in CUTOFFS
        best, worst, beats = ("max", "min", ">") if descending else ("min", "max", "<")
        x, degree, rival, any_degree = fresh(), fresh(), fresh(), fresh()

        def has(who: Term, how_much: Term) -> Term:
            return op("and", apply(members, who), apply(measure, who, how_much))

        def has_at_best(who: Term, how_much: Term) -> Term:
            highest = op(best, lam(any_degree, has(who, any_degree)))
            return op("and", has(who, how_much), op("=", how_much, highest))

        holds = has if keeps_best or rank.value == 1 else has_at_best
        self.solve(holds(member, degree), [*member.free, degree])
        if rank.value == 1:
            self._require(op("=", degree, self._aggregate(best, lam(x, rival, has(x, rival)))))
        elif superlative.free:  # LIMIT cannot apply to each group, so count what is ahead
            ahead = op("and", holds(x, rival), op(beats, rival, degree))
            counted = lam(x, exists(rival, ahead)) if keeps_best else lam(rival, exists(x, ahead))
            count = self._aggregate("count", counted)
            self._require(op("<=" if keeps_best else "=", count, Const(rank.value - 1)))
        elif keeps_best:
            leaders = lam(x, rival, has_at_best(x, rival))
            last = self._aggregate(worst, leaders, Window(descending, 0, rank.value))
            self._require(op(f"{beats}=", degree, last))
        else:
            degrees = lam(rival, exists(x, has_at_best(x, rival)))
            nth = self._aggregate(best, degrees, Window(descending, rank.value - 1, 1))
            self._require(op("=", degree, nth))

    def _choose(self, branches: Iterable[Term], variables: Iterable[Free]) -> None:
        columns = _in_order(variables)
        self._take(Choice(columns, tuple(self._subquery(b, columns) for b in branches)), *columns)

    def _subquery(self, formula: Term, columns: Collection[Free]) -> Steps:
        """Steps that stand alone. They repeat those that bound what the formula cannot supply."""
        needed = self._bound.intersection(columns) - supplied(formula, frozenset())
        for taken in reversed(self._taken):
            if taken.binds & needed:
                needed |= taken.uses
        inside = self._inside(
            taken
            for taken in self._taken
            if taken.binds & needed
            or (isinstance(taken.step, Fact | Defined) and taken.uses and taken.uses <= needed)
        )
        inside.solve(formula, columns)
        return inside.steps

    def _inside(self, inherited: Iterable[_Taken]) -> "_Scope":
        inside = _Scope(self._schema, self._budget)
        for step, uses, _ in inherited:
            inside._take(step, *uses)
        return inside

    def _entity_variable(self, formula: Term) -> Free:
        kinds = infer_kinds(formula, self._schema).variables
        for variable in _in_order(formula.free - self._bound):
            if _ENTITY in kinds.get(variable, {_ENTITY}):
                return variable
        raise InexpressibleError("it has infinitely many answers: no fact supplies a variable")

    def _range_over_entities(self, variable: Free) -> None:
        self._take(AnyEntity(variable), variable)

    def _require(self, formula: Term) -> None:
        self._take(Condition(formula), formula)

    def _take(self, step: Step, *mentioned: Term) -> None:
        if next(self._budget, None) is None:
            raise InexpressibleError(f"the query would have more than {_MAX_STEPS:,} parts")
        uses = frozenset[Free]().union(*(term.free for term in mentioned))
        self._taken.append(_Taken(step, uses, uses - self._bound))
        self._bound |= uses


def _without_most(term: Term) -> Term:
    term = map_children(term, _without_most)
    return most_as_counts(term) if is_op(term, "most") else term


def _is_disjunction(formula: Term) -> bool:
    return is_op(formula, "or") and bool(formula.arguments)


def _in_order(variables: Iterable[Free]) -> tuple[Free, ...]:
    """Outermost first."""
    return tuple(sorted(variables, key=attrgetter("name")))
