"""Writes the lambda notation as the papers do, with functions, ≠ and ∀ where they are shorter."""

import re
from enum import IntEnum
from itertools import count
from typing import NamedTuple

from hybridsp.errors import InexpressibleError
from hybridsp.logic.operators import (
    AGGREGATES,
    CUTOFFS,
    MIRRORED,
    ORDERINGS,
    SUPERLATIVES,
    TRUE,
    conjoin,
    conjuncts,
    is_op,
    op,
)
from hybridsp.logic.terms import (
    App,
    Atom,
    Const,
    Lam,
    Op,
    Term,
    substitute,
    subterms,
)
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity
from hybridsp.notation.lambda_calculus.words import KEYWORDS, OPERATOR_WORDS, SIGNS
from hybridsp.notation.names import Names, Reference, Slot
from hybridsp.notation.shapes import is_superlative, members_and_measure, open_set, partition
from hybridsp.notation.tokens import quote, write_literal

_INDIVIDUALS, _FUNCTIONS = "xyzuvw", "fgh"
_VARIABLE = re.compile(f"[{_INDIVIDUALS}{_FUNCTIONS}][0-9]*")


def write(form: Term, names: Names) -> str:
    return _Writer(names, restructure=True).text(form)


def write_expression(term: Term, names: Names) -> str:
    return _Writer(names, restructure=False).text(term)


class _Binding(IntEnum):
    """How tightly a piece of text holds together."""

    IMPLIES = 0
    OR = 1
    AND = 2
    NOT = 3
    COMPARISON = 4
    OPERAND = 5


class _Text(NamedTuple):
    text: str
    binding: _Binding = _Binding.OPERAND
    open_ended: bool = False
    """It ends in a binder, which would capture whatever followed."""

    def within(self, binding: _Binding, *, last: bool) -> "_Text":
        if self.binding < binding or (self.open_ended and not last):
            return _Text(f"({self.text})")
        return self


def _infix(sign: str, binding: _Binding, parts: list[_Text]) -> _Text:
    tighter = _Binding(binding + 1)
    parts = [part.within(tighter, last=at == len(parts)) for at, part in enumerate(parts, 1)]
    return _Text(f" {sign} ".join(part.text for part in parts), binding, parts[-1].open_ended)


def _call(function: str, arguments: list[str]) -> _Text:
    return _Text(f"{function}({', '.join(arguments)})" if arguments else function)


def _is_reserved(name: str) -> bool:
    return name.lower() in KEYWORDS or _VARIABLE.fullmatch(name) is not None


class _Writer:
    def __init__(self, names: Names, *, restructure: bool) -> None:
        self._names = names
        self._restructure = restructure
        """Whether the text need only have the same canonical form."""
        self._variables: dict[Term, str] = {}

    def text(self, term: Term) -> str:
        return self._term(term).text

    def _term(self, term: Term) -> _Text:
        match self._inline(term):
            case Const(bool(value)):  # a bare true would be the formula
                return _Text(f"boolean:{write_literal(value)}")
            case Const() as constant:
                return self._value(constant)
            case Lam() as function:
                return self._binder("λ", *open_set(function))
            case Atom() as atom:
                return self._atom(atom, len(atom.arguments))
            case App(Op() as members, member):
                return _infix("∈", _Binding.COMPARISON, [self._value(member), self._term(members)])
            case App() as application:
                return self._application(application, [])
            case Op(name, parts):
                return self._operation(name, parts)
        if term not in self._variables:
            raise InexpressibleError("the form has a variable that nothing binds")
        return _Text(self._variables[term])

    def _application(self, term: Term, arguments: list[str]) -> _Text:
        if isinstance(term, App):
            return self._application(term.function, [self.text(term.argument), *arguments])
        return _call(self._term(term).within(_Binding.OPERAND, last=False).text, arguments)

    def _operation(self, name: str, parts: tuple[Term, ...]) -> _Text:
        match name, parts:
            case "and" | "or", ():
                return _Text("true" if name == "and" else "false")
            case "and", _:
                return _infix("∧", _Binding.AND, list(map(self._term, parts)))
            case "or", _:
                return _infix("∨", _Binding.OR, list(map(self._term, parts)))
            case "implies", _:
                return _infix("→", _Binding.IMPLIES, list(map(self._term, parts)))
            case "not", (inner,):
                return self._negation(inner)
            case "exists" | "forall", (members,):
                return self._binder("∃" if name == "exists" else "∀", *open_set(members))
            case _, (left, right) if name in MIRRORED:
                if self._restructure and right.free and not left.free:
                    name, left, right = MIRRORED[name], right, left
                return self._comparison(name, left, right)
            case _, (members, measure, rank) if name in SUPERLATIVES:
                ranks = [] if rank == Const(1) and name not in CUTOFFS else [self.text(rank)]
                return _call(name, [self.text(members), self._measure(measure), *ranks])
            case _, (Lam(Lam(body)) as table,) if name in AGGREGATES and self._restructure:
                if not isinstance(body, Lam) and not is_superlative(body):
                    return _call(name, self._set_and_measure(table))
        return _call(name, list(map(self.text, parts)))

    def _comparison(self, name: str, left: Term, right: Term) -> _Text:
        sides = [self._value(left), self._value(right)]
        return _infix(SIGNS.get(name, name), _Binding.COMPARISON, sides)

    def _negation(self, formula: Term) -> _Text:
        match formula := self._inline(formula):
            case Op("=", (left, right)):
                return self._comparison("!=", left, right)
            case Op("exists", (members,)) if self._restructure:
                variable, body = open_set(members)
                denied, conditions = partition(conjuncts(body), _is_denial)
                if len(denied) == 1:
                    (claim,) = denied[0].children
                    body = op("implies", conjoin(conditions), claim) if conditions else claim
                    return self._binder("∀", variable, body)
        inner = self._term(formula)
        inner = _Text(f"({inner.text})") if inner.binding == _Binding.COMPARISON else inner
        inner = inner.within(_Binding.NOT, last=True)
        return _Text(f"¬{inner.text}", _Binding.NOT, inner.open_ended)

    def _binder(self, sign: str, variable: Term, body: Term, *, as_value: bool = False) -> _Text:
        applied = not self._restructure and any(
            isinstance(part, App) and part.function == variable for part in subterms(body)
        )
        letters = _FUNCTIONS if applied else _INDIVIDUALS
        candidates = (f"{letter}{number or ''}" for number in count() for letter in letters)
        name = next(name for name in candidates if name not in self._variables.values())
        self._variables[variable] = name
        text = self._value(body).text if as_value else self.text(body)
        del self._variables[variable]
        return _Text(f"{sign}{name}.{text}", _Binding.NOT, open_ended=True)

    def _value(self, term: Term, slot: Slot | None = None) -> _Text:
        """A term in a value's place, where an atom lacks its last argument."""
        match term:
            case Const(str(value)):
                qualifier = self._names.reference(value, slot).qualifier
                return _Text(f"{qualifier}:{quote(value)}" if qualifier else quote(value))
            case Const(Entity() as entity):
                return _Text(self._names.reference(entity, slot).spell(_is_reserved))
            case Const(value):
                return _Text(write_literal(value))
            case Atom(_, arguments):
                return self._atom(term, len(arguments) + 1)
        return self._term(term)

    def _atom(self, atom: Atom, arity: int) -> _Text:
        predicate = Predicate(atom.predicate, arity)
        name = Reference(atom.predicate).spell(
            lambda name: _is_reserved(name) or name.lower() in OPERATOR_WORDS
        )
        values = (self._value(term, Slot(predicate, at)) for at, term in enumerate(atom.arguments))
        return _call(name, [value.text for value in values])

    def _measure(self, measure: Term) -> str:
        if isinstance(measure, Lam) and isinstance(measure.body, Lam):
            member, degrees = open_set(measure)
            degree, formula = open_set(degrees)
            function = _definition(degree, self._inline(formula))
            if function and member in function.free:
                return self._binder("λ", member, function, as_value=True).text
        return self.text(measure)

    def _set_and_measure(self, table: Term) -> list[str]:
        members, measure = members_and_measure(table)
        if members == Lam(TRUE):
            return [self.text(table)]
        return [self.text(members), self._measure(measure)]

    def _inline(self, term: Term) -> Term:
        """Put a function or a superlative in the place of a variable that only stands for it."""
        match term:
            case Op("exists", (Lam(Op("and", (_, _))) as members,)) if self._restructure:
                variable, body = open_set(members)
                first, second = map(self._inline, body.children)
                for defining, using in ((first, second), (second, first)):
                    value = _definition(variable, defining)
                    if value and _can_stand_in(value, variable, using):
                        return substitute(using, {variable: value})
        return term


def _is_denial(formula: Term) -> bool:
    match formula:
        case Op("not", (inner,)):
            return not is_op(inner, "=")
    return False


def _definition(variable: Term, formula: Term) -> Term | None:
    """What a formula says that a variable is: a function's value, an aggregate or a winner."""
    value: Term
    match formula:
        case Atom(name, (*arguments, last)) if last == variable:
            value = Atom(name, tuple(arguments))
        case App(Op() as value, last) | Op("=", (last, Op() as value)) if last == variable:
            if isinstance(formula, Op) and value.operator in SUPERLATIVES:
                return None
        case _:
            return None
    return None if variable in value.free else value


def _can_stand_in(value: Term, variable: Term, formula: Term) -> bool:
    """Functions read well only in comparisons; elsewhere the papers keep the variable."""
    if isinstance(value, Atom):
        fits = is_op(formula, *ORDERINGS)
        return fits and variable in formula.children and _is_used_once(variable, formula)
    fits = isinstance(formula, Atom) or is_op(formula, *ORDERINGS)
    return fits and is_superlative(value) and _is_used_once(variable, formula)


def _is_used_once(variable: Term, term: Term) -> bool:
    """Whether a variable is just one argument of a term, or of a function among its arguments."""
    uses = [child for child in term.children if variable in child.free]
    return len(uses) == 1 and (
        uses[0] == variable or (isinstance(uses[0], Atom) and _is_used_once(variable, uses[0]))
    )
