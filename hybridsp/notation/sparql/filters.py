"""The expressions of SPARQL's FILTER, HAVING and ORDER BY as formulas and values."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from hybridsp.kb.loaders.rdf.vocabulary import XSD
from hybridsp.logic.operators import FALSE, TRUE, disjoin, op
from hybridsp.logic.terms import Const, Term
from hybridsp.notation.sparql.meanings import Meanings
from hybridsp.notation.sparql.words import AGGREGATE_WORDS
from hybridsp.notation.syntax import Node, count_arguments

_CONNECTIVES = {"conjunction": "and", "disjunction": "or", "not": "not"}
_NUMBER_TYPES = ("integer", "int", "long", "decimal", "float", "double")
_DATE_TYPES = ("date", "dateTime", "datetime", "time")
_CASTS = frozenset(XSD + name for name in (*_NUMBER_TYPES, *_DATE_TYPES, "string", "boolean"))
# It keeps one of the translations of a text. The core's values have no language.
_ENGLISH_ONLY = re.compile(
    r"disjunction\(not\(call\(isliteral (\S+)\)\) "
    r"comparison\(call\(lang \1\) = literal\(\)\) "
    r"call\(langmatches call\(lang \1\) literal\(en\)\)\)"
)


@dataclass(frozen=True)
class Expressions:
    """Reads expressions. The callbacks give the parts whose meaning depends on where they stand."""

    meanings: Meanings
    variable: Callable[[Node], Term]
    exists: Callable[[Node], Term]
    aggregate: Callable[[Node], Term] | None = None

    def formula(self, node: Node) -> Term:
        match node.kind, node.children:
            case "disjunction", (Node("not"), _, _) if _ENGLISH_ONLY.fullmatch(_outline(node)):
                return TRUE
            case kind, parts if kind in _CONNECTIVES:
                return op(_CONNECTIVES[kind], *map(self.formula, parts))
            case "exists", (group,):
                return self.exists(group)
            case "not_exists", (group,):
                return op("not", self.exists(group))
            case "comparison", (left, sign, right):
                return self._comparison(sign.text, left, right)
            case "membership" | "exclusion", (member, choices):
                listed = disjoin(self._comparison("=", member, c) for c in choices.children)
                return listed if node.kind == "membership" else op("not", listed)
            case "TRUE" | "FALSE", _:
                return TRUE if node.kind == "TRUE" else FALSE
            case "VARIABLE", _:
                return op("=", self.variable(node), Const(True))
        self.value(node)  # which has the better message for a function
        raise node.place.error("expected a comparison or EXISTS")

    def value(self, node: Node) -> Term:
        match node.kind:
            case "VARIABLE":
                return self.variable(node)
            case "call":
                return self._call(node)
            case "ID" | "NAME" | "NUMBER" | "TRUE" | "FALSE" | "literal":
                return self.meanings.constant(node)
            case "arithmetic":
                raise node.children[1].place.error("arithmetic is not supported")
        raise node.place.error("expected a variable or a constant")

    def _comparison(self, sign: str, left: Node, right: Node) -> Term:
        if left.kind == "arithmetic" and left.children[1].text == "-" and right.text == "0":
            left, _, right = left.children
        comparison = op("=" if sign == "!=" else sign, self.value(left), self.value(right))
        self.meanings.reading.note(comparison, left.place)
        return op("not", comparison) if sign == "!=" else comparison

    def _call(self, call: Node) -> Term:
        """A cast is its argument, since values were given their kinds when they were loaded."""
        name, *arguments = call.children
        if is_aggregate(call):
            if self.aggregate is None:
                raise name.place.error(f"{name.text} needs SELECT or GROUP BY here")
            return self.aggregate(call)
        function = name.text.lower() if name.kind == "FUNCTION" else self.meanings.iri(name)
        if function != "str" and function not in _CASTS:
            raise name.place.error(f"the function {name.text} is not supported")
        count_arguments(name, len(arguments), 1)
        (argument,) = arguments
        if argument.kind == "literal":
            return self.meanings.typed(argument.children[0], function)
        if argument.kind not in ("VARIABLE", "call"):
            raise argument.place.error(f"{name.text} takes a variable or a string here")
        return self.value(argument)


def is_aggregate(node: Node) -> bool:
    return node.kind == "call" and node.children[0].text.lower() in AGGREGATE_WORDS


def _outline(node: Node) -> str:
    if not node.children:
        return node.text if node.kind == "VARIABLE" else node.text.lower()
    return f"{node.kind}({' '.join(map(_outline, node.children))})"
