"""The processes that do the server's work, so that a slow request holds up only one of them and
can be stopped. Threads would share one core, and a parser's tables are not safe to share.
"""

import asyncio
import multiprocessing
import os
import signal
from collections.abc import Callable
from multiprocessing.pool import Pool

from fastapi import HTTPException, status
from fastapi.concurrency import run_in_threadpool

from hybridsp.server import service
from hybridsp.server.settings import MAX_WAITING, Settings


class Workers:
    """Each is a pool of one, since a pool can only be stopped as a whole."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._all: set[Pool] = set()
        self._idle: asyncio.Queue[Pool] = asyncio.Queue()
        self._waiting = 0
        self._restarts: set[asyncio.Task[None]] = set()

    def start(self) -> None:
        """One after another, so that only the first builds the knowledge base's index."""
        os.environ.setdefault("OMP_NUM_THREADS", "1")  # the workers already share out the cores
        for _ in range(self._settings.workers):
            worker = self._spawn()
            worker.apply(service.load, (self._settings,))
            self._idle.put_nowait(worker)

    def close(self) -> None:
        for worker in self._all:
            worker.terminate()

    async def run(self, task: Callable[..., service.Reply], *arguments: object) -> bytes:
        worker, limit = await self._free_worker(), self._settings.time_limit
        pending = worker.apply_async(service.perform, (self._settings, task, *arguments))
        await run_in_threadpool(pending.wait, limit)
        if not pending.ready():
            self._retire(worker)
            raise HTTPException(
                status.HTTP_504_GATEWAY_TIMEOUT,
                f"the request took longer than the limit of {limit:g} s",
            )
        if pending.successful() and pending.get().is_worker_spent:
            self._retire(worker)
        else:
            self._idle.put_nowait(worker)
        return pending.get().reply

    async def _free_worker(self) -> Pool:
        if self._waiting >= MAX_WAITING:
            raise HTTPException(
                status.HTTP_503_SERVICE_UNAVAILABLE, "the server is busy", {"Retry-After": "1"}
            )
        self._waiting += 1
        try:
            return await self._idle.get()
        finally:
            self._waiting -= 1

    def _retire(self, worker: Pool) -> None:
        restart = asyncio.create_task(self._replace(worker))
        self._restarts.add(restart)  # the loop alone would let it be collected
        restart.add_done_callback(self._restarts.discard)

    async def _replace(self, retired: Pool) -> None:
        await run_in_threadpool(retired.terminate)
        self._all.discard(retired)
        worker, loop = self._spawn(), asyncio.get_running_loop()

        def enlist(_: object) -> None:
            loop.call_soon_threadsafe(self._idle.put_nowait, worker)

        # If the files have gone meanwhile, each request tries again and gets the error.
        worker.apply_async(service.load, (self._settings,), {}, enlist, enlist)

    def _spawn(self) -> Pool:
        # Ctrl-C reaches the whole process group, and is for the server to act on.
        context = multiprocessing.get_context("spawn")
        self._all.add(worker := context.Pool(1, signal.signal, (signal.SIGINT, signal.SIG_IGN)))
        return worker
