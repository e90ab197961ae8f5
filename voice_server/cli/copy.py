"""`voice-tutor copy`."""

from argparse import Namespace
from contextlib import aclosing

from voice_server.cli.process import cause_of, run_loop
from voice_server.errors import SetupError, StoreUnavailable
from voice_server.logs import start_logging
from voice_server.settings import Settings
from voice_server.store.backup import copy_database
from voice_server.store.database import PATIENT_S, Database


def run(args: Namespace, settings: Settings) -> None:
    start_logging(as_json=False)
    try:
        copied = run_loop(_copy(settings, args.target))
    except StoreUnavailable as outage:
        raise SetupError(f"Nothing was copied ({cause_of(outage)}).") from None
    print("Copied " + ", ".join(f"{rows} {table}" for table, rows in copied.items()) + ".")


async def _copy(settings: Settings, url: str) -> dict[str, int]:
    async with (
        aclosing(Database.from_settings(settings, PATIENT_S)) as source,
        aclosing(Database.at(url, 1, PATIENT_S)) as target,
    ):
        return await copy_database(source, target)
