"""Reads FunQL, in which each term denotes a set, as the formula for being in that set."""

from typing import NamedTuple

from hybridsp.logic.operators import TRUE, conjoin, disjoin, exists, op
from hybridsp.logic.terms import Free, Term, apply, fresh, lam
from hybridsp.notation.geoquery.reading import GeoReading, best, best_by_count
from hybridsp.notation.geoquery.words import (
    COUNTING_WORDS,
    EXTREME_OF,
    FUNQL_MEASURES,
    FUNQL_ONE,
    FUNQL_SUFFIXES,
    FUNQL_WORDS,
    RELATION_WORDS,
    SUPERLATIVE_WORDS,
    is_own_degree,
)
from hybridsp.notation.names import Names
from hybridsp.notation.parsing import parse
from hybridsp.notation.syntax import Node, count_arguments


def read(text: str, names: Names) -> Term:
    query, answer = parse(text, "funql"), fresh()
    reader = _Reader(GeoReading(names, query.place))
    return reader.reading.question(lam(answer, reader.contains(query, answer)))


class _Step(NamedTuple):
    """`r_1(X)` or `r_2(X)`: one step along a relation from the members of X."""

    relation: Node
    from_first: bool
    source: Node


class _Reader:
    def __init__(self, reading: GeoReading) -> None:
        self.reading = reading

    def contains(self, node: Node, member: Free) -> Term:
        if node.word == "all":
            return TRUE
        if self._is_constant(node):
            return self.reading.equals(member, node)
        functor, *arguments = node.children
        if functor.word in FUNQL_WORDS:
            formula = self._operation(functor, arguments, member)
        elif self._step(node):
            source = fresh()
            formula = exists(source, self._pairs(node, member, source))
        else:
            formula = op("and", self._test(node, member), self.contains(arguments[0], member))
        return self.reading.note(formula, node.place)

    def _is_constant(self, node: Node) -> bool:
        is_class = bool(node.children) and self.reading.names.has(node.children[0].text, 1)
        return self.reading.is_constant(node) and not (is_class and len(node.children) == 2)

    def _test(self, node: Node, member: Free) -> Term:
        functor, *arguments = node.children
        atom = self.reading.atom(functor, member)
        count_arguments(functor, len(arguments), 1)
        return atom

    def _operation(self, functor: Node, arguments: list[Node], member: Free) -> Term:
        word = functor.word
        if word in ("intersection", "union", "exclude"):
            count_arguments(functor, len(arguments), 2)
            first, second = (self.contains(argument, member) for argument in arguments)
            both = [first, op("not", second) if word == "exclude" else second]
            return disjoin(both) if word == "union" else conjoin(both)
        count_arguments(functor, len(arguments), 1)
        (argument,), inner, other = arguments, fresh(), fresh()
        if word in ("answer", "each"):
            return self.contains(argument, member)
        if word in COUNTING_WORDS:
            pairs = self._pairs(argument, inner, other)
            return apply(best_by_count(COUNTING_WORDS[word], inner, other, pairs), member)
        if word in ("count", "sum", "average"):
            return op("=", member, op(word, self._table(argument, keyed=word != "count")))
        operator, measure = SUPERLATIVE_WORDS[word.removesuffix(FUNQL_ONE)]
        if word.endswith(FUNQL_ONE):
            return apply(best(operator, inner, other, self._pairs(argument, other, inner)), member)
        formula = self.contains(argument, inner)
        if is_own_degree(inner, formula, self.reading.names):
            return op("=", member, op(EXTREME_OF[operator], self._table(argument, keyed=True)))
        measured = op("and", formula, self.reading.measure(functor, measure, inner, other))
        return apply(best(operator, inner, other, measured), member)

    def _table(self, node: Node, *, keyed: bool) -> Term:
        """A term's values, each with what it came from if asked, so that equal ones all count."""
        key, value = fresh(), fresh()
        if keyed and self._step(node):
            return lam(key, value, self._pairs(node, value, key))
        return lam(value, self.contains(node, value))

    def _pairs(self, node: Node, member: Free, source: Free) -> Term:
        """Being in a term by way of a member of the set that its outermost relation starts from."""
        if step := self._step(node):
            ends = (source, member) if step.from_first else (member, source)
            link = self.reading.relates(step.relation, *ends)
            return op("and", link, self.contains(step.source, source))
        if node.kind == "call" and not self._is_constant(node):
            functor, *arguments = node.children
            if functor.word == "intersection" and len(arguments) == 2:
                rest = self._pairs(arguments[1], member, source)
                return op("and", self.contains(arguments[0], member), rest)
            if functor.word not in FUNQL_WORDS:
                rest = self._pairs(arguments[0], member, source)
                return op("and", self._test(node, member), rest)
        raise node.place.error("expected a relation to measure by, such as population_1(...)")

    def _step(self, node: Node) -> _Step | None:
        if node.kind != "call" or self._is_constant(node):
            return None
        (functor, *arguments), names = node.children, self.reading.names
        if functor.word in FUNQL_WORDS or names.has(functor.text, 1):
            return None
        if functor.text.endswith(FUNQL_SUFFIXES):
            relation, from_first = functor._replace(text=functor.text[:-2]), functor.text[-1] == "1"
        elif functor.word in (*RELATION_WORDS, *FUNQL_MEASURES) or names.has(functor.text, 2):
            relation, from_first = functor, functor.word not in RELATION_WORDS
        else:
            return None
        count_arguments(functor, len(arguments), 1)
        return _Step(relation, from_first, arguments[0])
