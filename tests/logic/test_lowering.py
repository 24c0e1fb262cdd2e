"""The constructions of the DCS paper, each through both the lowering and the direct interpreter."""

import pytest

from hybridsp.errors import FormError, UnboundedError
from hybridsp.execution import Executor
from hybridsp.logic.canonical import canonical
from hybridsp.logic.lowering import lower
from hybridsp.logic.operators import op, superlative
from hybridsp.logic.terms import Const
from hybridsp.logic.trees import NULL, Aggregate, Builtin, Execute, Join, Mark, Relation, Tree
from hybridsp.logic.values import Value
from tests.oracles.atlas import (
    AK,
    ATLAS,
    CA,
    LA,
    NV,
    OR,
    RENO,
    SALEM,
    SF,
    atom,
    measure,
    node,
    set_of,
)
from tests.oracles.interpreter import interpret

KB = ATLAS.knowledge_base()
EXTRACT = (Mark.EXTRACT, NULL)
Branch = tuple[Relation, Tree]


def assert_denotes(tree: Tree, *values: Value) -> None:
    expected = set(map(Const, values))
    assert set(map(Const, Executor(KB).execute(lower(tree)))) == expected
    assert interpret(tree, ATLAS) == expected


def executed(tree: Tree, *columns: int) -> Tree:
    return NULL.attach(Execute(columns), tree)


def via(predicate: str, child: Tree) -> Branch:
    return Join(1, 1), node(predicate, (Join(2, 1), child))


def quantified(name: str, quantifier: Builtin) -> Tree:
    return node(name, (Mark.QUANTIFY, node(quantifier)))


def compared(name: str, judge: Tree) -> Tree:
    return node(name, (Mark.COMPARE, judge))


def aggregated(operator: Builtin, tree: Tree) -> Tree:
    return NULL.attach(Join(1, 2), node(operator, (Join(1, 1), NULL.attach(Aggregate(), tree))))


@pytest.mark.parametrize(("order", "truth"), [((1, 2), False), ((2, 1), True)])
def test_some_river_traverses_every_city(order: tuple[int, int], truth: bool) -> None:
    """No one river passes all the cities, though each city has a river."""
    tree = node(
        "traverse",
        (Join(1, 1), quantified("river", Builtin.SOME)),
        (Join(2, 1), quantified("city", Builtin.EVERY)),
    )
    assert_denotes(executed(tree, *order), truth)


@pytest.mark.parametrize(("state", "truth"), [(AK, True), (CA, False)])
def test_alaska_borders_no_states(state: Value, truth: bool) -> None:
    no_states = quantified("state", Builtin.NO)
    tree = node("border", (Join(1, 1), node(state)), (Join(2, 1), no_states))
    assert_denotes(executed(tree, 1), truth)


def test_states_that_border_no_states() -> None:
    tree = node("state", EXTRACT, via("border", quantified("state", Builtin.NO)))
    assert_denotes(executed(tree, 1, 2), AK)


def test_every_holds_of_an_empty_restrictor() -> None:
    alaskan = node("city", via("loc", node(AK)), (Mark.QUANTIFY, node(Builtin.EVERY)))
    assert_denotes(executed(node("traverse", (Join(2, 1), alaskan)), 1), True)


def test_most_is_strictly_more_than_half() -> None:
    """Red passes three of the four cities, and Blue two."""
    tree = node("river", EXTRACT, via("traverse", quantified("city", Builtin.MOST)))
    assert_denotes(aggregated(Builtin.COUNT, executed(tree, 1, 2)), 1)


@pytest.mark.parametrize(("marks", "order"), [((), (1,)), ((EXTRACT,), (1, 2))])
def test_most_populous_city_in_california(
    marks: tuple[Branch, ...], order: tuple[int, ...]
) -> None:
    most_populous = (Join(1, 1), compared("population", node(Builtin.ARGMAX)))
    tree = executed(node("city", *marks, most_populous, via("loc", node(CA))), *order)
    assert_denotes(tree, LA)
    cities = set_of(lambda x: op("and", atom("city", x), atom("loc", x, CA)))
    assert lower(tree) == canonical(superlative("argmax", cities, measure("population")))


@pytest.mark.parametrize(
    ("judge", "expected"),
    [
        (node(Builtin.ARGMIN), [RENO, SALEM]),
        (node(Builtin.ARGMAX, (Join(3, 1), node(2))), [SF]),
        (node(Builtin.MORE, (Join(3, 1), node(RENO))), [LA, SF]),
        (node(Builtin.LESS, (Join(3, 1), node(SF))), [RENO, SALEM]),
        (node(Builtin.AT_LEAST, (Join(2, 1), node(9))), [LA, SF]),
    ],
    ids=["a tie", "a rank", "more", "less", "a threshold"],
)
def test_comparing_cities_by_population(judge: Tree, expected: list[Value]) -> None:
    assert_denotes(
        executed(node("city", (Join(1, 1), compared("population", judge))), 1), *expected
    )


def test_the_fewest_counts_zeros_over_the_base_of_a_marked_node() -> None:
    fewest = via("border", compared("state", node(Builtin.ARGMIN)))
    assert_denotes(executed(node("state", EXTRACT, fewest), 1, 2), AK)
    assert_denotes(executed(node("state", fewest), 1), NV, OR)


def test_sums_are_over_distinct_pairs() -> None:
    sizes = node("population", (Join(1, 1), node("city")))
    assert_denotes(aggregated(Builtin.SUM, sizes), 40 + 9 + 2 + 2)


@pytest.mark.parametrize(
    ("operator", "expected"),
    [(Builtin.SUM, [0]), (Builtin.AVERAGE, []), (Builtin.MIN, []), (Builtin.MAX, [])],
)
def test_aggregates_of_nothing(operator: Builtin, expected: list[Value]) -> None:
    assert_denotes(aggregated(operator, node("population", (Join(1, 1), node(AK)))), *expected)


RANKED = compared("population", node(Builtin.ARGMAX))


def ranked_by(*edges: Branch) -> Tree:
    degree = compared("population", node(Builtin.ARGMAX, *edges))
    return executed(node("city", (Join(1, 1), degree)), 1)


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        (node("city", EXTRACT), "no X edge executes"),
        (executed(node("city", EXTRACT, (Join(1, 1), RANKED)), 2), "no X edge executes"),
        (executed(node("city"), 1), "distinct marks between 1 and 0"),
        (executed(node("city", EXTRACT), 1, 1), "distinct marks between 1 and 1"),
        (node("city", EXTRACT, EXTRACT), "two marks"),
        (node("city", (Join(2, 1), node("state"))), "component 2 of 1"),
        (executed(RANKED, 1), "needs a unary node above it"),
        (executed(node("city", (Mark.QUANTIFY, node("state"))), 1), "some, every, no or most"),
        (NULL.attach(Aggregate(), node("city")), "holds a set"),
        (aggregated(Builtin.COUNT, node("city", EXTRACT)), "has not been executed"),
        (NULL.attach(Join(1, 2), node(Builtin.COUNT)), "must be a set"),
        (ranked_by((Join(3, 1), node("state"))), "one number"),
        (ranked_by((Join(3, 1), node(1)), (Join(3, 1), node(2))), "one number"),
        (ranked_by((Join(3, 1), node(0))), "a whole number from 1 up"),
        (ranked_by((Join(1, 1), NULL.attach(Aggregate(), node("elevation")))), "holds a set"),
    ],
)
def test_malformed_trees_are_refused(tree: Tree, message: str) -> None:
    with pytest.raises(FormError, match=message):
        lower(tree)


def test_an_infinite_answer_is_refused() -> None:
    tree = NULL.attach(Join(1, 1), node(Builtin.GREATER_THAN, (Join(2, 1), node(5))))
    with pytest.raises(UnboundedError):
        Executor(KB).execute(lower(tree))
