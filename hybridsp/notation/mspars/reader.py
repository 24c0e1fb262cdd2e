"""Reads the lambda forms of MSParS (Duan 2019)."""

import re
from collections.abc import Mapping

from hybridsp.errors import FormError, IllTypedError
from hybridsp.logic.operators import EXTREMES, exists, op
from hybridsp.logic.terms import Const, Term, apply, fresh, lam
from hybridsp.logic.typecheck import is_rank, type_of
from hybridsp.logic.types import INDIVIDUAL, PAIRS, SET, TRUTH, Type, describe
from hybridsp.notation.mspars.words import (
    COMPARATIVE_WORDS,
    REVERSED,
    SUPERLATIVE_WORDS,
    extreme,
    meaning_of,
)
from hybridsp.notation.names import Names, Reference
from hybridsp.notation.parsing import parse
from hybridsp.notation.reading import Reading
from hybridsp.notation.syntax import Node, count_arguments

_Scope = Mapping[str, Term]
_CRAMPED = re.compile(r"(?<!\S)\([a-z]|\)\)|\?\w\)")


def read(text: str, names: Names) -> Term:
    try:
        root = parse(text, "mspars")
    except FormError as error:
        if not _CRAMPED.search(text):
            raise
        raise FormError(f"{error}\nIn mspars, each parenthesis needs spaces around it.") from None
    reading = Reading(names, root.place)
    return reading.question(_Reader(reading).term(root, {}))


class _Reader:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading

    def term(self, node: Node, scope: _Scope) -> Term:
        match node.kind, node.children:
            case "VARIABLE", _:
                if node.text not in scope:
                    raise node.place.error(f"no lambda or exist binds {node.text}")
                return scope[node.text]
            case "NAME", _:
                meaning = meaning_of(node.text, self._reading.names)
                if isinstance(meaning, Reference):
                    return self._reading.constant(meaning, node.place)
                return Const(meaning)
            case "lambda", (name, body):
                variable = fresh()
                return lam(variable, self.term(body, {**scope, name.text: variable}))
            case "exists", (name, body):
                variable = fresh()
                return exists(variable, self._typed(body, TRUTH, {**scope, name.text: variable}))
            case "count" | "sum", (members,):
                return op(node.kind, self._typed(members, SET, scope))
            case "and" | "or", parts:
                return op(node.kind, *(self._typed(part, TRUTH, scope) for part in parts))
        head, *arguments = node.children
        return self._reading.note(self._call(head, arguments, scope), node.place)

    def _typed(self, node: Node, wanted: Type, scope: _Scope) -> Term:
        term = self.term(node, scope)
        if (found := type_of(term)) != wanted:
            message = f"expected {describe(wanted)}, not {describe(found)}"
            raise node.place.error(message, IllTypedError)
        return term

    def _call(self, head: Node, arguments: list[Node], scope: _Scope) -> Term:
        if head.text in (*SUPERLATIVE_WORDS, *COMPARATIVE_WORDS, *EXTREMES):
            return self._by_degree(head, arguments, scope)
        if head.text == "isa":
            count_arguments(head, len(arguments), 2)
            member, name = arguments
            if name.kind != "NAME":
                raise name.place.error("expected the name of a type")
            return self._atom(name, self._typed(member, INDIVIDUAL, scope))
        values = [self._typed(argument, INDIVIDUAL, scope) for argument in arguments]
        if head.text == "equal":
            count_arguments(head, len(values), 2)
            return op("=", *values)
        if head.text.startswith(REVERSED) and len(values) == 2:
            return self._atom(head._replace(text=head.text.removeprefix(REVERSED)), *values[::-1])
        return self._atom(head, *values)

    def _atom(self, name: Node, *arguments: Term) -> Term:
        """A knowledge base names a predicate without its namespace, such as `mso:`."""
        names = self._reading.names
        if names.schema and not names.predicates(name.text):
            name = name._replace(text=name.text.split(":", 1)[-1])
        return self._reading.atom(name, *arguments)

    def _by_degree(self, head: Node, arguments: list[Node], scope: _Scope) -> Term:
        """A superlative or a comparative: a set, its measure, and a rank or a bound."""
        count_arguments(head, len(arguments), 3)
        # A bound is never a name, so this is a minus sign that the tokeniser set apart.
        arguments[2] = arguments[2]._replace(text=re.sub(r"^-_(?=\d)", "-", arguments[2].text))
        members = self._typed(arguments[0], SET, scope)
        measure = self._typed(arguments[1], PAIRS, scope)
        value = self._typed(arguments[2], INDIVIDUAL, scope)
        if head.text in COMPARATIVE_WORDS:
            member, degree = fresh(), fresh()
            comparison = op(COMPARATIVE_WORDS[head.text], degree, value)
            beyond = exists(degree, op("and", apply(measure, member, degree), comparison))
            return lam(member, op("and", apply(members, member), beyond))
        if not is_rank(value):
            message = f"the rank of {head.text} must be a whole number from 1 up"
            raise arguments[2].place.error(message, IllTypedError)
        if head.text in EXTREMES:
            return extreme(head.text, members, measure, value)
        return op(head.text, members, measure, value)
