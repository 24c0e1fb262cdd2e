"""Beta reduction, against the textbook's substitution with renaming on named terms."""

from collections.abc import Iterator
from itertools import count
from random import Random

import pytest

from hybridsp.errors import FormError
from hybridsp.logic.reduction import beta_normal
from hybridsp.logic.terms import App, Free, Term, fresh, lam
from tests.oracles.atlas import CA, atom
from tests.oracles.samples import SEEDS

Named = int | tuple[int, "Named"] | list["Named"]
"""A variable, a (variable, body) abstraction, or a [function, argument] application."""


def random_named(random: Random, depth: int) -> Named:
    """With only three names, binders shadow each other and threaten to capture all the time."""
    choice = random.random() if depth else 0
    if choice < 0.15:
        return random.randrange(3)
    if choice < 0.6:
        return random.randrange(3), random_named(random, depth - 1)
    return [random_named(random, depth - 1), random_named(random, depth - 1)]


def replace(term: Named, variable: int, value: Named, unused: Iterator[int]) -> Named:
    if isinstance(term, int):
        return value if term == variable else term
    if isinstance(term, list):
        return [replace(part, variable, value, unused) for part in term]
    renamed = next(unused)
    return renamed, replace(replace(term[1], term[0], renamed, unused), variable, value, unused)


def step(term: Named, unused: Iterator[int]) -> Named:
    """Reduce the leftmost outermost redex, if there is one."""
    if isinstance(term, int):
        return term
    if isinstance(term, tuple):
        return term[0], step(term[1], unused)
    function, argument = term
    if isinstance(function, tuple):
        return replace(function[1], function[0], argument, unused)
    reduced = step(function, unused)
    return [reduced, argument if reduced != function else step(argument, unused)]


def nameless(term: Named) -> Term:
    if isinstance(term, int):
        return Free(-1 - term)  # fresh names are never negative
    if isinstance(term, tuple):
        return lam(*map(nameless, term))
    return App(*map(nameless, term))


@pytest.mark.parametrize("seed", SEEDS)
def test_reduction_never_captures(seed: int) -> None:
    random, unused, reduced = Random(seed), count(3), 0
    for _ in range(60):
        start = end = random_named(random, 5)
        for _ in range(8):
            end = step(end, unused)
        if nameless(start).reducible and not nameless(end).reducible:
            assert beta_normal(nameless(start)) == nameless(end), start
            reduced += 1
    assert reduced > 15


x, y, f = fresh(), fresh(), fresh()
SELF_APPLICATION = lam(x, App(x, x))
OMEGA = App(SELF_APPLICATION, SELF_APPLICATION)
GROWING = lam(x, App(App(x, x), x))
TWICE = lam(f, x, App(f, App(f, x)))


@pytest.mark.parametrize(
    "term",
    [OMEGA, App(GROWING, GROWING), App(App(App(App(TWICE, TWICE), TWICE), TWICE), TWICE)],
    ids=["loops", "grows", "explodes"],
)
def test_a_term_that_does_not_end_is_refused(term: Term) -> None:
    with pytest.raises(FormError, match="does not reduce"):
        beta_normal(term)


def test_an_unused_argument_is_not_reduced() -> None:
    assert beta_normal(App(lam(y, atom("state", CA)), OMEGA)) == atom("state", CA)
