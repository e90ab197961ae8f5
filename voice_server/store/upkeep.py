"""Chores that any node may do: ending abandoned calls, adding up costs, erasing what expired."""

import asyncio
from contextlib import suppress
from itertools import count
from time import monotonic

from sqlalchemy import delete

from voice_server import clock
from voice_server.errors import StoreUnavailable
from voice_server.store.stores import Stores
from voice_server.store.tables import alerts, guesses, reads, tokens
from voice_server.waiting import within

_TICK_S = 1.0
_TICKS_BETWEEN_ERASURES = 60
_OUT_OF_TOUCH_S = 5.0
_TIME_TO_RENEW_S = 5.0
_LAST_SYNC_S = 0.5


async def erase_expired(stores: Stores) -> bool:
    """True if there may be more."""
    await stores.guests.erase_expired()
    async with stores.database.write() as connection:
        for table in (alerts, guesses, reads, tokens):
            await connection.execute(delete(table).where(table.c.expires_at <= clock.now()))
    return await stores.reviews.erase_expired()  # Last, since it also empties SQLite's log.


async def keep_up(stores: Stores) -> None:
    try:
        await _do_chores(stores)
    finally:
        with suppress(StoreUnavailable, asyncio.CancelledError):
            await within(_LAST_SYNC_S, stores.budget.sync())


async def _do_chores(stores: Stores) -> None:
    more_to_erase, in_touch_until = False, 0.0
    for tick in count():
        try:
            await stores.budget.sync()
            # After an outage, which a node that has just started cannot know of, every lease has
            # lapsed. Their holders get time to renew them, and dropped callers to resume.
            if monotonic() > in_touch_until and await stores.sessions.any_lapsed():
                await asyncio.sleep(_TIME_TO_RENEW_S)
            in_touch_until = monotonic() + _OUT_OF_TOUCH_S
            if await stores.sessions.end_lapsed():
                stores.review_due.set()
            if more_to_erase or tick % _TICKS_BETWEEN_ERASURES == 0:
                more_to_erase = await erase_expired(stores)
        except StoreUnavailable:
            in_touch_until = 0.0
        await asyncio.sleep(_TICK_S)
