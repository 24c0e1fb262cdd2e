"""Writes a form as a SPARQL 1.1 query over the graph that its facts came from."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from hybridsp.errors import InexpressibleError
from hybridsp.logic.terms import Const, Free, Term
from hybridsp.logic.values import ORDERED_KINDS, Entity, Kind, kind_of
from hybridsp.notation.names import KnownNames, Names
from hybridsp.notation.queries.naming import NameSupply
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
    Step,
    Steps,
)
from hybridsp.notation.queries.planner import plan
from hybridsp.notation.sparql.graph_mapping import GraphMapping
from hybridsp.notation.sparql.rdf_mapping import graph_mapping
from hybridsp.notation.sparql.terms import Terms
from hybridsp.notation.sparql.values import Expression, comparison, condition, is_of_kind
from hybridsp.notation.sparql.words import WORD_FOR

_NUMBER = frozenset({Kind.NUMBER})


class Query(NamedTuple):
    prologue: list[str]
    lines: list[str]
    columns: list[str]
    """An ASK query has none."""
    has_numbers: bool


def write(form: Term, names: Names) -> str:
    query = select(form, graph_mapping(names.kb if isinstance(names, KnownNames) else None))
    return "\n".join([*query.prologue, *query.lines])


def select(form: Term, mapping: GraphMapping) -> Query:
    """The query of a form, or of a relation."""
    steps, variables = planned = plan(form, mapping.schema, mapping.views)
    terms, names = Terms(), NameSupply()
    columns = {variable: f"?{names.new('x')}" for variable in variables}
    group = _Group(mapping, terms, names, columns)
    if aggregate := planned.lone_aggregate:
        lines, *values = group.aggregate(aggregate, {}, *columns.values())
    else:
        values = list(map(group.add(steps).value, variables))
        selected = " ".join(map(_column, values, columns.values()))
        lines = _block(f"SELECT DISTINCT {selected} WHERE" if columns else "ASK", group.lines)
    has_numbers = any(Kind.NUMBER in value.kinds for value in values)
    return Query(terms.prologue(), lines, list(columns.values()), has_numbers)


class _Group:
    """The patterns between a pair of braces."""

    def __init__(
        self, mapping: GraphMapping, terms: Terms, names: NameSupply, exported: dict[Free, str]
    ) -> None:
        self.lines: list[str] = []
        self._mapping, self._terms, self._names = mapping, terms, names
        self._exported = exported
        """The names by which the enclosing group knows some variables."""
        self._values: dict[Term, Expression] = {}

    def add(self, steps: Steps) -> "_Group":
        for step in steps:
            self._add(step)
        return self

    def value(self, operand: Term) -> Expression:
        if not isinstance(operand, Const):
            return self._values[operand]
        value = operand.value
        kinds = frozenset({kind_of(value)} if self._mapping.schema else ())
        if isinstance(value, Entity):
            return Expression(self._terms.iri(self._mapping.entity(value)), kinds)
        if kinds == {Kind.TIME}:  # Virtuoso cannot parse a literal time
            return Expression(f'{self._terms.xsd("time")}("{value}")', kinds, is_term=False)
        has_clock = bool(kinds) and isinstance(value, datetime)
        return Expression(self._terms.literal(value), kinds, has_clock)

    def _add(self, step: Step) -> None:
        match step:
            case Fact():
                self._fact(step)
            case AnyEntity(variable):
                name = self._name(variable, "entity")
                self.lines += self._mapping.any_entity(name, self._terms, self._names)
                self._values[variable] = Expression(name, frozenset({Kind.ENTITY}))
            case Alias(variable, operand):
                self._values[variable] = self.value(operand)
            case Condition(formula):
                self._filter(condition(formula, self.value, self._terms))
            case Defined(variable):
                self._filter(f"BOUND({self.value(variable).text})")
            case Absent(steps):
                inner = self._inner({})
                inner._values = dict(self._values)
                self.lines += _block("FILTER NOT EXISTS", inner.add(steps).lines)
            case Choice():
                self._choice(step)
            case Aggregate():
                self._join_aggregate(step)

    def _fact(self, fact: Fact) -> None:
        if fact.predicate.arity > 2:
            raise InexpressibleError(f"{fact.predicate} has more places than a triple")
        tests: list[str] = []
        places = [self._place(fact, at, tests) for at in range(fact.predicate.arity)]
        self.lines += self._mapping.pattern(fact.predicate, places, self._terms, self._names)
        self._filter(*tests)

    def _place(self, fact: Fact, position: int, tests: list[str]) -> str:
        """What stands in one place of a triple pattern. What it must pass is added to `tests`."""
        predicate, operand = fact.predicate, fact.arguments[position]
        reading = self._mapping.reading(predicate, position, self._terms)
        known = self.value(operand) if isinstance(operand, Const) else self._values.get(operand)
        if known and known.joins_as_term and not reading:
            return known.text
        sorts = self._mapping.sorts(predicate, position)
        hint = min(sorts).name if len(sorts) == 1 and not position else predicate.name
        name = self._name(None if known or reading else operand, hint if sorts else "y")
        found = Expression(
            reading.replace("{}", name) or name,
            frozenset(sort.kind for sort in sorts),
            self._mapping.has_clock(predicate, position),
            is_term=not reading,
        )
        if known:
            tests.append(comparison("=", found, known, self._terms))
        else:
            self._values[operand] = found
        return name

    def _choice(self, choice: Choice) -> None:
        names = self._joining_names(choice.columns)
        branches = [self._inner(names).add(steps) for steps in choice.branches]
        for number, branch in enumerate(branches):
            branch._export(names)
            self.lines += ["UNION"] * bool(number) + _block("", branch.lines)
        for column, name in names.items():
            found = [branch.value(column) for branch in branches]
            kinds = frozenset[Kind]().union(*(value.kinds for value in found))
            value = Expression(name, kinds, any(value.has_clock for value in found))
            self._values.setdefault(column, value)
            self._filter(*self._agreement(column, value))

    def _join_aggregate(self, step: Aggregate) -> None:
        keys = self._joining_names(step.keys)
        query, result = self.aggregate(step, keys, self._name(None, step.function))
        query = _block("", query)
        tests = [
            test
            for key, name in keys.items()
            for test in self._agreement(key, self.value(key)._replace(text=name))
        ]
        if keys and step.function in TOTALS:
            self.lines += _block("OPTIONAL", [*query, *(f"FILTER ({test})" for test in tests)])
            result = result._replace(text=f"COALESCE({result.text}, 0)", is_term=False)
        else:
            self.lines += query
            self._filter(*tests)
        self._values[step.result] = result

    def aggregate(
        self, step: Aggregate, keys: dict[Free, str], name: str
    ) -> tuple[list[str], Expression]:
        """A SELECT query that has the keys and the result as its columns, and that result."""
        numeric = [key for key in keys if self.value(key).kinds == _NUMBER]
        inner = self._inner({key: keys[key] for key in keys if key not in numeric}).add(step.steps)
        is_extreme = step.function in ("min", "max")
        if step.function != "count":
            inner._restrict(step.columns[-1], ORDERED_KINDS if is_extreme else _NUMBER)
        inner._respell(*numeric, *(step.columns if _may_repeat_numbers(step) else ()))
        inner._export(keys)
        lines, value = inner.lines, inner.value(step.columns[-1]) if step.columns else None
        if step.function == "count":
            argument = f"DISTINCT {value.text}" if value else "*"
        elif value and is_extreme and not step.window:
            argument = value.text
        else:
            lines, argument = inner._distinct_rows(step, keys.values())
        call = f"{WORD_FOR[step.function]}({argument})"
        if step.function == "sum" and not keys:
            call = f"COALESCE({call}, 0)"
        elif step.function == "average" and not keys:  # AVG of nothing is zero; MIN has no value
            call = f"IF(COUNT(*) > 0, {call}, MIN({argument}))"
        query = _block(f"SELECT {' '.join([*keys.values(), f'({call} AS {name})'])} WHERE", lines)
        if keys:
            query.append(f"GROUP BY {' '.join(keys.values())}")
        if value and is_extreme:
            return query, value._replace(text=name, is_term=True)
        return query, Expression(name, _NUMBER)

    def _distinct_rows(self, step: Aggregate, keys: Iterable[str]) -> tuple[list[str], str]:
        """A subquery of the rows to aggregate, and the variable that holds their values."""
        columns = dict.fromkeys(keys)
        for variable in step.columns:
            value = self.value(variable)
            name = value.text if value.is_variable else self._name(None, "value")
            columns[_column(value, name)] = None
        query = _block(f"SELECT DISTINCT {' '.join(columns)} WHERE", self.lines)
        if window := step.window:
            order = f"DESC({name})" if window.descending else name
            offset = f" OFFSET {window.offset}" if window.offset else ""
            query.append(f"ORDER BY {order} LIMIT {window.limit}{offset}")
        return _block("", query), name

    def _restrict(self, variable: Free, kinds: frozenset[Kind]) -> None:
        value = self.value(variable)
        if not value.kinds <= kinds:
            self._filter(is_of_kind(value, kinds, self._terms))
            self._values[variable] = value._replace(kinds=value.kinds & kinds)

    def _respell(self, *variables: Free) -> None:
        """Give numbers one datatype, since DISTINCT and GROUP BY would tell 1 from 1.0."""
        for variable in variables:
            if (value := self.value(variable)).kinds == _NUMBER:
                text = f"{self._terms.xsd('double')}({value.text})"
                self._values[variable] = value._replace(text=text, is_term=False)

    def _joining_names(self, variables: Sequence[Free]) -> dict[Free, str]:
        """What a subquery should call its columns. Those that share a name join by themselves."""
        names: dict[Free, str] = {}
        for variable in variables:
            known = self._values.get(variable)
            if (
                known
                and known.is_variable
                and known.joins_as_term
                and known.text not in names.values()
            ):
                names[variable] = known.text
            else:
                names[variable] = self._name(None if known else variable, "value")
        return names

    def _agreement(self, variable: Free, column: Expression) -> list[str]:
        known = self.value(variable)
        return [] if known.text == column.text else [comparison("=", column, known, self._terms)]

    def _export(self, names: dict[Free, str]) -> None:
        for variable, name in names.items():
            if (text := self.value(variable).text) != name:
                self.lines.append(f"BIND ({text} AS {name})")

    def _inner(self, exported: dict[Free, str]) -> "_Group":
        return _Group(self._mapping, self._terms, self._names, exported)

    def _name(self, variable: Term | None, hint: str) -> str:
        exported = self._exported.get(variable) if isinstance(variable, Free) else None
        return exported or f"?{self._names.new(hint)}"

    def _filter(self, *tests: str) -> None:
        self.lines += [f"FILTER ({test})" for test in tests]


def _may_repeat_numbers(step: Aggregate) -> bool:
    """Whether rows might differ only in how they spell a number, and that would matter.

    One property is trusted not to give an entity the same number twice.
    """
    if step.function in ("min", "max") and not step.window:
        return False
    is_plain = all(isinstance(inner, Fact | Condition | Absent) for inner in step.steps)
    return len(step.columns) == 1 or not is_plain


def _column(value: Expression, name: str) -> str:
    return name if value.text == name else f"({value.text} AS {name})"


def _block(opening: str, lines: Iterable[str]) -> list[str]:
    return [f"{opening} {{".lstrip(), *(f"  {line}" for line in lines), "}"]
