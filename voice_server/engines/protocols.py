"""What the server needs of an engine. Audio is mono 16-bit little-endian PCM."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

HEARING_RATE = 16_000
SPEAKING_RATE = 24_000


class EngineError(Exception):
    """An engine failed. The message names the cause and the fix, and holds no learner's words."""

    def __init__(self, message: str, *, retryable: bool = True) -> None:
        super().__init__(message)
        self.retryable = retryable


@dataclass(frozen=True)
class Transcript:
    text: str  # Empty when the audio held no speech.
    confidence: float | None = None  # 0 to 1.


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


class Recognizer(Protocol):
    async def transcribe(self, pcm: bytes) -> Transcript:
        """Write down up to two minutes of audio at HEARING_RATE."""


class ChatModel(Protocol):
    def stream(
        self, messages: Sequence[Message], *, max_tokens: int, temperature: float = 0.7
    ) -> AsyncGenerator[str, None]:
        """Yield the reply's text as it comes. Closing the generator stops the model."""

    async def warm(self, messages: Sequence[Message]) -> None:
        """Get ready for a request that will begin with these messages. Never a billed request."""


class ReviewModel(Protocol):
    async def complete_json(
        self, messages: Sequence[Message], *, schema: Mapping[str, Any], max_tokens: int
    ) -> str:
        """Return the model's unchecked answer to a JSON schema. A cut-off answer is an error."""


class Synthesizer(Protocol):
    def speak(self, text: str, *, speed: float = 1.0) -> AsyncGenerator[bytes, None]:
        """Yield whole samples at SPEAKING_RATE. Closing the generator stops synthesis."""


class PronunciationScorer(Protocol):
    async def score_words(self, pcm: bytes, words: Sequence[str]) -> list[float]:
        """Rate from 0 to 1 how clearly each expected word was said in audio at HEARING_RATE."""


@dataclass(frozen=True)
class Engines:
    """The engines of a live call."""

    recognizer: Recognizer
    chat: ChatModel
    synthesizer: Synthesizer
    pronunciation: PronunciationScorer | None = None  # Only the embedded recogniser has one.
