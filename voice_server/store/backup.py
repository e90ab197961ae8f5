"""Copies one database into another: a backup, a restore, or a move to PostgreSQL."""

from sqlalchemy import Table, delete, exists, func, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from voice_server.errors import SetupError
from voice_server.store.database import Database
from voice_server.store.migrations import is_current, migrate
from voice_server.store.tables import install, metadata

_BATCH = 500


async def copy_database(source: Database, target: Database) -> dict[str, int]:
    """Every table as it stood at one moment, or else nothing. Returns each table's row count."""
    copied = dict.fromkeys((table.name for table in metadata.sorted_tables), 0)
    async with source.snapshot() as reading:
        if not await reading.run_sync(is_current):
            raise SetupError(
                "The database to copy is empty, or from another version of voice-tutor. "
                "Check DATABASE_URL or TUTOR_DATA_DIR, or run `voice-tutor migrate`."
            )
        await migrate(target)
        async with target.write() as writing:
            # A target that was only migrated has made a secret of its own, which nothing uses yet.
            await writing.execute(delete(install))
            for table in metadata.sorted_tables:
                if await writing.scalar(select(exists().select_from(table))):
                    raise SetupError(f"The target has rows in `{table.name}`. Give an empty one.")
            for table in metadata.sorted_tables:
                async with reading.stream(select(table)) as rows:
                    async for batch in rows.mappings().partitions(_BATCH):
                        await writing.execute(insert(table), [dict(row) for row in batch])
                        copied[table.name] += len(batch)
                if not target.embedded:
                    await _resume_numbering(writing, table)
    return copied


async def _resume_numbering(connection: AsyncConnection, table: Table) -> None:
    """PostgreSQL's sequences do not notice rows that came with their numbers."""
    if (column := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        await connection.execute(select(func.setval(sequence, func.max(column))))
