"""Bearer tokens. They are long and random, so a plain SHA-256 is all that is stored."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import Column, bindparam, delete, insert, or_, select, update

from voice_server import clock
from voice_server.store.database import Database
from voice_server.store.tables import new_id, teachers, tokens

# "app" links an application's own accounts to learners. "welcome" is the link printed at start:
# it becomes a learner's token when it is first used.
Role = Literal["admin", "app", "teacher", "learner", "welcome"]
MOST_PER_OWNER = 50

_VALID = (
    select(*tokens.c["id", "role", "user_id", "teacher_id", "expires_at"], teachers.c.name)
    .select_from(tokens.outerjoin(teachers))
    .where(tokens.c.digest == bindparam("digest"))
    .where(or_(tokens.c.expires_at.is_(None), tokens.c.expires_at > bindparam("now")))
)


@dataclass(frozen=True)
class Bearer:
    token_id: str
    role: Role
    learner_id: str | None = None
    teacher_id: str | None = None
    expires_at: datetime | None = None
    teacher_name: str | None = None

    @property
    def name(self) -> str:
        """For the records of who did what."""
        return self.teacher_name or self.role.capitalize()


@dataclass(frozen=True)
class Issued:
    id: str
    token: str
    expires_at: datetime | None


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _owner(role: Role) -> Column[str]:
    return tokens.c.teacher_id if role == "teacher" else tokens.c.user_id


class Tokens:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def issue(
        self, role: Role, owner_id: str | None = None, *, lifetime_s: float | None = None
    ) -> Issued:
        """Past MOST_PER_OWNER, the owner's oldest token stops working."""
        expires_at = clock.after(lifetime_s) if lifetime_s else None
        issued = Issued(new_id(), f"vt_{secrets.token_hex(24)}", expires_at)
        surplus = (
            select(tokens.c.id)
            .where(tokens.c.role == role, _owner(role) == owner_id)
            .order_by(tokens.c.created_at.desc())
            .offset(MOST_PER_OWNER - 1)
        )
        async with self._database.write() as connection:
            await connection.execute(delete(tokens).where(tokens.c.id.in_(surplus)))
            await connection.execute(
                insert(tokens).values(
                    id=issued.id,
                    digest=digest(issued.token),
                    role=role,
                    created_at=clock.now(),
                    expires_at=expires_at,
                    **{_owner(role).name: owner_id},
                )
            )
        return issued

    async def find(self, token: str) -> Bearer | None:
        async with self._database.read() as connection:
            found = await connection.execute(_VALID, {"digest": digest(token), "now": clock.now()})
            row = found.first()
        return Bearer(*row._mapping.values()) if row else None

    async def issued_for(self, role: Role) -> dict[str, datetime]:
        """When each token was made, by its id."""
        theirs = select(tokens.c.id, tokens.c.created_at).where(tokens.c.role == role)
        async with self._database.read() as connection:
            return {row.id: row.created_at for row in await connection.execute(theirs)}

    async def hand_over(self, token_id: str, learner_id: str) -> None:
        async with self._database.write() as connection:
            await connection.execute(
                update(tokens)
                .where(tokens.c.id == token_id)
                .values(role="learner", user_id=learner_id, expires_at=None)
            )

    async def revoke(
        self, role: Role, owner_id: str | None = None, token_id: str | None = None
    ) -> int:
        """Revokes one of an owner's tokens, or all of them. Returns how many."""
        theirs = delete(tokens).where(tokens.c.role == role, _owner(role) == owner_id)
        async with self._database.write() as connection:
            gone = await connection.execute(
                theirs.where(tokens.c.id == token_id) if token_id else theirs
            )
        return gone.rowcount
