"""The direct interpreter of DCS trees: the algebra of Liang, Jordan and Klein, on rows."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from hybridsp.logic.terms import Const
from hybridsp.logic.trees import Aggregate, Builtin, Execute, Head, Join, Mark, Predicate, Tree
from tests.oracles.world import (
    ORDERS,
    Row,
    Universe,
    World,
    best_degrees,
    compare,
    leaders,
    quantify,
    winners,
)

Cell = tuple[Any, ...]
"""The value of one node: a tuple of individuals and of sets that Σ made."""

_RANKERS = (Builtin.ARGMAX, Builtin.ARGMIN, Builtin.TOP, Builtin.BOTTOM, Builtin.MORE, Builtin.LESS)


class Store(NamedTuple):
    mark: Mark
    base: frozenset[Cell]
    arity: int
    child: Tree
    number: int = 0
    """What the X being processed calls this column."""


class Denotation(NamedTuple):
    rows: frozenset[tuple[Cell, ...]]
    stores: tuple[Store | None, ...] = (None,)

    @classmethod
    def of(cls, cells: Iterable[Cell]) -> "Denotation":
        return cls(frozenset((cell,) for cell in cells))

    @property
    def cells(self) -> frozenset[Cell]:
        return frozenset(row[0] for row in self.rows)

    def project(self, columns: Sequence[int]) -> "Denotation":
        rows = frozenset(tuple(row[column] for column in columns) for row in self.rows)
        return Denotation(rows, tuple(self.stores[column] for column in columns))

    def with_first_store(self, store: Store | None) -> "Denotation":
        return Denotation(self.rows, (store, *self.stores[1:]))


def interpret(tree: Tree, world: World) -> set[Const]:
    """The values of a closed tree's unary root, or its truth value."""
    universe = Universe(world.individuals().union(_constants(tree)))
    result = universe.settle(lambda: _Interpreter(world, universe).denote(tree))
    assert not any(result.stores)
    return {value for (value,) in result.cells} if result.stores else {Const(bool(result.rows))}


class _Interpreter:
    def __init__(self, world: World, universe: Universe) -> None:
        self._world = world
        self._universe = universe

    def denote(self, tree: Tree, given: Collection[frozenset[Row]] = ()) -> Denotation:
        """Infinite predicates are listed only for the sets that are given or that children hold."""
        children = [self._child(relation, child) for relation, child in tree.edges]
        cells = (cell for child in children if child.stores for cell in child.cells)
        sets = {c[0] for c in cells if len(c) == 1 and isinstance(c[0], frozenset)}.union(given)
        if tree.head is Builtin.NULL and tree.edges and _is_whole(tree.edges[0].relation):
            result = children[0].project([0] if children[0].stores else [])
            result = Denotation(result.rows, (None,) * len(result.stores))
        else:
            result = Denotation.of(self._cells(tree, sets))
        for (relation, subtree), child in zip(tree.edges, children, strict=True):
            if isinstance(relation, Mark):
                result = result.with_first_store(
                    Store(relation, result.cells, _arity(tree), subtree)
                )
            else:
                result = _join(result, child, relation if isinstance(relation, Join) else None)
        return result

    def _child(self, relation: object, child: Tree) -> Denotation:
        match relation:
            case Mark():
                return Denotation.of(())
            case Aggregate():
                return _aggregate(self.denote(child))
            case Execute(numbers):
                return self._execute(self.denote(child), numbers)
        return self.denote(child)

    def _cells(self, tree: Tree, sets: Collection[frozenset[Row]]) -> Iterable[Cell]:
        head: Head = tree.head
        everything = self._universe.individuals
        match head:
            case Const():
                return [(head,)]
            case Predicate(name, _):
                return self._world.facts[name]
            case Builtin.NULL:
                return product([*everything, *sets])
            case Builtin(value=name) if name in ORDERS:
                return (pair for pair in product(everything, repeat=2) if compare(name, *pair))
            case Builtin.COUNT | Builtin.SUM | Builtin.AVERAGE | Builtin.MIN | Builtin.MAX:
                results = ((s, self._universe.aggregate(head.value, s)) for s in sets)
                return (cell for cell in results if cell[1])
            case Builtin.UNION:
                return ((a, b, *x) for a, b in product(sets, repeat=2) for x in a | b)
            case Builtin.ARGMAX | Builtin.ARGMIN | Builtin.TOP | Builtin.BOTTOM:
                ranks = [child.head for edge, child in tree.edges if edge == Join(3, 1)]
                rank: Any = ranks[0] if ranks else Const(1)
                largest = head in (Builtin.ARGMAX, Builtin.TOP)
                best = leaders if head in (Builtin.TOP, Builtin.BOTTOM) else winners
                return ((s, x, rank) for s in sets for x in best(s, largest, rank.value))
            case Builtin.MORE | Builtin.LESS:
                return ((s, x, y) for s in sets for x, y in _outranking(s, head is Builtin.MORE))
        return (pair for pair in product(sets, repeat=2) if quantify(head.value, *pair))

    def _execute(self, d: Denotation, numbers: Sequence[int]) -> Denotation:
        counter = iter(range(1, len(d.stores) + 1))
        d = Denotation(d.rows, tuple(s and s._replace(number=next(counter)) for s in d.stores))
        for number in reversed(numbers):
            ((own, store),) = ((i, s) for i, s in enumerate(d.stores) if s and s.number == number)
            others = [i for i in range(len(d.stores)) if i != own]
            if store.mark is Mark.COMPARE:
                d = self._compare(d.project([own, *others]), store)
                continue
            d = d.project([own, *(i for i in others if d.stores[i])]).with_first_store(None)
            if store.mark is Mark.QUANTIFY:
                d = _quantify(d, store)
        return d

    def _compare(self, d: Denotation, store: Store) -> Denotation:
        """The first column gives the degrees, and the second the members."""
        rows: set[tuple[Any, ...]]
        if store.arity == 1:
            counted = _aggregate(d).rows
            rows = {(self._universe.aggregate("count", row[0][0]), *row[1:]) for row in counted}
        else:
            rows = {(row[0][1], *row[1:]) for row in d.rows}
        pairs = frozenset(((*member, degree), *rest) for degree, member, *rest in rows)
        groups = _aggregate(Denotation(pairs, (None, *d.stores[2:])))
        result = frozenset(
            ((member,), *rest)
            for (measure,), *rest in groups.rows
            for member in self._judge(store.child, measure)
        )
        return Denotation(result, d.stores[1:])

    def _judge(self, judge: Tree, measure: frozenset[Row]) -> set[Const]:
        cells = self.denote(judge, [measure]).cells
        if judge.head in _RANKERS:
            return {cell[1] for cell in cells if cell[0] == measure}
        return {member for member, degree in measure if any(degree == cell[0] for cell in cells)}


def _join(parent: Denotation, child: Denotation, join: Join | None) -> Denotation:
    """With no components named, the first columns agree as wholes."""

    def agree(upper: tuple[Cell, ...], lower: tuple[Cell, ...]) -> bool:
        if join:
            return bool(upper[0][join.parent - 1] == lower[0][join.child - 1])
        return not lower or upper[0] == lower[0]

    rows = frozenset(a + b for a, b in product(parent.rows, child.rows) if agree(a, b))
    stores = parent.stores + child.stores
    return Denotation(rows, stores).project([i for i, s in enumerate(stores) if s or i == 0])


def _aggregate(d: Denotation) -> Denotation:
    groups: dict[tuple[Cell, ...], set[Cell]] = defaultdict(set)
    for first, *rest in d.rows:
        groups[tuple(rest)].add(first)
    for combination in product(*(store.base if store else () for store in d.stores[1:])):
        groups.setdefault(combination, set())
    rows = frozenset(((frozenset(members),), *rest) for rest, members in groups.items())
    return Denotation(rows, (None, *d.stores[1:]))


def _quantify(d: Denotation, store: Store) -> Denotation:
    assert isinstance(store.child.head, Builtin)
    name = store.child.head.value
    rows = (row[1:] for row in _aggregate(d).rows if quantify(name, store.base, row[0][0]))
    return Denotation(frozenset(rows), d.stores[1:])


def _outranking(pairs: frozenset[Row], more: bool) -> Iterator[tuple[Const, Const]]:
    degrees = best_degrees(pairs, more)
    order = ORDERS[">" if more else "<"]
    return ((x, y) for x, y in product(degrees, repeat=2) if order(degrees[x], degrees[y]))


def _arity(marked: Tree) -> int:
    return marked.head.arity if isinstance(marked.head, Predicate) else 1


def _is_whole(relation: object) -> bool:
    return isinstance(relation, Aggregate | Execute)


def _constants(tree: Tree) -> Iterator[Const]:
    if isinstance(tree.head, Const):
        yield tree.head
    for _, child in tree.edges:
        yield from _constants(child)
