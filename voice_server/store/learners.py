"""Learners' accounts."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import and_, bindparam, delete, exc, exists, or_, select, update

from memory.profile import Profile
from voice_server import clock
from voice_server.errors import NotFound, Refusal
from voice_server.names import fold
from voice_server.store.cache import Cache
from voice_server.store.classes import CLASS_COLUMNS, SchoolClass, class_in
from voice_server.store.database import Database, upsert
from voice_server.store.overview import overview_columns
from voice_server.store.tables import classes, new_id, sessions, users


@dataclass(frozen=True)
class Learner:
    id: str
    name: str
    minor: bool
    timezone: str
    external_id: str | None
    created_at: datetime
    edition: int
    profile: Profile
    guest: bool
    school_class: SchoolClass | None
    roster_id: str | None
    consent_at: datetime | None
    consent_by: str | None
    review_pending: bool  # An earlier call is over, but the profile does not know of it yet.

    def local(self, time: datetime | None = None) -> datetime:
        """A time, by default now, on the learner's own clock."""
        return (time or clock.now()).astimezone(ZoneInfo(self.timezone))


_DROPPED = and_(
    sessions.c.status == "live", sessions.c.channel == "socket", sessions.c.fence.is_(None)
)
_REVIEW_PENDING = exists().where(
    sessions.c.user_id == users.c.id, or_(sessions.c.status == "reviewing", _DROPPED)
)
_LEARNER = (
    select(users, _REVIEW_PENDING.label("review_pending"), *CLASS_COLUMNS)
    .select_from(users.outerjoin(classes))
    .where(users.c.id == bindparam("learner_id"))
)


def new_learner(
    name: str, *, minor: bool, timezone: str, profile: Profile | None = None
) -> dict[str, Any]:
    """A row for `users`."""
    profile = profile or Profile()
    return {
        "id": new_id(),
        "name": name,
        "name_key": fold(name),
        "minor": minor,
        "timezone": timezone,
        "created_at": clock.now(),
        "persona_memory": profile.model_dump(mode="json"),
        **overview_columns(profile),
    }


class Learners:
    def __init__(self, database: Database, cache: Cache) -> None:
        self._database = database
        self._cache = cache

    async def create(
        self, name: str, *, minor: bool, timezone: str, external_id: str | None = None
    ) -> str:
        """Returns the learner's id. An `external_id` that is known finds the same learner."""
        row = new_learner(name, minor=minor, timezone=timezone) | {"external_id": external_id}
        async with self._database.write() as connection:
            new = upsert(connection, users).values(row).on_conflict_do_nothing()
            if learner_id := await connection.scalar(new.returning(users.c.id)):
                return str(learner_id)
            known = select(users.c.id, users.c.minor).where(users.c.external_id == external_id)
            found = (await connection.execute(known)).one()
        if found.minor != minor:
            message = "age_group: the learner with this external_id has the other age group."
            raise Refusal(409, "conflict", message)
        return str(found.id)

    async def get(self, learner_id: str) -> Learner:
        async with self._database.read() as connection:
            row = (await connection.execute(_LEARNER, {"learner_id": learner_id})).first()
        if not row:
            raise NotFound("learner")
        return Learner(
            id=row.id,
            name=row.name,
            minor=row.minor,
            timezone=row.timezone,
            external_id=row.external_id,
            created_at=row.created_at,
            edition=row.edition,
            profile=Profile.model_validate(row.persona_memory),
            guest=row.guest_until is not None,
            school_class=class_in(row._mapping) if row.class_id else None,
            roster_id=row.roster_id,
            consent_at=row.consent_at,
            consent_by=row.consent_by,
            review_pending=row.review_pending,
        )

    async def change(self, learner_id: str, **fields: str) -> None:
        if "name" in fields:
            fields["name_key"] = fold(fields["name"])
        theirs = update(users).where(users.c.id == learner_id)
        try:
            async with self._database.write() as connection:
                await connection.execute(theirs.values(**fields, edition=users.c.edition + 1))
        except exc.IntegrityError:
            raise Refusal(409, "conflict", "name: another pupil of the class has it.") from None

    async def erase(self, learner_id: str) -> None:
        """Their tokens, calls and pending reviews go too, and live calls lose their leases."""
        async with self._database.write() as connection:
            gone = await connection.execute(delete(users).where(users.c.id == learner_id))
        if not gone.rowcount:
            raise NotFound("learner")
        await self._cache.drop(learner_id)
        await self._database.shred()

    async def any_minor(self) -> bool:
        async with self._database.read() as connection:
            return bool(await connection.scalar(select(exists().where(users.c.minor))))
