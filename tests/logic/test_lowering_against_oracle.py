"""Lowering and then executing agrees with the direct interpreter on random trees."""

from collections import defaultdict
from collections.abc import Iterator
from random import Random

import pytest

from hybridsp.execution import Executor
from hybridsp.logic.canonical import canonical
from hybridsp.logic.lowering import _lower, lower
from hybridsp.logic.terms import Const
from hybridsp.logic.trees import Aggregate, Builtin, Edge, Execute, Mark, Predicate, Tree
from hybridsp.logic.typecheck import check
from hybridsp.logic.values import Entity
from tests.oracles.interpreter import interpret
from tests.oracles.random_trees import random_tree
from tests.oracles.samples import SEEDS, sample


@pytest.mark.parametrize("seed", SEEDS)
def test_lowering_agrees_with_the_direct_interpreter(seed: int) -> None:
    world, trees = sample(seed, random_tree)
    kb = world.knowledge_base()
    executor = Executor(kb)
    for tree in trees:
        form = lower(tree)
        check(form, kb.schema)
        assert canonical(form) == form, tree
        assert set(map(Const, executor.execute(form))) == interpret(tree, world), tree


def renamed(tree: Tree, names: dict[str, str]) -> Tree:
    head = tree.head
    if isinstance(head, Predicate):
        head = Predicate(names[head.name], head.arity)
    elif isinstance(head, Const) and isinstance(head.value, Entity):
        head = Const(Entity(names[head.value.id]))
    return Tree(head, tuple(Edge(edge, renamed(child, names)) for edge, child in tree.edges))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_tree_of_a_known_shape_lowers_as_it_would_afresh(seed: int) -> None:
    chance = Random(seed)
    for tree in sample(seed, random_tree)[1]:
        for _ in range(6):
            other = renamed(tree, defaultdict(lambda: chance.choice("abcde")))
            assert lower(other) == _lower(other), other


def edges_of(tree: Tree) -> Iterator[Edge]:
    for edge in tree.edges:
        yield edge
        yield from edges_of(edge.child)


def test_random_trees_reach_every_builtin_and_relation() -> None:
    trees = [tree for seed in range(6) for tree in sample(seed, random_tree)[1]]
    edges = [edge for tree in trees for edge in edges_of(tree)]
    assert {child.head for _, child in edges} >= set(Builtin)
    orders = {Execute((1,)), Execute((2,)), Execute((1, 2)), Execute((2, 1)), Execute((1, 3, 2))}
    assert {relation for relation, _ in edges} >= {Aggregate(), *Mark, *orders}


@pytest.mark.parametrize("mark", Mark)
def test_random_trees_with_each_mark_have_varied_answers(mark: Mark) -> None:
    answered = []
    for seed in range(3):
        world, trees = sample(seed, random_tree)
        marked = (tree for tree in trees if any(edge.relation is mark for edge in edges_of(tree)))
        answered += [any(item.value for item in interpret(tree, world)) for tree in marked]
    assert len(answered) >= 15
    assert 0.2 < sum(answered) / len(answered) < 0.9
