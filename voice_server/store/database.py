"""Connections to SQLite or PostgreSQL, each borrowed for one read or one transaction."""

import sqlite3
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any, Self

import asyncpg
from sqlalchemy import URL, Table, event, exc
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from voice_server.errors import SetupError, StoreUnavailable
from voice_server.settings import Settings

WAIT_S = 10
_OUTAGES = (
    exc.DBAPIError,
    exc.TimeoutError,
    asyncpg.PostgresError,
    asyncpg.InterfaceError,
    OSError,
)


class Database:
    def __init__(self, reader: AsyncEngine, writer: AsyncEngine) -> None:
        self._reader = reader
        self._writer = writer
        self.embedded = writer.dialect.name == "sqlite"

    @classmethod
    def from_settings(cls, settings: Settings) -> Self:
        if settings.database_url:
            return cls.at(settings.database_url.get_secret_value(), settings.database_pool)
        return cls.sqlite(settings.data_dir / "tutor.db")

    @classmethod
    def at(cls, url: str, pool: int) -> Self:
        scheme, _, rest = url.partition("://")
        if scheme.startswith("sqlite") and rest[1:]:
            return cls.sqlite(Path(rest[1:]))
        if not scheme.startswith("postgres"):
            raise SetupError("DATABASE_URL must look like postgres://user:password@host/name.")
        # asyncpg reads the URL itself, since SQLAlchemy would not pass `sslmode` on.
        connect = partial(
            asyncpg.connect, f"postgresql://{rest}", timeout=WAIT_S, command_timeout=WAIT_S
        )
        engine = _engine("postgresql+asyncpg://", pool, async_creator=connect, pool_pre_ping=True)

        @event.listens_for(engine.sync_engine, "connect")
        def limit_locks(connection: Any, _: object) -> None:
            # A frozen node must not keep a learner's row locked.
            limit = f"SET idle_in_transaction_session_timeout = '{WAIT_S}s'"
            connection.run_async(lambda driver: driver.execute(limit))

        return cls(engine.execution_options(isolation_level="AUTOCOMMIT"), engine)

    @classmethod
    def sqlite(cls, path: Path) -> Self:
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)
        except OSError as error:
            raise SetupError(
                f"Cannot write {path} ({error.strerror}). Set TUTOR_DATA_DIR to a writable folder."
            ) from error
        url = URL.create("sqlite+aiosqlite", database=str(path))
        options = {"timeout": WAIT_S, "isolation_level": None}
        # One writing connection: writers queue here rather than poll the file's lock.
        reader, writer = (_engine(url, pool, connect_args=options) for pool in (3, 1))
        for engine in (reader, writer):
            event.listen(engine.sync_engine, "connect", _prepare_sqlite)
        event.listen(writer.sync_engine, "begin", lambda c: c.exec_driver_sql("BEGIN IMMEDIATE"))
        return cls(reader, writer)

    def read(self) -> AbstractAsyncContextManager[AsyncConnection]:
        return _explained(self._reader.connect())

    def write(self) -> AbstractAsyncContextManager[AsyncConnection]:
        """One transaction."""
        return _explained(self._writer.begin())

    async def ping(self) -> None:
        async with self.read() as connection:
            await connection.exec_driver_sql("SELECT 1")

    async def shred(self) -> bool:
        """Empties SQLite's log, which holds erased rows. False if a reader was in the way."""
        if not self.embedded:
            return True
        async with self.read() as connection:
            busy = await connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
            return not busy.scalar()

    async def aclose(self) -> None:
        await self._reader.dispose()
        await self._writer.dispose()


def upsert(connection: AsyncConnection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that takes an ON CONFLICT clause."""
    return (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)  # type: ignore[no-any-return]


def _engine(url: str | URL, pool: int, **options: Any) -> AsyncEngine:
    return create_async_engine(
        url, pool_size=pool, max_overflow=0, pool_timeout=WAIT_S, hide_parameters=True, **options
    )


def _prepare_sqlite(connection: Any, _: object) -> None:
    cursor = connection.cursor()
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


@asynccontextmanager
async def _explained(
    borrowing: AbstractAsyncContextManager[AsyncConnection],
) -> AsyncIterator[AsyncConnection]:
    try:
        async with borrowing as connection:
            yield connection
    except (exc.IntegrityError, exc.ProgrammingError):
        raise  # Our mistake, not an outage.
    except _OUTAGES as error:
        cause = getattr(error, "orig", error)
        if _is_disk_full(cause):
            message = "The database's disk is full. Nothing was changed; free some space."
            raise StoreUnavailable(507, "disk_full", message, retry_after=60) from error
        message = "The database cannot be reached. Try again shortly."
        raise StoreUnavailable(503, "store_unavailable", message, retry_after=2) from cause


def _is_disk_full(error: BaseException) -> bool:
    return (
        getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or getattr(error, "sqlstate", None) == asyncpg.DiskFullError.sqlstate
    )
