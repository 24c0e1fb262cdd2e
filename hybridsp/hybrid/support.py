"""The facts that support an answer: one witness for each of its first few items."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from hybridsp.errors import BudgetError, FormError
from hybridsp.execution import Executor
from hybridsp.logic.canonical import canonical
from hybridsp.logic.operators import (
    AGGREGATES,
    LARGEST_FIRST,
    SUPERLATIVES,
    conjoin,
    conjuncts,
    exists,
    op,
)
from hybridsp.logic.terms import App, Atom, Const, Lam, Op, Term, apply, lam, open_lambda

# Items whose witnesses add no new fact, as under a negation, must not make the search long.
_MAX_MEMBERS = 20


def supporting_facts(form: Term, executor: Executor, limit: int) -> list[Atom]:
    """At most `limit` atoms over constants, each a fact of the knowledge base."""
    facts: dict[Atom, None] = {}
    with suppress(BudgetError, FormError):  # the facts found until then still support it
        for fact in _Search(executor).facts(form):
            facts[fact] = None
            if len(facts) == limit:
                break
    return list(facts)


class _Search:
    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    def facts(self, term: Term) -> Iterator[Atom]:
        """Behind a closed term. Behind a false formula, they are those that it compared."""
        match term:
            case Atom(predicate, arguments) if self._holds(term):
                yield Atom(predicate, tuple(self._values(argument)[0] for argument in arguments))
                for argument in arguments:
                    yield from self.facts(argument)
            case Atom():
                pass
            case Lam():
                for member in self._values(term):
                    yield from self._row(apply(term, member))
            case Op(name, _) if name in SUPERLATIVES:
                for member in self._values(term):
                    yield from self.facts(App(term, member))
            case App(Op(name, (members, measure, _)), member):
                degrees = apply(measure, member)
                best = self._values(op("max" if name in LARGEST_FIRST else "min", degrees))
                yield from self.facts(apply(members, member))
                for degree in best:
                    yield from self.facts(apply(degrees, degree))
            case Op("exists", (members,)):
                for member in (self._values(members) or self._named_by_atoms(members))[:1]:
                    yield from self.facts(apply(members, member))
            case Op("or", branches):
                for branch in islice(filter(self._holds, branches), 1):
                    yield from self.facts(branch)
            case Op("not", (formula,)):
                if self._holds(formula):
                    yield from self.facts(formula)
            case Op(name, (table,)) if name in AGGREGATES:
                yield from self.facts(table)
            case _:
                for child in term.children:
                    yield from self.facts(child)

    def _row(self, rest: Term) -> Iterator[Atom]:
        """Behind a formula, or behind one row of what is left of a relation."""
        variables, body = open_lambda(rest)
        return self.facts(exists(*variables, body))

    def _values(self, term: Term) -> list[Const]:
        """The first few members of a set, or of the first place of a relation."""
        if isinstance(term, Lam):
            (first, *others), body = open_lambda(term)
            term = lam(first, exists(*others, body))
        return list(map(Const, islice(self._executor.execute(canonical(term)), _MAX_MEMBERS)))

    def _holds(self, formula: Term) -> bool:
        return self._values(formula) == [Const(True)]

    def _named_by_atoms(self, members: Term) -> list[Const]:
        """The one thing that a set's atoms pick out, though it fails the set's other tests."""
        variables, body = open_lambda(members)
        atoms = [part for part in conjuncts(body) if isinstance(part, Atom | App)]
        values = self._values(lam(*variables, conjoin(atoms))) if atoms else []
        return values if len(values) == 1 else []
