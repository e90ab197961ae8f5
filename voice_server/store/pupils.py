"""The learners of a class: their places, PINs, consent and time used."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from zoneinfo import ZoneInfo

from sqlalchemy import bindparam, exc, insert, select, update

from voice_server import clock
from voice_server.errors import Refusal
from voice_server.names import fold
from voice_server.store.classes import SchoolClass
from voice_server.store.database import Database
from voice_server.store.learners import new_learner
from voice_server.store.sessions import ending
from voice_server.store.tables import classes, sessions, tokens, users

_SHORTEST_CALL_S = 5
_BY_ID = update(users).where(users.c.id == bindparam("learner_id"))


@dataclass(frozen=True)
class Pupil:
    id: str
    name: str
    roster_id: str | None
    pin_hash: str


@dataclass(frozen=True)
class NewPupil(Pupil):
    consent_by: str | None


@dataclass(frozen=True)
class Allowance:
    has_consent: bool = True
    seconds_left: float | None = None  # Today. None: there is no limit.


class Pupils:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def of_class(self, class_id: str) -> list[Pupil]:
        listed = select(*users.c["id", "name", "roster_id", "pin_hash"]).order_by(users.c.name_key)
        async with self._database.read() as connection:
            rows = await connection.execute(listed.where(users.c.class_id == class_id))
            return [Pupil(*row) for row in rows]

    async def is_taught_by(self, learner_id: str, teacher_id: str) -> bool:
        theirs = select(classes.c.teacher_id).join(users).where(users.c.id == learner_id)
        async with self._database.read() as connection:
            return bool(await connection.scalar(theirs) == teacher_id)

    async def enrol(
        self, school_class: SchoolClass, new: Sequence[NewPupil], changed: Sequence[Pupil]
    ) -> None:
        """All of them or none."""
        rows = [
            new_learner(pupil.name, minor=school_class.minor, timezone=school_class.timezone)
            | vars(pupil)
            | {"class_id": school_class.id, "consent_at": clock.now() if pupil.consent_by else None}
            for pupil in new
        ]
        changes = [
            {"learner_id": p.id, "name": p.name, "name_key": fold(p.name), "roster_id": p.roster_id}
            for p in changed
        ]
        try:
            async with self._database.write() as connection:
                if changes:
                    await connection.execute(_BY_ID, changes)
                if rows:
                    await connection.execute(insert(users), rows)
        except exc.IntegrityError:
            message = "The class changed during the import. Nothing was imported; try again."
            raise Refusal(409, "conflict", message) from None

    async def set_pins(self, hashes: Mapping[str, str]) -> None:
        """By learner. Whoever signed in with an old PIN is signed out."""
        rows = [{"learner_id": id_, "pin_hash": pin_hash} for id_, pin_hash in hashes.items()]
        if rows:
            async with self._database.write() as connection:
                await connection.execute(_BY_ID, rows)
                await connection.execute(tokens.delete().where(tokens.c.user_id.in_(hashes)))

    async def record_consent(self, learner_ids: Collection[str], by: str) -> None:
        """An earlier record stands."""
        without = update(users).where(users.c.id.in_(learner_ids), users.c.consent_at.is_(None))
        async with self._database.write() as connection:
            await connection.execute(without.values(consent_at=clock.now(), consent_by=by))

    async def withdraw_consent(self, learner_ids: Collection[str]) -> None:
        """Their calls in progress end."""
        theirs = update(users).where(users.c.id.in_(learner_ids))
        async with self._database.write() as connection:
            await connection.execute(theirs.values(consent_at=None, consent_by=None))
            await connection.execute(ending(sessions.c.user_id.in_(learner_ids)))

    async def allowance(self, learner_id: str) -> Allowance:
        """A call counts from its start to its last activity, and a day is the class's own."""
        rules = select(users.c.minor, users.c.consent_at, *classes.c["daily_minutes", "timezone"])
        calls = select(sessions.c.started_at, sessions.c.active_at)
        async with self._database.read() as connection:
            found = await connection.execute(rules.join(classes).where(users.c.id == learner_id))
            if not (pupil := found.first()):
                return Allowance()
            has_consent = not pupil.minor or pupil.consent_at is not None
            if pupil.daily_minutes is None:
                return Allowance(has_consent)
            zone = ZoneInfo(pupil.timezone)
            midnight = datetime.combine(clock.now().astimezone(zone), time(), zone)
            today = calls.where(sessions.c.user_id == learner_id, sessions.c.active_at >= midnight)
            used_s = sum(
                (end - max(start, midnight)).total_seconds()
                for start, end in await connection.execute(today)
            )
        left_s = 60 * pupil.daily_minutes - used_s
        return Allowance(has_consent, left_s if left_s >= _SHORTEST_CALL_S else 0)
