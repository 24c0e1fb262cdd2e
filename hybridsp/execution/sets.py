"""The algebra of sets, which runs formulas of one variable, and values and formulas of none.

Most questions are trees of such formulas. Their sets are kept, because the candidates of a search
share most of their parts. What fits no pattern here is left to `joins`.
"""

from collections.abc import Sequence

import numpy as np

from hybridsp.execution import ordered
from hybridsp.execution.aggregates import NO_VALUE
from hybridsp.execution.budget import Budget
from hybridsp.execution.cache import Cache
from hybridsp.execution.indexes import Indexes, Pairs
from hybridsp.execution.joins import Joins
from hybridsp.execution.members import (
    NOTHING,
    Members,
    contains,
    difference,
    distinct,
    intersection,
    union,
)
from hybridsp.execution.planning import estimate, is_set, is_worth_listing, narrowest_first
from hybridsp.execution.steps import Step, as_limit, as_step
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.arrays import Codes
from hybridsp.logic.terms import App, Atom, Const, Op, Term, Var, body_of


class Sets:
    """The execution of one form."""

    def __init__(self, kb: KnowledgeBase, indexes: Indexes, cache: Cache, budget: int) -> None:
        self.kb = kb
        self.dictionary = kb.dictionary
        self.indexes = indexes
        self.budget = Budget(budget, indexes.facts)
        self._cache = cache

    def members(self, formula: Term) -> Members:
        """All values of a formula's variable. Where no fact supplies any, entities are tried."""
        found = self.find(formula) if formula.loose else None
        return Joins(self).members(formula) if found is None else found

    def find(self, formula: Term) -> Members | None:
        """The values of a formula's one variable, or None if it can only test them."""
        if (
            type(formula) is Atom
            and len(formula.arguments) == 1
            and not formula.children[0].children
        ):
            return self.indexes.column(formula.predicate, 1, 0).members
        found = self._cache.sets.get(formula)
        if found is None and (found := self._find(formula)) is not None:
            self.budget.spend(len(found))
            self._cache.keep(formula, found)
        return found

    def keep(self, formula: Term, candidates: Members) -> Members:
        """The candidates for a formula's one variable that make it true."""
        is_shared = self.indexes.is_small or formula in self._cache.sets
        is_listed = is_shared or is_worth_listing(formula, len(candidates), self)
        if is_listed and (found := self.find(formula)) is not None:
            return intersection(candidates, found)
        return self._test(formula, candidates) if candidates else NOTHING

    def common(self, parts: Sequence[Term], within: Members | None = None) -> Members | None:
        """The values that meet all conditions: the narrowest is listed, and the rest are tests."""
        if len(parts) > 1 and not self.indexes.is_small:
            parts = narrowest_first(parts, self)
        tests = []
        for part in parts:
            if within is None:
                if (within := self.find(part)) is None:
                    tests.append(part)
            elif within:
                within = self.keep(part, within)
        for part in tests:
            within = within and self.keep(part, within)
        return within

    def value(self, term: Term) -> int:
        """The code of a constant or an aggregate."""
        if type(term) is Const:
            return self.dictionary.encode(term.value)
        assert isinstance(term, Op)
        if term.operator == "count":
            return self.dictionary.encode(len(self.members(body_of(term.arguments[0]))))
        if (found := self._cache.sets.get(term)) is None:
            found = self._cache.keep(term, frozenset({ordered.aggregate(term, self)}))
        assert isinstance(found, frozenset)
        return next(iter(found))

    def single(self, term: Term) -> frozenset[int]:
        code = self.value(term)
        return frozenset(() if code == NO_VALUE else (code,))

    def winners(self, superlative: Op) -> Members:
        if (found := self._cache.sets.get(superlative)) is None:
            found = self._cache.keep(superlative, ordered.winners(superlative, self))
        return found

    def within_limits(self, step: Step) -> Codes | None:
        return ordered.within_limits(step, self)

    def count(self, step: Step, sources: Codes) -> Codes:
        """How many things a step leads to from each source."""
        link = self.indexes.link(step.predicate, step.place)
        if not step.conditions:
            return link.column.ranges(sources)[1]
        if self._narrowest(step) < len(sources) * link.column.fanout:
            owners = self.indexes.link(step.predicate, 1 - step.place).pairs(self._ends(step))[1]
        else:
            owners = self.rows(step, distinct(sources))[0]
        return np.bincount(owners, minlength=sources.max(initial=0) + 1)[sources]

    def rows(self, step: Step, sources: Members) -> Pairs:
        """The source and the end of each of a step's rows that meets its conditions."""
        owners, ends = self.indexes.link(step.predicate, step.place).pairs(sources)
        self.budget.spend(len(ends))
        if not step.conditions:
            return owners, ends
        reached = distinct(ends)
        good = self.common(step.conditions, reached) or NOTHING
        if len(good) == len(reached):
            return owners, ends
        kept = contains(good, ends).nonzero()[0]
        return owners[kept], ends[kept]

    def holds(self, formula: Term) -> bool:
        if (found := self._cache.sets.get(formula)) is None:
            found = self._cache.keep(formula, frozenset({0}) if self._holds(formula) else NOTHING)
        return bool(found)

    def _holds(self, formula: Term) -> bool:
        match formula:
            case Atom(name, (member,)):
                return self._is_in(member, self.indexes.column(name, 1, 0).members)
            case Atom(name, (source, target)):
                return self._is_in(target, self.indexes.link(name, 0).image(self.single(source)))
            case App(Op() as superlative, member):
                return self._is_in(member, self.winners(superlative))
            case Op("exists", (members,)):
                return bool(self.members(body_of(members)))
            case Op("not", (inner,)):
                return not self.holds(inner)
            case Op("and", parts):
                return all(map(self.holds, parts))
            case Op("=", (left, right)):
                return self._is_in(left, self.single(right))
        return Joins(self).holds(formula)

    def _find(self, formula: Term) -> Members | None:
        if type(formula) is Op:
            name, parts = formula.operator, formula.arguments
            if name == "exists":
                if step := as_step(parts[0]):
                    return self._follow(step)
            elif name == "and":
                about = []
                for part in parts:
                    if part.loose:
                        about.append(part)
                    elif not self.holds(part):
                        return NOTHING
                if (found := self.common(about)) is not None:
                    return found
            elif name == "=" and type(parts[0]) is Var and not parts[1].loose:
                return self.single(parts[1])
            elif name == "or":
                return union([self.members(part) for part in parts]) if is_set(formula) else None
            elif name == "not":
                return None
        elif type(formula) is Atom and len(formula.arguments) == 2:
            for place, known in enumerate(formula.arguments):
                if not known.loose and type(formula.arguments[1 - place]) is Var:
                    return self.indexes.link(formula.predicate, place).image(self.single(known))
        elif type(formula) is App and type(formula.argument) is Var and not formula.function.loose:
            assert isinstance(formula.function, Op)
            return self.winners(formula.function)
        return Joins(self).members(formula) if is_set(formula) else None

    def _follow(self, step: Step) -> Members:
        """The values from which a step leads to something that meets its conditions."""
        forth = self.indexes.link(step.predicate, step.place)
        if not step.conditions:
            return forth.column.members
        if (limited := self.within_limits(step)) is not None:
            return distinct(limited)
        return self.indexes.link(step.predicate, 1 - step.place).image(self._ends(step))

    def _ends(self, step: Step) -> Members:
        """The things that meet a step's conditions, or at least all to which it leads."""
        back = self.indexes.link(step.predicate, 1 - step.place)
        ends = self.common(step.conditions) if self._narrowest(step) <= back.size else None
        if ends is None:
            ends = self.common(step.conditions, back.column.members)
        return ends or NOTHING

    def _narrowest(self, step: Step) -> float:
        return 0 if self.indexes.is_small else min(estimate(c, self) for c in step.conditions)

    def _test(self, formula: Term, candidates: Members) -> Members:
        """Work outwards from the candidates, so that nothing else is touched."""
        self.budget.spend(len(candidates))
        if type(formula) is Op:
            name, parts = formula.operator, formula.arguments
            if name == "exists" and (step := as_step(parts[0])):
                return distinct(self.rows(step, candidates)[0])
            if name == "not":
                return difference(candidates, self.keep(parts[0], candidates))
            if name == "and" and all(part.loose for part in parts):
                return self.common(parts, candidates) or NOTHING
            if name == "or" and all(part.loose for part in parts):
                return union([self.keep(part, candidates) for part in parts])
        if (limit := as_limit(formula)) and (bound := ordered.bound(limit, self)) is not None:
            return ordered.meeting(limit.ordering, candidates, bound, self.dictionary)
        return Joins(self).keep(formula, candidates)

    def _is_in(self, term: Term, members: Members) -> bool:
        return bool(intersection(self.single(term), members))
