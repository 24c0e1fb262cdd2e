"""Solves any formula, a whole table of bindings at a time. Its parts of one variable are sets."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from hybridsp.errors import UnboundedError
from hybridsp.execution import aggregates
from hybridsp.execution.aggregates import NO_VALUE
from hybridsp.execution.indexes import Column
from hybridsp.execution.members import Mask, Members, codes_of, contains, distinct
from hybridsp.execution.planning import cheapest, is_ready, is_set, widen
from hybridsp.execution.steps import as_step
from hybridsp.execution.table import GROUP, UNIT, Table, union
from hybridsp.kb.arrays import Codes
from hybridsp.kb.relation import Relation
from hybridsp.logic.operators import ORDERINGS, SUPERLATIVES, conjoin, conjuncts
from hybridsp.logic.sorts import infer_kinds
from hybridsp.logic.terms import App, Atom, Const, Lam, Op, Term, Var, body_of, levels, shift
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Kind, Sort

if TYPE_CHECKING:
    from hybridsp.execution.sets import Sets


class Joins:
    """`depth` is always the number of binders around a term."""

    def __init__(self, sets: "Sets") -> None:
        self._sets = sets
        self._kb = sets.kb
        self._dictionary = sets.dictionary

    def members(self, formula: Term) -> Members:
        """The values of a formula's one variable."""
        table = self._expand(formula, UNIT, max(formula.loose.bit_length(), 1))
        return distinct(self._cover(table, [0]).columns[0])

    def keep(self, formula: Term, candidates: Members) -> Members:
        table = Table.of(0, codes_of(candidates))
        return distinct(self._expand(formula, table, formula.loose.bit_length()).columns[0])

    def holds(self, formula: Term) -> bool:
        return self._expand(formula, UNIT, 0).size > 0

    def columns(self, relation: Term) -> list[Codes]:
        """The distinct rows of a relation, place by place."""
        columns = self._members(relation, UNIT, 0).columns
        return [columns[level] for level in sorted(columns)]

    def values(self, relation: Term, outer: Codes) -> tuple[Codes, Codes]:
        """A relation's last place for each value of its one outer variable, with its position."""
        groups = Table.of(0, outer).bind(GROUP, np.arange(len(outer)))
        columns = self._members(relation, groups, relation.loose.bit_length()).columns
        return columns[GROUP], columns[max(columns)]

    def _solve(self, formula: Term, table: Table, depth: int) -> Table:
        """Each row, extended in every way that binds the formula's variables and makes it true."""
        if not formula.loose:
            return table if table.size and self._sets.holds(formula) else Table.empty(table.columns)
        if not is_set(formula):
            return self._expand(formula, table, depth)
        level = depth - formula.loose.bit_length()
        if level not in table.columns:
            return self._cross(table, level, codes_of(self._sets.members(formula)))
        column = table.columns[level]
        if self._sets.indexes.is_small:
            return table.where(contains(self._sets.members(formula), column))
        return table.where(contains(self._sets.keep(formula, distinct(column)), column))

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
                part = cheapest(ready, bound, self._sets)
                pending.remove(part)
                table = (self._step if part is formula else self._solve)(part, table, depth)
            elif widened := widen(formula, pending):
                return self._expand(widened, table, depth)
            else:
                table = self._range_over_entities(formula, table, depth)
        return table

    def _step(self, formula: Term, table: Table, depth: int) -> Table:
        """Solve a ready formula that is not built by ∧, ∨ or ∃."""
        match formula:
            case Atom(name, arguments):
                relation = self._kb.relations[Predicate(name, len(arguments))]
                known = [self._known(argument, table, depth) for argument in arguments]
                index = partial(self._sets.indexes.column, name, len(arguments))
                return self._join(table, relation, index, known)
            case App(Op() as superlative, member):
                groups, numbers = _groups(superlative, table, depth)
                relation = self._winners(superlative, groups, depth)
                known = [numbers, self._known(member, table, depth)]
                return self._join(table, relation, partial(Column, relation), known)
            case Op("=", (left, right)):
                return _equate(table, *(self._known(side, table, depth) for side in (left, right)))
        return table.where(self._test(formula, table, depth))

    def _test(self, formula: Term, table: Table, depth: int) -> Mask:
        match formula:
            case Op(name, (left, right)) if name in ORDERINGS:
                a, b = self._value(left, table, depth), self._value(right, table, depth)
                return aggregates.compare(name, a, b, self._dictionary)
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
        if not term.loose:
            return np.full(table.size, self._sets.value(term))
        assert isinstance(term, Op)
        name, (members,) = term.operator, term.arguments
        if name == "count" and (step := as_step(members)):
            (level,) = levels(term, depth)
            counts = self._sets.count(step, table.columns[level])
            return aggregates.encode_counts(counts, self._dictionary)
        groups, numbers = _groups(term, table, depth)
        rows = self._members(members, groups, depth)
        owners, values = rows.columns[GROUP], rows.columns[max(rows.columns)]
        if name == "count":
            counts = np.bincount(owners, minlength=groups.size)
            return aggregates.encode_counts(counts, self._dictionary)[numbers]
        return aggregates.aggregate(name, owners, values, groups.size, self._dictionary)[numbers]

    def _members(self, relation: Term, groups: Table, depth: int) -> Table:
        """The rows of a set or relation for each group, in new columns from `depth` on."""
        body, inner = body_of(relation), depth + 1
        while is_relation(body):
            body, inner = body_of(body), inner + 1
        return self._cover(self._solve(body, groups, inner), range(depth, inner))

    def _winners(self, superlative: Op, groups: Table, depth: int) -> Relation:
        """The (group, winner) pairs of an argmax or argmin."""
        name, rank = superlative.operator, superlative.arguments[2]
        assert isinstance(rank, Const)
        assert isinstance(rank.value, int)
        columns = self._members(ranked_rows(superlative), groups, depth).columns
        pairs = columns[GROUP], columns[depth]
        degrees = self._dictionary.magnitudes[columns[depth + 1]]
        best = aggregates.winners(name, rank.value, *pairs, degrees)
        return Relation.distinct([column[best] for column in pairs])

    def _join(
        self,
        table: Table,
        relation: Relation,
        index: Callable[[int], Column],
        known: list[Codes | int],
    ) -> Table:
        """Match rows through the most selective index, then check or bind the other places."""
        keyed = {place: keys for place, keys in enumerate(known) if not isinstance(keys, int)}
        width = len(table.columns) + len(known) - len(keyed)
        if keyed:
            columns = {place: index(place) for place in keyed}
            chosen = min(columns, key=lambda place: columns[place].fanout)
            starts, counts = columns[chosen].ranges(keyed[chosen])
            self._sets.budget.spend(int(counts.sum()), width)
            owners, rows = columns[chosen].rows_in(starts, counts)
        else:
            chosen = None
            owners, rows = self._pairs(table.size, len(relation), width)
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
            return Table.of(level, members)
        owners, positions = self._pairs(table.size, len(members), len(table.columns) + 1)
        return table.take(owners).bind(level, members[positions])

    def _pairs(self, left: int, right: int, width: int) -> tuple[Codes, Codes]:
        self._sets.budget.spend(left * right, width)
        return np.arange(left).repeat(right), np.tile(np.arange(right), left)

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


def is_relation(term: Term) -> bool:
    """Whether a term still has a place to fill."""
    return type(term) is Lam or (type(term) is Op and term.operator in SUPERLATIVES)


def ranked_rows(superlative: Op) -> Term:
    """Each member with each of its degrees, together, since either part may supply the members."""
    members, measure, _ = superlative.arguments
    both = (*conjuncts(shift(body_of(members), 1)), *conjuncts(body_of(body_of(measure))))
    return Lam(Lam(conjoin(both)))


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
