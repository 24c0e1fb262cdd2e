import numpy as np
import pytest

from hybridsp.hybrid.wording import distances
from hybridsp.lexicon import Linker

link = Linker(None).link


def likeness(these, those):
    alike = [[0.75 * ((a, b) == ("settlements", "city")) for b in those] for a in these]
    return np.reshape(alike, (len(these), len(those)))


def test_a_like_word_counts_in_part_and_function_words_not_at_all():
    wordings = ["the settlement of Utah", "a city of Utah", "the long rivers of Utah", "the"]
    found = distances(link("What are the settlements of Utah?"), wordings, likeness)
    assert np.array(found) == pytest.approx(np.array([(0, 0), (0.25, 0.25), (1, 2), (2, 0)]))


def test_either_side_may_be_empty():
    assert distances(link("What is the"), ["a city"], likeness) == [(0, 1)]
    assert distances(link("cities"), [], likeness) == []
