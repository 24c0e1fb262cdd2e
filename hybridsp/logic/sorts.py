"""Which sorts each variable of a form can take, found by narrowing until nothing changes.

At the grain of kinds, a variable left with none is a type error. At the grain of sorts, it shows
that part of the form must be empty, which settles ambiguous names and prunes candidates.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

from hybridsp.errors import IllTypedError
from hybridsp.logic.operators import MIRRORED, OPERATORS, SUPERLATIVES
from hybridsp.logic.terms import App, Atom, Const, Free, Lam, Op, Term, Var, bound, levels
from hybridsp.logic.types import TRUTH
from hybridsp.logic.values import ORDERED_KINDS, Kind, Sort, Value, kind_of

Domain = frozenset[Sort]
_Domains = dict[int | Free, Domain]
_KINDS = frozenset(map(Sort.whole, Kind))
_ORDERED = frozenset(map(Sort.whole, ORDERED_KINDS))
_WHOLE = {kind: frozenset({Sort.whole(kind)}) for kind in Kind}
_NUMBER = _WHOLE[Kind.NUMBER]
_FORMULAS = frozenset(name for name, operator in OPERATORS.items() if operator.result is TRUTH)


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
        self._domains: _Domains = {}

    def run(self, term: Term) -> Inferred:
        result = self._places(term, 0)
        variables: dict[Term, Domain] = {
            bound(-1 - key) if isinstance(key, int) else key: domain
            for key, domain in self._domains.items()
        }
        return Inferred(result, variables)

    def _places(self, term: Term, depth: int) -> tuple[Domain, ...]:
        if type(term) is Lam:
            inner = self._places(term.body, depth + 1)
            return (self._domains.pop(depth, self._anything), *inner)
        if type(term) is Op and term.operator in SUPERLATIVES:
            (candidates,) = self._places(term.arguments[0], depth)
            measured, degrees = self._places(term.arguments[1], depth)
            _meet(degrees, _ORDERED, f"the measure of {term.operator}")
            return (_meet(candidates, measured, f"what {term.operator} ranks"),)
        if type(term) in (Atom, App) or (type(term) is Op and term.operator in _FORMULAS):
            self._narrow(term, depth)
            return ()
        return (self._value(term, depth),)

    def _value(self, term: Term, depth: int) -> Domain:
        if type(term) is Var:
            return self._domains.get(depth - 1 - term.index, self._anything)
        if type(term) is Const:
            if self._vocabulary and not self._coarse:
                return frozenset({self._vocabulary.sort_of(term.value)})
            return _WHOLE[kind_of(term.value)]
        if type(term) is Op:
            name, values = term.operator, self._places(term.arguments[0], depth)[-1]
            if name == "count":
                return _NUMBER
            allowed = _ORDERED if name in ("min", "max") else _NUMBER
            return _meet(values, allowed, f"each value of {name}")
        assert isinstance(term, Free)
        return self._domains.get(term, self._anything)

    def _restrict(self, term: Term, allowed: Domain, depth: int, place: str) -> Domain:
        found = self._value(term, depth)
        if not (domain := found & allowed):
            raise _clash(found, allowed, _subject(term, place))
        if type(term) is Var:
            self._domains[depth - 1 - term.index] = domain
        elif type(term) is Free:
            self._domains[term] = domain
        return domain

    def _narrow(self, formula: Term, depth: int) -> None:
        if type(formula) is Atom:
            self._narrow_atom(formula, depth)
            return
        if type(formula) is Op and formula.operator == "and":
            self._narrow_together(formula.arguments, depth)
            return
        match formula:
            case Op("exists", (members,)):
                self._places(members, depth)
            case App(members, member):
                self._restrict(member, self._places(members, depth)[0], depth, "the member")
            case Op(name, (left, right)) if name in MIRRORED:
                allowed = self._anything if name == "=" else _ORDERED
                allowed = self._restrict(left, allowed, depth, f"the left side of {name}")
                allowed = self._restrict(right, allowed, depth, f"the right side of {name}")
                self._restrict(left, allowed, depth, f"the left side of {name}")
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
        left_as: list[_Domains] = [{}] * len(parts)
        stale: Iterable[int] = range(len(parts))
        while stale:
            for at in stale:
                self._narrow(parts[at], depth)
                left_as[at] = self._domains.copy()
            stale = [
                at
                for at, before in enumerate(left_as)
                if before != self._domains and self._has_changed(parts[at], depth, before)
            ]

    def _has_changed(self, term: Term, depth: int, before: _Domains) -> bool:
        keys: tuple[int | Free, ...] = (*term.free, *levels(term, depth))
        return [*map(before.get, keys)] != [*map(self._domains.get, keys)]

    def _narrow_aside(self, term: Term, depth: int) -> _Domains:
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
        found = tuple([self._value(argument, depth) for argument in arguments])
        narrowed = _narrowed(tuple(rows), found, self._coarse)
        if narrowed is None:
            return
        for at, allowed in enumerate(narrowed):
            self._restrict(arguments[at], allowed, depth, f"argument {at + 1} of {name}")


@lru_cache(maxsize=1 << 14)
def _narrowed(
    signature: tuple[tuple[Sort, ...], ...], found: tuple[Domain, ...], coarse: bool
) -> list[Domain] | None:
    """The sorts of each place in the rows that fit, up to the first argument that fits none.

    None if those are just the sorts that were found.
    """
    rows = {tuple(Sort.whole(s.kind) for s in row) for row in signature} if coarse else signature
    for at, domain in enumerate(found):
        if not (fitting := {row for row in rows if row[at] in domain}):
            return [frozenset(row[place] for row in rows) for place in range(at + 1)]
        rows = fitting
    allowed = [frozenset(places) for places in zip(*rows, strict=True)]
    return None if tuple(allowed) == found else allowed


def _meet(found: Domain, allowed: Domain, place: str) -> Domain:
    if common := found & allowed:
        return common
    raise _clash(found, allowed, place)


def _clash(found: Domain, allowed: Domain, place: str) -> IllTypedError:
    return IllTypedError(f"{place} must be of type {_names(allowed)}, but it is {_names(found)}")


def _subject(term: Term, place: str) -> str:
    return f"{place} ({term.value})" if isinstance(term, Const) else place


def _names(domain: Domain) -> str:
    return " or ".join(sorted(sort.name for sort in domain))
