"""The queue of reviews: ended calls that a worker claims, and commits in one fenced transaction."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, bindparam, func, select, update

from memory.diff import Diff
from memory.merge import merge
from memory.scrub import Scrubber
from voice_server import clock
from voice_server.errors import Refusal
from voice_server.store import retention, transcripts
from voice_server.store.database import Database
from voice_server.store.profiles import Profiles, scrub_record
from voice_server.store.sessions import LEASE_S, Lease
from voice_server.store.tables import new_id, sessions, users

DAY_S = 86_400
FAILED_TRANSCRIPT_S = 3 * DAY_S
QUOTES_S = 30 * DAY_S
_TIDY_BATCH = 200


@dataclass(frozen=True)
class Job:
    lease: Lease
    attempt: int
    topic: str | None
    ended_at: datetime


@dataclass(frozen=True)
class Failure:
    session_id: str
    learner_id: str
    ended_at: datetime
    reason: str
    retry_until: datetime


def _held(job: Job) -> ColumnElement[bool]:
    return (sessions.c.id == job.lease.session_id) & (sessions.c.fence == job.lease.fence)


class Reviews:
    def __init__(self, database: Database, profiles: Profiles) -> None:
        self._database = database
        self._profiles = profiles

    async def claim(self) -> Job | None:
        """The review that has waited longest, or one whose worker has died."""
        due = (
            select(sessions.c.id)
            .where(sessions.c.status == "reviewing", sessions.c.lease_until <= clock.now())
            .order_by(sessions.c.lease_until)
            .limit(1)
        )
        async with self._database.read() as connection:
            if not await connection.scalar(due):
                return None
        async with self._database.write() as connection:
            claimed = await connection.execute(
                update(sessions)
                .where(sessions.c.id == due.with_for_update(skip_locked=True).scalar_subquery())
                .values(
                    fence=new_id(),
                    lease_until=clock.after(LEASE_S),
                    attempts=sessions.c.attempts + 1,
                )
                .returning(*sessions.c["id", "user_id", "fence", "attempts", "topic", "active_at"])
            )
            row = claimed.first()
        if not row:
            return None
        return Job(Lease(row.id, row.user_id, row.fence), row.attempts, row.topic, row.active_at)

    async def renew(self, job: Job) -> None:
        await self._set(job, lease_until=clock.after(LEASE_S))

    async def release(self, job: Job) -> None:
        """Hands a review back untried, for another worker to take at once."""
        await self._set(job, fence=None, lease_until=clock.now(), attempts=job.attempt - 1)

    async def postpone(self, job: Job, reason: str, seconds: float) -> None:
        await self._set(job, fence=None, lease_until=clock.after(seconds), failure=reason)

    async def fail(self, job: Job, reason: str) -> None:
        kept = clock.after(FAILED_TRANSCRIPT_S)
        await self._set(
            job,
            status="failed",
            fence=None,
            lease_until=None,
            failure=reason,
            transcript_until=kept,
        )

    async def _set(self, job: Job, **values: object) -> None:
        async with self._database.write() as connection:
            await connection.execute(update(sessions).where(_held(job)).values(values))

    async def commit(self, job: Job, diff: Diff | None, report: dict[str, Any]) -> bool:
        """Merges, stores the report and erases the transcript. False if the job is no longer ours.

        A call in which the learner said nothing has no diff. A class may retain the transcript.
        """
        learner_id, secret = job.lease.learner_id, self._profiles.secret
        async with self._database.write() as connection:
            profile = await self._profiles.lock(connection, learner_id)
            ours = select(sessions.c.id).where(_held(job)).with_for_update()
            if not await connection.scalar(ours):
                return False
            record: dict[str, Any] = {"topic": job.topic, "report": report, "receipt": None}
            forgotten = profile.ledger.forgotten
            if diff:
                merged = merge(profile, diff, secret=secret)
                record["report"] = report | {"remembered": merged.remembered}
                record["receipt"] = merged.receipt
                await self._profiles.save(connection, learner_id, merged.profile, merged.forgotten)
                forgotten += merged.forgotten
            scrubber = Scrubber(forgotten, ended_at=job.ended_at, secret=secret)
            asked_to_forget = diff and any(change.op == "forget" for change in diff.changes)
            kept_until = await retention.due_until(connection, learner_id, job.ended_at)
            session_id = job.lease.session_id
            if asked_to_forget or not (
                kept_until and await retention.trim(connection, session_id, scrubber)
            ):
                kept_until = None
                await transcripts.erase(connection, [session_id])
            await connection.execute(
                update(sessions)
                .where(_held(job))
                .values(scrub_record(record, scrubber))
                .values(status="reviewed", fence=None, lease_until=None, failure=None)
                .values(quotes_until=clock.after(QUOTES_S), transcript_until=kept_until)
            )
            if minutes := report.get("minutes_spoken"):
                await connection.execute(
                    update(users)
                    .where(users.c.id == learner_id)
                    .values(minutes_spoken=users.c.minutes_spoken + minutes)
                )
        await self._profiles.sweep_traces(learner_id)
        return True

    async def backlog(self) -> int:
        async with self._database.read() as connection:
            waiting = select(func.count()).where(sessions.c.status == "reviewing")
            return await connection.scalar(waiting) or 0

    async def failures(self, limit: int) -> list[Failure]:
        """Those that can still be retried, newest first."""
        failed = (
            select(*sessions.c["id", "user_id", "active_at", "failure", "transcript_until"])
            .where(sessions.c.status == "failed", sessions.c.transcript_until.is_not(None))
            .order_by(sessions.c.active_at.desc())
        )
        async with self._database.read() as connection:
            return [Failure(*row) for row in await connection.execute(failed.limit(limit))]

    async def retry(self, session_id: str) -> None:
        async with self._database.write() as connection:
            changed = await connection.execute(
                update(sessions)
                .where(sessions.c.id == session_id, sessions.c.status == "failed")
                .where(sessions.c.transcript_until.is_not(None))
                .values(
                    status="reviewing", attempts=0, lease_until=clock.now(), transcript_until=None
                )
            )
        if not changed.rowcount:
            message = "Only a failed review whose transcript is still held can be retried."
            raise Refusal(409, "cannot_retry", message)

    async def erase_expired(self) -> bool:
        """Erases some of the transcripts and quotes whose time is up. False when none is left."""
        now = clock.now()
        calls = select(sessions.c.id, sessions.c.report).limit(_TIDY_BATCH)
        calls = calls.with_for_update(skip_locked=True)
        by_id = update(sessions).where(sessions.c.id == bindparam("session_id"))
        async with self._database.write() as connection:
            held = list(await connection.scalars(calls.where(sessions.c.transcript_until <= now)))
            if held:
                await transcripts.erase(connection, held)
                await connection.execute(
                    by_id.values(transcript_until=None), [{"session_id": id_} for id_ in held]
                )
            quoting = (await connection.execute(calls.where(sessions.c.quotes_until <= now))).all()
            if quoting:
                await connection.execute(
                    by_id.values(quotes_until=None),
                    [
                        {"session_id": c.id, "report": c.report | {"corrections": []}}
                        for c in quoting
                    ],
                )
        await self._database.shred()
        return bool(held or quoting)
