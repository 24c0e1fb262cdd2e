"""The naive evaluator: tries every value for every variable, on the term as it was written."""

from collections.abc import Iterator, Mapping
from itertools import permutations, product

from hybridsp.logic.operators import AGGREGATES, MIRRORED, SUPERLATIVES
from hybridsp.logic.terms import (
    App,
    Atom,
    Const,
    Lam,
    Op,
    Term,
    apply,
    constants,
    fresh,
    map_children,
    subterms,
)
from hybridsp.logic.values import Kind, kind_of
from tests.oracles.world import Row, Universe, World, compare, leaders, quantify, winners

Bindings = Mapping[Term, Const]

_LAMBDA = "λ"
_VALUED = ("count", *AGGREGATES)


def evaluate(term: Term, world: World) -> set[Const]:
    """The members of a set, a value (if it has one), or a formula's truth value."""
    named = _name_binders(term)
    universe = Universe(world.individuals().union(map(Const, constants(term))))
    kinds = _kinds(named, world)
    return universe.settle(lambda: _Evaluation(world, universe, kinds).denote(named))


class _Evaluation:
    def __init__(self, world: World, universe: Universe, kinds: Mapping[Term, Kind]) -> None:
        self._world = world
        self._universe = universe
        self._kinds = kinds
        self._known: dict[tuple[Term, frozenset[tuple[Term, Const]]], frozenset[Row]] = {}

    def denote(self, term: Term) -> set[Const]:
        if _variables(term):
            return {member for (member,) in self._rows(term, {})}
        if isinstance(term, Const) or (isinstance(term, Op) and term.operator in _VALUED):
            value = self._value(term, {})
            return {value} if value else set()
        return {Const(self._holds(term, {}))}

    def _holds(self, formula: Term, bindings: Bindings) -> bool:
        match formula:
            case Atom(name, arguments):
                return tuple(self._value(a, bindings) for a in arguments) in self._world.facts[name]
            case App(members, member):
                return (self._value(member, bindings),) in self._rows(members, bindings)
            case Op("and", parts):
                return all(self._holds(part, bindings) for part in parts)
            case Op("or", parts):
                # Every branch is tried, since any of them may compute a new value.
                return True in [self._holds(part, bindings) for part in parts]
            case Op("not", (inner,)):
                return not self._holds(inner, bindings)
            case Op("implies", (condition, consequence)):
                return not self._holds(condition, bindings) or self._holds(consequence, bindings)
            case Op("exists", (members,)):
                return bool(self._rows(members, bindings))
            case Op("forall", (members,)):
                return len(self._rows(members, bindings)) == len(self._range(*_variables(members)))
            case Op("most", sets):
                return quantify("most", *(self._rows(members, bindings) for members in sets))
            case Op(name, sides):
                return compare(name, *(self._value(side, bindings) for side in sides))
        raise AssertionError(formula)

    def _value(self, term: Term, bindings: Bindings) -> Const | None:
        if isinstance(term, Op):
            return self._universe.aggregate(term.operator, self._rows(term.arguments[0], bindings))
        return term if isinstance(term, Const) else bindings[term]

    def _rows(self, relation: Term, bindings: Bindings) -> frozenset[Row]:
        key = relation, frozenset(item for item in bindings.items() if item[0] in relation.free)
        if key not in self._known:
            self._known[key] = frozenset(self._enumerate(relation, bindings))
        return self._known[key]

    def _enumerate(self, relation: Term, bindings: Bindings) -> Iterator[Row]:
        match relation:
            case Op("λ", (variable, body)):
                for value in self._range(variable):
                    for row in self._rows(body, {**bindings, variable: value}):
                        yield value, *row
            case Op(name, (members, measure, Const(int(rank)))) if name in SUPERLATIVES:
                allowed = self._rows(members, bindings)
                pairs = [pair for pair in self._rows(measure, bindings) if pair[:1] in allowed]
                choose = leaders if name in ("top", "bottom") else winners
                yield from product(choose(pairs, name in ("argmax", "top"), rank))
            case _ if self._holds(relation, bindings):
                yield ()

    def _range(self, variable: Term) -> frozenset[Const]:
        kind = self._kinds.get(variable, Kind.ENTITY)
        return frozenset(i for i in self._universe.individuals if kind_of(i.value) is kind)


def _name_binders(term: Term) -> Term:
    """Turn each abstraction into λ(variable, body), with a variable of its own."""
    if isinstance(term, Lam):
        variable = fresh()
        return Op(_LAMBDA, (variable, _name_binders(apply(term, variable))))
    return map_children(term, _name_binders)


def _variables(relation: Term) -> list[Term]:
    """The variable of each place of a set or relation."""
    match relation:
        case Op("λ", (variable, body)):
            return [variable, *_variables(body)]
        case Op(name, (members, _, _)) if name in SUPERLATIVES:
            return _variables(members)
    return []


def _kinds(term: Term, world: World) -> dict[Term, Kind]:
    """The kind of each variable that the term ties, however indirectly, to a value."""
    ties = [tie for part in subterms(term) for tie in _ties(part, world)]
    kinds: dict[Term, Kind] = {
        part: kind_of(part.value) for tie in ties for part in tie if isinstance(part, Const)
    }
    while found := {
        b: kinds[a] for tie in ties for a, b in permutations(tie) if a in kinds and b not in kinds
    }:
        kinds |= found
    return kinds


def _ties(term: Term, world: World) -> list[tuple[Term, ...]]:
    """Pairs of terms that must be of one kind."""
    match term:
        case Atom(name, arguments):
            return list(zip(arguments, next(iter(world.facts[name])), strict=True))
        case App(members, member):
            return [(member, *_variables(members))]
        case Op("count", _):
            return [(term, Const(0))]
        case Op("sum" | "average", (table,)):
            return [(term, Const(0)), (term, _variables(table)[-1])]
        case Op("min" | "max", (table,)):
            return [(term, _variables(table)[-1])]
        case Op(name, sides) if name in MIRRORED:
            return [sides]
        case Op(name, (first, second, *_)) if name in ("most", *SUPERLATIVES):
            return [(_variables(first)[0], _variables(second)[0])]
    return []
