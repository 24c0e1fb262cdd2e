"""Reads SPARQL queries that ask for one column, one aggregate, or yes or no."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from hybridsp.errors import FormError
from hybridsp.logic.operators import TRUE, conjoin, op, superlative
from hybridsp.logic.terms import Const, Term, apply, fresh, lam, substitute
from hybridsp.notation.names import Names
from hybridsp.notation.parsing import parse
from hybridsp.notation.reading import Reading
from hybridsp.notation.sparql.filters import Expressions, is_aggregate
from hybridsp.notation.sparql.meanings import Meanings
from hybridsp.notation.sparql.patterns import Pattern, Patterns
from hybridsp.notation.sparql.words import AGGREGATE_WORDS
from hybridsp.notation.syntax import MAX_LENGTH, Node, Place

# The first branches pass over comments, strings, IRIs, variables and prefixed names.
_UNSUPPORTED = re.compile(
    r"""\#.*|"[^"\n]*"|'[^'\n]*'|<[^<>\s]*>|[?$:][\w.-]*|\b(OPTIONAL|MINUS|GRAPH|SERVICE|"""
    r"FROM|CONSTRUCT|DESCRIBE|INSERT|DELETE|LOAD|CLEAR|DROP|UNDEF)\b(?!:)",
    re.IGNORECASE,
)


def read(text: str, names: Names) -> Term:
    *declarations, query = _parse(text).children
    meanings = Meanings(Reading(names, query.place), declarations)
    if query.kind == "ask":
        form = Patterns(meanings, _subquery).group(query.children[0]).closed()
    else:
        form = _Select(query, meanings, is_outermost=True).meaning()
    return meanings.reading.question(meanings.settle(form))


def _parse(text: str) -> Node:
    try:
        return parse(text, "sparql")
    except FormError:
        for found in _UNSUPPORTED.finditer(text) if len(text) <= MAX_LENGTH else ():
            if found[1]:
                place = Place(text, found.start())
                raise place.error(f"{found[1].upper()} is not supported") from None
        raise


def _subquery(node: Node, outer: Patterns) -> Pattern:
    clauses = {child.kind: child for child in node.children}
    if len(clauses["projection"].children) > 1:
        return _projected(clauses, outer)
    select = _Select(node, outer.meanings, is_outermost=False)
    meaning, column = select.meaning(), select.column
    if column.kind == "VARIABLE":
        variable = outer.variable(column)
        return Pattern.of(apply(meaning, variable), variable, repeats=select.repeats)
    if column.kind != "alias":
        raise column.place.error("an aggregate in a subquery needs a name, as in (MAX(?x) AS ?m)")
    variable = outer.variable(column.children[1])
    return Pattern.of(op("=", variable, meaning), variable)


def _projected(clauses: Mapping[str, Node], outer: Patterns) -> Pattern:
    """A subquery of several columns."""
    columns = clauses["projection"].children
    is_plain = clauses.keys() <= {"DISTINCT", "projection", "group"}
    if not is_plain or any(column.kind != "VARIABLE" for column in columns):
        raise columns[1].place.error("a subquery of several columns can only select variables")
    patterns = Patterns(outer.meanings, _subquery)
    where = patterns.group(clauses["group"])
    kept = {patterns.bound(where, column): outer.variable(column) for column in columns}
    repeats = "DISTINCT" not in clauses and (where.repeats or len(where.variables) > len(kept))
    return Pattern.of(substitute(where.closed(*kept), kept), *kept.values(), repeats=repeats)


class _Select:
    def __init__(self, node: Node, meanings: Meanings, *, is_outermost: bool) -> None:
        self._clauses: Mapping[str, Node] = {child.kind: child for child in node.children}
        self.column = _only_column(self._clauses["projection"], self._clauses["group"])
        uses = sum(variable.text == self.column.text for variable in _variables(node))
        shown = self.column.text if is_outermost and uses == 2 else ""
        self._patterns = Patterns(meanings, _subquery, shown)
        self._where = self._patterns.group(self._clauses["group"])

    @property
    def repeats(self) -> bool:
        """Whether a value may be given more than once."""
        is_distinct = "DISTINCT" in self._clauses or "group_by" in self._clauses
        return not is_distinct and (self._where.repeats or len(self._where.variables) > 1)

    def meaning(self) -> Term:
        if self.column.kind != "VARIABLE":
            return self._single_value()
        member, degree = self._patterns.bound(self._where, self.column), fresh()
        if "group_by" in self._clauses:
            pattern, expressions = self._groups(member)
        elif having := self._clauses.get("having"):
            raise having.place.error("HAVING needs GROUP BY")
        else:
            pattern, expressions = self._where, self._patterns.expressions(self._where)
        if not (ranking := self._ranking()):
            return lam(member, pattern.closed(member))
        operator, key, rank = ranking
        measured = replace(pattern, parts=(*pattern.parts, op("=", degree, expressions.value(key))))
        measure = lam(member, degree, measured.closed(member))
        return superlative(operator, lam(member, TRUE), measure, rank)

    def _single_value(self) -> Term:
        call = self.column.children[0] if self.column.kind == "alias" else self.column
        match call.children:  # a sum of nothing is zero already
            case name, Node("call", children=(inner, *_)) as total, Node(text="0") if (
                name.text.lower() == "coalesce" and inner.text.lower() == "sum"
            ):
                call = total
        if not is_aggregate(call):
            raise call.place.error("only a variable, COUNT, SUM, AVG, MIN or MAX can be selected")
        for kind in ("group_by", "having", "offset"):
            if clause := self._clauses.get(kind):
                raise clause.place.error("this clause is not supported with a selected aggregate")
        self._number("limit", least=1)
        return self._aggregate(call)

    def _groups(self, member: Term) -> tuple[Pattern, Expressions]:
        """The groups that pass HAVING, and the reader of expressions about them."""
        grouping = self._clauses["group_by"]
        if [self._patterns.variable(key) for key in grouping.children] != [member]:
            raise grouping.place.error("GROUP BY must name just the selected variable")
        groups = Pattern.of(self._where.closed(member), member)
        aggregate = partial(self._aggregate, group=member)
        expressions = replace(self._patterns.expressions(groups), aggregate=aggregate)
        tests = self._clauses["having"].children if "having" in self._clauses else ()
        passing = conjoin([*groups.parts, *map(expressions.formula, tests)])
        return Pattern.of(passing, member), expressions

    def _aggregate(self, call: Node, group: Term | None = None) -> Term:
        name, *arguments = call.children
        operator = AGGREGATE_WORDS[name.text.lower()]
        is_distinct = bool(arguments) and arguments[0].kind == "DISTINCT"
        if len(arguments := arguments[is_distinct:]) != 1:
            raise name.place.error(f"{name.text} takes one variable")
        where, kept = self._where, () if group is None else (group,)
        variables = [variable for variable in where.variables if variable != group]
        of_rows = arguments[0].kind == "STAR" and operator == "count"
        value = None if of_rows else self._patterns.expressions(where).value(arguments[0])
        if value is not None and value not in variables:
            raise arguments[0].place.error("expected a variable that is not grouped")
        if value is not None and (is_distinct or operator in ("min", "max")):
            return op(operator, lam(value, where.closed(value, *kept)))
        if where.repeats:
            raise name.place.error(
                "the same row may occur twice here, which cannot be counted; "
                f"write {name.text}(DISTINCT ?variable)"
            )
        if operator == "count" and len(variables) == 1:
            return op("count", lam(*variables, conjoin(where.parts)))
        # An aggregate is over distinct rows, so every variable gets a place in the relation.
        parts = where.parts
        if value is None or operator == "count":
            operator, value = "sum", fresh()
            parts += (op("=", value, Const(1)),)
        return op(operator, lam(*(v for v in variables if v != value), value, conjoin(parts)))

    def _ranking(self) -> tuple[str, Node, int] | None:
        """The superlative, its key and its rank. With no LIMIT, order means nothing to a set."""
        limit, offset = self._number("limit", least=1), self._number("offset", least=0) or 0
        if limit is None and not offset:
            return None
        slicing = self._clauses.get("limit") or self._clauses["offset"]
        if "order_by" not in self._clauses:
            raise slicing.place.error("without ORDER BY, this keeps arbitrary answers")
        key, *others = self._clauses["order_by"].children
        if others:
            raise others[0].place.error("ORDER BY with a LIMIT takes one key")
        if limit is None or (offset and limit > 1):
            raise slicing.place.error("OFFSET is supported only with LIMIT 1")
        is_descending = key.kind == "descending"
        key = key.children[0] if key.kind in ("ascending", "descending") else key
        if limit > 1:
            return "top" if is_descending else "bottom", key, limit
        return "argmax" if is_descending else "argmin", key, offset + 1

    def _number(self, kind: str, *, least: int) -> int | None:
        if kind not in self._clauses:
            return None
        (number,) = self._clauses[kind].children
        if not re.fullmatch(r"\d{1,18}", number.text) or int(number.text) < least:
            raise number.place.error(f"{kind.upper()} takes a whole number from {least} up")
        return int(number.text)


def _only_column(projection: Node, where: Node) -> Node:
    columns = list(projection.children)
    if columns[0].kind == "STAR":
        named = (node for node in _variables(where) if not node.text.startswith("_:"))
        columns = list({node.text[1:]: node for node in named}.values())
    if len(columns) != 1:
        raise projection.place.error("an answer has one column, so select just one variable")
    return columns[0]


def _variables(node: Node) -> Iterator[Node]:
    if node.kind == "VARIABLE":
        yield node
    for child in node.children:
        yield from _variables(child)
