"""What every reader does besides following its syntax: resolve names and place type errors.

An ambiguous constant is a free variable until the whole term is built and its sorts can settle it.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from hybridsp.errors import FormError, IllTypedError
from hybridsp.logic.canonical import canonical
from hybridsp.logic.operators import SUPERLATIVES, conjuncts, is_op, op
from hybridsp.logic.sorts import infer_kinds, infer_sorts
from hybridsp.logic.terms import (
    Atom,
    Const,
    Lam,
    Op,
    Term,
    atoms,
    fresh,
    map_children,
    substitute,
)
from hybridsp.logic.trees import Predicate
from hybridsp.logic.typecheck import check
from hybridsp.logic.values import Entity, Value, kind_of
from hybridsp.notation.advice import MAX_SUGGESTED, ambiguity, nearest, suggestion
from hybridsp.notation.names import (
    EXACT,
    KnownNames,
    Names,
    Reference,
    Slot,
    of_first_kind,
    prefer,
)
from hybridsp.notation.syntax import (
    MAX_NESTING,
    MAX_PARTS,
    TOO_DEEP,
    Node,
    Place,
    count_arguments,
)

Choices = dict[Term, Sequence[Value]]


class _Mention(NamedTuple):
    reference: Reference
    place: Place


def reference_in(node: Node) -> Reference:
    """The constant that a name, a qualified name or an exact id spells."""
    if node.kind == "qualified":
        qualifier, name = node.children
        return Reference(name.text, qualifier.text)
    return Reference(node.text, EXACT if node.kind == "ID" else None)


class Reading:
    """The state of reading one form."""

    def __init__(self, names: Names, start: Place) -> None:
        self.names = names
        self._start = start
        self._unsettled: dict[_Mention, Term] = {}
        self._noted: list[tuple[Term, Place]] = []

    def predicate(self, name: Node, arity: int) -> str:
        """The knowledge base's spelling of a predicate."""
        if not isinstance(self.names, KnownNames):
            return name.text
        known = self.names.predicates(name.text)
        if len(known) == 1 and known[0].arity == arity:
            return known[0].name
        if not known:
            advice = suggestion(map(Reference, nearest(name.text, self.names.predicate_names())))
            raise name.place.error(f"unknown predicate {Reference(name.text).spell()}{advice}")
        count_arguments(name, arity, *sorted({predicate.arity for predicate in known}))
        found = [predicate.name for predicate in known if predicate.arity == arity]
        if len(found) > 1:
            raise ambiguity(name.text, [Reference(other) for other in found], name.place)
        return found[0]

    def atom(self, name: Node, *arguments: Term) -> Term:
        return self.note(Atom(self.predicate(name, len(arguments)), arguments), name.place)

    def constant(self, reference: Reference, place: Place) -> Term:
        choices = self.names.values(reference)
        if not choices:
            raise self.unknown(reference, place)
        if len(choices) == 1:
            return Const(choices[0])
        return self._unsettled.setdefault(_Mention(reference, place), fresh())

    def unknown(
        self, reference: Reference, place: Place, *, or_predicate: bool = False
    ) -> FormError:
        names = self.names
        assert isinstance(names, KnownNames)
        predicates = names.predicate_names() if or_predicate else []
        options: list[Reference] = []
        for name in nearest(reference.name, predicates + names.constant_names()):
            values = of_first_kind(names.values(Reference(name)))[:MAX_SUGGESTED]
            options += [Reference(name)] if name in predicates else map(self._typed, values)
        noun = "name" if or_predicate else "constant"
        return place.error(f"unknown {noun} {reference.spell()}{suggestion(options)}")

    def note(self, term: Term, place: Place) -> Term:
        """Remember where a part was written, in case it turns out to be ill-typed."""
        self._noted.append((term, place))
        return term

    def question(self, term: Term) -> Term:
        """The canonical form of a term that has an answer."""
        term, settled = self._settled(term)
        try:
            form = within_limits(canonical(term))
            check(form, self.names.schema)
        except IllTypedError as error:
            self._check_kinds(term, settled)
            raise self._start.error(str(error), IllTypedError) from None
        return form

    def relation(self, term: Term) -> Term:
        """The canonical form of a term that has a simple type, once its kinds are checked."""
        term, settled = self._settled(term)
        self._check_kinds(term, settled)
        return within_limits(canonical(term))

    def settle(self, term: Term, *, first_order: bool = True) -> dict[Term, Const]:
        """The constant for each ambiguous name in a term."""
        return self._decide(self._narrow(term, first_order))

    def pick(self, readings: Sequence[Term]) -> Term:
        """The first reading whose sorts fit, unless another would give a name another meaning."""
        if len(readings) == 1:
            return readings[0]
        outcomes = [(term, self._narrow(term, True)) for term in readings]
        fitting = [
            pair for pair in outcomes if self._fits_sorts(substitute(pair[0], _firsts(pair[1])))
        ]
        if not fitting:
            return readings[0]
        term, choices = fitting[0]
        self._decide(
            {name: [*dict.fromkeys(v for _, c in fitting for v in c[name])] for name in choices}
        )
        return term

    def _settled(self, term: Term) -> tuple[Term, dict[Term, Const]]:
        settled = self.settle(within_limits(term))
        return substitute(term, settled), settled

    def _check_kinds(self, term: Term, settled: dict[Term, Const]) -> None:
        """Report a clash of kinds at the smallest part that has it."""
        if self._kind_error(term):
            for part, place in [*self._parts(), (term, self._start)]:
                if error := self._kind_error(substitute(part, settled)):
                    raise place.error(str(error), IllTypedError)

    def _decide(self, choices: Choices) -> dict[Term, Const]:
        for (reference, place), name in self._unsettled.items():
            if len(choices.get(name, ())) > 1:
                raise ambiguity(reference.name, list(map(self._typed, choices[name])), place)
        return _firsts(choices)

    def _narrow(self, term: Term, first_order: bool) -> Choices:
        """Narrow by kind and then by sort; each time by a name's own atom, then by the whole."""
        choices: Choices = {
            name: self.names.values(mention.reference)
            for mention, name in self._unsettled.items()
            if name in term.free
        }
        if not choices:
            return choices
        slots = [(name, slot) for name, slot in _slots(term) if name in choices]
        whole = _with_measured_members(term)
        # Sorts twice, because a name that is settled may settle an earlier one.
        for by_sort in (False, True, True):
            for name, slot in slots:
                choices[name] = self.names.narrow(choices[name], slot, by_sort=by_sort)
            for name, values in choices.items():
                if first_order and len(values) > 1:
                    settled = _firsts({n: vs for n, vs in choices.items() if len(vs) == 1})
                    values = self._fitting(substitute(whole, settled), name, values, by_sort)
                choices[name] = of_first_kind(values)
        return choices

    def _fitting(
        self, term: Term, name: Term, values: Sequence[Value], by_sort: bool
    ) -> Sequence[Value]:
        assert self.names.schema
        group = self.names.schema.sort_of if by_sort else kind_of
        samples = {group(value): value for value in values}
        if len(samples) == 1:
            return values
        trials = {key: substitute(term, {name: Const(value)}) for key, value in samples.items()}
        fits = {
            key: self._fits_sorts(trial) if by_sort else not self._kind_error(trial)
            for key, trial in trials.items()
        }
        return prefer(values, lambda value: fits[group(value)])

    def _fits_sorts(self, term: Term) -> bool:
        return self.names.schema is None or infer_sorts(term, self.names.schema) is not None

    def _kind_error(self, term: Term) -> IllTypedError | None:
        try:
            infer_kinds(term, self.names.schema)
        except IllTypedError as error:
            return error
        return None

    def _parts(self) -> Iterator[tuple[Term, Place]]:
        """The noted parts, inner first. A conjunction grows by one conjunct at a time."""
        places: dict[Term, Place] = {}
        for term, place in self._noted:
            places.setdefault(term, place)
        for term, place in places.items():
            parts = conjuncts(term)
            for part, so_far in zip(parts, accumulate(parts, partial(op, "and")), strict=True):
                yield so_far, places.get(part, place)

    def _typed(self, value: Value) -> Reference:
        assert isinstance(value, Entity | str)
        return self.names.reference(value)


def within_limits(term: Term) -> Term:
    """Refuse a term so deep or so large that the recursive passes over it might not finish."""
    level, parts = [term], 0
    for _ in range(MAX_NESTING):
        level = [child for part in level for child in part.children]
        if not level:
            return term
        if (parts := parts + len(level)) > MAX_PARTS:
            raise FormError(f"the form expands to too many parts; the limit is {MAX_PARTS:,}")
    raise FormError(TOO_DEEP)


def _firsts(choices: Mapping[Term, Sequence[Value]]) -> dict[Term, Const]:
    return {name: Const(values[0]) for name, values in choices.items()}


def _slots(term: Term) -> Iterator[tuple[Term, Slot]]:
    for atom in atoms(term):
        predicate = Predicate.of(atom)
        yield from ((arg, Slot(predicate, at)) for at, arg in enumerate(atom.arguments))


def _with_measured_members(term: Term) -> Term:
    """Say that what a superlative ranks has a degree, so that the measure narrows its names."""
    match term := map_children(term, _with_measured_members):
        case Op(name, (Lam(members), Lam(degrees) as measure, rank)) if name in SUPERLATIVES:
            if any(is_op(part, "or") for part in conjuncts(members)):
                return op(name, Lam(op("and", members, op("exists", degrees))), measure, rank)
    return term
