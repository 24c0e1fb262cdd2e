"""Which sorts each variable of a form can take, found by narrowing until nothing changes.

At the grain of kinds, a variable left with none is a type error. At the grain of sorts, it shows
that part of the form must be empty, which settles ambiguous names and prunes candidates.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol

from hybridsp.errors import IllTypedError
from hybridsp.logic.operators import AGGREGATES, MIRRORED, OPERATORS, SUPERLATIVES
from hybridsp.logic.terms import App, Atom, Const, Free, Lam, Op, Term, Var, levels
from hybridsp.logic.types import TRUTH
from hybridsp.logic.values import ORDERED_KINDS, Kind, Sort, Value, kind_of

Domain = frozenset[Sort]
_KINDS = frozenset(map(Sort.whole, Kind))
_ORDERED = frozenset(map(Sort.whole, ORDERED_KINDS))
_NUMBER = frozenset({Sort.whole(Kind.NUMBER)})


class Vocabulary(Protocol):
    """What inference needs to know of a knowledge base."""

    @property
    def sorts(self) -> Collection[Sort]: ...

    def sort_of(self, value: Value) -> Sort: ...

    def signature(self, name: str, arity: int) -> Collection[tuple[Sort, ...]] | None:
        """The rows of a predicate with each value replaced by its sort; None if it is unknown."""


@dataclass(frozen=True)
class Inferred:
    result: tuple[Domain, ...]
    """One domain for a value or a set, one for each place of a relation, none for a formula."""
    variables: dict[Term, Domain]
    """The free and loose variables that the term narrows."""


def infer_kinds(term: Term, vocabulary: Vocabulary | None) -> Inferred:
    """Narrow to whole kinds, or raise `IllTypedError`. The term must have a simple type."""
    return _Inference(vocabulary, coarse=True).run(term)


def infer_sorts(term: Term, vocabulary: Vocabulary) -> Inferred | None:
    """Narrow to sorts; None if some part of the term could never hold."""
    try:
        return _Inference(vocabulary, coarse=False).run(term)
    except IllTypedError:
        return None


class _Inference:
    def __init__(self, vocabulary: Vocabulary | None, *, coarse: bool) -> None:
        self._vocabulary = vocabulary
        self._coarse = coarse
        self._anything = _KINDS if coarse or not vocabulary else _KINDS.union(vocabulary.sorts)
        # A bound variable is keyed by the depth of its binder, which is negative if it is loose.
        self._domains: dict[int | Free, Domain] = {}

    def run(self, term: Term) -> Inferred:
        result = self._places(term, 0)
        variables: dict[Term, Domain] = {
            Var(-1 - key) if isinstance(key, int) else key: domain
            for key, domain in self._domains.items()
        }
        return Inferred(result, variables)

    def _places(self, term: Term, depth: int) -> tuple[Domain, ...]:
        match term:
            case Lam(body):
                inner = self._places(body, depth + 1)
                return (self._domains.pop(depth, self._anything), *inner)
            case Op(name, (members, measure, _)) if name in SUPERLATIVES:
                (candidates,) = self._places(members, depth)
                measured, degrees = self._places(measure, depth)
                _meet(degrees, _ORDERED, f"the measure of {name}")
                return (_meet(candidates, measured, f"what {name} ranks"),)
            case Atom() | App():
                self._narrow(term, depth)
                return ()
            case Op(name) if OPERATORS[name].result is TRUTH:
                self._narrow(term, depth)
                return ()
        return (self._value(term, depth),)

    def _value(self, term: Term, depth: int) -> Domain:
        match term:
            case Const(value) if self._vocabulary and not self._coarse:
                return frozenset({self._vocabulary.sort_of(value)})
            case Const(value):
                return frozenset({Sort.whole(kind_of(value))})
            case Op(name, (table,)) if name in AGGREGATES:
                allowed = _ORDERED if name in ("min", "max") else _NUMBER
                return _meet(self._places(table, depth)[-1], allowed, f"each value of {name}")
            case Op("count", (members,)):
                self._places(members, depth)
                return _NUMBER
        return self._domains.get(_key(term, depth), self._anything)

    def _restrict(self, term: Term, allowed: Domain, depth: int, place: str) -> Domain:
        subject = f"{place} ({term.value})" if isinstance(term, Const) else place
        domain = _meet(self._value(term, depth), allowed, subject)
        if isinstance(term, Var | Free):
            self._domains[_key(term, depth)] = domain
        return domain

    def _narrow(self, formula: Term, depth: int) -> None:
        match formula:
            case Atom():
                self._narrow_atom(formula, depth)
            case App(members, member):
                self._restrict(member, self._places(members, depth)[0], depth, "the member")
            case Op(name, (left, right)) if name in MIRRORED:
                allowed = self._anything if name == "=" else _ORDERED
                allowed = self._restrict(left, allowed, depth, f"the left side of {name}")
                allowed = self._restrict(right, allowed, depth, f"the right side of {name}")
                self._restrict(left, allowed, depth, f"the left side of {name}")
            case Op("and", parts):
                self._narrow_together(parts, depth)
            case Op("or", branches) if branches:
                outcomes = [self._narrow_aside(branch, depth) for branch in branches]
                self._domains = {
                    key: frozenset().union(*(outcome[key] for outcome in outcomes))
                    for key in outcomes[0]
                    if all(key in outcome for outcome in outcomes)
                }
            case Op("not" | "implies" | "forall" | "most", parts) if not self._coarse:
                # What is not a river may be of any sort, though it is still an entity.
                for part in parts:
                    self._narrow_aside(part, depth)
            case Op("most", (restrictor, scope)):
                (allowed,), (found,) = self._places(restrictor, depth), self._places(scope, depth)
                _meet(found, allowed, "the second set of most")
            case _:
                for part in formula.children:
                    self._places(part, depth)

    def _narrow_together(self, parts: tuple[Term, ...], depth: int) -> None:
        """Revisit only the parts whose variables changed, or nesting would double the work."""
        left_as: dict[Term, list[Domain | None]] = {}
        while stale := [part for part in parts if left_as.get(part) != self._state(part, depth)]:
            for part in stale:
                self._narrow(part, depth)
                left_as[part] = self._state(part, depth)

    def _state(self, term: Term, depth: int) -> list[Domain | None]:
        keys: list[int | Free] = [*term.free, *levels(term, depth)]
        return [self._domains.get(key) for key in keys]

    def _narrow_aside(self, term: Term, depth: int) -> dict[int | Free, Domain]:
        before = dict(self._domains)
        self._places(term, depth)
        outcome, self._domains = self._domains, before
        return outcome

    def _narrow_atom(self, atom: Atom, depth: int) -> None:
        name, arguments = atom.predicate, atom.arguments
        if self._vocabulary is None:
            for argument in arguments:
                self._value(argument, depth)
            return
        rows = self._vocabulary.signature(name, len(arguments))
        if rows is None:
            raise IllTypedError(f"no predicate {name} takes {len(arguments)} arguments")
        if self._coarse:
            rows = {tuple(Sort.whole(sort.kind) for sort in row) for row in rows}
        # The second pass lets later arguments narrow earlier ones.
        for position in [*range(len(arguments)), *range(len(arguments) - 1)]:
            allowed = frozenset(row[position] for row in rows)
            place = f"argument {position + 1} of {name}"
            domain = self._restrict(arguments[position], allowed, depth, place)
            rows = [row for row in rows if row[position] in domain]


def _key(variable: Term, depth: int) -> int | Free:
    if isinstance(variable, Var):
        return depth - 1 - variable.index
    assert isinstance(variable, Free)
    return variable


def _meet(found: Domain, allowed: Domain, place: str) -> Domain:
    if common := found & allowed:
        return common
    raise IllTypedError(f"{place} must be of type {_names(allowed)}, but it is {_names(found)}")


def _names(domain: Domain) -> str:
    return " or ".join(sorted(sort.name for sort in domain))
