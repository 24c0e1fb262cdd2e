"""The meanings of the words that the Prolog and FunQL readers share."""

from hybridsp.logic.operators import TRUE, conjoin, exists, one_of, op, superlative
from hybridsp.logic.terms import Const, Free, Term, fresh, lam
from hybridsp.notation.geoquery.words import (
    ANY,
    COMPARATIVE_WORDS,
    ID_SUFFIX,
    NOT_NAMES,
    ORDERING_WORDS,
    identified,
)
from hybridsp.notation.names import Reference
from hybridsp.notation.reading import Reading, within_limits
from hybridsp.notation.shapes import split_on
from hybridsp.notation.syntax import Node, count_arguments
from hybridsp.notation.tokens import read_literal


class GeoReading(Reading):
    def is_constant(self, node: Node) -> bool:
        """Whether a node is a literal, a name, or a typed name such as `stateid(texas)`."""
        if node.kind != "call":
            return node.kind in ("NAME", "QUOTED", "NUMBER", "DATE", "TIME")
        functor, name, *_ = node.children
        is_name = name.kind in ("NAME", "QUOTED") and name.word not in NOT_NAMES
        return is_name and functor.text.endswith(ID_SUFFIX)

    def constants(self, node: Node) -> list[Term]:
        """What a constant matches, which for `cityid(name, _)` may be several things."""
        if (literal := read_literal(node)) is not None:
            return [Const(literal)]
        if not self.is_constant(node):
            raise node.place.error("expected a variable or a constant, such as stateid(texas)")
        if node.kind != "call":
            return [self.constant(Reference(node.text), node.place)]
        functor, name, *regions = node.children
        count_arguments(functor, 1 + len(regions), 1, 2)
        reference = Reference(name.text, functor.text.removesuffix(ID_SUFFIX))
        if not regions:
            return [self.constant(reference, name.place)]
        region = ANY if regions[0].kind == "VARIABLE" else regions[0].text
        matches = identified(self.names, reference, region)
        if not matches:
            self.constant(reference, name.place)
            self.constant(Reference(region), regions[0].place)
        return list(map(Const, matches))

    def equals(self, value: Term, constant: Node) -> Term:
        return self.note(one_of(value, self.constants(constant)), constant.place)

    def relates(self, name: Node, *values: Term) -> Term:
        """A predicate of the knowledge base or, where it has none so named, a comparison."""
        if len(values) != 2 or self.names.has(name.text, 2):
            return self.atom(name, *values)
        if name.word in ORDERING_WORDS:
            return self.note(op(ORDERING_WORDS[name.word], *values), name.place)
        if name.word in COMPARATIVE_WORDS:
            order, measure = COMPARATIVE_WORDS[name.word]
            degrees = fresh(), fresh()
            measured = [
                self.measure(name, measure, *pair) for pair in zip(values, degrees, strict=True)
            ]
            return exists(*degrees, conjoin([*measured, op(order, *degrees)]))
        return self.atom(name, *values)

    def measure(self, word: Node, measure: str, member: Term, degree: Term) -> Term:
        """The atom for the measure that a word such as `largest` implies."""
        if self.names.schema and not self.names.has(measure, 2):
            raise word.place.error(f"{word.text} goes by {measure}, which the knowledge base lacks")
        return self.atom(word._replace(text=measure), member, degree)


def best(operator: str, member: Free, degree: Free, formula: Term) -> Term:
    """The members that have the best degree under a formula."""
    return superlative(operator, lam(member, TRUE), lam(member, degree, formula))


def best_by_count(operator: str, member: Free, counted: Free, formula: Term) -> Term:
    """`most` and `fewest`. Only a member with something to count can have the fewest."""
    conditions, link = split_on(counted, within_limits(formula))
    if operator == "argmin":
        conditions = op("and", conditions, exists(counted, link))
    degree = fresh()
    measure = lam(member, degree, op("=", degree, op("count", lam(counted, link))))
    return superlative(operator, lam(member, conditions), measure)
