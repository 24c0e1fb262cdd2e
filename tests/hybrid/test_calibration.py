import math

import pytest

from hybridsp.hybrid import calibration
from hybridsp.hybrid.candidates import Reading
from hybridsp.scoring import Weights

READINGS = [Reading([], share) for share in (0.6, 0.3, 0.1)]


def confidences(weights, features=()):
    weights = Weights(calibration.prior() | weights)
    return [r.confidence for r in calibration.calibrated(READINGS, dict(features), weights)]


def test_the_prior_changes_nothing():
    assert confidences({}) == pytest.approx([0.6, 0.3, 0.1])


def test_a_bad_sign_lowers_every_reading():
    lowered = confidences({("empty",): -math.log(3.5)}, {("empty",): 1.0})
    assert lowered == pytest.approx([0.3, 0.15, 0.05])


def test_a_raised_reading_takes_from_the_others():
    assert confidences({("bias",): math.log(8 / 3)}) == pytest.approx([0.8, 0.15, 0.05])
