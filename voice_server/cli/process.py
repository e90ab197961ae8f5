"""What the long-running commands share."""

import asyncio
import sys
from collections.abc import Coroutine
from contextlib import aclosing
from typing import Any, TypeVar

from voice_server.errors import SetupError, StoreUnavailable
from voice_server.logs import start_logging
from voice_server.node import check_gemini_terms
from voice_server.settings import Settings
from voice_server.store.database import PATIENT_S, Database
from voice_server.store.migrations import migrate
from voice_server.store.stores import open_stores

Result = TypeVar("Result")


def run_loop(main: Coroutine[Any, Any, Result]) -> Result:
    if sys.platform == "win32":
        return asyncio.run(main)
    import uvloop

    return uvloop.run(main)


def prepare(settings: Settings, *, hosted: bool) -> None:
    """Starts logging and migrates, so that a fault shows before any model is fetched."""
    start_logging(as_json=hosted)
    url = settings.database_url.get_secret_value() if settings.database_url else ""
    if hosted and not url.startswith("postgres"):
        raise SetupError("With --hosted the disk is thrown away. Set DATABASE_URL to PostgreSQL.")
    run_loop(check_database(settings))


async def check_database(settings: Settings) -> None:
    try:
        async with aclosing(Database.from_settings(settings, PATIENT_S)) as database:
            await migrate(database)
        async with open_stores(settings) as stores:
            await check_gemini_terms(settings, stores)
    except StoreUnavailable as outage:
        setting = "DATABASE_URL" if settings.database_url else "TUTOR_DATA_DIR"
        raise SetupError(
            f"Cannot use the database ({cause_of(outage)}). Check {setting}."
        ) from None


def cause_of(outage: StoreUnavailable) -> str:
    """The driver's own words, for the operator's terminal."""
    return str(outage.__cause__) or type(outage.__cause__).__name__
