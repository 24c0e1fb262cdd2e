"""Random well-typed terms. A variable over literals always has a guard that makes it finite."""

from random import Random

from hybridsp.logic.operators import (
    CUTOFFS,
    FALSE,
    ORDERINGS,
    SUPERLATIVES,
    TRUE,
    exists,
    op,
    superlative,
)
from hybridsp.logic.terms import App, Atom, Term, fresh, lam
from hybridsp.logic.values import ORDERED_KINDS, Kind
from tests.oracles.random_worlds import (
    DEGREE_KINDS,
    KINDS,
    SIGNATURES,
    random_constant,
    random_place,
)

Scope = dict[Term, Kind]


def random_term(random: Random, depth: int) -> Term:
    """A closed set, value or formula, as a person might write it rather than canonical."""
    terms = _Terms(random)
    match random.randrange(6):
        case 0:
            return terms.formula({}, depth)
        case 1:
            return terms.aggregate(random.choice(DEGREE_KINDS), {}, depth)
    return terms.members(random.choice(KINDS), {}, depth)


class _Terms:
    def __init__(self, random: Random) -> None:
        self._random = random

    def formula(self, scope: Scope, depth: int) -> Term:
        random, below = self._random, depth - 1
        kind = random.choice([*scope.values(), random.choice(KINDS)])
        match random.randrange(16) if depth > 0 else random.choice([0, 0, 0, 2]):
            case 0 | 1:
                name, _ = random_place(random, kind)
                return Atom(name, tuple(self._value(k, scope, depth) for k in SIGNATURES[name]))
            case 2 | 3:
                name = random.choice(("=", *ORDERINGS)) if kind in ORDERED_KINDS else "="
                return op(name, self._value(kind, scope, depth), self._value(kind, scope, depth))
            case 4:
                parts = (self.formula(scope, below) for _ in range(random.randint(1, 3)))
                return op(random.choice(["and", "or", "or"]), *parts)
            case 5 | 6:
                return op("not", self.formula(scope, below))
            case 7:
                return op("implies", self.formula(scope, below), self.formula(scope, below))
            case 8 | 9:
                return op("exists", self.members(random.choice(KINDS), scope, below))
            case 10:
                x = fresh()
                guard, body = self._guarded(x, kind, scope, below)
                return op("forall", lam(x, op("implies", guard, body)))
            case 11:
                return op("most", *(self.members(kind, scope, below) for _ in range(2)))
            case 12:
                return App(self.members(kind, scope, below), self._value(kind, scope, 0))
            case 13:
                return self._graph(scope, below)
            case 14:
                count = self.aggregate(Kind.NUMBER, scope, depth)
                return op(random.choice(ORDERINGS), count, self._value(Kind.NUMBER, scope, depth))
        return op(random.choice(["and", "or"]), self.formula(scope, below), self._trivial())

    def members(self, kind: Kind, scope: Scope, depth: int) -> Term:
        if depth > 0 and self._random.random() < 0.2:
            return self._superlative(kind, scope, depth - 1)
        x = fresh()
        return lam(x, op("and", *self._guarded(x, kind, scope, depth)))

    def aggregate(self, kind: Kind, scope: Scope, depth: int) -> Term:
        random = self._random
        names = ["min", "max"] + ["count", "count", "sum", "average"] * (kind is Kind.NUMBER)
        name = random.choice(names)
        if name == "count":
            return op(name, self.members(random.choice(KINDS), scope, depth - 1))
        if random.random() < 0.5:
            return op(name, self.members(kind, scope, depth - 1))
        return op(name, self._measure(Kind.ENTITY, kind, scope, depth - 1))

    def _trivial(self) -> Term:
        return self._random.choice([TRUE, FALSE])

    def _superlative(self, kind: Kind, scope: Scope, depth: int) -> Term:
        random = self._random
        measure = self._measure(kind, random.choice(DEGREE_KINDS), scope, depth)
        x = fresh()
        # A measure guards its members, so their own set need not be finite.
        unguarded = lam(x, self.formula(scope | {x: kind}, depth))
        members = unguarded if random.random() < 0.3 else self.members(kind, scope, depth)
        name = random.choice(SUPERLATIVES)
        return superlative(
            name, members, measure, random.choice([1, 2, 2 if name in CUTOFFS else 1])
        )

    def _measure(self, kind: Kind, degree_kind: Kind, scope: Scope, depth: int) -> Term:
        x, degree = fresh(), fresh()
        member = TRUE if kind is Kind.ENTITY else self._guard(x, kind, scope, 0)
        parts = self._guarded(degree, degree_kind, scope | {x: kind}, depth)
        return lam(x, degree, op("and", member, *parts))

    def _guarded(self, x: Term, kind: Kind, scope: Scope, depth: int) -> tuple[Term, Term]:
        random = self._random
        unguarded = kind is Kind.ENTITY and random.random() < 0.2
        guard = TRUE if unguarded else self._guard(x, kind, scope, depth)
        plain = random.random() < 0.3
        return guard, TRUE if plain else self.formula(scope | {x: kind}, depth)

    def _guard(self, x: Term, kind: Kind, scope: Scope, depth: int) -> Term:
        """A formula that holds for only finitely many x."""
        random = self._random
        match random.randrange(10):
            case 0:
                return op("=", x, self._value(kind, scope, depth))
            case 1:
                return op("or", *(self._guard(x, kind, scope, depth - 1) for _ in range(2)))
            case 2 if depth > 0:
                return App(self.members(kind, scope, depth - 1), x)
            case 3 | 4 if depth > 0 and kind in ORDERED_KINDS:
                return op("=", self.aggregate(kind, scope, depth), x)
            case 5 if depth > 0:
                y, other = fresh(), random.choice(KINDS)
                link = self._guard(x, kind, scope | {y: other}, depth - 1)
                return exists(y, op("and", *self._guarded(y, other, scope, 0), link))
        name, place = random_place(random, kind)
        hidden = {fresh(): k for k in SIGNATURES[name] if random.random() < 0.7}
        arguments = [self._value(k, scope | hidden, 0) for k in SIGNATURES[name]]
        arguments[place] = x
        return exists(*hidden, Atom(name, tuple(arguments)))

    def _graph(self, scope: Scope, depth: int) -> Term:
        """A block of quantifiers whose variables are linked at random, often in a cycle."""
        random = self._random
        variables = [fresh() for _ in range(random.randint(2, 3))]
        inner = scope | dict.fromkeys(variables, Kind.ENTITY)
        nodes = [variable for variable, kind in inner.items() if kind is Kind.ENTITY]
        links: list[Term] = []
        for _ in range(len(variables) + 1):
            name, ends = random.choice(["border", "loc"] * 2 + ["="]), random.sample(nodes, 2)
            links.append(op(name, *ends) if name == "=" else Atom(name, tuple(ends)))
        return exists(*variables, op("and", *links, self.formula(inner, min(depth, 1))))

    def _value(self, kind: Kind, scope: Scope, depth: int) -> Term:
        random = self._random
        if depth > 0 and kind in ORDERED_KINDS and random.random() < 0.3:
            return self.aggregate(kind, scope, depth)
        variables = [variable for variable in scope if scope[variable] is kind]
        if variables and random.random() < 0.85:
            return random.choice([*variables, variables[-1]])
        return random_constant(random, kind)
