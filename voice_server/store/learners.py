"""Learners' accounts."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from sqlalchemy import and_, bindparam, delete, exists, or_, select, update

from memory.profile import Profile
from voice_server import clock
from voice_server.errors import NotFound, Refusal
from voice_server.store.cache import Cache
from voice_server.store.database import Database, upsert
from voice_server.store.tables import new_id, sessions, users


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
_LEARNER = select(users, _REVIEW_PENDING.label("review_pending")).where(
    users.c.id == bindparam("learner_id")
)


class Learners:
    def __init__(self, database: Database, cache: Cache) -> None:
        self._database = database
        self._cache = cache

    async def create(
        self, name: str, *, minor: bool, timezone: str, external_id: str | None = None
    ) -> str:
        """Returns the learner's id. An `external_id` that is known finds the same learner."""
        row = {
            "id": new_id(),
            "name": name,
            "minor": minor,
            "timezone": timezone,
            "external_id": external_id,
            "created_at": clock.now(),
            "persona_memory": Profile().model_dump(mode="json"),
        }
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
            review_pending=row.review_pending,
        )

    async def change(self, learner_id: str, **fields: str) -> None:
        async with self._database.write() as connection:
            await connection.execute(
                update(users)
                .where(users.c.id == learner_id)
                .values(**fields, edition=users.c.edition + 1)
            )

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
