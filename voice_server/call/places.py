"""How many calls a node takes, and the queue for the embedded engines."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from voice_server import metrics
from voice_server.errors import Refusal
from voice_server.waiting import within

_RETRY_AFTER_S = 10
_REMINDER_S = 20  # Proxies cut a socket that stays quiet.


@dataclass(eq=False)
class Ticket:
    learner_id: str
    moved: asyncio.Event = field(default_factory=asyncio.Event)


class Places:
    def __init__(self, *, callers: int, at_once: int, per_learner: int) -> None:
        """Of the `callers` that are let in, `at_once` talk and the rest wait their turn."""
        self._most_callers = callers
        self._at_once = at_once
        self._per_learner = per_learner
        self._talking: set[Ticket] = set()
        self._waiting: list[Ticket] = []

    def check_room(self) -> None:
        if len(self._talking) + len(self._waiting) >= self._most_callers:
            message = f"This server is full. Try again in {_RETRY_AFTER_S} seconds."
            raise Refusal(503, "busy", message, retry_after=_RETRY_AFTER_S)

    def check_share(self, learner_id: str) -> None:
        """The database counts only calls that have begun, so one learner could fill the queue."""
        theirs = sum(t.learner_id == learner_id for t in (*self._talking, *self._waiting))
        if theirs >= self._per_learner:
            message = f"A learner can hold {self._per_learner} calls at once. Hang one up."
            raise Refusal(429, "too_many_calls", message, retry_after=_RETRY_AFTER_S)

    @contextmanager
    def take(self, learner_id: str, *, resuming: bool) -> Iterator[Ticket]:
        """A dropped call would lapse in the queue, so it gets a spare place, or else goes first."""
        ticket = Ticket(learner_id)
        if resuming and len(self._talking) < 2 * self._at_once:
            self._talking.add(ticket)
        else:
            self._waiting.insert(0 if resuming else len(self._waiting), ticket)
        self._fill()
        try:
            yield ticket
        finally:
            if ticket in self._talking:
                self._talking.remove(ticket)
            else:
                self._waiting.remove(ticket)
            self.wake_queue()
            self._fill()

    def position(self, ticket: Ticket) -> int:
        """0 once it is this caller's turn."""
        return 0 if ticket in self._talking else self._waiting.index(ticket) + 1

    async def wait(self, ticket: Ticket, tell: Callable[[int], Awaitable[None]]) -> None:
        while position := self.position(ticket):
            ticket.moved.clear()
            await tell(position)
            await within(_REMINDER_S, ticket.moved.wait())

    def wake_queue(self) -> None:
        for ticket in self._waiting:
            ticket.moved.set()

    def _fill(self) -> None:
        while self._waiting and len(self._talking) < self._at_once:
            self._talking.add(self._waiting.pop(0))
        metrics.LIVE_CALLS.set(len(self._talking))
        metrics.QUEUED_CALLS.set(len(self._waiting))
