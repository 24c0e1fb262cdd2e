"""From a canonical form to its steps, and back."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile

from hybridsp.actions.choices import Choice, fold, unfold
from hybridsp.actions.steps import Mark, Need, Operation, Slot, Step, slots
from hybridsp.logic.canonical import canonical
from hybridsp.logic.operators import OPERATORS, Parameter, conjoin, conjuncts
from hybridsp.logic.templates import template
from hybridsp.logic.terms import (
    App,
    Atom,
    Const,
    Lam,
    Op,
    Term,
    Var,
    body_of,
    map_children,
    subterms,
)
from hybridsp.logic.trees import Predicate
from hybridsp.logic.typecheck import type_of
from hybridsp.logic.types import SET, relation_arity


def to_steps(form: Term, spoken: Mapping[Term, int]) -> list[Step]:
    """The steps of a closed, simply typed, canonical form.

    `spoken` gives the place in the question of each constant or choice that it mentions.
    """
    folded = _arranged(fold(form, spoken), spoken)
    if type_of(form) == SET:
        return list(_spell_node(Mark.LAMBDA, [folded]))
    return list(_spell(folded))


def to_form(steps: Iterable[Step]) -> Term:
    """The canonical form that the steps of a complete `Prefix` write."""
    return canonical(to_term(steps))


def to_term(steps: Iterable[Step | Term]) -> Term:
    """As `to_form`, but left as written. Any term may stand for a value."""
    rest = iter(steps)
    return unfold(_read(next(rest), rest))


def _arranged(term: Term, spoken: Mapping[Term, int]) -> Term:
    """Order conjuncts by shape, then as they are spoken: the alphabet is hard to learn."""

    def place(part: Term) -> tuple[object, int]:
        first = min((spoken[leaf] for leaf in subterms(part) if leaf in spoken), default=-1)
        return template(_without_choices(part)).key, first

    term = map_children(term, lambda child: _arranged(child, spoken))
    if isinstance(term, Op) and OPERATORS[term.operator].variadic:
        return Op(term.operator, tuple(sorted(term.arguments, key=place)))
    return term


def _without_choices(term: Term) -> Term:
    return Const(0) if isinstance(term, Choice) else map_children(term, _without_choices)


def _spell(term: Term) -> Iterator[Step]:
    match term:
        case Atom(predicate, arguments):
            yield from _spell_node(Predicate(predicate, len(arguments)), arguments)
        case App(Op(name, arguments), member):
            yield from _spell_node(Operation(name), (member, *arguments))
        case Op(name, arguments) if OPERATORS[name].variadic:
            yield Operation(name)
            yield from _spell_list(arguments)
        case Op(name, (table,)) if Parameter.TABLE in OPERATORS[name].parameters:
            yield from _spell_node(Operation(name, relation_arity(type_of(table)) or 0), [table])
        case Op(name, arguments):
            yield from _spell_node(Operation(name), arguments)
        case _:
            assert isinstance(term, Var | Const | Choice)
            yield term


def _spell_node(step: Step, parts: Iterable[Term]) -> Iterator[Step]:
    yield step
    for slot, part in zip(slots(step), parts, strict=True):
        if slot.need is Need.FORMULAS:
            yield from _spell_list(conjuncts(_body(part, slot.binds)))
        else:
            yield from _spell(part)


def _spell_list(formulas: Iterable[Term]) -> Iterator[Step]:
    for formula in formulas:
        yield from _spell(formula)
    yield Mark.END


def _body(relation: Term, places: int) -> Term:
    """The formula under a relation's binders, which are supplied where it has none."""
    for _ in range(places):
        relation = body_of(relation)
    return relation


def _read(step: Step | Term, rest: Iterator[Step | Term]) -> Term:
    if isinstance(step, Term):
        return step
    if isinstance(step, Operation) and OPERATORS[step.name].variadic:
        return Op(step.name, _read_list(rest))
    parts = tuple(_read_slot(slot, rest) for slot in slots(step))
    match step:
        case Mark():
            return parts[0]
        case Predicate(name):
            return Atom(name, parts)
        case Operation(name) if OPERATORS[name].result == SET:
            return App(Op(name, parts[1:]), parts[0])
    return Op(step.name, parts)


def _read_slot(slot: Slot, rest: Iterator[Step | Term]) -> Term:
    if slot.need is not Need.FORMULAS:
        return _read(next(rest), rest)
    relation = conjoin(_read_list(rest))
    for _ in range(slot.binds):
        relation = Lam(relation)
    return relation


def _read_list(rest: Iterator[Step | Term]) -> tuple[Term, ...]:
    return tuple(_read(step, rest) for step in takewhile(lambda s: s is not Mark.END, rest))
