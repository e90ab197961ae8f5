"""Screening results: learners in a table, searched, sorted and paged. Guests are never in it."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from sqlalchemy import ColumnElement, func, literal, select, tuple_

from voice_server.names import folded_words
from voice_server.store.database import Database
from voice_server.store.tables import UtcTime, classes, users

Sort = Literal["name", "level", "minutes", "calls", "last_call"]
Place = tuple[Any, str]  # A row's value in the sorted column, and its id.
NO_CLASS = "none"
NEVER = datetime(1970, 1, 1, tzinfo=UTC)  # Where those who have had no call are sorted.

_SORT_KEYS: dict[Sort, ColumnElement[Any]] = {
    "name": users.c.name_key,
    "level": func.coalesce(users.c.score, 0.0),
    "minutes": users.c.minutes_spoken,
    "calls": users.c.session_count,
    "last_call": func.coalesce(users.c.last_session_at, literal(NEVER, UtcTime)),
}
_SHOWN = (
    *users.c["id", "name", "class_id", "score", "minutes_spoken", "session_count"],
    *users.c["last_session_at", "overview"],
    classes.c.name.label("class_name"),
)
_NEEDS_CONSENT = users.c.class_id.is_not(None) & users.c.minor & users.c.consent_at.is_(None)


@dataclass(frozen=True)
class Selection:
    teacher_id: str | None  # None: the admin, who sees everyone.
    class_id: str | None
    search: str
    sort: Sort
    descending: bool

    def conditions(self) -> list[ColumnElement[bool]]:
        found: list[ColumnElement[bool]] = [users.c.guest_until.is_(None)]
        if self.teacher_id:
            theirs = select(classes.c.id).where(classes.c.teacher_id == self.teacher_id)
            found.append(users.c.class_id.in_(theirs.correlate(None)))
        if self.class_id:
            found.append(users.c.class_id == (None if self.class_id == NO_CLASS else self.class_id))
        return found + [users.c.name_key.contains(word) for word in folded_words(self.search)]


@dataclass(frozen=True)
class Totals:
    users: int
    sessions: int
    minutes_spoken: float
    active_this_week: int
    awaiting_consent: int


@dataclass(frozen=True)
class Needs:
    """What one pupil brings to the next lesson."""

    id: str
    name: str
    last_session_at: datetime | None
    weaknesses: list[dict[str, Any]]
    words: list[dict[str, Any]]


class Results:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def page(
        self, selection: Selection, after: Place | None, limit: int
    ) -> tuple[list[dict[str, Any]], Place | None]:
        """The rows, and the place to go on from if there are more."""
        key, down = _SORT_KEYS[selection.sort], selection.descending
        order = (key.desc(), users.c.id.desc()) if down else (key, users.c.id)
        # Only ids are sorted; the wide columns are read for the one page.
        chosen = select(users.c.id).where(*selection.conditions()).order_by(*order)
        if after:
            here, there = tuple_(key, users.c.id), tuple_(literal(after[0], key.type), after[1])
            chosen = chosen.where(here < there if down else here > there)
        listed = (
            select(*_SHOWN, _NEEDS_CONSENT.label("needs_consent"), key.label("place"))
            .select_from(users.outerjoin(classes))
            .where(users.c.id.in_(chosen.limit(limit + 1).correlate(None)))
            .order_by(*order)
        )
        async with self._database.read() as connection:
            rows = (await connection.execute(listed)).all()
        last = rows[limit - 1] if len(rows) > limit else None
        return (
            [row._asdict() | row.overview for row in rows[:limit]],
            (last.place, last.id) if last else None,
        )

    async def totals(self, selection: Selection, week_began: datetime) -> Totals:
        summed = select(
            func.count(),
            func.coalesce(func.sum(users.c.session_count), 0),
            func.coalesce(func.sum(users.c.minutes_spoken), 0.0),
            func.count().filter(users.c.last_session_at >= week_began),
            func.count().filter(_NEEDS_CONSENT),
        )
        async with self._database.read() as connection:
            return Totals(*(await connection.execute(summed.where(*selection.conditions()))).one())

    async def needs(self, class_id: str) -> list[Needs]:
        profile = users.c.persona_memory
        listed = select(
            *users.c["id", "name", "last_session_at"],
            profile["weaknesses"],
            profile["words_practiced"],
        )
        async with self._database.read() as connection:
            rows = await connection.execute(
                listed.where(users.c.class_id == class_id).order_by(users.c.name_key)
            )
            return [Needs(*row._mapping.values()) for row in rows]
