"""How many calls a node takes, and the queue for the embedded engines."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from voice_server import metrics
from voice_server.errors import Refusal

_RETRY_AFTER_S = 10
_REMINDER_S = 20  # Proxies cut a socket that stays quiet.


class Places:
    def __init__(self, *, callers: int, at_once: int) -> None:
        """Of the `callers` that are let in, `at_once` talk and the rest wait their turn."""
        self._most_callers = callers
        self._at_once = at_once
        self._callers: list[asyncio.Event] = []

    @property
    def full(self) -> bool:
        return len(self._callers) >= self._most_callers

    def check_room(self) -> None:
        if self.full:
            message = f"This server is full. Try again in {_RETRY_AFTER_S} seconds."
            raise Refusal(503, "busy", message, retry_after=_RETRY_AFTER_S)

    @asynccontextmanager
    async def take(self, *, ahead: bool = False) -> AsyncIterator[asyncio.Event]:
        """Joins the line, or goes `ahead` of those who wait. Pass the ticket to `wait`."""
        self.check_room()
        ticket = asyncio.Event()
        self._callers.insert(self._at_once if ahead else len(self._callers), ticket)
        self._count()
        try:
            yield ticket
        finally:
            self._callers.remove(ticket)
            self._count()
            for other in self._callers[self._at_once - 1 :]:
                other.set()

    def position(self, ticket: asyncio.Event) -> int:
        """0 once it is this caller's turn."""
        return max(0, self._callers.index(ticket) + 1 - self._at_once)

    async def wait(self, ticket: asyncio.Event, tell: Callable[[int], Awaitable[None]]) -> None:
        while position := self.position(ticket):
            ticket.clear()
            await tell(position)
            with suppress(TimeoutError):
                await asyncio.wait_for(ticket.wait(), _REMINDER_S)

    def _count(self) -> None:
        metrics.LIVE_CALLS.set(min(len(self._callers), self._at_once))
        metrics.QUEUED_CALLS.set(max(0, len(self._callers) - self._at_once))
