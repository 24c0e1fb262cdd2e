"""Writes a form as an SQL query over the tables that its facts came from."""

from typing import NamedTuple

from sqlglot import exp

from hybridsp.logic.terms import Term
from hybridsp.logic.values import Kind
from hybridsp.notation.names import Names
from hybridsp.notation.queries.naming import NameSupply
from hybridsp.notation.queries.planner import plan
from hybridsp.notation.sql import terms as sql
from hybridsp.notation.sql.choice import sql_mapping
from hybridsp.notation.sql.mapping import Space, SqlMapping
from hybridsp.notation.sql.select import Select
from hybridsp.notation.sql.terms import Sql

_ANSWER, _NAMED = "answer", "named"


class Query(NamedTuple):
    select: exp.Select
    spaces: list[Space]
    """A column for each, as answers show it; a row's identity stands before its label."""


def write(form: Term, names: Names) -> str:
    mapping = sql_mapping(names)
    query, spaces = select(form, mapping, identified=False)
    columns = [column.unalias() for column in query.expressions]
    if len({space.kind for space in spaces}) > 1 and mapping.dialect == "postgres":
        columns = list(map(sql.as_text, columns))
    query.set("expressions", [sql.first_given(*columns).as_(_ANSWER)])
    return query.sql(mapping.dialect, pretty=True, copy=False)


def select(form: Term, mapping: SqlMapping, *, identified: bool) -> Query:
    """Unless rows are `identified`, they are only shown by their labels."""
    steps, answers = planned = plan(form, mapping.schema, mapping.views)
    scope = Select(mapping, NameSupply(_NAMED))
    if aggregate := planned.lone_aggregate:
        query, _, space = scope.aggregate(aggregate)
        return Query(query, [space])
    scope.add(steps)
    if not answers:
        found = exp.Exists(this=scope.clauses.select([sql.literal(1)]))
        return Query(exp.Select(expressions=[found]), [Space(Kind.BOOLEAN)])
    (answer,) = answers
    cell = scope.cell(answer) or {Space(Kind.TEXT): exp.null()}
    columns: list[Sql] = []
    for space, value in cell.items():
        if not space.table:
            columns.append(value.copy())
            continue
        label = mapping.label(space.table)
        if len(cell) == 1:
            label = sql.in_row(label, scope.row(space, value))
        else:
            has_identity = sql.equal(sql.in_row(mapping.identity(space.table), _NAMED), value)
            rows = exp.select(sql.in_row(label, _NAMED)).from_(
                mapping.table(space.table).as_(_NAMED)
            )
            label = rows.where(has_identity).subquery()
        columns += [value.copy(), label] if identified else [label]
    return Query(scope.clauses.select(columns).distinct(copy=False), list(cell))
