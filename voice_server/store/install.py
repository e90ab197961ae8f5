"""Values that are made once and shared by every node."""

import secrets

from sqlalchemy import select

from voice_server.store.database import Database, upsert
from voice_server.store.tables import install


async def shared_secret(database: Database, name: str) -> str:
    async with database.write() as connection:
        new = upsert(connection, install).values(name=name, value=secrets.token_hex(16))
        await connection.execute(new.on_conflict_do_nothing())
        found = await connection.execute(select(install.c.value).where(install.c.name == name))
        return str(found.scalar_one())
