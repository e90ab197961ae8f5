"""How the commands that dial a server find it, and get in."""

from argparse import Namespace
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

from voice_server.client import Client, ClientError
from voice_server.errors import SetupError
from voice_server.identity import Identity
from voice_server.settings import Settings
from voice_server.store.stores import open_stores


@asynccontextmanager
async def connect(args: Namespace, settings: Settings) -> AsyncIterator[Client]:
    url = args.url or f"http://127.0.0.1:{settings.port}"
    try:
        async with Client(url, args.token or await _own_token(url, settings)) as client:
            yield client
    except ClientError as error:
        fixes = {
            "unreachable": " Start it with `voice-tutor serve`, or pass --url.",
            "bad_token": " Pass --token, or use the server's own settings.",
        }
        raise SetupError(f"{error}{fixes.get(error.code, '')}") from None


async def _own_token(url: str, settings: Settings) -> str:
    """Whoever can open the database may have the token of the link printed at start."""
    if settings.admin_token:
        return settings.admin_token.get_secret_value()
    if urlsplit(url).hostname not in ("127.0.0.1", "localhost", "::1"):
        raise SetupError("For a server on another machine, pass --token.")
    async with open_stores(settings) as stores:
        return await Identity(settings, stores).welcome_token()
