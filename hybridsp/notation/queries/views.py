"""The predicates that were worked out on loading, which a query must spell out."""

from collections.abc import Container, Mapping

from hybridsp.kb import KnowledgeBase
from hybridsp.logic.operators import conjoin, exists, op
from hybridsp.logic.terms import Atom, Const, Lam, Term, Var, apply, fresh, lam, map_children
from hybridsp.logic.trees import Predicate
from hybridsp.notation.shapes import is_aggregate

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


def without_views(term: Term, definitions: Mapping[Predicate, Term]) -> Term:
    """The term with each view spelled out by its definition."""
    if isinstance(term, Lam):
        variable = fresh()
        return lam(variable, without_views(apply(term, variable), definitions))
    term = map_children(term, lambda child: without_views(child, definitions))
    if not isinstance(term, Atom):
        return term
    definition = definitions.get(Predicate.of(term))
    if definition is None:
        return term
    # An aggregate that has no value must fail the whole atom, so it goes in by way of a variable.
    named = {fresh(): value for value in term.arguments if is_aggregate(value)}
    names = {value: variable for variable, value in named.items()}
    arguments = [names.get(argument, argument) for argument in term.arguments]
    body = apply(without_views(definition, definitions), *arguments)
    return exists(*named, conjoin([*(op("=", *pair) for pair in named.items()), body]))
