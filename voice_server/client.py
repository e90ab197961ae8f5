"""A small client for the REST interface and `/ws/call`."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, Self

import aiohttp
from pydantic import ValidationError

from voice_server.call import protocol
from voice_server.engines.protocols import HEARING_RATE, SPEAKING_RATE

FRAME_S = 0.02
FRAME_BYTES = round(2 * HEARING_RATE * FRAME_S)
_POLL_S = 0.2
_CATCH_UP_S = 0.25  # A stream that is later than this has paused, and starts afresh.


class ClientError(Exception):
    """The server refused, with its `code`, or it could not be reached."""

    def __init__(self, code: str, message: str, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.retry_after = retry_after


@dataclass
class Reply:
    id: str = ""
    heard: str | None = None  # The learner's turn that it answers.
    text: str = ""
    audio: bytearray = field(default_factory=bytearray)  # 24 kHz PCM.
    flushed: bool = False


class Client:
    """`async with Client(url, token) as client: ...`"""

    def __init__(self, url: str, token: str) -> None:
        self._url = url.rstrip("/")
        self._token = token

    async def __aenter__(self) -> Self:
        self._http = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._http.close()

    async def request(
        self, method: str, path: str, body: object = None, *, token: str | None = None
    ) -> Any:
        headers = {"Authorization": f"Bearer {token or self._token}"}
        try:
            async with self._http.request(
                method, self._url + path, json=body, headers=headers
            ) as response:
                answer: Any = await response.json() if response.status != 204 else None
                if not response.ok:
                    wait = response.headers.get("Retry-After")
                    raise ClientError(**answer["error"], retry_after=int(wait) if wait else None)
                return answer
        except aiohttp.ClientError as error:
            raise self._unreachable(error) from error

    async def create_learner(self, name: str, **fields: object) -> tuple[str, str]:
        """Returns the learner's id and token."""
        body = {"name": name, "age_group": "adult"} | fields
        created = await self.request("POST", "/learners", body)
        return created["id"], created["token"]

    async def review(self, session_id: str, *, token: str | None = None) -> Any:
        """Waits until the call's review is done or has failed, and returns the session."""
        while True:
            session = await self.request("GET", f"/session/{session_id}", token=token)
            if session["status"] in ("reviewed", "failed"):
                return session
            await asyncio.sleep(_POLL_S)

    @asynccontextmanager
    async def call(
        self,
        token: str | None = None,
        *,
        on_message: Callable[[protocol.ServerMessage], None] = lambda _: None,
        **options: Any,
    ) -> AsyncIterator["Call"]:
        """Dials, and waits for `ready`. `options` are the fields of `start`."""
        try:
            socket = await self._http.ws_connect(f"{self._url}/ws/call")
        except aiohttp.ClientError as error:
            raise self._unreachable(error) from error
        call = Call(socket, on_message)
        reading = asyncio.create_task(call.read())
        try:
            await call.send(protocol.Start(token=token or self._token, **options))
            await call.until(lambda: bool(call.session_id))
            yield call
        finally:
            reading.cancel()
            await socket.close()

    def _unreachable(self, error: Exception) -> ClientError:
        cause = type(error).__name__
        return ClientError("unreachable", f"No voice-tutor answers at {self._url} ({cause}).")


class Call:
    def __init__(
        self,
        socket: "aiohttp.ClientWebSocketResponse[bool]",
        on_message: Callable[[protocol.ServerMessage], None],
    ) -> None:
        self.session_id = ""
        self.heard: str | None = None  # The learner's latest turn.
        self.ended = False
        self.errors: list[protocol.Error] = []
        self.replies: list[Reply] = []  # Whole ones that `next_reply` has not yet taken.
        # Times are `time.monotonic`'s. Set the first to None to time the next audio.
        self.first_audio_at: float | None = None
        self.playback_ends_at = 0.0
        self._socket = socket
        self._on_message = on_message
        self._changed = asyncio.Event()
        self._closed = False
        self._open = Reply()
        self._frame_due = 0.0

    @property
    def replying(self) -> bool:
        return bool(self._open.id)

    async def send(self, message: protocol.ClientMessage | bytes) -> None:
        try:
            if isinstance(message, bytes):
                await self._socket.send_bytes(message)
            else:
                await self._socket.send_str(message.model_dump_json(exclude_none=True))
        except ConnectionError:
            await self.until(lambda: False)  # Raises, with the server's reason.

    async def stream(self, pcm: bytes) -> float:
        """Sends 16 kHz PCM as a microphone would, and returns the time of its first sample."""
        if self._frame_due < monotonic() - _CATCH_UP_S:
            self._frame_due = monotonic()
        began = self._frame_due
        for at in range(0, len(pcm), FRAME_BYTES):
            self._frame_due += FRAME_S
            await asyncio.sleep(self._frame_due - monotonic())
            await self.send(pcm[at : at + FRAME_BYTES])
        return began

    async def keep_quiet(
        self, done: Callable[[], object], quiet: bytes = bytes(FRAME_BYTES)
    ) -> None:
        """Streams silence, or other `quiet`, until `done()`."""
        while not done():
            await self.stream(quiet)

    async def next_reply(self) -> Reply:
        await self.until(lambda: bool(self.replies))
        return self.replies.pop(0)

    async def type(self, text: str) -> Reply:
        await self.send(protocol.Text(text=text))
        return await self.next_reply()

    async def hang_up(self) -> None:
        """Returns once the server has stored the call."""
        if not self.ended:
            await self.send(protocol.End())
        await self.until(lambda: self.ended)

    async def until(self, happened: Callable[[], bool]) -> None:
        while not happened():
            if self._closed and self.errors:
                last = self.errors[-1]
                raise ClientError(last.code, last.message, last.retry_after)
            if self._closed:
                raise ClientError("closed", "The server closed the call.")
            self._changed.clear()
            await self._changed.wait()

    async def read(self) -> None:
        try:
            async for frame in self._socket:
                if frame.type is aiohttp.WSMsgType.BINARY:
                    self._take_audio(frame.data)
                elif frame.type is aiohttp.WSMsgType.TEXT:
                    self._take_text(frame.data)
        finally:
            self._closed = True
            self._changed.set()

    def _take_audio(self, pcm: bytes) -> None:
        now = monotonic()
        self._open.audio += pcm
        self.first_audio_at = self.first_audio_at or now
        self.playback_ends_at = max(self.playback_ends_at, now) + len(pcm) / 2 / SPEAKING_RATE

    def _take_text(self, frame: str) -> None:
        try:
            message = protocol.server_messages.validate_json(frame)
        except ValidationError:
            return  # A type from a newer server.
        match message:
            case protocol.Ready():
                self.session_id = message.session_id
            case protocol.Heard():
                self.heard = self._open.heard = message.text
            case protocol.ReplyStart():
                self._open.id = message.reply
            case protocol.ReplyText():
                self._open.text += message.text
            case protocol.Flush():
                self.playback_ends_at = monotonic()
                self._open.flushed = bool(self._open.text)
            case protocol.ReplyEnd():
                self.replies.append(self._open)
                self._open = Reply()
            case protocol.Error():
                self.errors.append(message)
            case protocol.Ended():
                self.ended = True
        self._on_message(message)
        self._changed.set()
