"""A call's row, from its start until it is handed to the review."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import ColumnElement, Select, Update, bindparam, exc, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from memory.transcript import Turn
from voice_server import clock
from voice_server.errors import NotFound, Refusal
from voice_server.store import transcripts
from voice_server.store.database import Database, upsert
from voice_server.store.tables import new_id, sessions, users
from voice_server.store.tables import turns as turn_rows

Status = Literal["live", "reviewing", "reviewed", "failed"]
Channel = Literal["socket", "rest", "analysis"]
LEASE_S = 30


@dataclass(frozen=True)
class Session:
    id: str
    user_id: str
    channel: Channel
    status: Status
    topic: str | None
    started_at: datetime
    active_at: datetime
    turn_count: int
    last_turn_key: str | None
    failure: str | None
    report: dict[str, Any] | None
    transcript_until: datetime | None
    edition: int  # Of the learner's memory.
    class_id: str | None

    @property
    def retained_until(self) -> datetime | None:
        """When its transcript goes, if the learner's class is keeping it."""
        until = self.transcript_until
        return until if self.status == "reviewed" and until and until > clock.now() else None


@dataclass(frozen=True)
class Lease:
    """The right to write a call's row. A later holder's fence shuts this one out."""

    session_id: str
    learner_id: str
    fence: str


_SESSION = select(
    *(sessions.c[field.name] for field in fields(Session)[:-2]), users.c.edition, users.c.class_id
).join(users)
_IS_LIVE = sessions.c.status == "live"
_OPEN_CALLS = (
    select(sessions.c.id, sessions.c.channel, sessions.c.fence)
    .where(sessions.c.user_id == bindparam("learner_id"), _IS_LIVE)
    .order_by(sessions.c.active_at.desc())
)


def _lapsed() -> Select[str]:
    return select(sessions.c.id).where(_IS_LIVE, sessions.c.lease_until < clock.now())


async def read_session(connection: AsyncConnection, session_id: str) -> Session:
    found = await connection.execute(_SESSION.where(sessions.c.id == session_id))
    if not (row := found.first()):
        raise NotFound("session")
    return Session(**row._asdict())


def ending(*conditions: ColumnElement[bool]) -> Update:
    """Ends live calls, which is all that it takes to schedule their reviews."""
    return (
        update(sessions)
        .where(_IS_LIVE, *conditions)
        .values(status="reviewing", fence=None, lease_until=clock.now())
    )


class Sessions:
    def __init__(self, database: Database, *, calls_per_learner: int, idle_s: float) -> None:
        self._database = database
        self._calls_per_learner = calls_per_learner
        self._idle_s = idle_s

    async def start(self, learner_id: str, channel: Channel, topic: str | None) -> Lease:
        lease, now = Lease(new_id(), learner_id, new_id()), clock.now()
        held = channel == "socket"  # A REST call has no holder: any node takes its next turn.
        row = {
            "id": lease.session_id,
            "user_id": learner_id,
            "channel": channel,
            "status": "live",
            "topic": topic,
            "started_at": now,
            "active_at": now,
            "fence": lease.fence if held else None,
            "lease_until": clock.after(LEASE_S if held else self._idle_s),
        }
        try:
            async with self._database.write() as connection:
                await self._make_room(connection, learner_id)
                await connection.execute(insert(sessions), row)
        except exc.IntegrityError:
            raise NotFound("learner") from None
        return lease

    async def _make_room(self, connection: AsyncConnection, learner_id: str) -> None:
        """A new call ends the learner's dropped calls, and their surplus REST calls."""
        # Locked, so that starts on two nodes cannot both take the last place.
        learner = select(users.c.id).where(users.c.id == learner_id)
        await connection.execute(learner.with_for_update(key_share=True))
        calls = (await connection.execute(_OPEN_CALLS, {"learner_id": learner_id})).all()
        room = self._calls_per_learner - 1 - sum(call.fence is not None for call in calls)
        if room < 0:
            message = f"A learner can hold {self._calls_per_learner} calls at once. Hang one up."
            raise Refusal(429, "too_many_calls", message, retry_after=LEASE_S)
        dropped = [call.id for call in calls if call.channel == "socket" and not call.fence]
        surplus = [call.id for call in calls if call.channel == "rest"][room:]
        if dropped or surplus:
            await connection.execute(ending(sessions.c.id.in_(dropped + surplus)))

    async def take_over(
        self, session_id: str, learner_id: str
    ) -> tuple[Lease, Session, list[Turn]]:
        lease = Lease(session_id, learner_id, new_id())
        async with self._database.write() as connection:
            taken = await connection.execute(
                update(sessions)
                .where(sessions.c.id == session_id, sessions.c.user_id == learner_id)
                .where(_IS_LIVE, sessions.c.channel == "socket")
                .values(fence=lease.fence, lease_until=clock.after(LEASE_S))
            )
            if not taken.rowcount:
                message = "That call is over or unknown. Start a new one, without `resume`."
                raise Refusal(409, "cannot_resume", message)
            session = await read_session(connection, session_id)
            return lease, session, await transcripts.read(connection, session_id)

    async def append(
        self,
        session_id: str,
        after: int,
        turns: Sequence[Turn],
        *,
        final: bool = False,
        key: str | None = None,
    ) -> bool:
        """Adds to a REST call that has `after` turns. False if it has moved on or ended."""
        this_call = (sessions.c.id == session_id, sessions.c.turn_count == after)
        going_on = update(sessions).where(_IS_LIVE, *this_call)
        going_on = going_on.values(lease_until=clock.after(self._idle_s))
        change = (ending(*this_call) if final else going_on).values(
            turn_count=after + len(turns), active_at=clock.now(), last_turn_key=key
        )
        async with self._database.write() as connection:
            if changed := (await connection.execute(change)).rowcount:
                await transcripts.write(connection, transcripts.place(session_id, turns, after))
        return bool(changed)

    async def end(self, session_id: str) -> None:
        async with self._database.write() as connection:
            await connection.execute(ending(sessions.c.id == session_id))

    async def any_lapsed(self) -> bool:
        async with self._database.read() as connection:
            return bool(await connection.scalar(_lapsed().limit(1)))

    async def end_lapsed(self) -> int:
        """Ends the calls that nobody holds any more: dropped, left idle, or on a dead node."""
        if not await self.any_lapsed():
            return 0
        async with self._database.write() as connection:
            unlocked = _lapsed().with_for_update(skip_locked=True)
            return (await connection.execute(ending(sessions.c.id.in_(unlocked)))).rowcount

    async def submit(
        self,
        learner_id: str,
        turns: Sequence[Turn],
        *,
        ended_at: datetime,
        topic: str | None,
        request_key: str | None,
    ) -> str:
        """Schedules the review of a finished conversation, once for each `request_key`."""
        row = {
            "id": new_id(),
            "user_id": learner_id,
            "channel": "analysis",
            "status": "reviewing",
            "topic": topic,
            "started_at": ended_at,
            "active_at": ended_at,
            "lease_until": clock.now(),
            "turn_count": len(turns),
            "request_key": request_key,
        }
        earlier = select(sessions.c.id).where(
            sessions.c.user_id == learner_id, sessions.c.request_key == request_key
        )
        try:
            async with self._database.write() as connection:
                new = upsert(connection, sessions).values(row).on_conflict_do_nothing()
                if session_id := await connection.scalar(new.returning(sessions.c.id)):
                    await transcripts.write(connection, transcripts.place(session_id, turns))
                return str(session_id or await connection.scalar(earlier))
        except exc.IntegrityError:
            raise NotFound("learner") from None

    async def get(self, session_id: str) -> Session:
        async with self._database.read() as connection:
            return await read_session(connection, session_id)

    async def of_learner(self, learner_id: str, limit: int | None = None) -> list[Session]:
        """Newest first."""
        theirs = _SESSION.where(sessions.c.user_id == learner_id)
        async with self._database.read() as connection:
            rows = await connection.execute(
                theirs.order_by(sessions.c.active_at.desc()).limit(limit)
            )
            return [Session(**row._asdict()) for row in rows]

    async def transcript(self, session_id: str) -> list[Turn]:
        async with self._database.read() as connection:
            return await transcripts.read(connection, session_id)

    async def transcripts_of(self, learner_id: str) -> dict[str, list[Turn]]:
        """Those that are still held, by call."""
        held = select(turn_rows.c.session_id).join(sessions).where(sessions.c.user_id == learner_id)
        async with self._database.read() as connection:
            session_ids = list(await connection.scalars(held.distinct()))
            return {id_: await transcripts.read(connection, id_) for id_ in session_ids}
