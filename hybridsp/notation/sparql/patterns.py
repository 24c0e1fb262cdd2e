"""SPARQL's graph patterns as formulas over the variables of one query."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from hybridsp.kb.loaders.rdf.vocabulary import LABEL, TYPE
from hybridsp.logic.operators import conjoin, conjuncts, disjoin, exists, is_op, one_of, op
from hybridsp.logic.terms import Term, fresh
from hybridsp.notation.sparql.filters import Expressions
from hybridsp.notation.sparql.meanings import Meanings
from hybridsp.notation.syntax import Node


@dataclass(frozen=True)
class Pattern:
    parts: tuple[Term, ...] = ()
    """Conjuncts."""
    variables: tuple[Term, ...] = ()
    """Those that some solution binds, in order of appearance."""
    certain: frozenset[Term] = frozenset()
    """Those that every solution binds."""
    repeats: bool = False
    """Whether one solution can occur twice."""

    @classmethod
    def of(cls, formula: Term, *variables: Term, repeats: bool = False) -> "Pattern":
        return cls((formula,), tuple(dict.fromkeys(variables)), frozenset(variables), repeats)

    def closed(self, *kept: Term) -> Term:
        """The formula in which all but some variables are existentially quantified."""
        return _quantified([v for v in self.variables if v not in kept], self.parts)


class Patterns:
    """Reads the patterns of one query. A subquery has variables of its own."""

    def __init__(
        self, meanings: Meanings, subquery: Callable[[Node, "Patterns"], Pattern], shown: str = ""
    ) -> None:
        self.meanings = meanings
        self._subquery = subquery
        self._shown = shown
        """The selected variable, if the query uses it just once."""
        self._variables: dict[str, Term] = defaultdict(fresh)

    def variable(self, node: Node) -> Term:
        return self._variables[node.text.lstrip("?$")]

    def bound(self, pattern: Pattern, node: Node) -> Term:
        """A variable that must have a value."""
        if (variable := self.variable(node)) not in pattern.certain:
            where = "every branch of the UNION" if variable in pattern.variables else "its group"
            raise node.place.error(f"{node.text} is not bound by a pattern in {where}")
        return variable

    def expressions(self, pattern: Pattern) -> Expressions:
        """The reader of expressions about a pattern's solutions."""
        return Expressions(
            self.meanings, partial(self.bound, pattern), partial(self._exists, pattern)
        )

    def group(self, node: Node, outer: Pattern | None = None) -> Pattern:
        """`outer` is the pattern whose solution an enclosing EXISTS tests."""
        pattern, filters = Pattern(), list[Node]()
        for child in node.children:
            if child.kind == "filter":  # it applies to the whole group, wherever it stands
                filters += child.children
            elif child.kind == "bind":
                pattern = _joined([pattern, self._bind(child.children[0], pattern)])
            else:
                pattern = _joined([pattern, self._element(child, outer)])
        expressions = self.expressions(_joined([pattern, outer]) if outer else pattern)
        return _joined([pattern, Pattern(tuple(map(expressions.formula, filters)))])

    def _bind(self, alias: Node, before: Pattern) -> Pattern:
        expression, name = alias.children
        if (variable := self.variable(name)) in before.variables:
            raise name.place.error(f"{name.text} is already bound")
        return Pattern.of(op("=", variable, self.expressions(before).value(expression)), variable)

    def _exists(self, outer: Pattern, node: Node) -> Term:
        inner = self.group(node, outer)
        if set(inner.variables).intersection(outer.variables) - outer.certain:
            raise node.place.error("this pattern uses a variable that a UNION may leave unbound")
        return inner.closed(*outer.variables)

    def _element(self, node: Node, outer: Pattern | None) -> Pattern:
        match node.kind, node.children:
            case "group", _:
                return self.group(node, outer)
            case "select", _:
                return self._subquery(node, self)
            case "union", groups:
                return _either([self.group(group, outer) for group in groups])
            case "values", (name, *rows):
                variable, values = self.variable(name), list(map(self.meanings.constant, rows))
                choice = one_of(variable, values)
                return Pattern.of(choice, variable, repeats=len(set(values)) < len(values))
        subject, *properties = node.children
        return _joined(self._described(self._node(subject), properties))

    def _node(self, node: Node) -> tuple[Term, Pattern]:
        """A subject or an object, with what it binds and what its brackets say of it."""
        if node.kind not in ("VARIABLE", "blank"):
            return self.meanings.constant(node), Pattern()
        variable = fresh() if node.kind == "blank" else self.variable(node)
        binding = Pattern((), (variable,), frozenset({variable}))
        return variable, _joined(self._described((variable, binding), node.children))

    def _described(self, node: tuple[Term, Pattern], properties: Sequence[Node]) -> list[Pattern]:
        subject, binding = node
        return [binding] + [
            self._triple(subject, verb, target)
            for verb, *targets in (property_.children for property_ in properties)
            for target in targets
        ]

    def _triple(self, subject: Term, verb: Node, target: Node) -> Pattern:
        iri = self.meanings.iri(verb) if verb.kind in ("A", "ID", "NAME") else None
        if iri == TYPE:
            if target.kind not in ("ID", "NAME"):
                raise target.place.error("expected the IRI of a class")
            return Pattern.of(self.meanings.atom(target, subject))
        if iri == LABEL and self.meanings.reading.names.schema:
            if target.kind == "literal":
                return Pattern.of(self.meanings.labelled(subject, target))
            if not self._shown or target.text != self._shown:
                raise target.place.error("a label can only be given or selected")
            # Answers show things by their labels.
            return Pattern.of(op("=", self.variable(target), subject), self.variable(target))
        value, binding = self._node(target)
        return _joined([binding, self._path(verb, subject, value)])

    def _path(self, path: Node, start: Term, end: Term) -> Pattern:
        match path.kind:
            case "ID" | "NAME":
                return Pattern.of(self.meanings.atom(path, start, end))
            case "inverse":
                return self._path(path.children[0], end, start)
            case "path":
                return _either([self._path(branch, start, end) for branch in path.children])
            case "sequence":
                stops = [fresh() for _ in path.children[1:]]
                steps = map(self._path, path.children, [start, *stops], [*stops, end])
                return _joined([*steps, Pattern((), tuple(stops), frozenset(stops))])
        what = {"VARIABLE": "a variable as a predicate", "A": "a type in a path"}
        raise path.place.error(f"{what.get(path.kind, 'a path with *, + or ?')} is not supported")


def _joined(patterns: Iterable[Pattern]) -> Pattern:
    patterns = list(patterns)
    return Pattern(
        tuple(part for pattern in patterns for part in pattern.parts),
        tuple(dict.fromkeys(variable for pattern in patterns for variable in pattern.variables)),
        frozenset().union(*(pattern.certain for pattern in patterns)),
        any(pattern.repeats for pattern in patterns),
    )


def _either(branches: Sequence[Pattern]) -> Pattern:
    choice = disjoin(conjoin(branch.parts) for branch in branches)
    certain = frozenset.intersection(*(branch.certain for branch in branches))
    return Pattern((choice,), _joined(branches).variables, certain, repeats=True)


def _quantified(variables: Sequence[Term], parts: Sequence[Term]) -> Term:
    """A variable that only one UNION uses is quantified in each branch that binds it."""
    parts, shared = list(parts), list(variables)
    for at, part in enumerate(parts):
        if is_op(part, "or"):
            others = frozenset().union(*(p.free for p in parts[:at] + parts[at + 1 :]))
            own = [v for v in shared if v in part.free and v not in others]
            shared = [v for v in shared if v not in own]
            parts[at] = op("or", *(_quantified(own, conjuncts(b)) for b in part.arguments))
    formula = conjoin(parts)
    return exists(*(variable for variable in shared if variable in formula.free), formula)
