"""The seeded samples that the property tests run on."""

import os
from collections.abc import Callable
from random import Random
from typing import TypeVar

from tests.oracles.random_worlds import random_world
from tests.oracles.world import World

Item = TypeVar("Item")

SEEDS = range(int(os.environ.get("HYBRIDSP_TEST_SEEDS", "20")))
"""Set the variable to a larger number for a longer search."""


def sample(seed: int, generate: Callable[[Random, int], Item]) -> tuple[World, list[Item]]:
    """A world, and terms or trees of several depths to try on it."""
    random = Random(seed)
    return random_world(random), [generate(random, depth) for depth in [1, 2, 2, 3] * 20]
