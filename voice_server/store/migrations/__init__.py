"""Brings a database up to the current schema."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from sqlalchemy import Connection, func, select

from voice_server.errors import SetupError
from voice_server.store.database import Database

_LOCK = 0x7475746F72  # Any number, as long as every node uses the same one.


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


def is_current(connection: Connection) -> bool:
    latest = ScriptDirectory.from_config(alembic_config(connection)).get_current_head()
    return MigrationContext.configure(connection).get_current_revision() == latest


async def migrate(database: Database) -> None:
    """Runs in one locked transaction, so nodes that start together migrate once."""
    async with database.read() as connection:
        if await connection.run_sync(is_current):
            return
    async with database.write() as connection:
        if not database.embedded:
            await connection.execute(select(func.pg_advisory_xact_lock(_LOCK)))
        try:
            await connection.run_sync(lambda sync: command.upgrade(alembic_config(sync), "head"))
        except CommandError as error:
            raise SetupError(
                f"A newer voice-tutor wrote this database ({error}). Upgrade voice-tutor."
            ) from error
