"""The predicates that were worked out on loading, which a query must spell out."""

from collections.abc import Container

from hybridsp.kb import KnowledgeBase
from hybridsp.logic.terms import Atom, Const, Lam, Term, Var
from hybridsp.logic.trees import Predicate

NOTE = "views"
"""In `KnowledgeBase.notes`: the relation that defines each of the user's views."""


def views_of(kb: KnowledgeBase) -> dict[Predicate, Term]:
    return dict(kb.notes.get(NOTE, {}))


def flags_of(kb: KnowledgeBase, classes: Container[str]) -> dict[Predicate, Term]:
    """The yes-or-no properties that serve as classes, beside those that the data has."""
    return {
        Predicate(name, 1): Lam(Atom(name, (Var(0), Const(True))))
        for name, arity in kb.relations
        if arity == 1 and name not in classes and Predicate(name, 2) in kb.relations
    }
