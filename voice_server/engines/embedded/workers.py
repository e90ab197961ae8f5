"""Runs the models' blocking calls off the event loop."""

import asyncio
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from voice_server.allocator import release_free_memory
from voice_server.engines.protocols import EngineError
from voice_server.foreground import FOREGROUND

MAX_JOBS = 32
MAX_THREADS = 4  # Models this small gain little from more.

Result = TypeVar("Result")
Stopped = Callable[[], bool]


def compute_threads() -> int:
    """How many threads each runtime may use. OMP_NUM_THREADS overrides it."""
    if (chosen := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        return max(1, int(chosen))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_THREADS)


class Worker:
    """One thread that takes jobs in order."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._thread = ThreadPoolExecutor(1, thread_name_prefix=name)
        self._places = threading.Semaphore(MAX_JOBS)
        self._closed = False
        self._tidying: Future[None] | None = None

    async def run(self, job: Callable[[Stopped], Result]) -> Result:
        """Run `job`, which polls its argument. Cancelling drops it, or tells it to stop."""
        self._refuse_if_closed()
        if not self._places.acquire(blocking=False):
            raise EngineError(
                f"The embedded {self._name} has {MAX_JOBS} requests waiting. "
                "Try again, or move this stage to a service."
            )
        abandoned = threading.Event()
        try:
            result = await asyncio.wrap_future(self._thread.submit(self._start, job, abandoned))
        finally:
            abandoned.set()
            self._places.release()
            self._tidy_up()
        self._refuse_if_closed()  # The job may have been cut short.
        return result

    def close(self) -> None:
        """Stop the running job, fail the waiting ones and wait for the thread to end."""
        self._closed = True
        self._thread.shutdown()

    def _start(self, job: Callable[[Stopped], Result], abandoned: threading.Event) -> Result:
        self._refuse_if_closed()
        with FOREGROUND.working():
            return job(lambda: self._closed or abandoned.is_set())

    def _tidy_up(self) -> None:
        """Once for each burst of jobs, and after the result has been handed over."""
        if not self._closed and (self._tidying is None or self._tidying.done()):
            self._tidying = self._thread.submit(release_free_memory)

    def _refuse_if_closed(self) -> None:
        if self._closed:
            raise EngineError(f"The embedded {self._name} has been shut down.")
