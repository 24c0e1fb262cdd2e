import math

import pytest

from hybridsp.scoring import Choice, Weights
from hybridsp.scoring.learner import fit

A, B, C = ("a",), ("b",), ("c",)
NONE = Weights()


def test_the_fit_matches_the_frequencies():
    candidates = [{A: 1.0}, {}]
    choices = [Choice.among(candidates, [1, 0], 3.0), Choice.among(candidates, [0, 1], 1.0)]
    assert fit(choices, NONE, 1e-9, NONE)[A] == pytest.approx(math.log(3), abs=2e-3)


def test_the_likelihood_is_marginal_over_the_right_candidates():
    """By symmetry a = b = w, and the optimum has w = (1 - p) / 2 with p = 2e^w / (2e^w + 1)."""
    weights = fit([Choice.among([{A: 1.0}, {B: 1.0}, {}], [1, 1, 0], 1.0)], NONE, 1.0, NONE)
    right = 2 * math.exp(weights[A]) / (2 * math.exp(weights[A]) + 1)
    assert weights[A] == weights[B] == pytest.approx((1 - right) / 2, abs=2e-3)


def test_weights_are_pulled_toward_the_prior():
    prior = Weights({A: 5.0, C: -1.0})
    weights = fit([Choice.among([{A: 1.0}, {}], [0, 1], 1.0)], prior, 100.0, NONE)
    assert weights[A] == pytest.approx(5.0 - 1 / 100, abs=2e-3)
    assert weights[C] == -1.0


def test_a_question_with_no_right_candidate_teaches_nothing():
    prior = Weights({B: 1.0})
    assert fit([Choice.among([{A: 1.0}, {}], [0, 0], 1.0)], prior, 1.0, prior) == prior


def test_a_fixed_feature_keeps_its_weight_and_others_make_up_for_it():
    prior = Weights({A: 1.0})
    choices = [Choice.among([{A: 1.0, B: 1.0}, {}], [0, 1], 1.0)]
    weights = fit(choices, prior, 0.1, prior, {A: math.inf, B: 1.0}.get)
    assert weights[A] == 1.0
    assert weights[B] < -1.0
