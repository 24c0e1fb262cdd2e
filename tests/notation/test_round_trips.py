"""Write, then read: the same term in lambda, and the same denotation in the other notations."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from hybridsp.errors import InexpressibleError
from hybridsp.execution import Executor
from hybridsp.logic.canonical import canonical
from hybridsp.logic.terms import Const
from hybridsp.notation import read, read_tree, write, write_tree
from tests.oracles.random_questions import random_question
from tests.oracles.random_terms import random_term
from tests.oracles.random_trees import random_tree
from tests.oracles.random_worlds import random_world

randoms = st.randoms(use_true_random=True)
generators = pytest.mark.parametrize(
    "generate", [random_question, lambda random: random_term(random, 2)], ids=["trees", "any"]
)


@generators
@settings(max_examples=200)
@given(random=randoms, with_facts=st.booleans())
def test_lambda_gives_the_same_term(generate, random, with_facts):
    kb = random_world(random).knowledge_base() if with_facts else None
    form = canonical(generate(random))
    assert read(write(form, kb=kb), kb=kb) == form


@generators
@pytest.mark.parametrize("notation", ["prolog", "funql", "dcs"])
@settings(max_examples=100)
@given(random=randoms, with_facts=st.booleans())
def test_the_others_give_the_same_denotation(generate, notation, random, with_facts):
    executor = Executor(random_world(random).knowledge_base())
    kb = executor.kb if with_facts else None
    form = canonical(generate(random))
    try:
        text = write(form, notation, kb)
    except InexpressibleError:
        assume(False)
    again = read(text, notation, kb)
    assert set(map(Const, executor.execute(again))) == set(map(Const, executor.execute(form)))


@settings(max_examples=150)
@given(random=randoms, with_facts=st.booleans())
def test_a_dcs_tree_comes_back_as_it_was(random, with_facts):
    kb = random_world(random).knowledge_base() if with_facts else None
    tree = random_tree(random, 3)
    assert read_tree(write_tree(tree, kb), kb) == tree
