"""Safeguarding alerts. Each is written in the same transaction as the turn that raised it."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Executable, func, select, true, update
from sqlalchemy.ext.asyncio import AsyncConnection

from memory.transcript import DISCLOSURE, EXCERPT, Turn
from voice_server import clock
from voice_server.errors import NotFound
from voice_server.store.database import Database, upsert
from voice_server.store.tables import alerts, classes, new_id, sessions, teachers, users

LIFE_S = 30 * 86_400


@dataclass(frozen=True)
class Alert:
    id: str
    kind: str
    excerpt: str
    created_at: datetime
    expires_at: datetime
    handled_at: datetime | None
    handled_by: str | None
    learner_id: str | None  # None: a guest who has left.
    learner_name: str | None
    class_id: str | None
    class_name: str | None
    teacher_name: str | None  # None: it is the admin's.
    teacher_login: str | None


_JOINED = alerts.outerjoin(users).outerjoin(classes).outerjoin(teachers)
_ALERTS = select(
    *alerts.c["id", "kind", "excerpt", "created_at", "expires_at", "handled_at", "handled_by"],
    *users.c["id", "name"],
    *classes.c["id", "name"],
    *teachers.c["name", "login"],
).select_from(_JOINED)


async def raise_for(connection: AsyncConnection, placed: Iterable[tuple[str, int, Turn]]) -> None:
    """One for each disclosure among a call's turns, however often its turn is rewritten."""
    for session_id, position, turn in placed:
        if DISCLOSURE in turn.notes:
            found = select(sessions.c.user_id, sessions.c.channel).where(
                sessions.c.id == session_id
            )
            call = (await connection.execute(found)).one()
            source = _by_words(turn) if call.channel == "analysis" else f"{session_id} {position}"
            await _raise(connection, call.user_id, source, turn)


def _by_words(turn: Turn) -> str:
    """A client that keeps its own history sends the same turn again with each later one."""
    return f"{clock.now().date()} {hashlib.sha256(turn.text.encode()).hexdigest()[:16]}"


async def _raise(connection: AsyncConnection, learner_id: str, source: str, turn: Turn) -> None:
    found = {"kind": turn.notes[DISCLOSURE], "excerpt": turn.notes.get(EXCERPT, "")}
    new = upsert(connection, alerts).values(
        id=new_id(),
        user_id=learner_id,
        source=source,
        created_at=clock.now(),
        expires_at=clock.after(LIFE_S),
        send_at=clock.now(),
        **found,
    )
    once = new.on_conflict_do_update(index_elements=["user_id", "source"], set_=found)
    await connection.execute(once)


def _in_sight(teacher_id: str | None) -> ColumnElement[bool]:
    theirs = classes.c.teacher_id == teacher_id if teacher_id else true()
    return theirs & (alerts.c.expires_at > clock.now())


class Alerts:
    """Where a method takes a `teacher_id`, None stands for the admin, who sees them all."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def raise_unstored(self, learner_id: str, turns: Iterable[Turn]) -> None:
        """For a conversation that the server does not keep."""
        if disclosures := [turn for turn in turns if DISCLOSURE in turn.notes]:
            async with self._database.write() as connection:
                for turn in disclosures:
                    await _raise(connection, learner_id, _by_words(turn), turn)

    async def listed(self, teacher_id: str | None, limit: int) -> list[Alert]:
        """The open ones first, then the newest."""
        order = alerts.c.handled_at.is_not(None), alerts.c.created_at.desc()
        return await self._read(_ALERTS.where(_in_sight(teacher_id)).order_by(*order).limit(limit))

    async def of_learner(self, learner_id: str) -> list[Alert]:
        return await self._read(_ALERTS.where(alerts.c.user_id == learner_id, _in_sight(None)))

    async def count_open(self, teacher_id: str | None) -> int:
        counted = select(func.count()).select_from(_JOINED).where(alerts.c.handled_at.is_(None))
        async with self._database.read() as connection:
            return await connection.scalar(counted.where(_in_sight(teacher_id))) or 0

    async def mark_handled(self, alert_id: str, teacher_id: str | None, by: str) -> None:
        if not await self._read(_ALERTS.where(alerts.c.id == alert_id, _in_sight(teacher_id))):
            raise NotFound("alert")
        still_open = update(alerts).where(alerts.c.id == alert_id, alerts.c.handled_at.is_(None))
        async with self._database.write() as connection:
            await connection.execute(still_open.values(handled_at=clock.now(), handled_by=by))

    async def claim_unsent(self, lease_s: float) -> tuple[Alert, int] | None:
        """An alert that no other node will send for `lease_s`, and which try this is."""
        due = select(alerts.c.id).where(alerts.c.send_at <= clock.now())
        due = due.order_by(alerts.c.send_at).limit(1)
        async with self._database.read() as connection:
            if not await connection.scalar(due):
                return None
        async with self._database.write() as connection:
            claiming = (
                update(alerts)
                .where(alerts.c.id == due.with_for_update(skip_locked=True).scalar_subquery())
                .values(send_at=clock.after(lease_s), tries=alerts.c.tries + 1)
            )
            claimed = (
                await connection.execute(claiming.returning(*alerts.c["id", "tries"]))
            ).first()
            if not claimed:
                return None
            row = (await connection.execute(_ALERTS.where(alerts.c.id == claimed.id))).one()
        return Alert(*row), claimed.tries

    async def send_at(self, alert_id: str, at: datetime | None) -> None:
        """None: it has arrived."""
        async with self._database.write() as connection:
            await connection.execute(update(alerts).where(alerts.c.id == alert_id), {"send_at": at})

    async def _read(self, query: Executable) -> list[Alert]:
        async with self._database.read() as connection:
            return [Alert(*row) for row in await connection.execute(query)]
