"""Claims ended calls and reviews them, a few at a time."""

import asyncio
import logging
from contextlib import suppress
from typing import Any

from memory.diff import Diff
from voice_server import metrics
from voice_server.engines.protocols import EngineError
from voice_server.errors import NotFound, StoreUnavailable
from voice_server.review.extraction import ExtractionFailed
from voice_server.review.reviewer import Reviewer
from voice_server.settings import Settings
from voice_server.store.reviews import Job
from voice_server.store.sessions import LEASE_S
from voice_server.store.stores import Stores
from voice_server.waiting import within

log = logging.getLogger(__name__)

_POLL_S = 0.5
_RELEASE_S = 1
_OUTAGE_POLL_S = 2
# A model that answers badly gets three tries. One that is away is waited for, four minutes in all.
_TRIES_FOR_BAD_ANSWERS = 3
_TRIES = 9
_COMMIT_TRIES = 30


class Worker:
    def __init__(self, settings: Settings, stores: Stores, reviewer: Reviewer) -> None:
        self._stores = stores
        self._reviewer = reviewer
        self._barred_to_minors = settings.barred_to_minors()
        # With no model to wait for, a review is all CPU, and more at once would only slow calls.
        hosted = settings.stage("review").kind != "embedded"
        self._free = asyncio.Semaphore(settings.reviews_at_once if hosted else 1)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            while True:
                await self._free.acquire()
                task = tasks.create_task(self._work(await self._next_job()))
                task.add_done_callback(lambda _: self._free.release())

    async def _next_job(self) -> Job:
        while True:
            self._stores.review_due.clear()
            with suppress(StoreUnavailable):
                if job := await self._stores.reviews.claim():
                    return job
            await within(_POLL_S, self._stores.review_due.wait())

    async def _work(self, job: Job) -> None:
        renewing = asyncio.create_task(self._keep_lease(job))
        try:
            with metrics.DELAY.labels("whole_review").time():
                metrics.REVIEWS.labels(await self._attempt(job)).inc()
        except StoreUnavailable as outage:
            log.warning("Review %s waits for its lease to lapse: %s", job.lease.session_id, outage)
        except asyncio.CancelledError:
            await within(_RELEASE_S, self._stores.reviews.release(job))
            raise
        finally:
            renewing.cancel()

    async def _keep_lease(self, job: Job) -> None:
        while True:
            await asyncio.sleep(LEASE_S / 3)
            with suppress(StoreUnavailable):
                await self._stores.reviews.renew(job)

    async def _attempt(self, job: Job) -> str:
        """Returns the outcome."""
        if job.attempt > _TRIES:
            return await self._give_up(job, "Its worker stopped each time that it was tried.", 0)
        try:
            return await self._review(job)
        except NotFound:
            return "superseded"  # The learner was erased meanwhile.
        except ExtractionFailed as error:
            return await self._give_up(job, str(error), _TRIES_FOR_BAD_ANSWERS)
        except EngineError as error:
            tries = _TRIES if error.retryable else _TRIES_FOR_BAD_ANSWERS
            return await self._give_up(job, str(error), tries)
        except StoreUnavailable:
            raise
        except Exception as error:
            log.exception("Review %s failed", job.lease.session_id)
            return await self._give_up(job, f"The server failed ({type(error).__name__}).", 0)

    async def _review(self, job: Job) -> str:
        learner = await self._stores.learners.get(job.lease.learner_id)
        if learner.minor and self._barred_to_minors:
            return await self._give_up(job, self._barred_to_minors, 0)
        turns = await self._stores.sessions.transcript(job.lease.session_id)
        diff, report = await self._reviewer.review(job, learner, turns)
        stored = report.model_dump(mode="json")
        # The model's answer is paid for, so it is kept through an outage. The fence makes it safe.
        for _ in range(_COMMIT_TRIES - 1):
            with suppress(StoreUnavailable):
                return await self._commit(job, diff, stored)
            await asyncio.sleep(_OUTAGE_POLL_S)
        return await self._commit(job, diff, stored)

    async def _commit(self, job: Job, diff: Diff | None, report: dict[str, Any]) -> str:
        return "reviewed" if await self._stores.reviews.commit(job, diff, report) else "superseded"

    async def _give_up(self, job: Job, reason: str, tries: int) -> str:
        """For now, or after `tries` for good."""
        log.warning("Review %s, try %d: %s", job.lease.session_id, job.attempt, reason)
        if job.attempt < tries:
            await self._stores.reviews.postpone(job, reason, 2 ** (job.attempt - 1))
            return "postponed"
        await self._stores.reviews.fail(job, reason)
        return "failed"
