"""The sorts that a meaning allows the atoms of its category to have.

For `(S\\NP)/NP : λy.λx.wrote(x, y)` they are (author, book). The rules join such rows, so the chart
prunes by sorts without building a term.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from hybridsp.ccg.categories import SETS, Atomic, Category, Functor, width
from hybridsp.errors import IllTypedError
from hybridsp.logic.operators import AGGREGATES, ORDERINGS, SUPERLATIVES, conjoin, op
from hybridsp.logic.reduction import beta_normal
from hybridsp.logic.sorts import Vocabulary
from hybridsp.logic.terms import App, Atom, Const, Free, Lam, Op, Term, fresh, lam, open_lambda
from hybridsp.logic.typecheck import type_of
from hybridsp.logic.types import TRUTH
from hybridsp.logic.values import ORDERED_KINDS, Kind

Row = tuple[str, ...]
"""The name of a sort for each atom of a category that has one, from left to right."""
Signature = frozenset[Row]


def signature(category: Category, meaning: Term, vocabulary: Vocabulary) -> Signature:
    slots, formula = saturate(category, meaning)
    constraints = _Constraints(vocabulary)
    constraints.visit(formula)
    return constraints.solve(slots)


def saturate(category: Category, meaning: Term) -> tuple[list[Free], Term]:
    """A variable for each sorted atom, and the first-order formula that the meaning makes of them.

    Raises `IllTypedError` if the meaning is not of the category's type.
    """
    slots = [fresh() for _ in range(width(category))]
    formula = beta_normal(_observe(meaning, category, slots))
    if type_of(formula) is not TRUTH:
        raise IllTypedError("it takes too many arguments or too few")
    return slots, formula


def _observe(term: Term, category: Category, slots: Sequence[Free]) -> Term:
    """The formula that applies a term to stand-ins and ties what results to the first slot."""
    if isinstance(category, Functor):
        split = width(category.result)
        argument = _stand_in(category.argument, slots[split:], ())
        return _observe(App(term, argument), category.result, slots[:split])
    if category in SETS:
        return App(term, slots[0])
    if category is Atomic.CONJ:
        return App(App(term, conjoin(())), conjoin(()))
    return op("=", term, slots[0]) if category is Atomic.NP else term


def _stand_in(category: Category, slots: Sequence[Free], observed: Sequence[Term]) -> Term:
    """A term of a category that only ties whatever it meets to the slots."""
    variable = fresh()
    if isinstance(category, Functor):
        split = width(category.result)
        argument = _observe(variable, category.argument, slots[split:])
        return lam(variable, _stand_in(category.result, slots[:split], (*observed, argument)))
    if category in SETS:
        return lam(variable, conjoin((op("=", variable, slots[0]), *observed)))
    return slots[0] if category is Atomic.NP else conjoin(observed)


class _Constraint(NamedTuple):
    variables: Sequence[Term]
    rows: Collection[Row]


class _Constraints:
    """What a formula asks of the sorts of its variables.

    Negation and disjunction count as conjunction: nobody asks about a part that could never hold.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._sorts = [sort.name for sort in vocabulary.sorts]
        self._found: list[_Constraint] = []

    def visit(self, term: Term) -> list[Term]:
        """Collect the constraints of a term, and return a variable for each of its places."""
        match term:
            case Free():
                return [term]
            case Const(value):
                return [self._restricted(fresh(), [self._vocabulary.sort_of(value).name])]
            case Lam():
                variables, body = open_lambda(term)
                return [*variables, *self.visit(body)]
        places = [self.visit(child) for child in term.children]
        match term:
            case Atom(name):
                rows = self._vocabulary.signature(name, len(places)) or ()
                named = [tuple(sort.name for sort in row) for row in rows]
                self._found.append(_Constraint([place[0] for place in places], named))
            case Op("count"):
                return [self._restricted(fresh(), [Kind.NUMBER])]
            case Op(name) if name in AGGREGATES:
                kinds = ORDERED_KINDS if name in ("min", "max") else [Kind.NUMBER]
                return [self._restricted(places[0][-1], kinds)]
            case Op(name) if name in SUPERLATIVES:
                self._restricted(places[1][1], ORDERED_KINDS)
                return [self._alike(places[0][0], places[1][0])]
            case Op(name) if name in ORDERINGS:
                self._restricted(self._alike(places[0][0], places[1][0]), ORDERED_KINDS)
            case App() | Op("=" | "most"):
                self._alike(places[0][0], places[1][0])
        return []

    def solve(self, slots: Sequence[Term]) -> Signature:
        """Join the constraints, each time the one that adds the fewest variables."""
        for slot in slots:
            self._restricted(slot, self._sorts)
        pending = list(self._found)
        solved = _Constraint([], [()])
        while pending:
            known = set(solved.variables)
            pending.sort(key=lambda c: (known.isdisjoint(c.variables), len(c.rows)), reverse=True)
            solved = _join(solved, pending.pop())
        places = [solved.variables.index(slot) for slot in slots]
        return frozenset(tuple(row[place] for place in places) for row in solved.rows)

    def _restricted(self, variable: Term, sorts: Collection[str]) -> Term:
        self._found.append(_Constraint([variable], [(str(sort),) for sort in sorts]))
        return variable

    def _alike(self, one: Term, other: Term) -> Term:
        self._found.append(_Constraint([one, other], [(sort, sort) for sort in self._sorts]))
        return one


def _join(left: _Constraint, right: _Constraint) -> _Constraint:
    shared = [place for place, variable in enumerate(right.variables) if variable in left.variables]
    in_left = [left.variables.index(right.variables[place]) for place in shared]
    matching = defaultdict(list)
    for row in right.rows:
        matching[tuple(row[place] for place in shared)].append(row)
    rows = [row + rest for row in left.rows for rest in matching[tuple(row[p] for p in in_left)]]
    return _Constraint([*left.variables, *right.variables], rows)
