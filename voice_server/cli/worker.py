import asyncio
import logging
import signal
from argparse import Namespace

from voice_server.cli.process import prepare, run_loop
from voice_server.node import open_worker
from voice_server.settings import Settings

log = logging.getLogger(__name__)


def run(args: Namespace, settings: Settings) -> None:
    prepare(settings, hosted=args.hosted)
    run_loop(_work(settings))


async def _work(settings: Settings) -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with open_worker(settings):
        log.info("The worker is ready")
        await stop.wait()
