"""Gives every request to any engine a deadline, and a second try while nothing has come of it."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from voice_server.engines.failures import Busy
from voice_server.engines.protocols import (
    HEARING_RATE,
    ChatModel,
    EngineError,
    Message,
    Recognizer,
    ReviewModel,
    Synthesizer,
    Transcript,
)

LONGEST_RETRY_AFTER_S = 2.0  # Past this, an apology now serves the learner better than a reply.
UNSTATED_RETRY_AFTER_S = 0.3

Piece = TypeVar("Piece")
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Deadlines:
    """Seconds spent waiting on the engine in one try. Time that the reader takes is not counted."""

    first_s: float
    between_s: float
    total_s: float
    per_audio_s: float  # A transcript gets this much more for each second that it must hear.
    json_s: float = 120


HOSTED = Deadlines(first_s=3.5, between_s=3.5, total_s=20, per_audio_s=0.1)
LOCAL = Deadlines(first_s=30, between_s=15, total_s=90, per_audio_s=1)


class TimelyRecognizer:
    def __init__(self, engine: Recognizer, deadlines: Deadlines = HOSTED) -> None:
        self._engine = engine
        self._deadlines = deadlines

    async def transcribe(self, pcm: bytes) -> Transcript:
        async def request() -> AsyncGenerator[Transcript, None]:
            yield await self._engine.transcribe(pcm)

        audio_s = len(pcm) / 2 / HEARING_RATE
        allowed_s = self._deadlines.first_s + audio_s * self._deadlines.per_audio_s
        deadlines = replace(self._deadlines, first_s=allowed_s, total_s=allowed_s)
        async with aclosing(_guard("stt", request, deadlines, lambda _: True)) as transcripts:
            return await anext(transcripts)


class TimelyChat:
    def __init__(self, engine: ChatModel, deadlines: Deadlines = HOSTED) -> None:
        self._engine = engine
        self._deadlines = deadlines

    def stream(
        self, messages: Sequence[Message], *, max_tokens: int, temperature: float = 0.7
    ) -> AsyncGenerator[str, None]:
        return _guard(
            "llm",
            lambda: self._engine.stream(messages, max_tokens=max_tokens, temperature=temperature),
            self._deadlines,
            lambda text: bool(text.strip()),
        )

    async def warm(self, messages: Sequence[Message]) -> None:
        try:
            async with asyncio.timeout(self._deadlines.total_s):
                await self._engine.warm(messages)
        except (TimeoutError, EngineError) as error:
            logger.warning("The llm engine did not warm up: %r", error)


class TimelyReview:
    def __init__(self, engine: ReviewModel, deadlines: Deadlines = HOSTED) -> None:
        self._engine = engine
        self._deadlines = deadlines

    async def complete_json(
        self, messages: Sequence[Message], *, schema: Mapping[str, Any], max_tokens: int
    ) -> str:
        """One try: whoever asked has time to try again later."""
        try:
            async with asyncio.timeout(self._deadlines.json_s):
                return await self._engine.complete_json(
                    messages, schema=schema, max_tokens=max_tokens
                )
        except TimeoutError:
            raise _stalled("review", self._deadlines.json_s) from None


class TimelySynthesizer:
    def __init__(self, engine: Synthesizer, deadlines: Deadlines = HOSTED) -> None:
        self._engine = engine
        self._deadlines = deadlines

    def speak(self, text: str, *, speed: float = 1.0) -> AsyncGenerator[bytes, None]:
        return _guard("tts", lambda: self._engine.speak(text, speed=speed), self._deadlines, bool)


async def _guard(
    stage: str,
    request: Callable[[], AsyncGenerator[Piece, None]],
    deadlines: Deadlines,
    has_substance: Callable[[Piece], bool],
) -> AsyncGenerator[Piece, None]:
    clock = asyncio.get_running_loop().time
    for last_try in (False, True):
        begun = False
        waited_s = 0.0
        try:
            async with aclosing(request()) as pieces:
                while True:
                    allowed_s = deadlines.total_s - waited_s
                    allowed_s = min(
                        allowed_s, deadlines.between_s if begun else deadlines.first_s - waited_s
                    )
                    asked_at = clock()
                    try:
                        async with asyncio.timeout(allowed_s):
                            piece = await anext(pieces, None)
                    except TimeoutError:
                        raise _stalled(stage, waited_s + allowed_s) from None
                    waited_s += clock() - asked_at
                    if piece is None:
                        break
                    if begun := begun or has_substance(piece):
                        yield piece
            if begun:
                return
            raise EngineError(
                f"The {stage} engine gave an empty reply: check TUTOR_{stage.upper()}_MODEL. "
                "A reasoning model needs its thinking turned off."
            )
        except EngineError as error:
            pause_s = _pause_before_retry(error)
            if begun or last_try or not error.retryable or pause_s > LONGEST_RETRY_AFTER_S:
                raise
            logger.warning("Trying again: %s", error)
        await asyncio.sleep(pause_s)


def _pause_before_retry(error: EngineError) -> float:
    if not isinstance(error, Busy):
        return 0
    return UNSTATED_RETRY_AFTER_S if error.retry_after_s is None else error.retry_after_s


def _stalled(stage: str, waited_s: float) -> EngineError:
    return EngineError(
        f"The {stage} engine had not finished after {waited_s:.1f} s: it is overloaded, "
        f"or TUTOR_{stage.upper()}_MODEL is too slow."
    )
