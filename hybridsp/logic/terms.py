"""Lambda terms, locally nameless: bound variables are de Bruijn indices, free ones have names.

Alpha-equivalent terms are therefore equal, and substitution cannot capture. Code builds a term
from `fresh()` variables and closes it with `lam`; it looks under a binder with `open_lambda`.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import Any, ClassVar

from hybridsp.logic.values import Entity, Value, kind_of


class Term:
    """Base of the immutable terms. Each sums itself up once, as search makes millions of them."""

    __match_args__: ClassVar[tuple[str, ...]]

    children: tuple["Term", ...] = ()
    key: tuple[Any, ...]
    """Equal for equal terms, and ordered so that simple conjuncts come first."""
    loose: int = 0
    """A bit for each de Bruijn index that points to a binder outside this term."""
    free: frozenset["Free"] = frozenset()
    reducible: bool = False
    _hash: int

    def _summarise(self, head: tuple[Any, ...], children: tuple["Term", ...] = ()) -> None:
        loose, free, reducible, key, digests = 0, self.free, False, [head], [hash(head)]
        for child in children:
            loose |= child.loose
            reducible |= child.reducible
            key.append(child.key)
            digests.append(child._hash)
            if child.free:
                free = free | child.free if free else child.free
        summary = self.__dict__  # a frozen dataclass refuses plain assignment
        summary["children"], summary["key"] = children, tuple(key)
        summary["loose"], summary["free"], summary["reducible"] = loose, free, reducible
        summary["_hash"] = hash(tuple(digests))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self._hash == other._hash and self.key == other.key

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        # String hashes differ between processes, so the summary must not travel.
        return type(self), tuple(getattr(self, field) for field in self.__match_args__)


@dataclass(frozen=True, eq=False)
class Var(Term):
    """The variable of the binder that lies `index` binders further out than the nearest."""

    index: int

    def __post_init__(self) -> None:
        self._summarise((0, -self.index))
        vars(self)["loose"] = 1 << self.index


@dataclass(frozen=True, eq=False)
class Free(Term):
    """A variable that nothing binds yet."""

    name: int

    def __post_init__(self) -> None:
        self._summarise((1, self.name))
        vars(self)["free"] = frozenset({self})


@dataclass(frozen=True, eq=False)
class Const(Term):
    """An entity or a literal."""

    value: Value

    def __post_init__(self) -> None:
        value = self.value
        if isinstance(value, Entity):
            self._summarise((2, "entity", value.id))
        else:
            self._summarise(
                (2, kind_of(value), value if type(value) in (int, float) else str(value))
            )


@dataclass(frozen=True, eq=False)
class Atom(Term):
    """A predicate of the knowledge base, applied to all of its arguments."""

    predicate: str
    arguments: tuple[Term, ...]

    def __post_init__(self) -> None:
        self._summarise((3, len(self.arguments), self.predicate), self.arguments)


@dataclass(frozen=True, eq=False)
class Op(Term):
    """An operator of `operators.OPERATORS`, applied to all of its arguments."""

    operator: str
    arguments: tuple[Term, ...]

    def __post_init__(self) -> None:
        self._summarise((4, self.operator), self.arguments)


@dataclass(frozen=True, eq=False)
class App(Term):
    """Application. In a question's normal form it is only membership in a superlative."""

    function: Term
    argument: Term

    def __post_init__(self) -> None:
        self._summarise((5,), (self.function, self.argument))
        if isinstance(self.function, Lam):
            vars(self)["reducible"] = True


@dataclass(frozen=True, eq=False)
class Lam(Term):
    """Abstraction. Over a formula it is a set, and nested it is a relation."""

    body: Term

    def __post_init__(self) -> None:
        self._summarise((6,), (self.body,))
        vars(self)["loose"] >>= 1


_names = count()


def fresh() -> Free:
    return Free(next(_names))


@cache
def bound(index: int) -> Var:
    """`Var(index)`, made only once."""
    return Var(index)


def map_children(term: Term, change: Callable[[Term], Term]) -> Term:
    """The same node over changed children. The caller minds the binder of a `Lam`."""
    # Not a match statement, which is several times slower, and every rewrite runs through here.
    if isinstance(term, Atom):
        return Atom(term.predicate, tuple(map(change, term.arguments)))
    if isinstance(term, Op):
        return Op(term.operator, tuple(map(change, term.arguments)))
    if isinstance(term, Lam):
        return Lam(change(term.body))
    if isinstance(term, App):
        return App(change(term.function), change(term.argument))
    return term


def subterms(term: Term) -> Iterator[Term]:
    """The term and all inside it, in pre-order."""
    yield term
    for child in term.children:
        yield from subterms(child)


def levels(term: Term, depth: int) -> list[int]:
    """For a term under `depth` binders, the depth of each one that it uses, outermost first."""
    indices = reversed(range(term.loose.bit_length()))
    return [depth - 1 - index for index in indices if term.loose >> index & 1]


def constants(term: Term) -> list[Value]:
    return [part.value for part in subterms(term) if isinstance(part, Const)]


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace free variables by terms that have no loose index."""
    if term.free.isdisjoint(replacements):
        return term
    if isinstance(term, Free):
        return replacements[term]
    return map_children(term, lambda child: substitute(child, replacements))


def lam(*parts: Term) -> Term:
    """`lam(x, y, body)` is λx.λy.body."""
    *variables, body = parts
    for variable in reversed(variables):
        body = Lam(_close(body, variable, 0))
    return body


def _close(term: Term, variable: Term, depth: int) -> Term:
    if variable not in term.free:
        return term
    if isinstance(term, Free):
        return bound(depth)
    inner = depth + isinstance(term, Lam)
    return map_children(term, lambda child: _close(child, variable, inner))


def apply(function: Term, *arguments: Term) -> Term:
    """Apply a function, reducing at once where it is an abstraction. No index may be loose."""
    for argument in arguments:
        if isinstance(function, Lam):
            function = instantiate(function.body, (argument,))
        else:
            function = App(function, argument)
    return function


def instantiate(term: Term, arguments: Sequence[Term], depth: int = 0) -> Term:
    """Replace each loose index by the argument at that position."""
    if not term.loose >> depth:
        return term
    if isinstance(term, Var):
        return arguments[term.index - depth]
    inner = depth + isinstance(term, Lam)
    return map_children(term, lambda child: instantiate(child, arguments, inner))


def shift(term: Term, by: int, depth: int = 0) -> Term:
    """Renumber the loose indices of a term that moves under binders, or out of unused ones."""
    if not term.loose >> depth:
        return term
    if isinstance(term, Var):
        return bound(term.index + by)
    inner = depth + isinstance(term, Lam)
    return map_children(term, lambda child: shift(child, by, inner))


def body_of(members: Term) -> Term:
    """The formula, under one more binder, that says its variable is in a set."""
    return members.body if isinstance(members, Lam) else App(shift(members, 1), bound(0))


def open_lambda(term: Term) -> tuple[list[Free], Term]:
    """The inverse of `lam`: fresh variables for the leading binders, and the body over them."""
    variables = []
    while isinstance(term, Lam):
        variables.append(fresh())
        term = apply(term, variables[-1])
    return variables, term
