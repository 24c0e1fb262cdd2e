"""Terms that say the same thing in the same way have one canonical form."""

from itertools import combinations, pairwise
from random import Random

import pytest

from hybridsp.logic.canonical import canonical
from hybridsp.logic.lowering import lower
from hybridsp.logic.operators import OPERATORS, exists, op, superlative
from hybridsp.logic.terms import Const, Op, Term, apply, fresh, lam, subterms
from tests.oracles.atlas import CA, NV, atom, measure, members
from tests.oracles.random_terms import random_term
from tests.oracles.random_trees import random_tree
from tests.oracles.samples import SEEDS, sample
from tests.oracles.shuffling import shuffled

x, y = fresh(), fresh()
LARGEST = superlative("argmax", members("city"), measure("population"))
IN_CA = op("=", y, Const(CA))


@pytest.mark.parametrize("seed", SEEDS)
def test_canonical_is_idempotent_and_blind_to_order(seed: int) -> None:
    random = Random(seed)
    for term in sample(seed, random_term)[1] + list(map(lower, sample(seed, random_tree)[1])):
        form = canonical(term)
        assert canonical(form) == form, term
        assert canonical(shuffled(term, random)) == form, term
        assert not form.reducible
        assert not any(OPERATORS[p.operator].derived for p in subterms(form) if isinstance(p, Op))


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (op("not", op("not", atom("state", CA))), atom("state", CA)),
        (op("and", atom("state", CA), atom("state", CA)), atom("state", CA)),
        (op("forall", lam(x, op("not", atom("city", x)))), op("not", exists(x, atom("city", x)))),
        (lam(x, op("<", Const(3), x)), lam(x, op(">", x, Const(3)))),
        (lam(x, apply(LARGEST, x)), LARGEST),
        (lam(x, op("=", op("count", LARGEST), x)), op("count", LARGEST)),
        (exists(y, op("and", IN_CA, atom("state", y))), atom("state", CA)),
        (exists(y, op("and", op("or", IN_CA, IN_CA), atom("state", y))), atom("state", CA)),
        (
            lam(x, exists(y, op("and", atom("loc", x, y), atom("city", x)))),
            lam(x, op("and", atom("city", x), exists(y, atom("loc", x, y)))),
        ),
    ],
)
def test_rewrites(term: Term, expected: Term) -> None:
    assert canonical(term) == expected


def test_a_variable_with_two_names_takes_the_same_one_in_either_order() -> None:
    names = IN_CA, op("=", y, Const(NV))
    forms = {canonical(exists(y, op("and", *n, atom("state", y)))) for n in (names, names[::-1])}
    assert len(forms) == 1


def test_a_long_chain_has_one_form() -> None:
    variables = [fresh() for _ in range(12)]
    chain = exists(*variables, op("and", *(atom("border", *pair) for pair in pairwise(variables))))
    assert len({canonical(shuffled(chain, Random(seed))) for seed in range(5)}) == 1


def test_a_large_clique_does_not_try_every_order() -> None:
    variables = [fresh() for _ in range(10)]
    links = [op("not", op("=", *pair)) for pair in combinations(variables, 2)]
    form = canonical(exists(*variables, op("and", *links)))
    assert sum(isinstance(p, Op) and p.operator == "=" for p in subterms(form)) == len(links)


def test_different_meanings_stay_apart() -> None:
    forward, backward = atom("loc", x, y), atom("loc", y, x)
    assert canonical(lam(x, exists(y, forward))) != canonical(lam(x, exists(y, backward)))


def test_a_repeat_in_a_nesting_that_is_passed_over_does_not_start_pass_after_pass() -> None:
    place, *ring = (fresh() for _ in range(5))
    unequal = [op("not", op("=", a, b)) for a, b in pairwise([*ring, ring[0]])]
    body = op("and", *(atom("loc", member, place) for member in ring), *unequal)
    form = canonical(lam(ring[0], exists(place, *ring[1:], body)))
    assert canonical(form) == form
