"""Spreading search over the local cores or a Dask cluster, with the same results on any number."""

import gc
import pickle
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from joblib import Parallel, cpu_count, delayed

from hybridsp.errors import TrainingError
from hybridsp.progress import track

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each chunk pays for sending the knowledge base and for warming its caches.
_CHUNKS_PER_CORE = 3
_MAX_CHUNK = 300  # a worker holds a whole chunk's results
_MIN_CHUNK = 12
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_WORKER_WAIT_SECONDS = 120

_client: ContextVar[Any] = ContextVar("client", default=None)


@contextmanager
def on_cluster(scheduler: str | None) -> Iterator[None]:
    """Meanwhile, `map_in_chunks` uses the Dask cluster at this address, if one is given."""
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client
    except ModuleNotFoundError:
        raise TrainingError("to search on a cluster, pip install 'hybridsp[dask]'") from None
    try:
        client = Client(scheduler, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise TrainingError(f"no Dask scheduler answers at {scheduler}: {error}") from error
    with client:
        token = _client.set(client)
        try:
            yield
        finally:
            _client.reset(token)


def map_in_chunks(
    function: Callable[[list[Item]], list[Result]], items: Sequence[Item], description: str
) -> list[Result]:
    """One result for each item, in order. An item's result must not depend on its chunk."""
    client = _client.get()
    cores = _threads_of(client) if client else cpu_count()
    count = max(1, min(cores * _CHUNKS_PER_CORE, len(items) // _MIN_CHUNK))
    count = max(count, len(items) // _MAX_CHUNK)
    chunks = [list(items[first::count]) for first in range(count)]
    results = _by_dask(function, chunks, client) if client else _by_joblib(function, chunks, cores)
    done = list(track(results, description, count))
    return [done[place % count][place // count] for place in range(len(items))]


def _by_joblib(
    function: Callable[[list[Item]], list[Result]], chunks: list[list[Item]], cores: int
) -> Iterator[list[Result]]:
    run = Parallel(n_jobs=cores if len(chunks) > 1 else 1, return_as="generator")
    with warnings.catch_warnings():
        # Joblib takes a worker's caches for a leak and replaces the worker, which does no harm.
        warnings.filterwarnings("ignore", "A worker stopped")
        yield from run(delayed(_work)(function, chunk) for chunk in chunks)


def _threads_of(client: Any) -> int:
    try:
        client.wait_for_workers(1, timeout=_WORKER_WAIT_SECONDS)
    except OSError as error:
        raise TrainingError(f"the Dask cluster has no workers: {error}") from error
    return sum(client.nthreads().values())


def _by_dask(
    function: Callable[[list[Item]], list[Result]], chunks: list[list[Item]], client: Any
) -> Iterator[list[Result]]:
    """As bytes, the knowledge base travels once, yet no two of a worker's threads share a cache."""
    from distributed import CancelledError, KilledWorker

    try:
        shared = client.scatter(pickle.dumps(function), broadcast=True, hash=False)
        tasks = [client.submit(_work_on_copy, shared, pickle.dumps(c), pure=False) for c in chunks]
        for task in tasks:
            yield task.result()
    except (CancelledError, KilledWorker, OSError) as error:
        raise TrainingError(f"the Dask cluster lost part of the search: {error}") from error


def _work_on_copy(function: bytes, chunk: bytes) -> list[Any]:
    return _work(pickle.loads(function), pickle.loads(chunk))


def _work(function: Callable[[list[Item]], list[Result]], chunk: list[Item]) -> list[Result]:
    """Search makes millions of small objects, which the collector would scan over and over."""
    gc.collect()  # the previous chunk's knowledge base and caches
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        return function(chunk)
    finally:
        gc.set_threshold(*thresholds)
