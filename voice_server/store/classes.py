"""Classes and their rules."""

import secrets
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from sqlalchemy import RowMapping, delete, exc, exists, func, insert, select, update

from voice_server import clock
from voice_server.errors import NotFound
from voice_server.store import retention
from voice_server.store.cache import Cache
from voice_server.store.database import Database
from voice_server.store.tables import classes, new_id, users

_CODE_LETTERS = "CDFHJKMNPRTWXY3479"  # None is mistaken for another, and they spell no word.
_CODE_LENGTH = 7


@dataclass(frozen=True)
class SchoolClass:
    id: str
    name: str
    code: str
    teacher_id: str | None
    minor: bool
    timezone: str
    push_to_talk: bool
    retention_days: int
    daily_minutes: int | None
    assigned_topic: str | None
    assigned_words: list[str]
    assigned_at: datetime | None


CLASS_COLUMNS = [classes.c[field.name] for field in fields(SchoolClass)]


def class_in(row: RowMapping) -> SchoolClass:
    return SchoolClass(*(row[column] for column in CLASS_COLUMNS))


class Classes:
    def __init__(self, database: Database, cache: Cache) -> None:
        self._database = database
        self._cache = cache

    async def create(self, **rules: object) -> str:
        code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))
        class_id = new_id()
        try:
            async with self._database.write() as connection:
                await connection.execute(insert(classes).values(id=class_id, code=code, **rules))
        except exc.IntegrityError:
            if await self.with_code(code):
                return await self.create(**rules)
            raise NotFound("teacher") from None
        return class_id

    async def get(self, class_id: str) -> SchoolClass:
        async with self._database.read() as connection:
            found = await connection.execute(select(*CLASS_COLUMNS).where(classes.c.id == class_id))
            if not (row := found.first()):
                raise NotFound("class")
        return class_in(row._mapping)

    async def with_code(self, code: str) -> str | None:
        """The class's id."""
        async with self._database.read() as connection:
            found = await connection.scalar(select(classes.c.id).where(classes.c.code == code))
        return str(found) if found else None

    async def with_sizes(self, teacher_id: str | None) -> list[tuple[SchoolClass, int]]:
        """One teacher's, or all of them."""
        size = select(func.count()).where(users.c.class_id == classes.c.id).scalar_subquery()
        listed = select(*CLASS_COLUMNS, size).order_by(func.lower(classes.c.name), classes.c.id)
        if teacher_id:
            listed = listed.where(classes.c.teacher_id == teacher_id)
        async with self._database.read() as connection:
            return [(class_in(row._mapping), row[-1]) for row in await connection.execute(listed)]

    async def any(self) -> bool:
        async with self._database.read() as connection:
            return bool(await connection.scalar(select(exists(classes.select()))))

    async def change(self, class_id: str, **rules: Any) -> None:
        try:
            async with self._database.write() as connection:
                this_class = update(classes).where(classes.c.id == class_id)
                await connection.execute(this_class.values(rules))
                if "retention_days" in rules:
                    await retention.shorten(connection, class_id, rules["retention_days"])
        except exc.IntegrityError:
            raise NotFound("teacher") from None

    async def assign(self, class_id: str, topic: str | None, words: list[str]) -> None:
        await self.change(
            class_id, assigned_topic=topic, assigned_words=words, assigned_at=clock.now()
        )

    async def erase(self, class_id: str) -> None:
        """Its pupils are erased with it."""
        pupils = delete(users).where(users.c.class_id == class_id).returning(users.c.id)
        async with self._database.write() as connection:
            erased = list(await connection.scalars(pupils))
            await connection.execute(delete(classes).where(classes.c.id == class_id))
        for learner_id in erased:
            await self._cache.drop(learner_id)
        await self._database.shred()
