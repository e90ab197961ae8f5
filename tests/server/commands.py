"""Runs `voice-tutor` as a real process."""

import asyncio
import os
import re
import sys
from asyncio.subprocess import PIPE, STDOUT
from contextlib import asynccontextmanager

# TEST_COMMAND names an installed copy to test in place of the checkout.
_INSTALLED = os.environ.get("TEST_COMMAND")
COMMAND = (_INSTALLED,) if _INSTALLED else (sys.executable, "-m", "voice_server")


async def command(*args):
    process = await asyncio.create_subprocess_exec(*COMMAND, *args, stdout=PIPE, stderr=STDOUT)
    output, _ = await process.communicate()
    return process.returncode, output.decode()


@asynccontextmanager
async def serving(*args):
    """Yields the address and the token of the printed link."""
    process = await asyncio.create_subprocess_exec(
        *COMMAND, "serve", "--port=0", *args, stdout=PIPE
    )
    try:
        while not (
            link := re.search(r"(\S+)/#token=(\S+)", (await process.stdout.readline()).decode())
        ):
            assert not process.stdout.at_eof()
        yield link.groups()
    finally:
        process.terminate()
        await process.communicate()
