"""How the commands that dial a server find it, and get in."""

from argparse import Namespace
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

from voice_server.client import Client, ClientError
from voice_server.errors import SetupError
from voice_server.settings import Settings
from voice_server.store.stores import open_stores
from voice_server.store.tokens import Role

_LIFETIME_S = 3600
_FIXES = {
    "unreachable": " Start it with `voice-tutor serve`, or pass --url.",
    "bad_token": " Pass --token, or use the server's own settings.",
}


@asynccontextmanager
async def connect(args: Namespace, settings: Settings, role: Role) -> AsyncIterator[Client]:
    """`role` is that of the token that is made when none is given."""
    url = args.url or f"http://127.0.0.1:{settings.port}"
    try:
        async with Client(url, args.token or await _own_token(url, settings, role)) as client:
            yield client
    except ClientError as error:
        raise SetupError(f"{error}{_FIXES.get(error.code, '')}") from None


async def _own_token(url: str, settings: Settings, role: Role) -> str:
    """Whoever can open the database may have a token for an hour."""
    if settings.admin_token:
        return settings.admin_token.get_secret_value()
    if urlsplit(url).hostname not in ("127.0.0.1", "localhost", "::1"):
        raise SetupError("For a server on another machine, pass --token.")
    async with open_stores(settings) as stores:
        return (await stores.tokens.issue(role, lifetime_s=_LIFETIME_S)).token
