"""`/ws/call`: checks who is calling, finds them a place, and drains at shutdown."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import monotonic

from starlette.websockets import WebSocket

from voice_server import metrics
from voice_server.call import protocol
from voice_server.call.admission import Admission, Admitted
from voice_server.call.dialogue import Equipment
from voice_server.call.line import Dropped, Line
from voice_server.call.live import LiveCall
from voice_server.call.places import Places
from voice_server.errors import Refusal
from voice_server.settings import LIVE_STAGES, Settings
from voice_server.store.stores import Stores
from voice_server.store.tokens import Bearer

log = logging.getLogger(__name__)

_START_DEADLINE_S = 10
_HAND_OVER_S = 3
_POLL_S = 0.1
_DRAINING = Refusal(
    503, "draining", "This server is stopping. Dial again; a call can `resume`.", retry_after=1
)


class Gateway:
    def __init__(
        self,
        settings: Settings,
        stores: Stores,
        admission: Admission,
        equipment: Equipment,
        identify: Callable[[str], Awaitable[Bearer]],
    ) -> None:
        self.draining = False
        self._settings = settings
        self._stores = stores
        self._admission = admission
        self._equipment = equipment
        self._identify = identify
        self._calls: dict[str, LiveCall] = {}
        embedded = any(settings.stage(name).kind == "embedded" for name in LIVE_STAGES)
        at_once = settings.embedded_calls if embedded else settings.max_calls
        self._places = Places(callers=settings.max_calls, at_once=at_once)

    def check_open(self) -> None:
        """Refuses unless a new call could be taken now."""
        if self.draining:
            raise _DRAINING
        self._places.check_room()

    async def serve(self, socket: WebSocket) -> None:
        await socket.accept()
        line = Line(socket)
        try:
            self._check_origin(socket)
            start = await _read_start(line)
            if not start.resume or self.draining:
                self.check_open()
            call = await self._hold_call(line, start, await self._learner_id(start))
            await call.part()
        except Dropped:
            pass
        except Refusal as refusal:
            metrics.REFUSED_CALLS.labels(refusal.code).inc()
            await line.close(refusal)
        except Exception:
            log.exception("A call failed")
            await line.close(Refusal(500, "internal", "The server failed. The call is saved."))

    async def drain(self, seconds: Callable[[], float]) -> None:
        """Lets live calls go on for a while, then parks the rest for another node to resume."""
        self.draining = True
        began = monotonic()
        while self._calls and monotonic() - began < seconds():  # noqa: ASYNC110
            await asyncio.sleep(_POLL_S)
        for call in self._calls.values():
            call.stop("dropped", _DRAINING)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._stores.journal.settled(), _HAND_OVER_S)

    def _check_origin(self, socket: WebSocket) -> None:
        origin = socket.headers.get("origin", "").lower()
        own = origin.partition("://")[2] == socket.headers.get("host", "").lower()
        if origin and not own and origin not in self._settings.origins:
            message = "Pages of this origin may not call. Add it to TUTOR_ALLOWED_ORIGINS."
            raise Refusal(403, "origin_not_allowed", message)

    async def _learner_id(self, start: protocol.Start) -> str:
        if learner_id := (await self._identify(start.token)).learner_id:
            return learner_id
        raise Refusal(403, "forbidden", "A call needs a learner's token, from POST /learners.")

    async def _hold_call(self, line: Line, start: protocol.Start, learner_id: str) -> LiveCall:
        if start.resume:
            await self._release(start.resume, learner_id)
        async with self._places.take(ahead=bool(start.resume)) as ticket:
            if self._places.position(ticket):
                await self._queue(line, ticket)
            admitted = await self._admit(start, learner_id)
            call = LiveCall(self._settings, self._stores, self._admission, line, start, admitted)
            self._calls[admitted.lease.session_id] = call
            try:
                await call.run(self._equipment)
            finally:
                if self._calls.get(admitted.lease.session_id) is call:
                    del self._calls[admitted.lease.session_id]
        return call

    async def _admit(self, start: protocol.Start, learner_id: str) -> Admitted:
        if self.draining:
            raise _DRAINING
        if start.resume:
            return await self._admission.resume(learner_id, start.resume)
        learner = await self._admission.admit(learner_id)
        return await self._admission.begin(learner, "socket", start.topic)

    async def _release(self, session_id: str, learner_id: str) -> None:
        """A phone often dials again before its old socket is seen to be dead."""
        old = self._calls.get(session_id)
        if old and old.record.lease.learner_id == learner_id:
            old.stop("dropped", Refusal(409, "call_closed", "This call was resumed elsewhere."))
        with suppress(TimeoutError):
            await asyncio.wait_for(self._stores.journal.settled(session_id), _HAND_OVER_S)

    async def _queue(self, line: Line, ticket: asyncio.Event) -> None:
        """Waits for a place, and reads the socket meanwhile to notice a caller who gives up."""

        async def tell(position: int) -> None:
            await line.send(protocol.Queued(position=position))

        async def ignore_frames() -> None:
            while True:
                frame = await line.receive()
                if isinstance(frame, str) and isinstance(protocol.parse(frame), protocol.End):
                    raise Refusal(400, "left_queue", "The call was given up before it began.")
                await line.spend(_POLL_S)

        jobs = [asyncio.create_task(j) for j in (self._places.wait(ticket, tell), ignore_frames())]
        try:
            done, _ = await asyncio.wait(jobs, return_when=asyncio.FIRST_COMPLETED)
            for job in done:
                job.result()
        finally:
            for job in jobs:
                job.cancel()


async def _read_start(line: Line) -> protocol.Start:
    how = 'Send {"type": "start", "token": …} as the first frame.'
    try:
        frame = await asyncio.wait_for(line.receive(), _START_DEADLINE_S)
    except TimeoutError:
        raise Refusal(
            408, "start_first", f"Nothing came for {_START_DEADLINE_S} s. {how}"
        ) from None
    if isinstance(frame, bytes):
        raise Refusal(400, "start_first", f"Audio came before `start`. {how}")
    if not isinstance(message := protocol.parse(frame), protocol.Start):
        raise Refusal(400, "start_first", f"`{message.type}` came before `start`. {how}")
    return message
