"""Syntax that waits to be elaborated, so that arguments can be passed unevaluated."""

from collections.abc import Mapping
from typing import NamedTuple

from hybridsp.logic.operators import (
    CUTOFFS,
)
from hybridsp.logic.terms import Term
from hybridsp.notation.lambda_calculus.words import OPERATOR_WORDS
from hybridsp.notation.syntax import Node, count_arguments


class Closure(NamedTuple):
    """A piece of syntax, with the meanings of the variables around it."""

    node: Node
    scope: Mapping[str, "Item"]

    @property
    def parts(self) -> list["Closure"]:
        return [Closure(child, self.scope) for child in self.node.children]

    @property
    def operator(self) -> str:
        """The operator word that this calls, if any."""
        if self.node.kind != "call" or self.node.children[0].text in self.scope:
            return ""
        word = self.node.children[0].word
        if word in CUTOFFS and len(self.node.children) != 4:  # a column may be called "top"
            return ""
        return word if word in OPERATOR_WORDS else ""

    def arguments(self, *allowed: int) -> list["Closure"]:
        """Those of a call, which must have one of these numbers of them."""
        name, *arguments = self.parts
        count_arguments(name.node, len(arguments), *allowed)
        return arguments

    def bind(self, meaning: "Item") -> "Closure":
        """What is left of a binder once its first variable has a meaning."""
        variable, *rest = self.node.children
        node = self.node._replace(children=tuple(rest)) if len(rest) > 1 else rest[0]
        return Closure(node, {**self.scope, variable.text: meaning})


Item = Closure | Term
