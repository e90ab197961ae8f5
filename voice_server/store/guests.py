"""Guests: ordinary learners, held only until their browser has the profile back."""

from typing import Any

from sqlalchemy import delete, exists, func, insert, select, update

from memory.profile import Profile
from voice_server import clock
from voice_server.errors import NotFound, Refusal
from voice_server.store.cache import Cache
from voice_server.store.database import Database
from voice_server.store.learners import new_learner
from voice_server.store.tables import alerts, sessions, users

LIFE_S = 86_400


class Guests:
    def __init__(self, database: Database, cache: Cache, *, most: int) -> None:
        self._database = database
        self._cache = cache
        self._most = most

    async def create(self, name: str, profile: Profile, *, minor: bool, timezone: str) -> str:
        row = new_learner(name, minor=minor, timezone=timezone, profile=profile)
        present = select(func.count()).where(users.c.guest_until > clock.now())
        async with self._database.write() as connection:
            if (await connection.scalar(present) or 0) >= self._most:
                message = "There is no room for another guest just now. Try again later."
                raise Refusal(429, "too_many_guests", message, retry_after=600)
            await connection.execute(insert(users).values(**row, guest_until=clock.after(LIFE_S)))
        return str(row["id"])

    async def collect(self, learner_id: str) -> dict[str, Any]:
        """Returns the whole profile, and erases the guest."""
        this_guest = users.c.id == learner_id
        held = select(users.c.persona_memory, users.c.guest_until).where(this_guest)
        unfinished = exists().where(
            sessions.c.user_id == learner_id, sessions.c.status.in_(["live", "reviewing"])
        )
        async with self._database.write() as connection:
            if not (guest := (await connection.execute(held.with_for_update())).first()):
                raise NotFound("guest")
            if await connection.scalar(select(unfinished)):
                message = "A call or its review is not over yet. Ask again shortly."
                raise Refusal(409, "review_pending", message, retry_after=1)
            # A browser collects within seconds, before anyone could have read an alert.
            theirs = update(alerts).where(alerts.c.user_id == learner_id)
            await connection.execute(theirs.values(user_id=None, expires_at=guest.guest_until))
            await connection.execute(delete(users).where(this_guest))
        await self._cache.drop(learner_id)
        await self._database.shred()
        return dict(guest.persona_memory)

    async def erase_expired(self) -> None:
        expired = delete(users).where(users.c.guest_until <= clock.now()).returning(users.c.id)
        async with self._database.write() as connection:
            erased = list(await connection.scalars(expired))
        for learner_id in erased:
            await self._cache.drop(learner_id)
