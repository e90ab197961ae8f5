"""`/ws/call`: checks who is calling, finds them a place, and drains at shutdown."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import monotonic

from starlette.websockets import WebSocket

from voice_server import clock, limits, metrics
from voice_server.call import protocol
from voice_server.call.admission import Admission, Admitted
from voice_server.call.dialogue import Equipment
from voice_server.call.line import Dropped, Line
from voice_server.call.live import LiveCall
from voice_server.call.places import Places, Ticket
from voice_server.errors import NotFound, Refusal
from voice_server.settings import LIVE_STAGES, Settings
from voice_server.store.stores import Stores
from voice_server.store.tokens import Bearer
from voice_server.waiting import within

log = logging.getLogger(__name__)

_START_DEADLINE_S = 10
_HAND_OVER_S = 2
_POLL_S = 0.1
_RESUMED = Refusal(409, "call_closed", "This call was resumed elsewhere.")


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
        self._callers = 0  # Queued, being let in, talking, or being told how their call ended.
        embedded = any(settings.stage(name).kind == "embedded" for name in LIVE_STAGES)
        at_once = settings.embedded_calls if embedded else settings.max_calls
        self._places = Places(
            callers=settings.max_calls, at_once=at_once, per_learner=settings.calls_per_learner
        )

    def check_open(self) -> None:
        """Refuses unless a new call could be taken now."""
        if self.draining:
            raise _draining()
        self._places.check_room()

    async def serve(self, socket: WebSocket) -> None:
        await socket.accept()
        line = Line(socket)
        try:
            self._check_origin(socket)
            start = await _read_start(line)
            if not start.resume or self.draining:
                self.check_open()
            await self._serve_caller(line, start, await self._learner_id(start))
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
        self._places.wake_queue()
        began = monotonic()

        async def calls_are_over() -> None:
            while self._callers or self._stores.journal.busy:  # noqa: ASYNC110
                await asyncio.sleep(_POLL_S)

        # A second signal may shorten the wait.
        while monotonic() - began < seconds():
            if await within(2 * _POLL_S, calls_are_over()):
                return
        for call in self._calls.values():
            call.stop("dropped", _draining())
        await within(_HAND_OVER_S, calls_are_over())

    def _check_origin(self, socket: WebSocket) -> None:
        """A page cannot set headers on a socket, so X-Forwarded-Host is the proxy's or harmless."""
        origin = socket.headers.get("origin", "").lower()
        hosts = (socket.headers.get(name, "") for name in ("host", "x-forwarded-host"))
        own = {host.partition(",")[0].lower() for host in hosts if host}
        if (
            origin
            and origin.partition("://")[2] not in own
            and origin not in self._settings.origins
        ):
            message = "Pages of this origin may not call. Add it to TUTOR_ALLOWED_ORIGINS."
            raise Refusal(403, "origin_not_allowed", message)

    async def _learner_id(self, start: protocol.Start) -> str:
        if learner_id := (await self._identify(start.token)).learner_id:
            return learner_id
        raise Refusal(403, "forbidden", "A call needs a learner's token, from POST /learners.")

    async def _serve_caller(self, line: Line, start: protocol.Start, learner_id: str) -> None:
        if not (start.resume and self._held(start.resume, learner_id)):
            self._places.check_room()
            self._places.check_share(learner_id)
        self._callers += 1
        try:
            with self._places.take(learner_id, resuming=bool(start.resume)) as ticket:
                call = await self._hold_call(line, start, ticket)
            await call.part()
        finally:
            self._callers -= 1

    async def _hold_call(self, line: Line, start: protocol.Start, ticket: Ticket) -> LiveCall:
        lasted_s = await self._release(start.resume, ticket.learner_id) if start.resume else 0
        if self._places.position(ticket):
            await self._admission.admit(ticket.learner_id)  # Nobody waits only to be refused.
            await self._queue(line, ticket)
        admitted = await self._admit(start, ticket.learner_id)
        call = LiveCall(self._settings, self._stores, self._admission, line, start, admitted)
        self._calls[admitted.lease.session_id] = call
        try:
            await call.run(self._equipment, lasted_s)
        finally:
            if self._calls.get(admitted.lease.session_id) is call:
                del self._calls[admitted.lease.session_id]
        return call

    async def _admit(self, start: protocol.Start, learner_id: str) -> Admitted:
        if self.draining:
            raise _draining()
        if start.resume:
            return await self._admission.resume(learner_id, start.resume)
        learner = await self._admission.admit(learner_id)
        return await self._admission.begin(learner, "socket", start.topic)

    def _held(self, session_id: str, learner_id: str) -> LiveCall | None:
        call = self._calls.get(session_id)
        return call if call and call.record.lease.learner_id == learner_id else None

    async def _release(self, session_id: str, learner_id: str) -> float:
        """Has the call's last holder let go of it. Returns how long the call has lasted."""
        # A phone often dials again before its old socket is seen to be dead.
        if old := self._held(session_id, learner_id):
            old.stop("dropped", _RESUMED)
        with suppress(NotFound):
            session = await self._stores.sessions.get(session_id)
            if (session.user_id, session.status) == (learner_id, "live"):
                await self._stores.journal.let_go(session_id)
                return (clock.now() - session.started_at).total_seconds()
        return 0  # The take-over refuses it.

    async def _queue(self, line: Line, ticket: Ticket) -> None:
        """Waits for a place, and reads the socket meanwhile to notice a caller who gives up."""

        async def tell(position: int) -> None:
            if self.draining:
                raise _draining()
            await line.send(protocol.Queued(position=position))

        async def ignore_frames() -> None:
            while True:
                frame = await line.receive()
                if isinstance(frame, str) and isinstance(protocol.parse(frame), protocol.End):
                    raise Refusal(400, "left_queue", "The call was given up before it began.")
                await line.spend(max(_POLL_S, len(frame) / limits.FRAME_BYTES))

        jobs = [asyncio.create_task(j) for j in (self._places.wait(ticket, tell), ignore_frames())]
        try:
            done, _ = await asyncio.wait(jobs, return_when=asyncio.FIRST_COMPLETED)
            for job in done:
                job.result()
        finally:
            for job in jobs:
                job.cancel()


def _draining() -> Refusal:
    message = "This server is stopping. Dial again; a call can `resume`."
    return Refusal(503, "draining", message, retry_after=1)


async def _read_start(line: Line) -> protocol.Start:
    how = 'Send {"type": "start", "token": …} as the first frame.'
    try:
        async with asyncio.timeout(_START_DEADLINE_S):
            frame = await line.receive()
    except TimeoutError:
        raise Refusal(
            408, "start_first", f"Nothing came for {_START_DEADLINE_S} s. {how}"
        ) from None
    if isinstance(frame, bytes):
        raise Refusal(400, "start_first", f"Audio came before `start`. {how}")
    if not isinstance(message := protocol.parse(frame), protocol.Start):
        raise Refusal(400, "start_first", f"`{message.type}` came before `start`. {how}")
    return message
