"""The socket, with a deadline on sending and a limit on how fast it is read."""

import asyncio
from contextlib import suppress
from time import monotonic

from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketState

from voice_server import limits
from voice_server.call.protocol import Error, ServerMessage
from voice_server.errors import Refusal

SEND_DEADLINE_S = 10
_CLOSE_DEADLINE_S = 2
# A client may run this far ahead of the clock, and go on at this multiple of real time.
_BURST_S = 30
_SPEED = 10
_CLOSE_CODES = {401: 1008, 403: 1008, 413: 1009, 429: 1013, 500: 1011, 503: 1013, 507: 1013}


class Dropped(Exception):
    """The socket is gone."""


class Line:
    def __init__(self, socket: WebSocket) -> None:
        self._socket = socket
        self._spent_until = 0.0

    async def receive(self) -> str | bytes:
        message = await self._socket.receive()
        if message["type"] == "websocket.disconnect":
            raise Dropped
        frame: str | bytes = message["bytes"] if message.get("text") is None else message["text"]
        if len(frame) > limits.FRAME_BYTES:
            reason = f"A frame may hold {limits.FRAME_BYTES} bytes. Send smaller frames."
            raise Refusal(413, "frame_too_large", reason)
        return frame

    async def spend(self, seconds: float) -> None:
        """Charges for work worth so much audio. A flood waits here, and TCP holds back the rest."""
        now = monotonic()
        self._spent_until = max(self._spent_until, now) + seconds / _SPEED
        # Even with nothing owed, other calls get a turn between the frames of a burst.
        await asyncio.sleep(max(0, self._spent_until - now - _BURST_S / _SPEED))

    async def send(self, message: ServerMessage | bytes) -> None:
        if self._socket.application_state is not WebSocketState.CONNECTED:
            raise Dropped
        try:
            async with asyncio.timeout(SEND_DEADLINE_S):
                if isinstance(message, bytes):
                    await self._socket.send_bytes(message)
                else:
                    await self._socket.send_text(message.model_dump_json(exclude_none=True))
        except TimeoutError:
            reason = f"The client read nothing for {SEND_DEADLINE_S} s. Keep reading the socket."
            raise Refusal(408, "slow_reader", reason) from None
        except (WebSocketDisconnect, RuntimeError):  # Uvicorn raises the second after a close.
            raise Dropped from None

    async def report(self, refusal: Refusal) -> None:
        await self.send(
            Error(code=refusal.code, message=refusal.message, retry_after=refusal.retry_after)
        )

    async def close(
        self, refusal: Refusal | None = None, last: ServerMessage | None = None
    ) -> None:
        """Says why, if the client is still listening."""
        with suppress(Dropped, TimeoutError, WebSocketDisconnect, RuntimeError):
            async with asyncio.timeout(_CLOSE_DEADLINE_S):
                if refusal:
                    await self.report(refusal)
                if last:
                    await self.send(last)
                code = _CLOSE_CODES.get(refusal.status, 1008) if refusal else 1000
                await self._socket.close(code, refusal.code if refusal else "")
