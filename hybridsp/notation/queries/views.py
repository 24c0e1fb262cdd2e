"""The definitions of a knowledge base's views, which a query must spell out."""

from hybridsp.kb import KnowledgeBase
from hybridsp.logic.terms import Term
from hybridsp.logic.trees import Predicate

NOTE = "views"


def views_of(kb: KnowledgeBase) -> dict[Predicate, Term]:
    views: dict[Predicate, Term] = kb.notes.get(NOTE, {})
    return views
