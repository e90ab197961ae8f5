"""Writes live calls' turns behind their backs, in batches, and keeps their leases."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from time import monotonic
from typing import Literal

from sqlalchemy import bindparam, select, update

from memory.transcript import Turn
from voice_server import clock
from voice_server.errors import NotFound, StoreUnavailable
from voice_server.store import transcripts
from voice_server.store.database import Database
from voice_server.store.sessions import LEASE_S, Lease, Sessions
from voice_server.store.tables import sessions, users
from voice_server.waiting import within

log = logging.getLogger(__name__)

FLUSH_S = 0.5
_RENEW_S = LEASE_S / 3
_CHECK_S = 1.0
_BATCH = 500
_POLL_S = 0.05
_LAST_FLUSH_S = 1.0

Closing = Literal["ended", "dropped"]


class Record:
    """One live call's transcript. Changing it never waits."""

    def __init__(self, lease: Lease, turns: Iterable[Turn], edition: int) -> None:
        self.lease = lease
        self.turns = list(turns)
        self.edition = edition  # Of the learner's memory, as the database last showed it.
        self.edited = asyncio.Event()
        self.lost = asyncio.Event()  # The lease is no longer ours.
        self.settled = asyncio.Event()  # Closed, and nothing is left to write.
        self.was_ended = False  # Its review is scheduled.
        self.closing: Closing | None = None
        self.closed_at: datetime | None = None
        self.stored = list(self.turns)
        self.in_doubt: list[Turn] = []  # Of a write whose commit went unanswered.
        self.renewed_at = monotonic()

    @property
    def needs_writing(self) -> bool:
        due = self.closing is not None or monotonic() - self.renewed_at > _RENEW_S
        return due or self.turns != self.stored  # Lists compare by identity first, so it is quick.


@dataclass(frozen=True)
class _Snapshot:
    """A record as it stood when a write began; the call goes on changing it meanwhile."""

    record: Record
    turns: list[Turn]
    closing: Closing | None
    taken_at: float = field(default_factory=monotonic)

    def changed(self) -> list[transcripts.Placed]:
        stored = self.record.stored
        return [
            (session_id, at, turn)
            for session_id, at, turn in transcripts.place(self.record.lease.session_id, self.turns)
            if at >= len(stored) or turn is not stored[at]
        ]


class Journal:
    def __init__(
        self, database: Database, calls: Sessions, *, grace_s: float, on_ended: Callable[[], None]
    ) -> None:
        self._database = database
        self._sessions = calls
        self._grace_s = grace_s
        self._on_ended = on_ended
        self._records: set[Record] = set()
        self._wanted = asyncio.Event()
        self._checked_at = 0.0

    def open(self, lease: Lease, turns: Iterable[Turn], edition: int) -> Record:
        record = Record(lease, turns, edition)
        self._records.add(record)
        return record

    def close(self, record: Record, how: Closing) -> None:
        """Does not wait, so a cancelled call is saved too. A dropped call can be resumed."""
        if not record.closing:
            record.closing, record.closed_at = how, clock.now()
            self._wanted.set()

    def check_soon(self) -> None:
        """Looks for edits and erasures now, rather than at the next routine check."""
        self._checked_at = 0.0
        self._wanted.set()

    @property
    def busy(self) -> bool:
        """Some call is not yet closed and committed."""
        return bool(self._records)

    async def let_go(self, session_id: str) -> None:
        """Gives the node that holds a call time to write its last turns, before it is resumed.

        One that has seen the socket close releases the call. One that has not still flushes.
        """
        holder = select(sessions.c.fence).where(sessions.c.id == session_id)
        deadline = monotonic() + 3 * FLUSH_S
        while monotonic() < deadline:
            async with self._database.read() as connection:
                if not await connection.scalar(holder):
                    return
            await asyncio.sleep(_POLL_S)

    async def run(self) -> None:
        try:
            await self._keep_flushing()
        finally:
            with suppress(StoreUnavailable, asyncio.CancelledError):
                await within(_LAST_FLUSH_S, self._flush())
            if unsaved := [r.lease.session_id for r in self._records if r.turns != r.stored]:
                log.error("Stopping before the last turns of these calls were saved: %s", unsaved)

    async def _keep_flushing(self) -> None:
        failing = False
        while True:
            await within(FLUSH_S, self._wanted.wait())
            self._wanted.clear()
            try:
                wrote = await self._flush()
                await self._check_if_due()
            except StoreUnavailable as outage:
                if not failing:
                    log.warning("Holding live calls in memory: %s", outage.message)
                failing = True
            else:
                if failing and wrote:
                    log.info("Live calls are being saved again")
                    failing = False

    async def _flush(self) -> bool:
        due = [record for record in self._records if record.needs_writing]
        for start in range(0, len(due), _BATCH):
            batch = [_Snapshot(r, list(r.turns), r.closing) for r in due[start : start + _BATCH]]
            held = await self._write(batch)
            for snapshot in batch:
                if snapshot.record.lease.fence in held:
                    self._note_written(snapshot)
                else:
                    await self._give_up(snapshot.record)
        return bool(due)

    async def _write(self, batch: Sequence[_Snapshot]) -> set[str]:
        """Returns the fences that still hold. Nothing is written for the others."""
        ours = select(sessions.c.fence).where(
            sessions.c.id.in_([s.record.lease.session_id for s in batch]),
            sessions.c.fence.in_([s.record.lease.fence for s in batch]),
        )
        async with self._database.write() as connection:
            held = set(await connection.scalars(ours.order_by(sessions.c.id).with_for_update()))
            batch = [snapshot for snapshot in batch if snapshot.record.lease.fence in held]
            if batch:
                by_id = update(sessions).where(sessions.c.id == bindparam("session_id"))
                await connection.execute(by_id, [self._row(snapshot) for snapshot in batch])
            await transcripts.write(connection, (t for s in batch for t in s.changed()))
            for snapshot in batch:
                record = snapshot.record
                if len(snapshot.turns) < max(len(record.stored), len(record.in_doubt)):
                    await transcripts.cut(connection, record.lease.session_id, len(snapshot.turns))
                record.in_doubt = snapshot.turns
        return held

    def _row(self, snapshot: _Snapshot) -> dict[str, object]:
        lease, closing = snapshot.record.lease, snapshot.closing
        lease_s = {None: LEASE_S, "dropped": self._grace_s, "ended": 0}[closing]
        return {
            "session_id": lease.session_id,
            "status": "reviewing" if closing == "ended" else "live",
            "fence": None if closing else lease.fence,
            "lease_until": clock.after(lease_s),
            "active_at": snapshot.record.closed_at or clock.now(),
            "turn_count": len(snapshot.turns),
        }

    def _note_written(self, snapshot: _Snapshot) -> None:
        snapshot.record.stored, snapshot.record.renewed_at = snapshot.turns, snapshot.taken_at
        if snapshot.closing:
            self._settle(snapshot.record)
        if snapshot.closing == "ended":
            snapshot.record.was_ended = True
            self._on_ended()

    async def _check_if_due(self) -> None:
        if not self._records or monotonic() - self._checked_at < _CHECK_S:
            return
        records, self._checked_at = list(self._records), monotonic()
        async with self._database.read() as connection:
            rows = await connection.execute(
                select(sessions.c.fence, users.c.edition)
                .join(users)
                .where(sessions.c.id.in_([record.lease.session_id for record in records]))
            )
            editions = {row.fence: row.edition for row in rows}
        for record in records:
            if (edition := editions.get(record.lease.fence)) is None:
                await self._give_up(record)
            elif edition != record.edition:
                record.edition = edition
                record.edited.set()

    async def _give_up(self, record: Record) -> None:
        """The call was erased, resumed elsewhere, or ended while we could not reach it.

        What the learner said that is not in its transcript is reviewed on its own.
        """
        record.lost.set()
        if not record.closing:
            return  # The call hangs up first, and its last words count too.
        with suppress(NotFound):
            session = await self._sessions.get(record.lease.session_id)
            record.was_ended = session.status != "live"
            landed = record.in_doubt and session.turn_count == len(record.in_doubt)
            if rest := _rest(record.turns, record.in_doubt if landed else record.stored):
                await self._sessions.submit(
                    session.user_id,
                    rest,
                    # No later than the call itself, so that what was forgotten since stays so.
                    ended_at=session.active_at,
                    topic=session.topic,
                    request_key=f"rest of {record.lease.fence}",
                )
                self._on_ended()
        self._settle(record)

    def _settle(self, record: Record) -> None:
        self._records.discard(record)
        record.settled.set()


def _rest(turns: list[Turn], saved: list[Turn]) -> list[Turn]:
    """From the learner's first unsaved turn on, with the question that it answers."""
    for at, turn in enumerate(turns):
        if turn.role == "learner" and saved[at : at + 1] != [turn]:
            return turns[at - 1 if at and turns[at - 1].role == "tutor" else at :]
    return []
