"""Times each engine, and estimates what it uses and costs. Retries are counted too."""

from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from time import monotonic
from typing import Any, TypeVar

from voice_server import metrics
from voice_server.engines.protocols import (
    HEARING_RATE,
    ChatModel,
    Message,
    Recognizer,
    ReviewModel,
    Synthesizer,
    Transcript,
)
from voice_server.settings import Stage

Piece = TypeVar("Piece")
_CHARS_PER_TOKEN = 4  # Services report usage late or never, and not at all for a dropped stream.


@dataclass(frozen=True)
class Meter:
    stage: Stage
    spend: Callable[[float], None]

    def count(self, unit: str, amount: float, dollars_each: float) -> None:
        metrics.USAGE.labels(self.stage.name, unit).inc(amount)
        if dollars := amount * dollars_each:
            metrics.COST.labels(self.stage.name).inc(dollars)
            self.spend(dollars)

    def count_prompt(self, messages: Sequence[Message]) -> None:
        tokens = sum(len(message.content) for message in messages) / _CHARS_PER_TOKEN
        self.count("tokens_in", tokens, self.stage.price / 1e6)

    def count_answer(self, characters: int) -> None:
        tokens = characters / _CHARS_PER_TOKEN
        self.count("tokens_out", tokens, self.stage.price_out / 1e6)

    def time(self, since: float) -> None:
        metrics.DELAY.labels(self.stage.name).observe(monotonic() - since)

    async def until_first(self, pieces: AsyncGenerator[Piece, None]) -> AsyncGenerator[Piece, None]:
        asked_at: float | None = monotonic()
        async with aclosing(pieces):
            async for piece in pieces:
                if asked_at:
                    self.time(asked_at)
                    asked_at = None
                yield piece


@dataclass(frozen=True)
class MeteredRecognizer:
    engine: Recognizer
    meter: Meter

    async def transcribe(self, pcm: bytes) -> Transcript:
        self.meter.count("seconds", len(pcm) / 2 / HEARING_RATE, self.meter.stage.price / 60)
        asked_at = monotonic()
        transcript = await self.engine.transcribe(pcm)
        self.meter.time(asked_at)
        return transcript


@dataclass(frozen=True)
class MeteredChat:
    engine: ChatModel
    meter: Meter

    async def stream(
        self, messages: Sequence[Message], *, max_tokens: int, temperature: float = 0.7
    ) -> AsyncGenerator[str, None]:
        self.meter.count_prompt(messages)
        written = 0
        tokens = self.engine.stream(messages, max_tokens=max_tokens, temperature=temperature)
        try:
            async with aclosing(self.meter.until_first(tokens)) as pieces:
                async for piece in pieces:
                    written += len(piece)
                    yield piece
        finally:
            self.meter.count_answer(written)

    async def warm(self, messages: Sequence[Message]) -> None:
        await self.engine.warm(messages)


@dataclass(frozen=True)
class MeteredReview:
    engine: ReviewModel
    meter: Meter

    async def complete_json(
        self, messages: Sequence[Message], *, schema: Mapping[str, Any], max_tokens: int
    ) -> str:
        self.meter.count_prompt(messages)
        answer = await self.engine.complete_json(messages, schema=schema, max_tokens=max_tokens)
        self.meter.count_answer(len(answer))
        return answer


@dataclass(frozen=True)
class MeteredSynthesizer:
    engine: Synthesizer
    meter: Meter

    def speak(self, text: str, *, speed: float = 1.0) -> AsyncGenerator[bytes, None]:
        self.meter.count("characters", len(text), self.meter.stage.price / 1e6)
        return self.meter.until_first(self.engine.speak(text, speed=speed))
