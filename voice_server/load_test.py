"""Holds many calls in real time, and measures the gap from the end of speech to the first audio."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic

import numpy as np

from voice_server.client import FRAME_BYTES, FRAME_S, Call, Client, ClientError

MISSED_AFTER_S = 10.0
_REVIEW_WAIT_S = 120
_OPENER_WAIT_S = 60
_LEAD_IN_FRAMES = 25
# A real microphone is never digitally silent, and a server can skip silence that is.
_HISS = np.random.default_rng(0).normal(0, 20, _LEAD_IN_FRAMES * FRAME_BYTES // 2).astype("<i2")
ROOM_TONE = _HISS.tobytes()


@dataclass(frozen=True)
class Utterance:
    pcm: bytes
    speech_end_s: float

    @classmethod
    def of(cls, pcm: bytes) -> "Utterance":
        """The speech ends with the last frame that is within 30 dB of the loudest."""
        pcm += bytes(-len(pcm) % FRAME_BYTES)
        power = (np.frombuffer(pcm, "<i2").reshape(-1, FRAME_BYTES // 2) ** 2.0).mean(axis=1)
        return cls(pcm, (int(np.flatnonzero(power >= power.max() / 1000)[-1]) + 1) * FRAME_S)


@dataclass
class Results:
    gaps: list[float | None] = field(default_factory=list)  # Below 0: talked over. None: missed.
    ready: list[float] = field(default_factory=list)
    errors: Counter[str] = field(default_factory=Counter)
    lost_reviews: int = 0

    def summary(self) -> dict[str, object]:
        waits = [gap for gap in self.gaps if gap is not None and gap >= 0]
        missed = self.gaps.count(None)
        return {
            "calls_served": len(self.ready),
            "turns": len(self.gaps),
            "talked_over": len(self.gaps) - len(waits) - missed,
            "missed": missed,
            "gap_mean_ms": round(1000 * float(np.mean(waits))) if waits else None,
            **{f"gap_p{rank}_ms": _ms(waits, rank) for rank in (50, 90, 95, 99)},
            **{f"ready_p{rank}_ms": _ms(self.ready, rank) for rank in (50, 95)},
            "errors": dict(self.errors),
            "lost_reviews": self.lost_reviews,
        }


def _ms(seconds: Sequence[float], rank: int) -> int | None:
    return round(1000 * float(np.percentile(seconds, rank))) if seconds else None


class LoadTest:
    def __init__(self, client: Client, on_turn: Callable[[], object] = lambda: None) -> None:
        """`client` holds the admin's token: each call gets a learner of its own."""
        self.results = Results()
        self.client = client
        self._on_turn = on_turn
        self._learners: list[str] = []
        self._stored: list[str] = []

    async def hold_call(self, turns: Sequence[Utterance], every_s: float = 0) -> None:
        """A turn starts `every_s` after the last, or once the tutor has finished."""
        try:
            learner_id, token = await self.client.create_learner("Sam")
            self._learners.append(learner_id)
            dialled = monotonic()
            async with self.client.call(token) as call:
                self.results.ready.append(monotonic() - dialled)
                await asyncio.wait_for(call.next_reply(), _OPENER_WAIT_S)
                next_turn = 0.0
                for turn in turns:
                    await _wait_for_floor(call, next_turn)
                    next_turn = monotonic() + every_s
                    self.results.gaps.append(await _take_turn(call, turn))
                    self._on_turn()
                await call.hang_up()
            self.results.errors.update(error.code for error in call.errors)
            self._stored.append(call.session_id)
        except ClientError as error:
            if error.code in ("bad_token", "forbidden", "unreachable") and not self._learners:
                raise
            self.results.errors[error.code] += 1
        except TimeoutError:
            self.results.errors["no_opener"] += 1

    async def count_lost_reviews(self) -> None:
        waiting = set(self._stored)
        with suppress(TimeoutError, ClientError):
            async with asyncio.timeout(_REVIEW_WAIT_S):
                for session_id in self._stored:
                    if (await self.client.review(session_id))["status"] == "reviewed":
                        waiting.remove(session_id)
        self.results.lost_reviews = len(waiting)

    async def erase_learners(self) -> None:
        for learner_id in self._learners:
            with suppress(ClientError):
                await self.client.request("DELETE", f"/learners/{learner_id}")


async def _wait_for_floor(call: Call, not_before: float) -> None:
    await call.keep_quiet(lambda: monotonic() > max(not_before, call.playback_ends_at), ROOM_TONE)


async def _take_turn(call: Call, turn: Utterance) -> float | None:
    await call.stream(ROOM_TONE)
    call.replies.clear()
    call.first_audio_at = None
    speech_end = await call.stream(turn.pcm) + turn.speech_end_s

    def answered() -> bool:
        finished = not call.replying and call.playback_ends_at > speech_end + FRAME_S
        return finished or monotonic() > speech_end + MISSED_AFTER_S

    await call.keep_quiet(answered, ROOM_TONE)
    return call.first_audio_at and call.first_audio_at - speech_end
