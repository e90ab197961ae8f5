"""One call, from `ready` to the hang-up. One TaskGroup owns all of its work."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from math import inf
from time import monotonic

from voice_server import limits
from voice_server.call import protocol
from voice_server.call.admission import Admission, Admitted, out_of_minutes
from voice_server.call.codecs import decoder_for
from voice_server.call.dialogue import Dialogue, Equipment
from voice_server.call.ear import BYTES_PER_S
from voice_server.call.line import Dropped, Line
from voice_server.errors import Refusal
from voice_server.settings import Settings
from voice_server.store.journal import FLUSH_S, Closing
from voice_server.store.stores import Stores
from voice_server.waiting import within

log = logging.getLogger(__name__)

_SAVE_WAIT_S = 10
_LAST_MESSAGES_S = 1
# What a frame is charged against the line's rate, in seconds of audio.
_LEAST_COST_S, _ERROR_COST_S, _TURN_COST_S = 0.01, 0.2, 1.0

_TAKEN = Refusal(409, "call_closed", "This call was ended, resumed or erased elsewhere.")
_NOT_SAVED = Refusal(
    503, "not_saved_yet", "The database is away. The call is held, and saved when it is back."
)


@dataclass(frozen=True)
class _Ending:
    how: Closing
    why: Refusal | None = None


class _Over(Exception):
    """Stops the call's tasks."""


class LiveCall:
    def __init__(
        self,
        settings: Settings,
        stores: Stores,
        admission: Admission,
        line: Line,
        start: protocol.Start,
        admitted: Admitted,
    ) -> None:
        self._settings = settings
        self._stores = stores
        self._admission = admission
        self._line = line
        self._start = start
        self._briefing = admitted.briefing
        self._decoder = decoder_for(start.audio, start.sample_rate)
        self._ending: asyncio.Future[_Ending] = asyncio.get_running_loop().create_future()
        self._began_at = self._active_at = monotonic()
        self._audio_s = 0.0
        left_s = admitted.seconds_left
        self._minutes_end_at = inf if left_s is None else monotonic() + left_s
        self.record = stores.journal.open(admitted.lease, admitted.turns, admitted.edition)

    def stop(self, how: Closing, why: Refusal | None = None) -> None:
        if not self._ending.done():
            self._ending.set_result(_Ending(how, why))

    async def run(self, equipment: Equipment, lasted_s: float) -> None:
        """A resumed call has `lasted_s` behind it."""
        self._began_at -= lasted_s
        try:
            async with asyncio.TaskGroup() as tasks:
                dialogue = Dialogue(
                    equipment,
                    self._line,
                    self._start,
                    self._briefing,
                    self.record.turns,
                    tasks,
                    on_goodbye=lambda: self.stop("ended"),
                )
                await self._converse(dialogue, tasks)
                raise _Over
        except* _Over:
            pass
        except* Refusal as refused:
            self.stop("ended", next(e for e in refused.exceptions if isinstance(e, Refusal)))
        finally:
            # No await here: a cancelled call must still be saved.
            self.stop("dropped")
            ending = self._ending.result()
            self._stores.journal.close(self.record, ending.how)
            log.info(
                "Call %s %s after %.0f s and %d turns%s",
                self.record.lease.session_id,
                ending.how,
                monotonic() - self._began_at,
                len(self.record.turns),
                f": {ending.why.code}" if ending.why else "",
            )

    async def part(self) -> None:
        """Tells the client how the call ended. `ended` waits for the commit."""
        ending = self._ending.result()
        if ending.how == "dropped":
            await self._line.close(ending.why)
        elif not await within(_SAVE_WAIT_S, self.record.settled.wait()):
            await self._line.close(_NOT_SAVED)
        elif self.record.was_ended:
            ended = protocol.Ended(session_id=self.record.lease.session_id)
            await self._line.close(ending.why, last=ended)
        else:
            await self._line.close(_TAKEN)

    async def _converse(self, dialogue: Dialogue, tasks: asyncio.TaskGroup) -> None:
        session_id, resumed = self.record.lease.session_id, bool(self._start.resume)
        dialogue.speaker.tell(protocol.Ready(session_id=session_id, resumed=resumed))
        dialogue.open()
        speaking, listening, minding = (
            tasks.create_task(self._until_trouble(job))
            for job in (
                lambda: self._speak(dialogue),
                lambda: self._listen(dialogue),
                lambda: self._mind(dialogue),
            )
        )
        tasks.create_task(self._follow_edits(dialogue))
        try:
            await asyncio.shield(self._ending)
            listening.cancel()
            minding.cancel()
            await dialogue.hang_up()
        finally:
            dialogue.speaker.stop(quietly=True)
        if self._ending.result().how == "ended" and not speaking.done():
            await within(_LAST_MESSAGES_S, dialogue.speaker.drained())

    async def _speak(self, dialogue: Dialogue) -> None:
        try:
            await dialogue.speaker.run()
        except Dropped:
            # What the client sent before it left, perhaps a turn and `end`, is still to be read.
            await asyncio.sleep(_LAST_MESSAGES_S)
            raise

    async def _until_trouble(self, job: Callable[[], Awaitable[None]]) -> None:
        try:
            await job()
        except Dropped:
            self.stop("dropped")
        except Refusal as refusal:
            self.stop("ended", refusal)

    async def _listen(self, dialogue: Dialogue) -> None:
        while not self._ending.done():
            frame = await self._line.receive()
            try:
                if isinstance(frame, bytes):
                    cost_s = await self._hear(dialogue, frame)
                else:
                    cost_s = await self._read(dialogue, protocol.parse(frame))
            except Refusal as refusal:
                cost_s = _ERROR_COST_S
                await self._line.report(refusal)
            await self._line.spend(max(cost_s, _LEAST_COST_S, len(frame) / limits.FRAME_BYTES))

    async def _hear(self, dialogue: Dialogue, frame: bytes) -> float:
        pcm = self._decoder.decode(frame)
        await dialogue.ear.hear(pcm)
        self._active_at = monotonic()
        self._audio_s += len(pcm) / BYTES_PER_S
        return len(pcm) / BYTES_PER_S

    async def _read(self, dialogue: Dialogue, message: protocol.ClientMessage) -> float:
        match message:
            case protocol.Start():
                raise Refusal(400, "already_started", "Send `start` once, as the first frame.")
            case protocol.End():
                self.stop("ended")
            case protocol.Played():
                dialogue.speaker.played(message)
            case _:
                self._active_at = monotonic()
                dialogue.take(message)
        return _TURN_COST_S if isinstance(message, protocol.Text) else 0

    async def _mind(self, dialogue: Dialogue) -> None:
        while True:
            await asyncio.sleep(FLUSH_S / 2)
            dialogue.speaker.note_progress()
            await dialogue.ear.fill_silence()
            if self.record.lost.is_set():
                self.stop("ended", _TAKEN)
            self._check_limits()

    def _check_limits(self) -> None:
        minutes, idle_s = self._settings.max_call_minutes, self._settings.idle_seconds
        if max(monotonic() - self._began_at, self._audio_s) > 60 * minutes:
            raise Refusal(400, "call_too_long", f"A call lasts {minutes:g} minutes. Call again.")
        if monotonic() > self._minutes_end_at:
            raise out_of_minutes()
        if monotonic() - self._active_at > idle_s:
            raise Refusal(408, "idle", f"Nothing came for {idle_s:g} s, so the call was ended.")
        limits.check_transcript([turn.text for turn in self.record.turns])

    async def _follow_edits(self, dialogue: Dialogue) -> None:
        """What the learner fixes or forgets during the call leaves the prompt too."""
        while True:
            await self.record.edited.wait()
            try:
                self.record.edited.clear()
                session = await self._stores.sessions.get(self.record.lease.session_id)
                dialogue.briefing = await self._admission.briefing_of(session)
            except Refusal:
                await asyncio.sleep(FLUSH_S)
                self.record.edited.set()
