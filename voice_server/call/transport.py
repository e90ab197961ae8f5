"""Uvicorn's WebSocket, with bounds on what happens below the application's sight."""

import asyncio
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame

_LINGER_S = 10
# Pings, pongs and fragments reach no rate limit of ours, and each may leave bytes in a buffer.
_MOST_UNSEEN_FRAMES, _WINDOW_S = 2000, 10


class BoundedSocket(WebSocketsSansIOProtocol):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._lingering: asyncio.TimerHandle | None = None
        self._unseen, self._window_ends_at = 0, 0.0

    def on_task_complete(self, task: asyncio.Task[None]) -> None:
        super().on_task_complete(task)
        if not self.disconnected:
            # A close waits for the last bytes to be sent: for ever, if the client does not read.
            self._lingering = self.loop.call_later(_LINGER_S, self.transport.abort)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        if self._lingering:
            self._lingering.cancel()

    def handle_ping(self) -> None:
        if self._allow_unseen():
            super().handle_ping()

    def handle_pong(self, event: Frame) -> None:
        if self._allow_unseen():
            super().handle_pong(event)

    def handle_cont(self, event: Frame) -> None:
        if self._allow_unseen():
            super().handle_cont(event)

    def _allow_unseen(self) -> bool:
        if (now := self.loop.time()) > self._window_ends_at:
            self._unseen, self._window_ends_at = 0, now + _WINDOW_S
        self._unseen += 1
        if self._unseen > _MOST_UNSEEN_FRAMES:
            self.transport.abort()
        return not self.transport.is_closing()
