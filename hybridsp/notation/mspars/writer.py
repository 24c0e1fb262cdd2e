"""Writes the lambda forms of MSParS, with the habits of its training data.

A chain of facts runs from the entity that the question names to the answer, with `r-` on each that
points the other way. What a superlative ranks comes first in its facts.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from enum import Enum, auto

from hybridsp.errors import InexpressibleError
from hybridsp.logic.canonical import canonical
from hybridsp.logic.operators import EXTREMES, conjoin, conjuncts, is_op
from hybridsp.logic.terms import (
    App,
    Atom,
    Const,
    Free,
    Lam,
    Op,
    Term,
    lam,
    open_lambda,
    subterms,
)
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity, Value
from hybridsp.notation.mspars.words import (
    COMPARATIVE_WORDS,
    OPERATOR_WORDS,
    REVERSED,
    SUPERLATIVE_WORDS,
    extreme,
    meaning_of,
)
from hybridsp.notation.names import EXACT, Names, Reference, Slot
from hybridsp.notation.shapes import members_and_measure, open_set, prenex

_Scope = Mapping[Term, str]
_NAME = re.compile(r"(?!([()]|\?[A-Za-z][A-Za-z0-9]*)\Z)\S+")


class _Member(Enum):
    """Where the variable of a set stands in the facts about it."""

    LAST = auto()
    FIRST = auto()
    AS_IT_IS = auto()


def write(form: Term, names: Names) -> str:
    return _Writer(names).term(form, {})


class _Writer:
    def __init__(self, names: Names) -> None:
        self._names = names

    def term(self, term: Term, scope: _Scope) -> str:
        match term:
            case Lam():
                return self._set(term, scope, _Member.LAST)
            case Op("count" | "sum" as word, (Lam(body) as members,)) if not isinstance(body, Lam):
                return f"{word} {self.term(members, scope)}"
            case Op("count", (Op() as members,)):
                return f"count {self.term(members, scope)}"
            case Op(word, (members, measure, Const(rank))) if word in SUPERLATIVE_WORDS:
                return self._by_degree(word, members, measure, str(rank), scope)
            case Op(word, (Lam(Lam(body)) as table,)) if word in EXTREMES:
                if not isinstance(body, Lam):
                    return self._by_degree(word, *members_and_measure(table), "1", scope)
            case Atom() | Op("and" | "or" | "exists" | "="):
                return self._formula(term, scope, None, _Member.AS_IT_IS)
        raise _lacks(term)

    def _set(self, members: Term, scope: _Scope, place: _Member) -> str:
        if not isinstance(members, Lam):
            return self.term(members, scope)
        if ranked := _as_extreme(members):
            word, (ranked_members, measure, rank) = ranked
            return self._by_degree(word, ranked_members, measure, self._value(rank, scope), scope)
        member, body = open_set(members)
        parts = conjuncts(body)
        for word, rest, measure, bound in _as_comparatives(member, parts):
            return self._by_degree(word, rest, measure, self._value(bound, scope), scope)
        if any(is_op(part, "or") for part in parts):
            place = _Member.AS_IT_IS
        scope = _extended(scope, member)
        return f"( lambda {scope[member]} {self._formula(conjoin(parts), scope, member, place)} )"

    def _by_degree(self, word: str, members: Term, measure: Term, last: str, scope: _Scope) -> str:
        (member, degree), body = open_lambda(measure)
        inner = _extended(scope, member, degree)
        degrees = f"lambda {inner[degree]} {self._formula(body, inner, degree, _Member.LAST)}"
        match members:
            case Lam(Atom(_, (_,))):
                pass  # the data set drops these parentheses when the set is a whole type
            case _:
                degrees = f"( {degrees} )"
        written = self._set(members, scope, _Member.FIRST)
        return f"( {word} {written} ( lambda {inner[member]} {degrees} ) {last} )"

    def _formula(self, formula: Term, scope: _Scope, member: Term | None, place: _Member) -> str:
        variables, parts = prenex(formula)
        if not parts:
            raise InexpressibleError("it has no condition that always holds")
        unreached: set[Term | None] = {*variables, member}
        scope = _extended(scope, *variables)
        written = []
        parts.sort(key=_label, reverse=True)
        while parts:
            part = min(parts, key=lambda part: _turn(part, unreached, member))
            parts.remove(part)
            backward = _is_backward(part, unreached, member, place)
            written.append(self._condition(part, scope, backward))
            unreached -= part.free - {member}
        body = written[0] if len(written) == 1 else f"( and {' '.join(written)} )"
        return "".join(f"exist {scope[variable]} " for variable in variables) + body

    def _condition(self, part: Term, scope: _Scope, backward: bool) -> str:
        match part:
            case Atom(name, arguments):
                predicate = Predicate(name, len(arguments))
                values = [
                    self._value(argument, scope, Slot(predicate, position))
                    for position, argument in enumerate(arguments)
                ]
                return _fact(self._predicate(predicate), values, backward)
            case Op("=", (left, right)):
                return f"( equal {self._value(left, scope)} {self._value(right, scope)} )"
            case Op("or", branches) if branches:
                written = (self._formula(b, scope, None, _Member.AS_IT_IS) for b in branches)
                return f"( or {' '.join(written)} )"
        raise _lacks(part)

    def _predicate(self, predicate: Predicate) -> str:
        name = re.sub(r"\s+", "_", predicate.name)
        known = self._names.predicates(name) if name != predicate.name else [predicate]
        meant = [other for other in known if other.arity == predicate.arity]
        if not _NAME.fullmatch(name) or meant != [predicate]:
            raise InexpressibleError(f"it cannot spell the predicate {predicate.name!r}")
        return name

    def _value(self, term: Term, scope: _Scope, slot: Slot | None = None) -> str:
        if isinstance(term, Free):
            return scope[term]
        if not isinstance(term, Const):
            written = self.term(term, scope)
            return written if written.startswith("(") else f"( {written} )"
        for token in self._spellings(term.value, slot):
            if _NAME.fullmatch(token):
                return token
        raise InexpressibleError(f"it cannot spell the constant {str(term.value)!r}")

    def _spellings(self, value: Value, slot: Slot | None) -> Iterator[str]:
        """The tokens that read back as a value, the best first."""
        names = self._names
        if isinstance(value, Entity | str | bool):
            for reference, token in self._references(value, slot):
                meaning = meaning_of(token, names)
                meant = names.values(meaning) if isinstance(meaning, Reference) else ()
                if list(meant) == list(names.values(reference)):
                    yield token
            return
        token = repr(value)
        if isinstance(value, date):
            token = f"{value.month}/{value.day}/{value.year:03}"
        if meaning_of(token, names) == value:
            yield token

    def _references(
        self, value: Entity | str | bool, slot: Slot | None
    ) -> Iterator[tuple[Reference, str]]:
        if isinstance(value, Entity) and not self._names.schema:
            yield Reference(value.id), value.id
            return
        reference = (
            Reference(str(value).lower(), "boolean")
            if isinstance(value, bool)
            else self._names.reference(value, slot)
        )
        if reference.qualifier != EXACT:
            token = ":".join(part for part in reversed(reference) if part is not None)
            yield reference, re.sub(r"\s+", "_", token)
        if isinstance(value, Entity):
            yield Reference(value.id, EXACT), f"<{value.id}>"


def _fact(name: str, values: list[str], backward: bool) -> str:
    if len(values) == 1:
        return f"( isa {values[0]} {name} )"
    # A predicate that looks like an operator, or like a reversed one, is safe behind `r-`.
    if name in OPERATOR_WORDS or name.startswith(REVERSED):
        if len(values) != 2:
            raise InexpressibleError(f"it cannot spell the predicate {name!r}")
        backward = True
    if backward:
        name, values = REVERSED + name, values[::-1]
    return f"( {name} {' '.join(values)} )"


def _extended(scope: _Scope, *variables: Term) -> _Scope:
    names = (f"?{'xyz'[n]}" if n < 3 else f"?x{n}" for n in range(len(scope), 1 << 30))
    return {**scope, **dict(zip(variables, names, strict=False))}


def _label(part: Term) -> str:
    return part.predicate if isinstance(part, Atom) else ""


def _turn(part: Term, unreached: set[Term | None], member: Term | None) -> tuple[bool | int, ...]:
    """Facts that start from what is known come first, and of those the ones that need no `r-`."""
    if not isinstance(part, Atom) or len(part.arguments) == 1:
        return (True, not isinstance(part, Atom))
    unknown = [argument in unreached for argument in part.arguments]
    return False, sum(unknown), member in part.free, unknown[0]


def _is_backward(
    part: Term, unreached: set[Term | None], member: Term | None, place: _Member
) -> bool:
    if place is _Member.AS_IT_IS or not (isinstance(part, Atom) and len(part.arguments) == 2):
        return False
    first, second = part.arguments
    if place is _Member.FIRST:
        return second == member != first
    return first in unreached and second not in unreached


def _as_extreme(members: Term) -> tuple[str, Sequence[Term]] | None:
    """The `max` or `min` of a later rank that a set is, with its arguments."""
    for part in subterms(members):
        if isinstance(part, App) and isinstance(ranked := part.function, Op) and not ranked.loose:
            word = ranked.operator.removeprefix("arg")
            if word in EXTREMES and canonical(extreme(word, *ranked.arguments)) == members:
                return word, ranked.arguments
    return None


def _as_comparatives(member: Term, parts: Sequence[Term]) -> Iterator[tuple[str, Term, Term, Term]]:
    """Each way to see a set as `argmore` or `argless`: the word, members, measure and bound."""
    words = {sign: word for word, sign in COMPARATIVE_WORDS.items()}
    for part in parts:
        if not is_op(part, "exists"):
            continue
        degree, body = open_set(part.arguments[0])
        conditions = conjuncts(body)
        for condition in conditions:
            match condition:
                case Op(sign, (left, bound)) if sign in words and left == degree:
                    if bound.free.isdisjoint((member, degree)):
                        others = conjoin(other for other in parts if other is not part)
                        measure = conjoin(other for other in conditions if other is not condition)
                        yield words[sign], lam(member, others), lam(member, degree, measure), bound


def _lacks(term: Term) -> InexpressibleError:
    if isinstance(term, Op) and term.arguments:
        return InexpressibleError(f"it has no way to use '{term.operator}' here")
    what = "a superlative inside another form" if isinstance(term, App) else "this shape of form"
    return InexpressibleError(f"it has no way to write {what}")
