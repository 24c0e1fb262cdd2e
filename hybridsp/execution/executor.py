"""The executor: runs forms on a knowledge base, and keeps the sets that they have in common."""

from hybridsp.errors import IllTypedError
from hybridsp.execution.budget import DEFAULT_BUDGET
from hybridsp.execution.cache import Cache
from hybridsp.execution.denotation import Denotation
from hybridsp.execution.indexes import indexes_of
from hybridsp.execution.joins import Joins, is_relation
from hybridsp.execution.members import Members
from hybridsp.execution.sets import Sets
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.arrays import distinct
from hybridsp.kb.relation import Relation
from hybridsp.logic.operators import SUPERLATIVES, VALUED
from hybridsp.logic.terms import Const, Lam, Op, Term


class Executor:
    def __init__(self, kb: KnowledgeBase, budget: int = DEFAULT_BUDGET) -> None:
        self.kb = kb
        self.budget = budget
        self._indexes = indexes_of(kb)
        self._cache = Cache(self._indexes.facts)

    def __reduce__(self) -> tuple[type, tuple[KnowledgeBase, int]]:
        return type(self), (self.kb, self.budget)  # a worker makes its own cache

    def execute(self, form: Term) -> Denotation:
        """The denotation of a canonical, well-typed form."""
        if self.kb.server:
            values = self.kb.server.values(form, self.kb, self.budget)
            return Denotation(distinct(self.kb.dictionary.encode_all(values)), self.kb)
        return Denotation(_denote(form, self._start()), self.kb)

    def rows(self, relation: Term) -> Relation:
        """The rows of a canonical, well-typed relation of any arity."""
        return Relation.distinct(Joins(self._start()).columns(relation))

    def _start(self) -> Sets:
        return Sets(self.kb, self._indexes, self._cache, self.budget)


def _denote(form: Term, sets: Sets) -> Members:
    if type(form) is Lam:
        if is_relation(form.body):
            raise IllTypedError("the form is a relation, which has no answer")
        return sets.members(form.body)
    if type(form) is Op and form.operator in SUPERLATIVES:
        return sets.winners(form)
    if type(form) is Const or (type(form) is Op and form.operator in VALUED):
        return sets.single(form)
    return frozenset({sets.dictionary.encode(sets.holds(form))})
