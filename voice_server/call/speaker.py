"""Sends replies to the client one at a time, and keeps the transcript to what was heard."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic

from memory.transcript import Turn
from voice_server import metrics
from voice_server.call import protocol
from voice_server.call.codecs import encoder_for
from voice_server.call.line import Line
from voice_server.call.playback import Playback
from voice_server.call.turns.machine import TurnTaker
from voice_server.call.voicing import PieceEnd, Utterance
from voice_server.conversation.reply import Reply
from voice_server.engines.protocols import SPEAKING_RATE, EngineError
from voice_server.errors import Refusal

log = logging.getLogger(__name__)

_OUTBOX = 256


@dataclass(eq=False)
class _Delivery:
    id: str
    utterance: Utterance
    position: int  # Of its turn in the transcript.
    asked_at: float = field(default_factory=monotonic)
    playback: Playback = field(default_factory=Playback)
    turn: Turn | None = None  # None while nothing has been heard.
    sounding: bool = False
    may_echo: bool = False
    sent: bool = False
    over: bool = False  # Played out, or cut short.
    cut: bool = False
    timer: asyncio.TimerHandle | None = None


class Speaker:
    def __init__(
        self,
        line: Line,
        codec: protocol.Codec,
        taker: TurnTaker,
        turns: list[Turn],
        *,
        may_echo: Callable[[], bool],
        on_sent: Callable[[list[Turn]], None],
        on_played: Callable[[Reply], None],
    ) -> None:
        self.first_sent = asyncio.Event()
        self._line = line
        self._codec = codec
        self._taker = taker
        self._turns = turns
        self._may_echo = may_echo
        self._on_sent = on_sent
        self._on_played = on_played
        self._outbox: asyncio.Queue[_Delivery | protocol.ServerMessage] = asyncio.Queue(_OUTBOX)
        self._last: _Delivery | None = None
        self._replies = 0

    def tell(self, item: _Delivery | protocol.ServerMessage) -> None:
        """Sends a message after whatever is already on its way."""
        if self._outbox.full():
            raise Refusal(
                408, "slow_reader", "The client sends turns faster than it reads replies."
            )
        self._outbox.put_nowait(item)

    def say(self, utterance: Utterance) -> None:
        self.stop()
        self._replies += 1
        self._last = _Delivery(str(self._replies), utterance, len(self._turns))
        self.tell(self._last)

    def stop(self, *, unheard_s: float = 0, quietly: bool = False) -> bool:
        """Cuts short any reply under way. The learner talked over its last `unheard_s`."""
        if not (delivery := self._last) or delivery.over:
            return False
        delivery.over = delivery.cut = True
        delivery.utterance.abandon()
        delivery.playback.stop(monotonic() - unheard_s)
        self.note_progress()
        if delivery.timer:
            delivery.timer.cancel()
        if delivery.sent and not quietly:
            self.tell(protocol.Flush(reply=delivery.id))
        return True

    def disown(self) -> None:
        """The transcript is being rewritten, so later reports on the last reply are ignored."""
        self._last = None

    def played(self, report: protocol.Played) -> None:
        if (delivery := self._last) and delivery.id == report.reply:
            delivery.playback.report(report.ms / 1000, monotonic())
            self.note_progress()
            if delivery.sent and not delivery.over:
                self._await_playback(delivery)

    def note_progress(self) -> None:
        if not (delivery := self._last):
            return
        heard = delivery.playback.heard(monotonic())
        whole = delivery.sent and heard == delivery.playback.text.strip()
        noted = delivery.turn
        if noted and (noted.text, noted.interrupted) == (heard, not whole):
            return
        turn = delivery.utterance.reply.turn(heard, interrupted=not whole) if heard else None
        self._turns[delivery.position : delivery.position + bool(noted)] = [turn] if turn else []
        delivery.turn = turn

    async def drained(self) -> None:
        await self._outbox.join()

    async def run(self) -> None:
        while True:
            item = await self._outbox.get()
            if not isinstance(item, _Delivery):
                await self._line.send(item)
            elif not item.cut:
                await self._deliver(item)
            self._outbox.task_done()

    async def _deliver(self, delivery: _Delivery) -> None:
        reply, send = delivery.utterance.reply, self._line.send
        await send(protocol.ReplyStart(reply=delivery.id, speed=reply.speed))
        await self._stream(delivery)
        if delivery.cut:
            await send(protocol.Flush(reply=delivery.id))
        else:
            delivery.sent = True
            self.first_sent.set()
            whole = reply.turn(delivery.playback.text.strip(), interrupted=False)
            self._on_sent([*self._turns[: delivery.position], whole])
            self._await_playback(delivery)
            if (floor := reply.floor) and floor.speak_s:
                timer = protocol.Timer(
                    reply=delivery.id, think_s=floor.think_s, speak_s=floor.speak_s
                )
                await send(timer)
        await send(protocol.ReplyEnd(reply=delivery.id))

    async def _stream(self, delivery: _Delivery) -> None:
        encoder, playback = encoder_for(self._codec), delivery.playback
        while (part := await delivery.utterance.next()) is not None and not delivery.cut:
            match part:
                case bytes():
                    self._note_audio(delivery, part)
                    await self._send_frames(delivery, encoder.encode(part))
                case str():
                    playback.begin_piece(part)
                    self._taker.tutor_said(part)
                    await self._line.send(protocol.ReplyText(reply=delivery.id, text=part))
                case PieceEnd():
                    playback.end_piece()
                case EngineError():
                    await self._line.send(engine_failed(part))
        await self._send_frames(delivery, encoder.finish())

    async def _send_frames(self, delivery: _Delivery, frames: list[bytes]) -> None:
        for frame in frames:
            if not delivery.cut:
                await self._line.send(frame)

    def _note_audio(self, delivery: _Delivery, pcm: bytes) -> None:
        if not delivery.sounding:
            delivery.sounding, delivery.may_echo = True, self._may_echo()
            self._taker.tutor_started()
            metrics.DELAY.labels("first_audio").observe(monotonic() - delivery.asked_at)
        delivery.playback.add_audio(len(pcm) // 2, monotonic())
        if delivery.may_echo:  # Otherwise the learner's first words could be taken for an echo.
            self._taker.tutor_audio(pcm, SPEAKING_RATE)

    def _await_playback(self, delivery: _Delivery) -> None:
        if delivery.timer:
            delivery.timer.cancel()
        if (left_s := delivery.playback.ends_at - monotonic()) > 0:
            delivery.timer = asyncio.get_running_loop().call_later(left_s, self._finish, delivery)
        else:
            self._finish(delivery)

    def _finish(self, delivery: _Delivery) -> None:
        delivery.over = True
        self.note_progress()
        self._taker.tutor_finished()
        self._on_played(delivery.utterance.reply)


def engine_failed(error: EngineError) -> protocol.Error:
    """The cause goes to the log: it may name the operator's hosts."""
    log.warning("An engine failed: %s", error)
    metrics.ENGINE_FAILURES.inc()
    message = "A speech or language engine failed; the server's log has the cause. Try again."
    return protocol.Error(code="engine_failed", message=message)
