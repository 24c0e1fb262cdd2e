"""The executor: solves a formula for a whole table of bindings at a time.

A formula with one variable is a set. Sets are kept, because the candidates of a search share most
of their parts.
"""

from collections.abc import Iterable

import numpy as np

from hybridsp.errors import BudgetError, IllTypedError, UnboundedError
from hybridsp.execution import aggregates
from hybridsp.execution.aggregates import NO_VALUE
from hybridsp.execution.denotation import Denotation
from hybridsp.execution.planning import Priority, is_ready, is_set, priority, widen
from hybridsp.execution.table import GROUP, UNIT, Mask, Table, contains, expand, union
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.dictionary import Codes
from hybridsp.kb.relation import Relation
from hybridsp.logic.operators import OPERATORS, ORDERINGS, SUPERLATIVES, conjoin, conjuncts, op
from hybridsp.logic.sorts import infer_kinds
from hybridsp.logic.terms import App, Atom, Const, Lam, Op, Term, Var, body_of, levels, shift
from hybridsp.logic.trees import Predicate
from hybridsp.logic.types import INDIVIDUAL
from hybridsp.logic.values import Kind, Sort

DEFAULT_BUDGET = 50_000_000
"""Rows that the joins of one form may make."""

_MAX_KEPT_VALUES = 20_000_000
_OVERHEAD_OF_A_SET = 200  # what keeping a set's formula costs, counted in values
_COMPARE = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}


class _SetCache:
    """Forgets everything when it is full, which costs far less than tracking use."""

    def __init__(self) -> None:
        self.sets: dict[Term, Codes] = {}
        self._weight = 0

    def keep(self, term: Term, members: Codes) -> Codes:
        self._weight += len(members) + _OVERHEAD_OF_A_SET
        if self._weight > _MAX_KEPT_VALUES:
            self.sets, self._weight = {}, 0
        self.sets[term] = members
        return members


class Executor:
    def __init__(self, kb: KnowledgeBase, budget: int = DEFAULT_BUDGET) -> None:
        self.kb = kb
        self.budget = budget
        self._cache = _SetCache()

    def __reduce__(self) -> tuple[type, tuple[KnowledgeBase, int]]:
        return type(self), (self.kb, self.budget)  # a worker makes its own cache

    def execute(self, form: Term) -> Denotation:
        """The denotation of a canonical, well-typed form."""
        return Denotation(_Run(self.kb, self._cache, self.budget).denote(form), self.kb)

    def rows(self, relation: Term) -> Relation:
        """The rows of a canonical, well-typed relation of any arity."""
        return _Run(self.kb, self._cache, self.budget).rows(relation)


class _Run:
    """The execution of one form. `depth` is always the number of binders around a term."""

    def __init__(self, kb: KnowledgeBase, cache: _SetCache, budget: int) -> None:
        self._kb = kb
        self._dictionary = kb.dictionary
        self._cache = cache
        self._budget = budget
        self._spent = 0

    def denote(self, form: Term) -> Codes:
        match form:
            case Lam(Lam() | Op("argmax" | "argmin" | "top" | "bottom")):
                raise IllTypedError("the form is a relation, which has no answer")
            case Lam(body):
                return self._set(body)
            case Op(name) if name in SUPERLATIVES:
                return self._set(App(form, Var(0)))
        if isinstance(form, Const) or (isinstance(form, Op) and _is_aggregate(form)):
            return self._set(op("=", Var(0), form))
        return self._dictionary.encode_all([self._solve(form, UNIT, 0).size > 0])

    def rows(self, relation: Term) -> Relation:
        columns = self._members(relation, UNIT, 0).columns
        return Relation.distinct([columns[level] for level in sorted(columns)])

    def _set(self, formula: Term) -> Codes:
        """The sorted values of a formula's one variable."""
        members = self._cache.sets.get(formula)
        if members is None:
            table = self._expand(formula, UNIT, max(formula.loose.bit_length(), 1))
            column = self._cover(table, [0]).columns[0]
            members = self._cache.keep(formula, np.sort(column))
        return members

    def _solve(self, formula: Term, table: Table, depth: int) -> Table:
        """Each row, extended in every way that binds the formula's variables and makes it true."""
        if not is_set(formula):
            return self._expand(formula, table, depth)
        level, members = depth - formula.loose.bit_length(), self._set(formula)
        if level in table.columns:
            return table.where(contains(members, table.columns[level]))
        return self._cross(table, level, members)

    def _expand(self, formula: Term, table: Table, depth: int) -> Table:
        match formula:
            case Op("exists", (members,)):
                table = self._solve(body_of(members), table, depth + 1)
                return table.select(level for level in table.columns if level != depth)
            case Op("or", branches) if branches:
                solved = (self._solve(branch, table, depth) for branch in branches)
                return union([self._cover(rows, levels(formula, depth)) for rows in solved])
        return self._conjoin(formula, table, depth)

    def _conjoin(self, formula: Term, table: Table, depth: int) -> Table:
        """Solve the conjuncts one by one, each time the cheapest that is ready."""
        pending = list(conjuncts(formula))
        while pending:
            if not table.size:
                return Table.empty([*table.columns, *levels(formula, depth)])
            bound = _bound(table, depth)
            if ready := [part for part in pending if is_ready(part, bound)]:
                part = self._cheapest(ready, bound)
                pending.remove(part)
                table = (self._step if part is formula else self._solve)(part, table, depth)
            elif widened := widen(formula, pending):
                return self._expand(widened, table, depth)
            else:
                table = self._range_over_entities(formula, table, depth)
        return table

    def _cheapest(self, ready: list[Term], bound: int) -> Term:
        first = min(ready, key=lambda part: priority(part, bound))
        if len(ready) == 1 or priority(first, bound) is not Priority.SET:
            return first
        return min(filter(is_set, ready), key=lambda part: len(self._set(part)))

    def _step(self, formula: Term, table: Table, depth: int) -> Table:
        """Solve a ready formula that is not built by ∧, ∨ or ∃."""
        match formula:
            case Atom(name, arguments):
                relation = self._kb.relations[Predicate(name, len(arguments))]
                known = [self._known(argument, table, depth) for argument in arguments]
                return self._join(table, relation, known)
            case App(Op() as superlative, member):
                groups, numbers = _groups(superlative, table, depth)
                relation = self._winners(superlative, groups, depth)
                return self._join(table, relation, [numbers, self._known(member, table, depth)])
            case Op("=", (left, right)):
                return _equate(table, *(self._known(side, table, depth) for side in (left, right)))
        return table.where(self._test(formula, table, depth))

    def _test(self, formula: Term, table: Table, depth: int) -> Mask:
        match formula:
            case Op(name, (left, right)) if name in ORDERINGS:
                a, b = self._value(left, table, depth), self._value(right, table, depth)
                kinds, magnitudes = self._dictionary.kinds, self._dictionary.magnitudes
                comparable = (a != NO_VALUE) & (b != NO_VALUE) & (kinds[a] == kinds[b])
                ordered: Mask = comparable & _COMPARE[name](magnitudes[a], magnitudes[b])
                return ordered
            case Op("not", (inner,)):
                groups, numbers = _groups(formula, table, depth)
                fails = np.ones(groups.size, np.bool_)
                fails[self._solve(inner, groups, depth).columns[GROUP]] = False
                return fails[numbers]
            case Op("most", (restrictor, scope)):
                groups, numbers = _groups(formula, table, depth)
                members = self._members(restrictor, groups, depth)
                inside = self._solve(body_of(scope), members, depth + 1)
                whole = np.bincount(members.columns[GROUP], minlength=groups.size)
                part = np.bincount(inside.columns[GROUP], minlength=groups.size)
                return (2 * part > whole)[numbers]
            case Op("or", ()):
                return np.zeros(table.size, np.bool_)
        raise ValueError("only a canonical form that has passed the type check can be executed")

    def _known(self, term: Term, table: Table, depth: int) -> Codes | int:
        """A term's value in each row or, for a variable that is not bound yet, its level."""
        if isinstance(term, Var) and depth - 1 - term.index not in table.columns:
            return depth - 1 - term.index
        return self._value(term, table, depth)

    def _value(self, term: Term, table: Table, depth: int) -> Codes:
        if isinstance(term, Var):
            return table.columns[depth - 1 - term.index]
        if isinstance(term, Const):
            return np.full(table.size, self._dictionary.encode(term.value))
        assert isinstance(term, Op)
        groups, numbers = _groups(term, table, depth)
        rows = self._members(term.arguments[0], groups, depth)
        owners, values = rows.columns[GROUP], rows.columns[max(rows.columns)]
        if term.operator == "count":
            return aggregates.count(owners, groups.size, self._dictionary)[numbers]
        name = term.operator
        return aggregates.aggregate(name, owners, values, groups.size, self._dictionary)[numbers]

    def _members(self, relation: Term, groups: Table, depth: int) -> Table:
        """The rows of a set or relation for each group, in new columns from `depth` on."""
        body, inner = body_of(relation), depth + 1
        while isinstance(body, Lam) or (isinstance(body, Op) and body.operator in SUPERLATIVES):
            body, inner = body_of(body), inner + 1
        return self._cover(self._solve(body, groups, inner), range(depth, inner))

    def _winners(self, superlative: Op, groups: Table, depth: int) -> Relation:
        """The (group, winner) pairs of an argmax or argmin."""
        members, measure, rank = superlative.arguments
        assert isinstance(rank, Const)
        assert isinstance(rank.value, int)
        # Solved together, since either may be the one that supplies the members.
        both = (*conjuncts(shift(body_of(members), 1)), *conjuncts(body_of(body_of(measure))))
        rows = self._solve(conjoin(both), groups, depth + 2)
        columns = self._cover(rows, [depth, depth + 1]).columns
        pairs = columns[GROUP], columns[depth]
        name = superlative.operator
        best = aggregates.winners(*pairs, columns[depth + 1], name, rank.value, self._dictionary)
        return Relation([column[best] for column in pairs])

    def _join(self, table: Table, relation: Relation, known: list[Codes | int]) -> Table:
        """Match rows through the most selective index, then check or bind the other places."""
        keyed = {place: keys for place, keys in enumerate(known) if not isinstance(keys, int)}
        if keyed:
            chosen = min(keyed, key=lambda place: relation.index(place).fanout)
            index = relation.index(chosen)
            starts = index.keys.searchsorted(keyed[chosen])
            counts = index.keys.searchsorted(keyed[chosen], "right") - starts
            self._spend(int(counts.sum()))
            owners, positions = expand(starts, counts)
            rows = index.rows[positions]
        else:
            chosen = None
            owners, rows = self._pairs(table.size, len(relation))
        table, agree = table.take(owners), None
        for place, argument in enumerate(known):
            if place == chosen:
                continue
            values = relation.columns[place][rows]
            if isinstance(argument, int) and argument not in table.columns:
                table = table.bind(argument, values)
            else:
                expected = (
                    table.columns[argument] if isinstance(argument, int) else argument[owners]
                )
                agree = values == expected if agree is None else agree & (values == expected)
        return table if agree is None else table.where(agree)

    def _cross(self, table: Table, level: int, members: Codes) -> Table:
        if table is UNIT:
            return Table({level: members}, len(members))
        owners, positions = self._pairs(table.size, len(members))
        return table.take(owners).bind(level, members[positions])

    def _pairs(self, left: int, right: int) -> tuple[Codes, Codes]:
        self._spend(left * right)
        return np.divmod(np.arange(left * right), max(right, 1))

    def _cover(self, table: Table, needed: Iterable[int]) -> Table:
        """Let each variable that nothing restricts range over all entities."""
        for level in needed:
            if level not in table.columns:
                table = self._cross(table, level, self._kb.entity_codes)
        return table

    def _range_over_entities(self, formula: Term, table: Table, depth: int) -> Table:
        """Bind the outermost variable that the facts supply no value for, as in λx.¬state(x)."""
        kinds = infer_kinds(formula, self._kb.schema).variables
        entity = Sort.whole(Kind.ENTITY)
        for level in levels(formula, depth):
            domain = kinds.get(Var(depth - 1 - level), {entity})
            if level not in table.columns and entity in domain:
                return self._cover(table, [level])
        raise UnboundedError("the form has infinitely many answers: no fact supplies a variable")

    def _spend(self, rows: int) -> None:
        self._spent += rows
        if self._spent > self._budget:
            raise BudgetError(f"the form is over the work budget of {self._budget:,} rows")


def _is_aggregate(term: Op) -> bool:
    return OPERATORS[term.operator].result is INDIVIDUAL


def _bound(table: Table, depth: int) -> int:
    return sum(1 << (depth - 1 - level) for level in table.columns if level != GROUP)


def _groups(term: Term, table: Table, depth: int) -> tuple[Table, Codes]:
    """A term is worked out once for each distinct binding of its own variables."""
    return table.group(levels(term, depth))


def _equate(table: Table, left: Codes | int, right: Codes | int) -> Table:
    if isinstance(right, int):
        left, right = right, left
    assert not isinstance(right, int)
    if isinstance(left, int):
        return table.bind(left, right).where(right != NO_VALUE)
    return table.where((left == right) & (right != NO_VALUE))
