"""Connections to SQLite or PostgreSQL, each borrowed for one read or one transaction."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, closing, suppress
from pathlib import Path
from typing import Any, Self

import asyncpg
from filelock import FileLock
from sqlalchemy import URL, Table, event, exc
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from voice_server.errors import SetupError, StoreUnavailable
from voice_server.settings import Settings
from voice_server.waiting import within

WAIT_S = 10
PATIENT_S = 3600  # For a migration or a copy.
_SHRED_WAIT_MS = 500  # Writers wait meanwhile, and a backup may read for minutes.
_CLOSE_S = 0.5
_URL_FORM = "A database's URL must look like postgres://user:password@host/name or sqlite:///path."
_OUTAGES = (
    exc.DBAPIError,
    exc.TimeoutError,
    asyncpg.PostgresError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    sqlite3.OperationalError,
    OSError,
)


class Database:
    def __init__(self, reader: AsyncEngine, writer: AsyncEngine) -> None:
        self._reader = reader
        self._writer = writer
        self.embedded = writer.dialect.name == "sqlite"

    @classmethod
    def from_settings(cls, settings: Settings, wait_s: int = WAIT_S) -> Self:
        if settings.database_url:
            return cls.at(settings.database_url.get_secret_value(), settings.database_pool, wait_s)
        return cls.sqlite(settings.data_dir / "tutor.db", wait_s)

    @classmethod
    def at(cls, url: str, pool: int, wait_s: int = WAIT_S) -> Self:
        scheme, _, rest = url.partition("://")
        if scheme.startswith("sqlite") and rest[1:]:
            return cls.sqlite(Path(rest[1:]), wait_s)
        if not scheme.startswith("postgres"):
            raise SetupError(_URL_FORM)

        async def connect() -> asyncpg.Connection:
            # asyncpg reads the URL itself, since SQLAlchemy would not pass `sslmode` on.
            try:
                driver = await asyncpg.connect(
                    f"postgresql://{rest}", timeout=WAIT_S, command_timeout=wait_s
                )
            except OSError:  # A refused certificate is a ValueError too.
                raise
            except ValueError:  # Its message may quote the password.
                raise SetupError(f"{_URL_FORM} Percent-encode the password.") from None
            try:
                # A frozen node must not keep a learner's row locked.
                await driver.execute(f"SET idle_in_transaction_session_timeout = '{wait_s}s'")
            except BaseException:
                driver.terminate()
                raise
            return driver

        engine = _engine("postgresql+asyncpg://", pool, async_creator=connect)
        event.listen(engine.sync_engine, "checkout", _replace_if_closed)
        return cls(engine.execution_options(isolation_level="AUTOCOMMIT"), engine)

    @classmethod
    def sqlite(cls, path: Path, wait_s: int = WAIT_S) -> Self:
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            _create_sqlite(path)
        except (OSError, sqlite3.Error) as error:
            raise SetupError(
                f"Cannot write {path} ({error}). Set TUTOR_DATA_DIR to a writable folder."
            ) from error
        url = URL.create("sqlite+aiosqlite", database=str(path))
        options = {"timeout": wait_s, "isolation_level": None}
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

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[AsyncConnection]:
        """Reads that all see one moment, and keep no writer waiting."""
        frozen = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
        async with self.read() if self.embedded else self.write() as connection:
            await connection.exec_driver_sql("BEGIN" if self.embedded else frozen)
            yield connection

    async def ping(self) -> None:
        async with self.read() as connection:
            await connection.exec_driver_sql("SELECT 1")

    async def shred(self) -> bool:
        """Empties SQLite's log, which holds erased rows. False if it must be left for later."""
        if not self.embedded:
            return True
        with suppress(StoreUnavailable):
            # The writer's own driver: no other write can be under way, and no transaction begins.
            async with _explained(self._writer.connect()) as connection:
                driver: Any = (await connection.get_raw_connection()).driver_connection
                await driver.execute_fetchall(f"PRAGMA busy_timeout={_SHRED_WAIT_MS}")
                try:
                    ((busy, *_),) = await driver.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")
                    return not busy
                finally:
                    await driver.execute_fetchall(f"PRAGMA busy_timeout={1000 * WAIT_S}")
        return False

    async def aclose(self) -> None:
        if self.embedded:
            await self._reader.dispose()
            await self._writer.dispose()
        else:
            await within(_CLOSE_S, self._writer.dispose())  # A frozen server says no goodbye.


def upsert(connection: AsyncConnection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that takes an ON CONFLICT clause."""
    return (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)  # type: ignore[no-any-return]


def _engine(url: str | URL, pool: int, **options: Any) -> AsyncEngine:
    return create_async_engine(
        url, pool_size=pool, max_overflow=0, pool_timeout=WAIT_S, hide_parameters=True, **options
    )


def _replace_if_closed(connection: Any, *_: object) -> None:
    """The event loop has already seen a server hang up, so no ping is needed."""
    if connection.driver_connection.is_closed():
        raise exc.DisconnectionError


def _create_sqlite(path: Path) -> None:
    """Under a lock: of two processes that turn the log on together, SQLite fails one at once."""
    with FileLock(f"{path}.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            with closing(sqlite3.connect(path)) as connection:
                connection.execute("PRAGMA journal_mode=WAL")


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
        if (task := asyncio.current_task()) and task.cancelling():
            # The clean-up failed. Whoever retries after an outage must still be stopped.
            raise asyncio.CancelledError from None
        cause = getattr(error, "orig", error)
        if _is_disk_full(cause):
            message = "The database's disk is full. Nothing was changed; free some space."
            raise StoreUnavailable(507, "disk_full", message, retry_after=60) from cause
        message = "The database cannot be reached. Try again shortly."
        raise StoreUnavailable(503, "store_unavailable", message, retry_after=2) from cause


def _is_disk_full(error: BaseException) -> bool:
    return (
        getattr(error, "sqlite_errorname", None) in ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE")
        or getattr(error, "sqlstate", None) == asyncpg.DiskFullError.sqlstate
    )
