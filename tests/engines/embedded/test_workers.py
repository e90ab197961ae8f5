import asyncio
import threading
import time

import pytest

from voice_server.engines.embedded.workers import MAX_JOBS, Worker
from voice_server.engines.protocols import EngineError


class EndlessJob:
    def __init__(self):
        self.started = threading.Event()

    def __call__(self, stopped):
        self.started.set()
        while not stopped():
            time.sleep(0.001)


@pytest.fixture
async def busy():
    worker, job = Worker("test model"), EndlessJob()
    running = asyncio.create_task(worker.run(job))
    await asyncio.to_thread(job.started.wait)
    yield worker, running
    worker.close()
    await asyncio.gather(running, return_exceptions=True)


async def test_cancelling_stops_the_running_job_and_drops_the_waiting_one(busy):
    worker, running = busy
    dropped = EndlessJob()
    waiting = asyncio.create_task(worker.run(dropped))
    await asyncio.sleep(0)

    waiting.cancel()
    running.cancel()

    assert await worker.run(lambda _: "next") == "next"
    assert not dropped.started.is_set()


async def test_a_full_queue_refuses_more_and_then_recovers(busy):
    worker, running = busy
    waiting = [asyncio.create_task(worker.run(lambda _: 1)) for _ in range(MAX_JOBS - 1)]
    await asyncio.sleep(0)

    with pytest.raises(EngineError, match="requests waiting"):
        await worker.run(lambda _: 1)

    running.cancel()
    assert sum(await asyncio.gather(*waiting)) + await worker.run(lambda _: 1) == MAX_JOBS


async def test_a_job_cut_short_by_closing_is_an_error_and_not_a_result(busy):
    worker, running = busy

    worker.close()

    with pytest.raises(EngineError, match="shut down"):
        await running
