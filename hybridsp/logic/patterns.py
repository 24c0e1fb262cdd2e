"""Terms that differ only in their names, made from one that was worked out in full.

The canonical form sees no more of names than how they are ordered. So where two inputs have one
shape, and their names one order, the form of the first is a pattern for that of the second.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import lru_cache, partial
from operator import attrgetter, itemgetter
from typing import Any

from hybridsp.logic.terms import Atom, Const, Lam, Term, Var, with_children
from hybridsp.logic.trees import Join, Predicate, Tree
from hybridsp.logic.values import Entity

Name = Const | str
"""A constant, or a predicate's name."""
_Pattern = Callable[[Sequence[Any]], Term]

_key = attrgetter("key")


class Patterns:
    """Forgets everything when it is full, which costs far less than tracking use."""

    def __init__(self, room: int) -> None:
        """It keeps at most `room` shapes, at about 5 kB each."""
        self._room = room
        self._by_shape: dict[Hashable, _Pattern] = {}

    def fill(self, shape: Hashable, names: Sequence[Name]) -> Term | None:
        """The form of a known shape, over other names."""
        pattern = self._by_shape.get(shape)
        return pattern(names) if pattern else None

    def keep(self, shape: Hashable, names: Sequence[Name], form: Term) -> Term:
        if len(self._by_shape) >= self._room:
            self._by_shape.clear()
        self._by_shape[shape] = partial(self._first_fill, shape, names, form)
        return form

    def _first_fill(
        self, shape: Hashable, names: Sequence[Name], form: Term, others: Sequence[Name]
    ) -> Term:
        """Many shapes never recur, so a form becomes a pattern only when its shape does."""
        positions = {name: at for at, name in enumerate(names)}
        pattern = self._by_shape[shape] = _pattern(form, positions) or (lambda _: form)
        return pattern(others)


def order_of(constants: Sequence[Const]) -> list[int]:
    """Each constant's place among them all. Equal ones share a place."""
    keys = list(map(_key, constants))
    return list(map(sorted(keys).index, keys))


def shape_of(tree: Tree) -> tuple[Hashable, list[Name]]:
    """A tree without its predicates and entities, and those apart."""
    shape: list[Hashable] = []
    predicates: list[str] = []
    entities: list[Const] = []
    pending = [tree]
    for head, edges in pending:
        if type(head) is Predicate:
            shape.append(head.arity)
            predicates.append(head.name)
        elif type(head) is not Const:
            shape.append(head)
        elif type(head.value) is Entity:
            shape.append(Entity)
            entities.append(head)
        else:  # a number may be a rank, which 2.0 is not
            shape.append(repr(head.value))
        for relation, child in edges:
            shape.append((relation.parent, relation.child) if type(relation) is Join else relation)
            pending.append(child)
        shape.append(None)
    shape += map(sorted(predicates).index, predicates)
    if len(entities) > 1:
        shape += order_of(entities)
    return tuple(shape), [*predicates, *entities]


def _pattern(term: Term, positions: Mapping[Name, int]) -> _Pattern | None:
    """What makes the term over other names; None if it has none of them."""
    if type(term) is Const:
        return itemgetter(positions[term]) if term in positions else None
    changes = [
        (at, pattern)
        for at, child in enumerate(term.children)
        if type(child) is not Var and (pattern := _pattern(child, positions))
    ]
    name = positions.get(term.predicate) if type(term) is Atom else None
    if name is None and not changes:
        return None
    if name is not None and not changes:
        atom = _atoms_over(term.children)
        return lambda names: atom(names[name])
    if type(term) is Lam:
        ((_, body),) = changes
        return lambda names: Lam(body(names))

    def fill(names: Sequence[Any]) -> Term:
        children = list(term.children)
        for at, pattern in changes:
            children[at] = pattern(names)
        if name is None:
            return with_children(term, children)
        return Atom(names[name], tuple(children))

    return fill


@lru_cache(maxsize=256)
def _atoms_over(arguments: tuple[Term, ...]) -> Callable[[str], Term]:
    """Most atoms have only variables, and so are few, and are made once."""
    return lru_cache(maxsize=1024)(partial(Atom, arguments=arguments))
