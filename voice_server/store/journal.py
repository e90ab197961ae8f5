"""Writes live calls' turns behind their backs, in batches, and keeps their leases."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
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

log = logging.getLogger(__name__)

FLUSH_S = 0.5
_RENEW_S = LEASE_S / 3
_CHECK_S = 1.0
_BATCH = 500

Closing = Literal["ended", "dropped"]


class Record:
    """One live call's transcript. Changing it never waits."""

    def __init__(self, lease: Lease, turns: Iterable[Turn], edition: int) -> None:
        self.lease = lease
        self.turns = list(turns)
        self.edition = edition  # Of the learner's memory, as the database last showed it.
        self.edited = asyncio.Event()
        self.settled = asyncio.Event()  # Closed and committed, or no longer ours.
        self.was_ended = False  # Its review is scheduled.
        self.closing: Closing | None = None
        self.closed_at: datetime | None = None
        self.stored = list(self.turns)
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

    async def settled(self, session_id: str | None = None) -> None:
        """Waits until one call, or every call, is closed and committed."""
        for record in list(self._records):
            if session_id in (None, record.lease.session_id):
                await record.settled.wait()

    async def run(self) -> None:
        failing = False
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._wanted.wait(), FLUSH_S)
            self._wanted.clear()
            try:
                await self._flush()
                failing = False
            except StoreUnavailable as outage:
                if not failing:
                    log.warning("Holding live calls in memory: %s", outage.message)
                failing = True

    async def _flush(self) -> None:
        due = [record for record in self._records if record.needs_writing]
        for start in range(0, len(due), _BATCH):
            batch = [_Snapshot(r, list(r.turns), r.closing) for r in due[start : start + _BATCH]]
            held = await self._write(batch)
            for snapshot in batch:
                if snapshot.record.lease.fence in held:
                    self._note_written(snapshot)
                else:
                    await self._give_up(snapshot.record)
        if self._records and monotonic() - self._checked_at >= _CHECK_S:
            self._checked_at = monotonic()
            await self._check()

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
                if len(snapshot.turns) < len(snapshot.record.stored):
                    session_id = snapshot.record.lease.session_id
                    await transcripts.cut(connection, session_id, len(snapshot.turns))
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
        snapshot.record.stored, snapshot.record.renewed_at = snapshot.turns, monotonic()
        if snapshot.closing:
            self._settle(snapshot.record)
        if snapshot.closing == "ended":
            snapshot.record.was_ended = True
            self._on_ended()

    async def _check(self) -> None:
        records = list(self._records)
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
        """The call was erased, resumed elsewhere, or ended while we could not reach it."""
        with suppress(NotFound):
            session = await self._sessions.get(record.lease.session_id)
            unsaved = record.turns[session.turn_count :]
            record.was_ended = session.status != "live"
            if record.was_ended and any(turn.role == "learner" for turn in unsaved):
                await self._sessions.submit(
                    session.user_id,
                    unsaved,
                    ended_at=record.closed_at or clock.now(),
                    topic=session.topic,
                    request_key=f"rest of {session.id}",
                )
        self._settle(record)

    def _settle(self, record: Record) -> None:
        self._records.discard(record)
        record.settled.set()
