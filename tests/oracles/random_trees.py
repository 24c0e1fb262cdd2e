"""Random DCS trees that are closed, well-typed and finite."""

from random import Random
from typing import NamedTuple

from hybridsp.logic.terms import Const
from hybridsp.logic.trees import NULL, Aggregate, Builtin, Execute, Join, Mark, Predicate, Tree
from hybridsp.logic.values import ORDERED_KINDS, Kind
from tests.oracles.random_worlds import (
    DEGREE_KINDS,
    KINDS,
    SIGNATURES,
    random_constant,
    random_place,
)

_QUANTIFIERS = [Builtin.SOME, Builtin.EVERY, Builtin.NO, Builtin.MOST]
_ORDERINGS = [Builtin.LESS_THAN, Builtin.AT_MOST, Builtin.GREATER_THAN, Builtin.AT_LEAST]
_MEASURES = {Kind.NUMBER: "size", Kind.DATE: "founded", Kind.TIME: "opens"}
_MAX_OPEN_MARKS = 3


class _Subtree(NamedTuple):
    tree: Tree
    place: int = 1
    """The component that has the kind that was asked for."""
    marks: tuple[Mark, ...] = ()
    """Those not yet executed, in the order of their columns."""

    def under(self, parent: "_Subtree", place: int) -> "_Subtree":
        tree = parent.tree.attach(Join(place, self.place), self.tree)
        return _Subtree(tree, parent.place, parent.marks + self.marks)

    def unary(self) -> "_Subtree":
        """The one component, on a node that has no mark."""
        head = self.tree.head
        is_unary = head is Builtin.NULL or (isinstance(head, Predicate) and head.arity == 1)
        is_marked = any(isinstance(relation, Mark) for relation, _ in self.tree.edges)
        return self if is_unary and not is_marked else self.under(_Subtree(NULL), 1)

    def collected(self) -> "_Subtree":
        return _Subtree(NULL.attach(Aggregate(), self.tree), 1, self.marks)


def random_tree(random: Random, depth: int) -> Tree:
    trees = _Trees(random)
    if random.random() < 0.6:
        return trees.scoped(depth + 1, truth=random.random() < 0.3)
    return trees.values(random.choice(KINDS), depth + 1, marks=0).unary().tree


class _Trees:
    def __init__(self, random: Random) -> None:
        self._random = random

    def scoped(self, depth: int, *, truth: bool = False) -> Tree:
        """Marked nodes under the X edges that execute them: a set of entities, or a truth value."""
        random = self._random
        root = self._node(Kind.ENTITY, depth, _MAX_OPEN_MARKS, unary=True)
        order = list(range(1, len(root.marks) + 1))
        random.shuffle(order)
        if truth or Mark.QUANTIFY in root.marks or random.random() < 0.6:
            # Marked and executed last, the root gives C its members, and outlives Q and E.
            mark = (Mark.QUANTIFY, self._quantifier()) if truth else (Mark.EXTRACT, NULL)
            root = self._marked(root, *mark)
            order = [1, *(number + 1 for number in order)]
            if truth and Mark.COMPARE not in root.marks:
                random.shuffle(order)
        tree = root.tree
        if len(order) > 1 and random.random() < 0.3:
            *outer, inner = order
            tree = NULL.attach(Execute((inner,)), tree)
            order = [number - (number > inner) for number in outer]
        return NULL.attach(Execute(tuple(order)), tree) if order else tree

    def values(self, kind: Kind, depth: int, marks: int) -> _Subtree:
        """A finite tree with a component of the kind, and at most so many open marks."""
        random, below = self._random, depth - 1
        match random.randrange(12) if depth > 0 else random.choice([0, -1, -1]):
            case 0:
                return _Subtree(Tree(random_constant(random, kind)))
            case 1 if kind is Kind.ENTITY:
                return _Subtree(self.scoped(below))
            case 2:
                first = self.values(kind, below, marks).unary().collected()
                second = self.values(kind, below, marks - len(first.marks)).unary().collected()
                return second.under(first.under(_Subtree(Tree(Builtin.UNION), 3), 1), 2)
            case 3 if kind is Kind.ENTITY:
                pairs = self._pairs(random.choice(DEGREE_KINDS), below, marks)
                return pairs.under(_Subtree(self._ranker(below), 2), 1)
            case 4 if kind is Kind.ENTITY and random.random() < 0.3:
                return self._conditional(below)
            case 1 | 3 | 4 | 5 if kind in ORDERED_KINDS:
                return self._aggregate(kind, below, marks)
        node = self._node(kind, depth, marks)
        if len(node.marks) < marks and random.random() < 0.45:
            return self._with_some_mark(node, below)
        return node

    def _node(self, kind: Kind, depth: int, marks: int, *, unary: bool = False) -> _Subtree:
        random = self._random
        name, place = random_place(random, kind)
        if unary:
            name, place = random.choice(["state", "city"]), 0
        kinds = SIGNATURES[name]
        node = _Subtree(Tree(Predicate(name, len(kinds))), place + 1)
        for _ in range(random.choice([0, 1, 1, 1, 2]) if depth > 0 else 0):
            own = random.randrange(len(kinds))
            child = self._child(kinds[own], depth - 1, marks - len(node.marks))
            node = child.under(node, own + 1)
        return node

    def _child(self, kind: Kind, depth: int, marks: int) -> _Subtree:
        """Under a finite parent, a child may be infinite."""
        random = self._random
        if random.random() < 0.03:
            return _Subtree(NULL)
        child = self.values(kind, depth, marks)
        if kind in ORDERED_KINDS and random.random() < 0.5:
            return child.under(_Subtree(Tree(random.choice(_ORDERINGS))), 2)
        return child

    def _with_some_mark(self, node: _Subtree, depth: int) -> _Subtree:
        random = self._random
        assert isinstance(node.tree.head, Predicate)
        kinds = SIGNATURES[node.tree.head.name]
        degree = kinds[1] if len(kinds) > 1 else Kind.NUMBER
        if degree in ORDERED_KINDS and random.random() < 0.6:
            threshold = self._child(degree, 0, 0)
            is_set = threshold.place == 1 and random.random() < 0.3
            return self._marked(
                node, Mark.COMPARE, threshold.tree if is_set else self._ranker(depth)
            )
        if kinds == (Kind.ENTITY,) and random.random() < 0.3:
            return self._marked(node, Mark.EXTRACT, NULL)
        quantifier = self._quantifier()
        if quantifier.head is Builtin.MOST or random.random() < 0.5:
            node = node.unary()
        return self._marked(node, Mark.QUANTIFY, quantifier)

    def _marked(self, node: _Subtree, mark: Mark, child: Tree) -> _Subtree:
        """The mark may come before some joins, which then stay out of its base."""
        edges = list(node.tree.edges)
        earliest = int(node.tree.head is Builtin.NULL)
        (edge,) = NULL.attach(mark, child).edges
        edges.insert(self._random.randint(earliest, len(edges)), edge)
        return _Subtree(Tree(node.tree.head, tuple(edges)), node.place, (mark, *node.marks))

    def _quantifier(self) -> Tree:
        return Tree(self._random.choice(_QUANTIFIERS))

    def _ranker(self, depth: int) -> Tree:
        random = self._random
        if random.random() < 0.3:
            comparative = _Subtree(Tree(random.choice([Builtin.MORE, Builtin.LESS])))
            return self.values(Kind.ENTITY, min(depth, 1), 0).under(comparative, 3).tree
        if random.random() < 0.2:
            cutoff = Tree(random.choice([Builtin.TOP, Builtin.BOTTOM]))
            return cutoff.attach(Join(3, 1), Tree(Const(2)))
        tree = Tree(random.choice([Builtin.ARGMAX, Builtin.ARGMIN]))
        return tree.attach(Join(3, 1), Tree(Const(2))) if random.random() < 0.2 else tree

    def _pairs(self, kind: Kind, depth: int, marks: int) -> _Subtree:
        measure = _Subtree(Tree(Predicate(_MEASURES[kind], 2)))
        return self.values(Kind.ENTITY, depth, marks).under(measure, 1).collected()

    def _aggregate(self, kind: Kind, depth: int, marks: int) -> _Subtree:
        random = self._random
        numeric = [Builtin.COUNT, Builtin.COUNT, Builtin.SUM, Builtin.AVERAGE]
        head = random.choice([Builtin.MIN, Builtin.MAX] + numeric * (kind is Kind.NUMBER))
        if head is Builtin.COUNT:
            members = self.values(random.choice(KINDS), depth, marks).unary().collected()
        elif random.random() < 0.3:
            members = self.values(kind, depth, marks).unary().collected()
        else:
            members = self._pairs(kind, depth, marks)
        return members.under(_Subtree(Tree(head), 2), 1)

    def _conditional(self, depth: int) -> _Subtree:
        """A class, provided that a true-or-false subtree holds."""
        (edge,) = self.scoped(depth, truth=True).edges
        return _Subtree(Tree(Predicate("state", 1), (edge,)))
