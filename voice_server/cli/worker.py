"""`voice-tutor worker`."""

import asyncio
import hmac
import logging
import signal
from argparse import Namespace
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from voice_server.cli.process import prepare, run_loop
from voice_server.errors import SetupError
from voice_server.node import open_worker
from voice_server.settings import Settings

log = logging.getLogger(__name__)


def run(args: Namespace, settings: Settings) -> None:
    prepare(settings, hosted=args.hosted)
    run_loop(_work(settings, hosted=args.hosted))


async def _work(settings: Settings, *, hosted: bool) -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with AsyncExitStack() as stack:
        # Only on a host is PORT the process's own; elsewhere it is the gateway's.
        if hosted and "port" in settings.model_fields_set and settings.admin_token:
            token = settings.admin_token.get_secret_value().strip()
            await stack.enter_async_context(_serving_metrics(settings.port, token))
        await stack.enter_async_context(open_worker(settings))
        log.info("The worker is ready")
        await stop.wait()


@asynccontextmanager
async def _serving_metrics(port: int, admin_token: str) -> AsyncIterator[None]:
    """The reviews' tokens, cost and outcomes are counted here, where no gateway sees them."""

    async def metrics(request: web.Request) -> web.Response:
        given = request.headers.get("Authorization", "").encode(errors="replace")
        if not hmac.compare_digest(given, f"Bearer {admin_token}".encode()):
            raise web.HTTPUnauthorized
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    app = web.Application()
    app.router.add_get("/metrics", metrics)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, port=port).start()
        except OSError as error:
            raise SetupError(f"Cannot serve metrics on PORT {port} ({error.strerror}).") from None
        yield
    finally:
        await runner.cleanup()
