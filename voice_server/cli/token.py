from argparse import Namespace

from voice_server.cli.process import run_loop
from voice_server.errors import SetupError
from voice_server.settings import Settings
from voice_server.store.stores import open_stores


def run(args: Namespace, settings: Settings) -> None:
    if settings.admin_token:
        raise SetupError("TUTOR_ADMIN_TOKEN is set, so it is the admin token. Change it there.")
    print(run_loop(_replace(settings)))


async def _replace(settings: Settings) -> str:
    async with open_stores(settings) as stores:
        await stores.tokens.revoke("admin")
        return (await stores.tokens.issue("admin")).token
