"""Teachers' accounts."""

from dataclasses import dataclass

from sqlalchemy import delete, exc, func, insert, select, update

from voice_server.errors import NotFound, Refusal
from voice_server.store.database import Database
from voice_server.store.tables import new_id, teachers, tokens


@dataclass(frozen=True)
class Teacher:
    id: str
    name: str
    login: str


_TEACHERS = select(*teachers.c["id", "name", "login"])


class Teachers:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def create(self, name: str, login: str, password_hash: str) -> Teacher:
        teacher = Teacher(new_id(), name, login)
        try:
            async with self._database.write() as connection:
                await connection.execute(
                    insert(teachers).values(**vars(teacher), password_hash=password_hash)
                )
        except exc.IntegrityError:
            raise Refusal(409, "conflict", "login: another teacher has it already.") from None
        return teacher

    async def all(self) -> list[Teacher]:
        async with self._database.read() as connection:
            rows = await connection.execute(_TEACHERS.order_by(func.lower(teachers.c.name)))
            return [Teacher(*row) for row in rows]

    async def get(self, teacher_id: str) -> Teacher:
        async with self._database.read() as connection:
            row = (await connection.execute(_TEACHERS.where(teachers.c.id == teacher_id))).first()
        if not row:
            raise NotFound("teacher")
        return Teacher(*row)

    async def credentials(self, login: str) -> tuple[str, str] | None:
        """The teacher's id and the hash of their password."""
        theirs = select(teachers.c.id, teachers.c.password_hash).where(teachers.c.login == login)
        async with self._database.read() as connection:
            row = (await connection.execute(theirs)).first()
        return (row.id, row.password_hash) if row else None

    async def set_password(self, teacher_id: str, password_hash: str) -> None:
        """They are signed out everywhere."""
        theirs = update(teachers).where(teachers.c.id == teacher_id)
        async with self._database.write() as connection:
            await connection.execute(theirs.values(password_hash=password_hash))
            await connection.execute(delete(tokens).where(tokens.c.teacher_id == teacher_id))

    async def remove(self, teacher_id: str) -> None:
        """Their classes pass to the admin."""
        async with self._database.write() as connection:
            gone = await connection.execute(delete(teachers).where(teachers.c.id == teacher_id))
        if not gone.rowcount:
            raise NotFound("teacher")
