"""Reads the lambda notation, elaborating its functional sugar into the relational core.

One rule covers the sugar: anything may be applied to further arguments until it is a formula. So
`population(CA)` is the set of its last arguments, and a value is the set of just itself. Arguments
are passed unevaluated, which beta-reduces the form while each part still knows its place.
"""

from collections.abc import Sequence

from hybridsp.errors import IllTypedError
from hybridsp.logic.operators import (
    FALSE,
    ORDERINGS,
    SUPERLATIVES,
    TRUE,
    VALUED,
    conjoin,
    exists,
    op,
)
from hybridsp.logic.terms import Const, Term, apply, fresh, lam, substitute
from hybridsp.logic.typecheck import is_rank
from hybridsp.notation.lambda_calculus.closures import Closure, Item
from hybridsp.notation.lambda_calculus.words import COMPARATORS, QUANTIFIERS
from hybridsp.notation.names import Names
from hybridsp.notation.parsing import parse
from hybridsp.notation.reading import Reading, reference_in, within_limits
from hybridsp.notation.syntax import Node
from hybridsp.notation.tokens import read_literal

_MAX_STEPS = 100_000
_WORDS = ("NAME", "QUOTED")
_CONSTANTS = (*_WORDS, "qualified", "ID", "NUMBER", "DATE", "TIME")
_CONNECTIVES = {"conjunction": "and", "disjunction": "or", "not": "not", "implies": "implies"}
_SHAPES = ("a true-or-false formula", "a set", "a relation")


def read(text: str, names: Names) -> Term:
    elaborator = _Elaborator(text, names)
    root = elaborator.root
    if elaborator.is_value(root):
        return elaborator.reading.question(elaborator.value(root, []))
    readings = [elaborator.relation(root, arity) for arity in elaborator.arities(root)]
    return elaborator.reading.question(elaborator.reading.pick(readings))


def read_relation(text: str, names: Names) -> Term:
    elaborator = _Elaborator(text, names)
    root = elaborator.root
    arity = elaborator.arities(root)[0]
    if not arity:
        raise root.node.place.error("expected a relation, as in λx.λy.formula", IllTypedError)
    return elaborator.reading.relation(elaborator.relation(root, arity))


def read_expression(text: str, names: Names) -> Term:
    elaborator = _Elaborator(text, names)
    term = within_limits(elaborator.expression(elaborator.root))
    return substitute(term, elaborator.reading.settle(term, first_order=False))


_Hoisted = list[tuple[Term, Term]]
"""The variables that stand in for sets in a value's place, each with its condition."""


class _Elaborator:
    def __init__(self, text: str, names: Names) -> None:
        self.root = Closure(parse(text, "lambda"), {})
        self.reading = Reading(names, self.root.node.place)
        self._names = names
        self._untyped: set[Term] = set()
        """The variables of a higher-order expression, which may be of any type."""
        self._steps = 0
        self._head_place = self.root.node.place
        """Where the head that was last unwound to is written, even if it is a variable."""

    def expression(self, item: Item) -> Term:
        """A term of any type."""
        head, arguments = self._unwind(item)
        if not isinstance(head, Closure):
            if head in self._untyped:
                return apply(head, *map(self.expression, arguments))
        elif head.node.kind == "lambda":
            variable = fresh()
            self._untyped.add(variable)
            return lam(variable, self.expression(head.bind(variable)))
        if self.is_value(item):
            return self.value(item, [])
        return self.reading.pick([self.relation(item, arity) for arity in self.arities(item)])

    def relation(self, item: Item, arity: int) -> Term:
        head, arguments = self._unwind(item)
        if isinstance(head, Closure):
            if head.operator in SUPERLATIVES and not arguments and arity == 1:
                return self._superlative(head)
        elif head in self._untyped:
            return self.expression(item)
        variables = [fresh() for _ in range(arity)]
        return lam(*variables, self._formula(item, variables))

    def arities(self, item: Item) -> list[int]:
        """How many more arguments could make an item a formula, the likeliest first."""
        head, arguments = self._unwind(item)
        if self.is_value(item):
            return [1]
        if not isinstance(head, Closure):
            return [0]
        if head.node.kind == "lambda":
            return [1 + self.arities(head.bind(fresh()))[0]]
        if head.node.kind not in _WORDS:
            return [int(head.operator in SUPERLATIVES and not arguments)]
        missing = [p.arity - len(arguments) for p in self._names.predicates(head.node.text)]
        possible = sorted({number for number in missing if number >= 0})
        return [0, 1] if possible[:2] == [0, 1] else possible[:1] or [0]

    def is_value(self, item: Item) -> bool:
        """Whether an item is a single value where nothing says what it should be."""
        head, arguments = self._unwind(item)
        if arguments or not isinstance(head, Closure):
            return not arguments
        node = head.node
        if node.word in ("true", "false"):
            return False
        if node.kind in _WORDS and self._names.predicates(node.text):
            return bool(self._names.values(reference_in(node)))
        return node.kind in _CONSTANTS or head.operator in VALUED

    def value(self, item: Item, hoisted: _Hoisted, *, ordered: bool = False) -> Term:
        head, arguments = self._unwind(item)
        if not isinstance(head, Closure):
            if head in self._untyped or not arguments:
                return self.expression(item) if arguments else head
        elif not arguments and (literal := read_literal(head.node)) is not None:
            return Const(literal)
        elif self.is_value(item) and not (ordered and self._may_be_class(head.node)):
            if head.operator:
                return self.reading.note(self._aggregate(head), head.node.place)
            return self.reading.constant(reference_in(head.node), head.node.place)
        variable = fresh()
        hoisted.append((variable, self._formula(item, [variable])))
        return variable

    def _may_be_class(self, name: Node) -> bool:
        return name.kind in _WORDS and (not self._names.schema or self._names.has(name.text, 1))

    def _unwind(self, item: Item, extra: Sequence[Item] = ()) -> tuple[Item, list[Item]]:
        """The weak head normal form: what is applied, and to which arguments."""
        arguments = list(extra)
        while isinstance(item, Closure):
            self._steps += 1
            if self._steps > _MAX_STEPS:
                raise self.root.node.place.error(
                    "the form does not reduce: a function is applied to itself, or it is huge"
                )
            node, self._head_place = item.node, item.node.place
            if node.kind == "call" and not item.operator:
                item, *written = item.parts
                arguments[:0] = written
            elif node.kind == "lambda" and arguments:
                item = item.bind(arguments.pop(0))
            elif node.kind == "NAME" and node.text in item.scope:
                item = item.scope[node.text]
            else:
                break
        return item, arguments

    def _formula(self, item: Item, extra: Sequence[Term] = ()) -> Term:
        """The formula that an item makes with some further arguments."""
        head, arguments = self._unwind(item, extra)
        place = self._head_place
        if not isinstance(head, Closure) and head in self._untyped:
            return apply(head, *map(self.expression, arguments))
        hoisted: _Hoisted = []
        formula = self._predication(head, arguments, hoisted) if arguments else None
        if formula is None and not arguments and isinstance(head, Closure):
            formula = self._compound(head, hoisted)
        if formula is None:
            raise place.error(self._mismatch(head, arguments), IllTypedError)
        if hoisted:
            variables, conditions = zip(*hoisted, strict=True)
            formula = exists(*variables, conjoin([*conditions, formula]))
        return self.reading.note(formula, place)

    def _predication(self, head: Item, arguments: list[Item], hoisted: _Hoisted) -> Term | None:
        as_set = len(arguments) == 1 and not isinstance(arguments[0], Closure)
        if isinstance(head, Closure):
            node = head.node
            if head.operator in SUPERLATIVES and len(arguments) == 1:
                return apply(self._superlative(head), self.value(arguments[0], hoisted))
            if node.kind in _WORDS and read_literal(node) is None:
                is_constant = as_set and not self._may_be_class(node)
                if not (is_constant and self._names.values(reference_in(node))):
                    self.reading.predicate(node, len(arguments))
                    values = [self.value(argument, hoisted) for argument in arguments]
                    return self.reading.atom(node, *values)
            elif not (node.kind in _CONSTANTS or self.is_value(head)):
                return None
        if not as_set:
            return None
        return op("=", self.value(arguments[0], hoisted), self.value(head, hoisted))

    def _compound(self, head: Closure, hoisted: _Hoisted) -> Term | None:
        kind, parts = head.node.kind, head.parts
        if kind in _CONNECTIVES:
            return op(_CONNECTIVES[kind], *map(self._formula, parts))
        if kind in ("exists", "forall"):
            variable = fresh()
            return op(kind, lam(variable, self._formula(head.bind(variable))))
        if kind == "membership":
            return self._formula(parts[1], [self.value(parts[0], hoisted)])
        if kind == "comparison":
            name = COMPARATORS.get(parts[1].node.text, parts[1].node.text)
            if name == "!=":
                left, sign, right = head.node.children
                equality = head.node._replace(children=(left, sign._replace(text="="), right))
                return op("not", self._formula(Closure(equality, head.scope)))
            sides = [self.value(side, hoisted, ordered=name in ORDERINGS) for side in parts[::2]]
            return op(name, *sides)
        if head.operator in QUANTIFIERS:
            return self._quantifier(head)
        return {"true": TRUE, "false": FALSE}.get(head.node.word)

    def _quantifier(self, call: Closure) -> Term:
        sets = [self.relation(argument, 1) for argument in call.arguments(2)]
        if call.operator == "most":
            return op("most", *sets)
        member = fresh()
        restrictor, scope = (apply(members, member) for members in sets)
        if call.operator == "every":
            return op("forall", lam(member, op("implies", restrictor, scope)))
        witness = exists(member, op("and", restrictor, scope))
        return witness if call.operator == "some" else op("not", witness)

    def _aggregate(self, call: Closure) -> Term:
        if call.operator == "count":
            return op("count", self.relation(call.arguments(1)[0], 1))
        table, *measure = call.arguments(1, 2)
        if measure:
            member, degree = fresh(), fresh()
            pairs = self._formula(table, [member]), self._formula(measure[0], [member, degree])
            return op(call.operator, lam(member, degree, conjoin(pairs)))
        head, arguments = self._unwind(table)
        if isinstance(head, Closure) and head.node.kind in _WORDS and not arguments:
            known = self._names.predicates(head.node.text)
            return op(call.operator, self.relation(table, known[-1].arity if known else 2))
        return op(call.operator, self.relation(table, max(self.arities(table)[0], 1)))

    def _superlative(self, call: Closure) -> Term:
        members, measure, *written = call.arguments(2, 3)
        rank = self.value(written[0], []) if written else Const(1)
        if not (is_rank(rank) or rank in self._untyped):
            message = f"the rank of {call.operator} must be a whole number from 1 up"
            raise written[0].node.place.error(message, IllTypedError)
        term = op(call.operator, self.relation(members, 1), self.relation(measure, 2), rank)
        return self.reading.note(term, call.node.place)

    def _mismatch(self, head: Item, arguments: list[Item]) -> str:
        found = "a single value" if self.is_value(head) else _shape(self.arities(head)[0])
        if any(isinstance(argument, Closure) for argument in arguments):
            return f"{found} cannot be applied to these arguments"
        wanted = "a value or a set" if len(arguments) == 1 else _shape(len(arguments))
        return f"expected {wanted}, not {found}"


def _shape(arity: int) -> str:
    return _SHAPES[min(arity, len(_SHAPES) - 1)]
