"""Spreading search over all cores, with results that do not depend on how many there are."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from joblib import Parallel, cpu_count, delayed

from hybridsp.progress import track

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each chunk pays for sending the knowledge base and for warming its caches.
_CHUNKS_PER_CORE = 3
_MIN_CHUNK = 25


def map_in_chunks(
    function: Callable[[list[Item]], list[Result]], items: Sequence[Item], description: str
) -> list[Result]:
    """One result for each item, in order. An item's result must not depend on its chunk."""
    cores = cpu_count()
    count = max(1, min(cores * _CHUNKS_PER_CORE, len(items) // _MIN_CHUNK))
    chunks = [list(items[first::count]) for first in range(count)]
    run = Parallel(n_jobs=cores if count > 1 else 1, return_as="generator")
    done = list(track(run(map(delayed(function), chunks)), description, count))
    return [done[place % count][place // count] for place in range(len(items))]
