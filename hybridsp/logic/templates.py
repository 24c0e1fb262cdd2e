"""The shape of a form: its template, and which of the nine question types it is."""

from collections.abc import Container
from enum import StrEnum
from operator import attrgetter

from hybridsp.logic.operators import (
    AGGREGATES,
    OPERATORS,
    ORDERINGS,
    SUPERLATIVES,
    conjuncts,
    is_op,
)
from hybridsp.logic.terms import Atom, Const, Lam, Op, Term, Var, atoms, map_children, subterms
from hybridsp.logic.typecheck import type_of
from hybridsp.logic.types import TRUTH
from hybridsp.logic.values import Entity

BLANK = "_"


class QuestionType(StrEnum):
    """Table 2 of Shao et al., spelled as in MSParS."""

    SINGLE_RELATION = "single-relation"
    CVT = "cvt"
    MULTI_HOP = "multi-hop"
    MULTI_CONSTRAINT = "multi-constraint"
    MULTI_CHOICE = "multi-choice"
    YES_NO = "yesno"
    SUPERLATIVE = "superlative"
    AGGREGATION = "aggregation"
    COMPARISON = "comparison"


def template(form: Term) -> Term:
    """The form with its predicates and constants blanked."""
    blanked = map_children(form, template)
    match blanked:
        case Const():
            return Const(Entity(BLANK))
        case Atom(_, arguments):
            return Atom(BLANK, arguments)
        case Op(name, arguments) if OPERATORS[name].variadic:
            return Op(name, tuple(sorted(arguments, key=attrgetter("key"))))
    return blanked


def question_type(form: Term, event_roles: Container[str] = ()) -> QuestionType:
    """The type of a canonical form. `event_roles` are the predicates of event (CVT) nodes."""
    operators = {part.operator for part in subterms(form) if isinstance(part, Op)}
    relations = [atom for atom in atoms(form) if len(atom.arguments) > 1]
    if type_of(form) is TRUTH:
        return QuestionType.YES_NO
    if _offers_a_choice(form):
        return QuestionType.MULTI_CHOICE
    if is_op(form, "count", "sum", "average"):
        return QuestionType.AGGREGATION
    if operators.intersection(SUPERLATIVES + AGGREGATES):
        return QuestionType.SUPERLATIVE
    if operators.intersection(ORDERINGS):
        return QuestionType.COMPARISON
    if any(atom.predicate in event_roles for atom in relations):
        return QuestionType.CVT
    if len(relations) <= 1:
        return QuestionType.SINGLE_RELATION
    conditions = conjuncts(form.body) if isinstance(form, Lam) else ()
    on_the_answer = sum(not _is_class_test(condition) for condition in conditions)
    return QuestionType.MULTI_CONSTRAINT if on_the_answer > 1 else QuestionType.MULTI_HOP


def _offers_a_choice(form: Term) -> bool:
    """Whether the answer is picked from a list of constants."""
    members = form.arguments[0] if is_op(form, *SUPERLATIVES) else form
    return isinstance(members, Lam) and any(
        is_op(condition, "or") and all(map(_names_the_member, condition.arguments))
        for condition in conjuncts(members.body)
    )


def _names_the_member(formula: Term) -> bool:
    match formula:
        case Op("=", (Var(0), Const())):
            return True
    return False


def _is_class_test(formula: Term) -> bool:
    return isinstance(formula, Atom) and len(formula.arguments) == 1
