"""Spreading search over all cores, with results that do not depend on how many there are."""

import gc
import warnings
from collections.abc import Callable, Sequence
from typing import TypeVar

from joblib import Parallel, cpu_count, delayed

from hybridsp.progress import track

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each chunk pays for sending the knowledge base and for warming its caches.
_CHUNKS_PER_CORE = 3
_MAX_CHUNK = 300  # a worker holds a whole chunk's results
_MIN_CHUNK = 12
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def map_in_chunks(
    function: Callable[[list[Item]], list[Result]], items: Sequence[Item], description: str
) -> list[Result]:
    """One result for each item, in order. An item's result must not depend on its chunk."""
    cores = cpu_count()
    count = max(1, min(cores * _CHUNKS_PER_CORE, len(items) // _MIN_CHUNK))
    count = max(count, len(items) // _MAX_CHUNK)
    chunks = [list(items[first::count]) for first in range(count)]
    run = Parallel(n_jobs=cores if count > 1 else 1, return_as="generator")
    with warnings.catch_warnings():
        # Joblib takes a worker's caches for a leak and replaces the worker, which does no harm.
        warnings.filterwarnings("ignore", "A worker stopped")
        done = list(
            track(run(delayed(_work)(function, chunk) for chunk in chunks), description, count)
        )
    return [done[place % count][place // count] for place in range(len(items))]


def _work(function: Callable[[list[Item]], list[Result]], chunk: list[Item]) -> list[Result]:
    """Search makes millions of small objects, which the collector would scan over and over."""
    gc.collect()  # the previous chunk's knowledge base and caches
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        return function(chunk)
    finally:
        gc.set_threshold(*thresholds)
