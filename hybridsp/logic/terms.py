"""Lambda terms, locally nameless: bound variables are de Bruijn indices, free ones have names.

Alpha-equivalent terms are therefore equal, and substitution cannot capture. Code builds a term
from `fresh()` variables and closes it with `lam`; it looks under a binder with `open_lambda`.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import count
from typing import Any, ClassVar, Final, final

from hybridsp.logic.values import Entity, Value, kind_of

_NO_VARIABLES: frozenset["Free"] = frozenset()


class Term:
    """Base of the immutable terms.

    Search makes millions, so each sums itself up once, in a constructor written out by hand: that
    of a frozen dataclass takes four times as long.
    """

    __slots__ = ("_hash", "children", "free", "key", "loose", "reducible")
    __match_args__: ClassVar[tuple[str, ...]]

    children: tuple["Term", ...]
    key: tuple[Any, ...]
    """Equal for equal terms, and ordered so that simple conjuncts come first."""
    loose: int
    """A bit for each de Bruijn index that points to a binder outside this term."""
    free: frozenset["Free"]
    reducible: bool
    _hash: int

    def _summarise(self, head: tuple[Any, ...], children: tuple["Term", ...] = ()) -> None:
        self.children = children
        if len(children) == 2:  # as most have, for which a loop takes twice as long
            first, second = children
            self.key = head, first.key, second.key
            self.loose = first.loose | second.loose
            both = first.free and second.free
            self.free = first.free | second.free if both else first.free or second.free
            self.reducible = first.reducible or second.reducible
            self._hash = hash((head, first._hash, second._hash))
            return
        loose, free, reducible, key, digest = 0, _NO_VARIABLES, False, [head], hash(head)
        for child in children:
            loose |= child.loose
            key.append(child.key)
            digest = hash((digest, child._hash))
            if child.reducible:
                reducible = True
            if child.free:
                free = free | child.free if free else child.free
        self.key = tuple(key)
        self.loose = loose
        self.free = free
        self.reducible = reducible
        self._hash = digest

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self._hash == other._hash and self.key == other.key

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self._fields()))})"

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        # String hashes differ between processes, so the summary must not travel.
        return type(self), self._fields()

    def _fields(self) -> tuple[Any, ...]:
        return tuple(getattr(self, field) for field in self.__match_args__)


@final
class Var(Term):
    """The variable of the binder that lies `index` binders further out than the nearest."""

    __slots__ = ("index",)
    __match_args__ = ("index",)

    def __init__(self, index: int) -> None:
        self.index: Final = index
        self._summarise((0, -index))
        self.loose = 1 << index


@final
class Free(Term):
    """A variable that nothing binds yet."""

    __slots__ = ("name",)
    __match_args__ = ("name",)

    def __init__(self, name: int) -> None:
        self.name: Final = name
        self.children = ()
        self.key = ((1, name),)
        self.loose = 0
        self.reducible = False
        self._hash = name
        self.free = frozenset((self,))


@final
class Const(Term):
    """An entity or a literal."""

    __slots__ = ("value",)
    __match_args__ = ("value",)

    def __init__(self, value: Value) -> None:
        self.value: Final = value
        if isinstance(value, Entity):
            self._summarise((2, "entity", value.id))
        else:
            self._summarise(
                (2, kind_of(value), value if type(value) in (int, float) else str(value))
            )


@final
class Atom(Term):
    """A predicate of the knowledge base, applied to all of its arguments."""

    __slots__ = ("arguments", "predicate")
    __match_args__ = ("predicate", "arguments")

    def __init__(self, predicate: str, arguments: tuple[Term, ...]) -> None:
        self.predicate: Final = predicate
        self.arguments: Final = arguments
        self._summarise((3, len(arguments), predicate), arguments)


@final
class Op(Term):
    """An operator of `operators.OPERATORS`, applied to all of its arguments."""

    __slots__ = ("arguments", "operator")
    __match_args__ = ("operator", "arguments")

    def __init__(self, operator: str, arguments: tuple[Term, ...]) -> None:
        self.operator: Final = operator
        self.arguments: Final = arguments
        self._summarise((4, operator), arguments)


@final
class App(Term):
    """Application. In a question's normal form it is only membership in a superlative."""

    __slots__ = ("argument", "function")
    __match_args__ = ("function", "argument")

    def __init__(self, function: Term, argument: Term) -> None:
        self.function: Final = function
        self.argument: Final = argument
        self._summarise((5,), (function, argument))
        if isinstance(function, Lam):
            self.reducible = True


@final
class Lam(Term):
    """Abstraction. Over a formula it is a set, and nested it is a relation."""

    __slots__ = ("body",)
    __match_args__ = ("body",)

    def __init__(self, body: Term) -> None:
        self.body: Final = body
        self.children = (body,)
        self.key = ((6,), body.key)
        self.loose = body.loose >> 1
        self.free = body.free
        self.reducible = body.reducible
        self._hash = hash((body._hash,))


_names = count()


def fresh() -> Free:
    return Free(next(_names))


@cache
def bound(index: int) -> Var:
    """`Var(index)`, made only once."""
    return Var(index)


def with_children(term: Term, children: Sequence[Term]) -> Term:
    """The same node over other children."""
    # Not a match statement, which is several times slower, and every rewrite runs through here.
    if type(term) is Atom:
        return Atom(term.predicate, tuple(children))
    if type(term) is Op:
        return Op(term.operator, tuple(children))
    if type(term) is Lam:
        return Lam(children[0])
    if type(term) is App:
        return App(*children)
    return term


def map_children(term: Term, change: Callable[[Term], Term]) -> Term:
    """The same node over changed children. The caller minds the binder of a `Lam`."""
    return with_children(term, [change(child) for child in term.children])


def subterms(term: Term) -> Iterator[Term]:
    """The term and all inside it, in pre-order."""
    yield term
    for child in term.children:
        yield from subterms(child)


def levels(term: Term, depth: int) -> tuple[int, ...]:
    """For a term under `depth` binders, the depth of each one that it uses, outermost first."""
    return _levels(term.loose, depth)


@lru_cache(maxsize=1 << 12)
def _levels(loose: int, depth: int) -> tuple[int, ...]:
    indices = reversed(range(loose.bit_length()))
    return tuple(depth - 1 - index for index in indices if loose >> index & 1)


def atoms(term: Term) -> list[Atom]:
    return [part for part in subterms(term) if isinstance(part, Atom)]


def constants(term: Term) -> list[Value]:
    return [part.value for part in subterms(term) if isinstance(part, Const)]


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace free variables by terms that have no loose index."""
    return _substitute(term, frozenset(replacements), replacements)


def _substitute(term: Term, variables: frozenset[Term], replacements: Mapping[Term, Term]) -> Term:
    if variables.isdisjoint(term.free):
        return term
    if type(term) is Free:
        return replacements[term]
    return with_children(term, [_substitute(c, variables, replacements) for c in term.children])


def lam(*parts: Term) -> Term:
    """`lam(x, y, body)` is λx.λy.body."""
    *variables, body = parts
    body = close(body, variables)
    for _ in variables:
        body = Lam(body)
    return body


def close(body: Term, variables: Sequence[Term]) -> Term:
    """Turn variables into the indices of binders that the caller will add, outermost first."""
    closing = frozenset(variables)
    if closing.isdisjoint(body.free):
        return body
    names = [variable.name if type(variable) is Free else None for variable in variables[::-1]]
    return _close(body, closing, names, 0)


def _close(term: Term, closing: frozenset[Term], names: list[int | None], depth: int) -> Term:
    if type(term) is Lam:
        return Lam(_close(term.body, closing, names, depth + 1))
    if type(term) is Free:
        return bound(names.index(term.name) + depth)
    children = list(term.children)
    for at, child in enumerate(children):
        if not closing.isdisjoint(child.free):
            children[at] = _close(child, closing, names, depth)
    return with_children(term, children)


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
    return with_children(term, [instantiate(child, arguments, inner) for child in term.children])


def shift(term: Term, by: int, depth: int = 0) -> Term:
    """Renumber the loose indices of a term that moves under binders, or out of unused ones."""
    if not term.loose >> depth:
        return term
    if isinstance(term, Var):
        return bound(term.index + by)
    inner = depth + isinstance(term, Lam)
    return with_children(term, [shift(child, by, inner) for child in term.children])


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
