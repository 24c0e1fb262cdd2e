"""One SELECT of an SQL query, as the steps of a plan are added to it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

from sqlglot import exp

from hybridsp.errors import InexpressibleError
from hybridsp.logic.terms import Const, Free, Term, fresh
from hybridsp.logic.values import ORDERED_KINDS, Kind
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
    Operand,
    Step,
    Steps,
    Window,
)
from hybridsp.notation.sql import terms as sql
from hybridsp.notation.sql.clauses import Cell, Clauses, comparison, condition
from hybridsp.notation.sql.mapping import Source, Space, SqlMapping
from hybridsp.notation.sql.terms import Sql

_FUNCTIONS = {"sum": exp.Sum, "average": exp.Avg, "min": exp.Min, "max": exp.Max}
_NUMBER = Space(Kind.NUMBER)

_Headers = Sequence[Mapping[Space, str]]


class Select:
    def __init__(self, mapping: SqlMapping, names: NameSupply) -> None:
        self.clauses = Clauses()
        self._mapping, self._names = mapping, names
        self._cells: dict[Term, Cell] = {}
        self._rows: dict[tuple[Space, Sql], str] = {}
        """The alias of each row that is at hand, so that no table is joined to itself in vain."""
        self._spaces: dict[Term, set[Space]] = {}
        """Where the facts still to come allow a variable to lie."""

    def add(self, steps: Steps) -> "Select":
        for fact in (step for step in steps if isinstance(step, Fact)):
            sources = self._possible(self._mapping.sources(fact.predicate), fact.arguments)
            for position, operand in enumerate(fact.arguments):
                self._spaces[operand] = {source.places[position].space for source in sources}
        for step in steps:
            self._add(step)
        return self

    def cell(self, operand: Term) -> Cell:
        if operand not in self._cells:
            assert isinstance(operand, Const)
            space = self._mapping.space_of(operand.value)
            description = self._mapping.description(operand.value)
            if description is None:
                return {space: self._mapping.literal(operand.value)}
            self._cells[operand] = {space: self._join_row(space)[1]}
            self.add(tuple(Fact(name, (operand, Const(value))) for name, value in description))
        return self._cells[operand]

    def row(self, space: Space, identity: Sql) -> str:
        """The alias of the row that has an identity, which is joined now if it has none yet."""
        if (space, identity) not in self._rows:
            self._rows[space, identity], own = self._join_row(space)
            self.clauses.require(sql.equal(own, identity))
        return self._rows[space, identity]

    def _add(self, step: Step) -> None:
        match step:
            case Fact(predicate, arguments):
                self._join_sources(self._mapping.sources(predicate), arguments)
            case AnyEntity(variable):
                self._join_sources(self._mapping.entity_sources(), (variable,))
            case Alias(variable, operand):
                self._cells[variable] = self.cell(operand)
            case Condition(formula):
                self.clauses.require(condition(formula, self.cell))
            case Defined(variable):
                self.clauses.require(*map(sql.is_given, self.cell(variable).values()))
            case Absent(steps):
                inner = self._inner()
                inner._cells, inner._rows = dict(self._cells), dict(self._rows)
                found = inner.add(steps).clauses.select([sql.literal(1)])
                self.clauses.require(exp.Not(this=exp.Exists(this=found)))
            case Choice(columns, branches):
                self._join_union([self._inner().add(steps) for steps in branches], columns, columns)
            case Aggregate():
                self._join_aggregate(step)

    def _possible(self, sources: Iterable[Source], arguments: Sequence[Operand]) -> list[Source]:
        def allows(operand: Operand, space: Space) -> bool:
            if isinstance(operand, Const):
                return space == self._mapping.space_of(operand.value)
            return space in self._cells.get(operand, self._spaces.get(operand, {space}))

        return [s for s in sources if all(map(allows, arguments, (p.space for p in s.places)))]

    def _join_sources(self, sources: Iterable[Source], arguments: Sequence[Operand]) -> None:
        sources = self._possible(sources, arguments)
        if len(sources) == 1:
            self._join_source(sources[0], arguments)
            return
        columns, branches = [fresh() for _ in arguments], [self._inner() for _ in sources]
        for branch, source in zip(branches, sources, strict=True):
            branch._join_source(source, columns)
        self._join_union(branches, columns, arguments)

    def _join_source(self, source: Source, arguments: Sequence[Operand]) -> None:
        subject, known = source.places[0], self._known(arguments[0])
        if subject.value is None and not subject.link and known:
            alias = self.row(subject.space, known[subject.space])
            is_placed = True
        else:
            alias = self._join_table(source.table)
            is_placed = False
        member = None
        if source.members:
            member = self._names.new("member")
            self.clauses.join(sql.in_row(source.members, alias).as_(member, quoted=True))
        tests = [sql.in_row(test, alias, member) for test in source.conditions]
        for place, operand in list(zip(source.places, arguments, strict=True))[is_placed:]:
            if place.link:
                target, value = self._join_row(place.space)
                pairs = (
                    (sql.in_row(a, alias, member), sql.in_row(b, target)) for a, b in place.link
                )
                self.clauses.require(*(sql.equal(*pair) for pair in pairs))
            elif place.value is None:
                value = sql.in_row(self._mapping.identity(source.table), alias)
                self._rows[place.space, value] = alias
            else:
                value = sql.in_row(place.value, alias, member)
            self._bind(operand, {place.space: value})
        self.clauses.require(*tests)

    def _join_union(
        self, branches: Sequence["Select"], columns: Sequence[Free], operands: Sequence[Operand]
    ) -> None:
        cells: dict[Free, Cell] = {variable: {} for variable in columns}
        if branches:
            alias = self._names.new("either")
            rows = [[branch.cell(column) for column in columns] for branch in branches]
            headers = _headers([{s for row in rows for s in row[at]} for at in range(len(columns))])
            parts: list[exp.Query] = [
                b.clauses.select(b._columns(headers, row))
                for b, row in zip(branches, rows, strict=True)
            ]
            self.clauses.join(reduce(exp.union, parts).subquery(alias, copy=False))
            cells = dict(zip(columns, _cells(headers, alias), strict=True))
        else:
            self.clauses.require(exp.false())
        for operand, variable in zip(operands, columns, strict=True):
            self._bind(operand, cells[variable])

    def _join_aggregate(self, step: Aggregate) -> None:
        query, keys, space = self.aggregate(step)
        if not step.keys:
            self._cells[step.result] = {space: query.subquery(copy=False)}
            return
        alias = self._names.new(f"{step.function}_of")
        tests = [
            comparison("=", inner, self.cell(key))
            for key, inner in zip(step.keys, _cells(keys, alias), strict=True)
        ]
        result: Sql = sql.column(step.function, alias)
        if step.function in TOTALS:
            self.clauses.join(query.subquery(alias, copy=False), optional_on=tests)
            result = sql.first_given(result, sql.literal(0))
        else:
            self.clauses.join(query.subquery(alias, copy=False))
            self.clauses.require(*tests)
        self._cells[step.result] = {space: result}

    def aggregate(self, step: Aggregate) -> tuple[exp.Select, list[dict[Space, str]], Space]:
        """The query, the headers of its keys, and the space of the result, its last column."""
        inner = self._inner().add(step.steps)
        cells = [inner.cell(variable) for variable in (*step.keys, *step.columns)]
        space = _NUMBER if step.function == "count" else _value_space(step.function, cells[-1])
        if step.function != "count":
            cells[-1] = inner._restricted(cells[-1], space)
        headers, clauses = _headers(cells), inner.clauses
        width = len(step.keys)
        is_direct = (
            step.function in ("count", "min", "max")
            and not step.window
            and all(len(cell) == 1 for cell in cells)
            and all(isinstance(v, exp.Column) for cell in cells[:width] for v in cell.values())
        )
        if not is_direct:
            clauses, cells = inner._distinct_rows(headers, cells, space, step.window)
        result: Sql
        if step.function != "count":
            result = _FUNCTIONS[step.function](this=cells[-1][space].copy())
        elif is_direct and step.columns:
            result = exp.Count(
                this=exp.Distinct(expressions=[v.copy() for v in cells[-1].values()])
            )
        else:
            result = exp.Count(this=exp.Star())
        if step.function == "sum" and not step.keys:
            result = sql.first_given(result, sql.literal(0))
        keys = inner._columns(headers[:width], cells[:width]) if any(headers[:width]) else []
        query = clauses.select([*keys, result.as_(sql.identifier(step.function))])
        grouping = [value.copy() for cell in cells[:width] for value in cell.values()]
        return query.group_by(*grouping, copy=False), headers[:width], space

    def _restricted(self, cell: Cell, space: Space) -> Cell:
        """Keep the rows in which a value lies in one space."""
        if space not in cell:
            self.clauses.require(exp.false())
        elif len(cell) > 1:
            self.clauses.require(sql.is_given(cell[space]))
        return {space: cell.get(space) or self._mapping.null(space)}

    def _distinct_rows(
        self, headers: _Headers, cells: Sequence[Cell], space: Space, window: Window | None
    ) -> tuple[Clauses, list[Cell]]:
        """A subquery of the rows to aggregate, and its cells. `space` is that of the last."""
        rows = self.clauses.select(self._columns(headers, cells)).distinct(copy=False)
        if window:
            order = exp.Ordered(this=sql.column(headers[-1][space]), desc=window.descending)
            rows = rows.order_by(order, copy=False).limit(window.limit, copy=False)
            rows = rows.offset(window.offset, copy=False) if window.offset else rows
        clauses, alias = Clauses(), self._names.new("found")
        clauses.join(rows.subquery(alias, copy=False))
        return clauses, _cells(headers, alias)

    def _columns(self, headers: _Headers, cells: Sequence[Cell]) -> list[Sql]:
        columns = [
            (cell.get(space) or self._mapping.null(space)).as_(sql.identifier(name))
            for names, cell in zip(headers, cells, strict=True)
            for space, name in names.items()
        ]
        return [*columns] or [sql.literal(1)]

    def _known(self, operand: Operand) -> Cell | None:
        return self.cell(operand) if isinstance(operand, Const) else self._cells.get(operand)

    def _bind(self, operand: Operand, cell: Cell) -> None:
        if (known := self._known(operand)) is None:
            self._cells[operand] = cell
        else:
            self.clauses.require(comparison("=", cell, known))

    def _join_table(self, table: str) -> str:
        alias = self._names.new(table)
        self.clauses.join(self._mapping.table(table).as_(alias, quoted=True))
        return alias

    def _join_row(self, space: Space) -> tuple[str, Sql]:
        alias = self._join_table(space.table)
        identity = sql.in_row(self._mapping.identity(space.table), alias)
        self._rows[space, identity] = alias
        return alias, identity

    def _inner(self) -> "Select":
        return Select(self._mapping, self._names)


def _value_space(function: str, cell: Cell) -> Space:
    kinds = ORDERED_KINDS if function in ("min", "max") else {Kind.NUMBER}
    space, *others = [space for space in cell if space.kind in kinds] or [_NUMBER]
    if others:
        raise InexpressibleError(f"it ranks a {space.kind} against a {others[0].kind}")
    return space


def _headers(columns: Sequence[Iterable[Space]]) -> list[dict[Space, str]]:
    """What a subquery calls the parts of each of its values."""
    names = NameSupply()
    return [{s: names.new(s.table or s.kind) for s in sorted(spaces)} for spaces in columns]


def _cells(headers: _Headers, alias: str) -> list[Cell]:
    return [{space: sql.column(name, alias) for space, name in h.items()} for h in headers]
