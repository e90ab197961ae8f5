"""The log of who has looked at a learner's data, other than that learner."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from cachetools import TTLCache
from sqlalchemy import insert, literal, select

from voice_server import clock
from voice_server.store.database import Database
from voice_server.store.learners import Learner
from voice_server.store.tables import UtcTime, classes, new_id, reads, users
from voice_server.store.tokens import Bearer

LIFE_S = 365 * 86_400
_SAME_READ_S = 300  # Paging and sorting a table is one look at it.
_RECENT = 20_000


@dataclass(frozen=True)
class Read:
    at: datetime
    reader: str
    what: str


class Reads:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._recent: TTLCache[tuple[str, str, str], bool] = TTLCache(_RECENT, _SAME_READ_S)

    async def note(
        self,
        reader: Bearer,
        what: str,
        of: Literal["user_id", "class_id"],
        ids: Iterable[str | None],
    ) -> None:
        """A list of pupils is noted once for each class in it."""
        new = {id_ for id_ in ids if id_ and (reader.token_id, what, id_) not in self._recent}
        if not new:
            return
        subjects = users if of == "user_id" else classes
        row_id = literal(new_id()) + subjects.c.id
        times = (literal(time, UtcTime) for time in (clock.now(), clock.after(LIFE_S)))
        rows = select(row_id, subjects.c.id, literal(reader.name), literal(what), *times)
        columns = ["id", of, "reader", "what", "at", "expires_at"]
        async with self._database.write() as connection:
            await connection.execute(
                insert(reads).from_select(columns, rows.where(subjects.c.id.in_(new)))
            )
        self._recent.update({(reader.token_id, what, id_): True for id_ in new})

    async def of_learner(self, learner: Learner, limit: int | None = None) -> list[Read]:
        """Newest first."""
        theirs = reads.c.user_id == learner.id
        if learner.school_class:
            in_class = reads.c.class_id == learner.school_class.id
            theirs |= in_class & (reads.c.at >= learner.created_at)
        listed = select(*reads.c["at", "reader", "what"]).where(theirs).order_by(reads.c.at.desc())
        async with self._database.read() as connection:
            return [Read(*row) for row in await connection.execute(listed.limit(limit))]
