"""The FROM and WHERE clauses of a SELECT, and the conditions that stand in them."""

from collections.abc import Callable, Mapping, Sequence

from sqlglot import exp

from hybridsp.logic.terms import Op, Term
from hybridsp.logic.values import ORDERED_KINDS
from hybridsp.notation.sql import terms as sql
from hybridsp.notation.sql.mapping import Space
from hybridsp.notation.sql.terms import Sql

Cell = Mapping[Space, Sql]
"""A value: one expression for each space that it may lie in, of which all but one are NULL."""

_COMPARISONS = {"=": exp.EQ, "<": exp.LT, "<=": exp.LTE, ">": exp.GT, ">=": exp.GTE}


class Clauses:
    def __init__(self) -> None:
        self._tables: dict[str, Sql] = {}
        self._optional: dict[str, Sequence[Sql]] = {}
        self._tests: dict[Sql, None] = {}

    def join(self, aliased: Sql, optional_on: Sequence[Sql] | None = None) -> None:
        if optional_on is not None:
            if not self._tables:  # a LEFT JOIN needs something to its left
                self.join(exp.select("1").subquery(f"{aliased.alias}_base"))
            self._optional[aliased.alias] = optional_on
        self._tables[aliased.alias] = aliased

    def require(self, *tests: Sql) -> None:
        self._tests |= dict.fromkeys(tests)

    def select(self, columns: Sequence[Sql]) -> exp.Select:
        """The query. It takes over the parts of these clauses, so it is made only once."""
        on: dict[str, list[Sql]] = {alias: [] for alias in self._tables}
        where: list[Sql] = []
        for test in self._necessary():
            named = {part.table for part in test.find_all(exp.Column)}
            used = [alias for alias in self._tables if alias in named]
            is_join = isinstance(test, exp.EQ) and len(used) > 1 and used[-1] not in self._optional
            (on[used[-1]] if is_join else where).append(test)
        query = exp.Select(expressions=list(columns))
        for number, (alias, table) in enumerate(self._tables.items()):
            if number:
                tests = self._optional.get(alias, on[alias])
                side = "LEFT" if alias in self._optional else None
                query.append("joins", exp.Join(this=table, on=_all(tests), side=side))
            else:
                query.from_(table, copy=False)
        return query.where(_all(where), copy=False) if where else query

    def _necessary(self) -> list[Sql]:
        """What is compared with something is thereby known not to be NULL."""
        kinds = tuple(_COMPARISONS.values())
        compared = {
            sql.is_given(side)
            for test in self._tests
            if isinstance(test, kinds)
            for side in (test.this, test.expression)
            if isinstance(side, exp.Column)
        }
        return [test for test in self._tests if test not in compared]


def condition(formula: Term, cell_of: Callable[[Term], Cell], *, negated: bool = False) -> Sql:
    assert isinstance(formula, Op)
    if formula.operator == "not":
        inner = condition(formula.arguments[0], cell_of, negated=True)
        if isinstance(inner, exp.EQ):
            return exp.NEQ(this=inner.this, expression=inner.expression)
        return exp.Not(this=exp.Paren(this=inner))
    if formula.operator in ("and", "or"):
        parts = [condition(part, cell_of, negated=negated) for part in formula.arguments]
        return _all(parts) if formula.operator == "and" else _any(parts)
    left, right = map(cell_of, formula.arguments)
    test = comparison(formula.operator, left, right)
    # The opposite of NULL is NULL.
    return sql.first_given(test, exp.false()) if negated and len(left) + len(right) > 2 else test


def comparison(operator: str, left: Cell, right: Cell) -> Sql:
    return _any(
        [
            _COMPARISONS[operator](this=left[space].copy(), expression=right[space].copy())
            for space in left
            if space in right and (operator == "=" or space.kind in ORDERED_KINDS)
        ]
    )


def _all(tests: Sequence[Sql]) -> Sql:
    return exp.and_(*tests, copy=False) if tests else exp.true()


def _any(tests: Sequence[Sql]) -> Sql:
    return exp.or_(*tests, copy=False) if tests else exp.false()
