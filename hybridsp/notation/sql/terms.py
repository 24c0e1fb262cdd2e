"""Names and values in SQL. sqlglot quotes and escapes each one."""

from collections.abc import Iterable
from datetime import date, time

from sqlglot import exp

from hybridsp.errors import InexpressibleError
from hybridsp.logic.values import Entity, Value

Sql = exp.Expr


def identifier(name: str) -> exp.Identifier:
    return exp.to_identifier(_checked(name), quoted=True)


def column(name: str, alias: str | None = None) -> exp.Column:
    return exp.Column(this=identifier(name), table=identifier(alias) if alias else None)


def table(name: str, schema: str | None = None) -> exp.Table:
    return exp.Table(this=identifier(name), db=identifier(schema) if schema else None)


def literal(value: Value) -> Sql:
    """An entity is its id, and a date or time its ISO text."""
    if isinstance(value, bool):
        return exp.Boolean(this=value)
    if isinstance(value, int | float):
        return exp.Literal.number(repr(value))
    if isinstance(value, date | time):
        return exp.Literal.string(value.isoformat())
    return exp.Literal.string(_checked(value.id if isinstance(value, Entity) else value))


def members(cell: Sql, separator: str) -> Sql:
    """SQLite cannot split text, but it can list a JSON array."""
    if any(char.isalnum() or char in '"\\' or char < " " for char in separator):
        raise InexpressibleError(f"a query cannot split a list at {separator!r}")
    items = exp.func("REPLACE", exp.func("JSON_QUOTE", cell), literal(separator), literal('","'))
    return exp.Table(this=exp.func("JSON_EACH", joined(literal("["), items, literal("]"))))


def member() -> Sql:
    return exp.Placeholder()


def in_row(expression: Sql, alias: str, members_alias: str | None = None) -> Sql:
    """An expression over a table's columns, for one row of that table."""
    expression = expression.copy()
    for part in expression.find_all(exp.Column):
        part.set("table", identifier(alias))
    if members_alias is None:
        return expression
    return expression.transform(
        lambda part: column("value", members_alias) if part == member() else part, copy=False
    )


def equal(left: Sql, right: Sql) -> Sql:
    return exp.EQ(this=left.copy(), expression=right.copy())


def is_given(value: Sql) -> Sql:
    return exp.Is(this=value.copy(), expression=exp.Not(this=exp.null()))


def is_among(value: Sql, choices: Iterable[Value]) -> Sql:
    return exp.In(this=value.copy(), expressions=list(map(literal, choices)))


def first_given(*values: Sql) -> Sql:
    first, *others = (value.copy() for value in values)
    return exp.Coalesce(this=first, expressions=others) if others else first


def joined(*parts: Sql) -> Sql:
    """The texts one after another; NULL if any is."""
    text, *others = (part.copy() for part in parts)
    for part in others:
        text = exp.DPipe(this=text, expression=part)
    return text


def as_text(value: Sql) -> Sql:
    return exp.cast(value, "TEXT")


def _checked(text: str) -> str:
    if "\0" in text or any("\ud800" <= char <= "\udfff" for char in text):
        raise InexpressibleError(f"{text!r} holds a character that a query cannot")
    return text
