"""Equality, hashing and pickling of terms."""

import os
import pickle
import subprocess
import sys
from datetime import date

from hybridsp.logic.operators import exists
from hybridsp.logic.terms import Const, fresh, lam, open_lambda, substitute
from hybridsp.logic.values import Entity
from tests.oracles.atlas import atom
from tests.oracles.random_terms import random_term
from tests.oracles.random_trees import random_tree
from tests.oracles.samples import sample


def test_alpha_equivalent_terms_are_equal() -> None:
    x, y = fresh(), fresh()
    assert len({lam(x, y, atom("loc", x, y)), lam(y, x, atom("loc", y, x))}) == 1
    assert lam(x, y, atom("loc", x, y)) != lam(y, x, atom("loc", x, y))


def test_constants_are_equal_only_within_a_kind() -> None:
    assert len({Const(1), Const(1.0)}) == 1
    assert len({Const(1), Const(True), Const("1"), Const(Entity("1")), Const("True")}) == 5
    assert Const(date(2000, 1, 1)) != Const("2000-01-01")


def test_opening_and_closing_are_inverse() -> None:
    for term in sample(0, random_term)[1]:
        variables, body = open_lambda(term)
        assert not body.loose
        assert lam(*variables, body) == term


def test_substitution_does_not_capture() -> None:
    x, y, z = fresh(), fresh(), fresh()
    assert substitute(exists(y, atom("loc", x, y)), {x: y}) == exists(z, atom("loc", y, z))


def test_terms_and_trees_survive_pickling() -> None:
    for original in (*sample(0, random_term)[1], *sample(0, random_tree)[1]):
        assert pickle.loads(pickle.dumps(original)) in {original}


def test_terms_survive_a_process_that_hashes_strings_differently() -> None:
    script = (
        "import pickle, sys; from hybridsp.logic.terms import Atom, Const; "
        "pickle.dump(Atom('motto', (Const('eureka'),)), sys.stdout.buffer)"
    )
    environment = os.environ | {"PYTHONHASHSEED": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    pickled = subprocess.check_output([sys.executable, "-c", script], env=environment)
    assert pickle.loads(pickled) in {atom("motto", "eureka")}
