"""Chores that any node may do: ending abandoned calls, adding up costs, erasing what expired."""

import asyncio
from itertools import count

from voice_server.errors import StoreUnavailable
from voice_server.store.stores import Stores

_TICK_S = 1.0
_TICKS_BETWEEN_ERASURES = 60
_AFTER_OUTAGE_S = 5.0


async def keep_up(stores: Stores) -> None:
    outage = more_to_erase = False
    for tick in count():
        try:
            if outage:
                # Every lease lapsed while the database was away. Let their holders renew first.
                await stores.database.ping()
                await asyncio.sleep(_AFTER_OUTAGE_S)
            if await stores.sessions.end_lapsed():
                stores.review_due.set()
            await stores.budget.sync()
            if more_to_erase or tick % _TICKS_BETWEEN_ERASURES == 0:
                more_to_erase = await stores.reviews.erase_expired()
            outage = False
        except StoreUnavailable:
            outage = True
        await asyncio.sleep(_TICK_S)
