"""Runs the microphone's audio past voice detection, the turn-taker and the recogniser."""

import asyncio
from collections.abc import Callable, Sequence
from time import monotonic

from voice_server import limits
from voice_server.call.turns.actions import Action, Transcribe
from voice_server.call.turns.detection import VoiceStream
from voice_server.call.turns.machine import TurnTaker
from voice_server.engines.protocols import HEARING_RATE, EngineError, Recognizer
from voice_server.waiting import within

BYTES_PER_S = 2 * HEARING_RATE
_SLICE = BYTES_PER_S // 10
_TRIM_STEP = HEARING_RATE // 2
_STALL_S = 0.5  # After this long with no audio, the client is taken to have gone quiet.
_LONGEST_FRAME_S = 2.0
_BEHIND_S, _AHEAD_S = 0.3, 0.6
_MOST_FILLED_S = 10.0  # Enough to end any turn. A muted learner is not prompted to speak.
_LAST_WORDS_S = 10.0
# Stands in for words that the recogniser failed on, so that the apology waits for the turn's end.
# No transcript can hold it, since control characters are dropped from them.
_UNHEARD = "inaudible\0"


def was_lost(text: str) -> bool:
    return _UNHEARD in text


class Ear:
    def __init__(
        self,
        taker: TurnTaker,
        stream: VoiceStream,
        recognizer: Recognizer,
        tasks: asyncio.TaskGroup,
        act: Callable[[Action], None],
    ) -> None:
        self.failure: EngineError | None = None
        self._taker = taker
        self._stream = stream
        self._recognizer = recognizer
        self._tasks = tasks
        self._act = act
        self._audio = bytearray()
        self._audio_start = 0
        self._in_order = asyncio.Lock()
        self._quiet_from: float | None = None
        self._filled_s = 0.0
        self._covered_until = 0.0  # When the audio so far would end, if it came in real time.
        # Both are keyed by the sample at which the transcribed stretch starts.
        self._pending: dict[int, asyncio.Task[None]] = {}
        self._confidences: dict[int, float] = {}

    @property
    def is_live(self) -> bool:
        """Whether an open microphone is streaming in real time, so that it could carry an echo."""
        return -_BEHIND_S < self._covered_until - monotonic() < _AHEAD_S

    def commit(self) -> None:
        self._covered_until = 0.0
        self.follow(self._taker.commit())

    async def hear(self, pcm: bytes) -> None:
        self._quiet_from, self._filled_s = None, 0.0
        now, seconds = monotonic(), len(pcm) / BYTES_PER_S
        # A little is forgiven each time, so that a burst after a stall is soon forgotten.
        self._covered_until = min(max(self._covered_until, now) + 0.8 * seconds, now + 2 * _AHEAD_S)
        await self._analyse(pcm)
        self._quiet_from = monotonic() + min(seconds, _LONGEST_FRAME_S)

    async def fill_silence(self) -> None:
        """Keeps the sample clock going for a client that stops sending after its speech."""
        if self._quiet_from is None or (quiet_s := monotonic() - self._quiet_from) < _STALL_S:
            return
        owed_s = min(quiet_s, _MOST_FILLED_S) - self._filled_s
        self._filled_s += owed_s
        await self._analyse(bytes(2 * int(owed_s * HEARING_RATE)))

    async def finish(self) -> None:
        """Writes down what was said just before the hang-up."""
        self.commit()
        await within(_LAST_WORDS_S, self.caught_up())

    async def caught_up(self) -> None:
        while self._pending:  # A transcript with no words can lead to a second request.
            await asyncio.wait(list(self._pending.values()))

    def follow(self, actions: Sequence[Action]) -> None:
        for action in actions:
            if isinstance(action, Transcribe):
                self._request(action)
            else:
                self._act(action)

    def clip(self, start: int, end: int) -> bytes:
        return bytes(self._audio[2 * (start - self._audio_start) : 2 * (end - self._audio_start)])

    def confidence(self, start: int) -> float | None:
        """Of the most doubtful stretch since `start`."""
        return min((c for at, c in self._confidences.items() if at >= start), default=None)

    async def _analyse(self, pcm: bytes) -> None:
        async with self._in_order:
            for at in range(0, len(pcm), _SLICE):
                piece = pcm[at : at + _SLICE]
                self._audio += piece
                for frame in await self._stream.analyse(piece):
                    self.follow(self._taker.hear(frame))
                self._trim()

    def _trim(self) -> None:
        keep_from = self._taker.keep_from
        if keep_from - self._audio_start >= _TRIM_STEP:
            del self._audio[: 2 * (keep_from - self._audio_start)]
            self._audio_start = keep_from
            self._confidences = {at: c for at, c in self._confidences.items() if at >= keep_from}

    def _request(self, wanted: Transcribe) -> None:
        if outdated := self._pending.get(wanted.start):
            outdated.cancel()
        task = self._tasks.create_task(
            self._transcribe(wanted, self.clip(wanted.start, wanted.end))
        )
        self._pending[wanted.start] = task

    async def _transcribe(self, wanted: Transcribe, pcm: bytes) -> None:
        try:
            transcript = await self._recognizer.transcribe(pcm)
        except EngineError as error:
            self.failure, text = error, _UNHEARD
        else:
            text = limits.plain(transcript.text)[: limits.TURN_CHARS]
            if text and transcript.confidence is not None:
                self._confidences[wanted.start] = transcript.confidence
        del self._pending[wanted.start]
        self.follow(self._taker.transcribed(wanted.request, text))
