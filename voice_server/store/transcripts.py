"""A call's turns, read and written inside the caller's transaction."""

from collections.abc import Collection, Iterable

from sqlalchemy import bindparam, delete, select
from sqlalchemy.ext.asyncio import AsyncConnection

from memory.transcript import Turn
from voice_server.store import alerts
from voice_server.store.database import upsert
from voice_server.store.tables import turns

_READ = select(turns.c.body).where(turns.c.session_id == bindparam("id")).order_by(turns.c.position)
Placed = tuple[str, int, Turn]  # The call, the turn's position in it, and the turn.


async def read(connection: AsyncConnection, session_id: str) -> list[Turn]:
    bodies = await connection.scalars(_READ, {"id": session_id})
    return [Turn.model_validate_json(body) for body in bodies]


async def write(connection: AsyncConnection, placed: Iterable[Placed]) -> None:
    """Stores each turn, in place of any that was at its position, and raises its alert."""
    placed = list(placed)
    rows = [
        {"session_id": id_, "position": at, "body": turn.model_dump_json(exclude_defaults=True)}
        for id_, at, turn in placed
    ]
    if rows:
        new = upsert(connection, turns)
        replacing = new.on_conflict_do_update(
            index_elements=turns.primary_key, set_={"body": new.excluded.body}
        )
        await connection.execute(replacing, rows)
        await alerts.raise_for(connection, placed)


async def cut(connection: AsyncConnection, session_id: str, length: int) -> None:
    await connection.execute(
        delete(turns).where(turns.c.session_id == session_id, turns.c.position >= length)
    )


async def erase(connection: AsyncConnection, session_ids: Collection[str]) -> None:
    await connection.execute(delete(turns).where(turns.c.session_id.in_(session_ids)))


def place(session_id: str, said: Iterable[Turn], start: int = 0) -> list[Placed]:
    return [(session_id, at, turn) for at, turn in enumerate(said, start)]
