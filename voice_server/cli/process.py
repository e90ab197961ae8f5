"""What the long-running commands share."""

import asyncio
import sys
from collections.abc import Coroutine
from typing import Any, TypeVar

from voice_server.errors import SetupError, StoreUnavailable
from voice_server.logs import start_logging
from voice_server.node import check_gemini_terms
from voice_server.settings import Settings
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
        async with open_stores(settings) as stores:
            await check_gemini_terms(settings, stores)
    except StoreUnavailable as outage:
        setting = "DATABASE_URL" if settings.database_url else "TUTOR_DATA_DIR"
        cause = str(outage.__cause__) or type(outage.__cause__).__name__
        raise SetupError(f"Cannot use the database ({cause}). Check {setting}.") from None
