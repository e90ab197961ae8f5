"""The one way in which a stored profile changes."""

import asyncio
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Row, bindparam, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from memory.entries import Mark
from memory.profile import Profile
from memory.receipt import Receipt, Remembered
from memory.scrub import Scrubber
from memory.undo import undo
from voice_server import clock
from voice_server.errors import NotFound, Refusal
from voice_server.store import retention, transcripts
from voice_server.store.cache import Cache
from voice_server.store.database import Database
from voice_server.store.overview import overview_columns
from voice_server.store.tables import sessions, users

Json = dict[str, Any]


class Profiles:
    def __init__(self, database: Database, cache: Cache, secret: bytes) -> None:
        self._database = database
        self._cache = cache
        self.secret = secret

    async def edit(
        self, learner_id: str, change: Callable[[Profile, datetime], Profile]
    ) -> Profile:
        """`change` gets the edit's time, which is after every call so far, whoever dated it."""
        latest = select(func.max(sessions.c.active_at)).where(sessions.c.user_id == learner_id)
        async with self._database.write() as connection:
            before, now = await self.lock(connection, learner_id), clock.now()
            last_call = await connection.scalar(latest) or now
            after = change(before, max(now, last_call + timedelta(microseconds=1)))
            forgotten = [m for m in after.ledger.forgotten if m not in before.ledger.forgotten]
            await self.save(connection, learner_id, after, forgotten, edited=True)
        await self.sweep_traces(learner_id)
        return after

    async def undo(self, learner_id: str, session_id: str) -> None:
        """Takes back all that one call taught. Doing it twice changes nothing."""
        this_call = sessions.c.id == session_id
        async with self._database.write() as connection:
            before = await self.lock(connection, learner_id)
            found = select(sessions.c.status, sessions.c.receipt, sessions.c.report)
            call = (await connection.execute(found.where(this_call))).one()
            if call.status != "reviewed":
                raise Refusal(409, "not_reviewed", "Only a reviewed call can be undone.")
            if not call.receipt:
                return
            after = undo(before, Receipt.model_validate(call.receipt), secret=self.secret)
            report = call.report | {"remembered": []}
            emptied = {"receipt": None, "report": report, "transcript_until": None}
            await connection.execute(update(sessions).where(this_call).values(emptied))
            await transcripts.erase(connection, [session_id])
            await self.save(connection, learner_id, after, (), edited=True)
        await self.sweep_traces(learner_id)

    async def receipts(self, learner_id: str) -> dict[str, Json]:
        """The diff log, by call."""
        theirs = select(sessions.c.id, sessions.c.receipt).where(sessions.c.user_id == learner_id)
        async with self._database.read() as connection:
            return {row.id: row.receipt for row in await connection.execute(theirs)}

    async def lock(self, connection: AsyncConnection, learner_id: str) -> Profile:
        """Reads the profile, and keeps other writers waiting until the transaction ends."""
        theirs = select(users.c.persona_memory).where(users.c.id == learner_id)
        stored = await connection.scalar(theirs.with_for_update(key_share=True))
        if stored is None:
            raise NotFound("learner")
        return Profile.model_validate(stored)

    async def save(
        self,
        connection: AsyncConnection,
        learner_id: str,
        profile: Profile,
        forgotten: Sequence[Mark],
        *,
        edited: bool = False,
    ) -> None:
        """What is newly `forgotten` leaves the records of earlier calls as well."""
        await connection.execute(
            update(users)
            .where(users.c.id == learner_id)
            .values(
                persona_memory=profile.model_dump(mode="json"),
                edition=users.c.edition + int(edited or bool(forgotten)),
                **overview_columns(profile),
            )
        )
        if forgotten:
            await self._scrub_calls(connection, learner_id, forgotten)

    async def sweep_traces(self, learner_id: str) -> None:
        """After a commit: clears the old words out of the cache and SQLite's log."""
        await self._cache.drop(learner_id)
        await self._database.shred()

    async def _scrub_calls(
        self, connection: AsyncConnection, learner_id: str, forgotten: Sequence[Mark]
    ) -> None:
        columns = sessions.c["id", "active_at", "topic", "report", "receipt", "transcript_until"]
        reviewed = select(*columns).where(
            sessions.c.user_id == learner_id, sessions.c.status == "reviewed"
        )
        calls = (await connection.execute(reviewed)).all()
        if changed := await asyncio.to_thread(self._scrubbed, calls, forgotten):
            by_id = update(sessions).where(sessions.c.id == bindparam("session_id"))
            await connection.execute(by_id, changed)
        for call in calls:
            if call.transcript_until:
                scrubber = Scrubber(forgotten, ended_at=call.active_at, secret=self.secret)
                await retention.trim(connection, call.id, scrubber)

    def _scrubbed(self, calls: Sequence[Row[Any]], forgotten: Sequence[Mark]) -> list[Json]:
        changed = []
        for call in calls:
            scrubber = Scrubber(forgotten, ended_at=call.active_at, secret=self.secret)
            record = {"topic": call.topic, "report": call.report, "receipt": call.receipt}
            if (clean := scrub_record(record, scrubber)) != record:
                changed.append({"session_id": call.id, **clean})
        return changed


def scrub_record(record: Json, scrubber: Scrubber) -> Json:
    """A call's topic, report and receipt, without what was forgotten."""
    topic, report, receipt = record["topic"], dict(record["report"]), record["receipt"]
    remembered = scrubber.remembered(map(Remembered.model_validate, report["remembered"]))
    report["remembered"] = [change.model_dump(mode="json") for change in remembered]
    report["corrections"] = [
        correction
        for correction in report["corrections"]
        if not scrubber.mentions(f"{correction['said']} {correction['better']}")
    ]
    if receipt:
        receipt = scrubber.receipt(Receipt.model_validate(receipt)).model_dump(mode="json")
    return {
        "topic": None if topic and scrubber.mentions(topic) else topic,
        "report": report,
        "receipt": receipt,
    }
