"""What a follow-up can refer to: what the last question named, and its answer."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from hybridsp.hybrid.candidates import denotation_of
from hybridsp.hybrid.model import Grounding
from hybridsp.logic.operators import is_op, one_of, op
from hybridsp.logic.terms import (
    App,
    Atom,
    Const,
    Lam,
    Term,
    body_of,
    bound,
    constants,
    map_children,
    shift,
    with_children,
)
from hybridsp.logic.typecheck import type_of
from hybridsp.logic.types import SET
from hybridsp.logic.values import Entity, Value
from hybridsp.notation import write


@dataclass(frozen=True)
class Context:
    """All that a follow-up needs of the question before it."""

    question: str
    """In full, with its own references resolved."""
    form: Term
    confidence: float = 1.0
    is_sure: bool = True


class Referent(NamedTuple):
    sample: Value
    """Its name stands in for the referent while the follow-up is parsed."""
    members: Term | None
    """The set, if it is more than the sample."""
    description: str
    is_answer: bool = False

    def replacing(self, term: Term, stand_ins: Container[Term]) -> Term:
        """The form with the referent in place of some constants."""
        if self.members is None:
            if term in stand_ins:
                return Const(self.sample)
        elif any(child in stand_ins for child in term.children):
            children = (bound(0) if c in stand_ins else shift(c, 1) for c in term.children)
            return op(
                "exists", Lam(op("and", body_of(self.members), with_children(term, [*children])))
            )
        return map_children(term, lambda child: self.replacing(child, stand_ins))

    def narrowing(self, term: Term, class_name: str) -> Term:
        """The form with the referent in place of the first use of a class."""
        if isinstance(term, Atom) and term.predicate == class_name and len(term.arguments) == 1:
            assert self.members
            return App(self.members, term.arguments[0])
        for place, child in enumerate(term.children):
            if (narrowed := self.narrowing(child, class_name)) is not child:
                return with_children(
                    term, (*term.children[:place], narrowed, *term.children[place + 1 :])
                )
        return term


def name_of(value: Value, grounding: Grounding) -> str:
    if isinstance(value, Entity) and grounding.kb:
        return grounding.kb.label(value)
    return write(Const(value), "english").strip('"')


def topics(context: Context, grounding: Grounding) -> list[Referent]:
    """Each name in the form. Namesakes that it takes together stay together."""
    bearers: dict[str, list[Value]] = defaultdict(list)
    for value in dict.fromkeys(constants(context.form)):
        if isinstance(value, Entity | str):
            bearers[name_of(value, grounding)].append(value)
    return [Referent(values[0], set_of(values), name) for name, values in bearers.items()]


def answer(context: Context, grounding: Grounding) -> Referent | None:
    """None unless the answer has names in it or, with no facts, may have."""
    form = context.form
    if is_op(form, "count"):  # "them" are the things counted
        (form,) = form.arguments
    if type_of(form) != SET:
        return None
    english = write(form, "english", grounding.kb)
    if grounding.executor is None:
        named = topics(context, grounding)
        return Referent(named[0].sample, form, english, True) if named else None
    denotation = denotation_of(form, grounding.executor)
    match list(islice(denotation or (), 2)):
        case [Entity() | str() as only]:
            return Referent(only, None, name_of(only, grounding), True)
        case [Entity() | str() as first, _]:
            return Referent(first, form, english, True)
    return None


def set_of(values: Sequence[Value]) -> Term | None:
    """None for a single value, which stands for itself."""
    return Lam(one_of(bound(0), map(Const, values))) if values[1:] else None
