"""The transcripts that a class keeps after their review, inside the caller's transaction."""

import asyncio
from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import bindparam, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from memory.scrub import Scrubber
from memory.transcript import FORGET, REQUEST, Turn
from memory.verification.sensitive import is_sensitive
from voice_server import clock
from voice_server.store import transcripts
from voice_server.store.tables import classes, sessions, users


def _end(ended_at: datetime, days: int) -> datetime:
    return min(ended_at, clock.now()) + timedelta(days=days)  # A client may date its own call.


async def due_until(
    connection: AsyncConnection, learner_id: str, ended_at: datetime
) -> datetime | None:
    """When a call's transcript must go, if the learner's class would still keep it."""
    theirs = select(classes.c.retention_days).join(users).where(users.c.id == learner_id)
    until = _end(ended_at, await connection.scalar(theirs) or 0)
    return until if until > clock.now() else None


async def trim(connection: AsyncConnection, session_id: str, scrubber: Scrubber) -> bool:
    """Cuts a transcript down to what may be kept. False if nothing is left."""
    turns = await transcripts.read(connection, session_id)
    kept = await asyncio.to_thread(_keepable, turns, scrubber)
    if kept != turns:
        await transcripts.erase(connection, [session_id])
        await transcripts.write(connection, transcripts.place(session_id, kept))
    return bool(kept)


def _keepable(turns: Sequence[Turn], scrubber: Scrubber) -> list[Turn]:
    # "Forget that" may mean words that never became a memory, so nothing says which they were.
    if any(turn.notes.get(REQUEST) == FORGET for turn in turns):
        return []
    kept, is_answer_to_dropped = [], False
    for turn in turns:
        is_dropped = turn.private or scrubber.mentions(turn.text) or is_sensitive(turn.text)
        if turn.role == "learner":
            is_answer_to_dropped = is_dropped
        if not (is_dropped or is_answer_to_dropped):
            kept.append(Turn(role=turn.role, text=turn.text))
    return kept


async def shorten(connection: AsyncConnection, class_id: str, days: int) -> None:
    """A shorter period covers earlier calls too. A longer one does not: pupils were told."""
    retained = (
        select(*sessions.c["id", "active_at", "transcript_until"])
        .join(users)
        .where(users.c.class_id == class_id, sessions.c.status == "reviewed")
        .where(sessions.c.transcript_until.is_not(None))
    )
    sooner = [
        {"session_id": call.id, "transcript_until": until}
        for call in await connection.execute(retained)
        if (until := _end(call.active_at, days)) < call.transcript_until
    ]
    if sooner:
        by_id = update(sessions).where(sessions.c.id == bindparam("session_id"))
        await connection.execute(by_id, sooner)
