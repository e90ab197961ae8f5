"""Waiting with a deadline, without `wait_for`, which in Python 3.11 can swallow a cancellation."""

import asyncio
from collections.abc import Awaitable


async def within(seconds: float, waited: Awaitable[object]) -> bool:
    """False if the time ran out first."""
    try:
        async with asyncio.timeout(seconds):
            await waited
    except TimeoutError:
        return False
    return True
