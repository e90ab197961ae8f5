"""Engines on the Gemini Developer API, through Google's SDK."""

import asyncio
import re
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Mapping, Sequence
from contextlib import aclosing, asynccontextmanager, contextmanager
from typing import Any

import httpx2
from google import genai
from google.genai import errors, types
from pydantic import SecretStr

from voice_server.engines.failures import cut_off, failure, refusal
from voice_server.engines.protocols import SPEAKING_RATE, EngineError, Message, Transcript
from voice_server.engines.wire_audio import SpeechDecoder, wav_file
from voice_server.settings import Stage

DEFAULT_MODELS = {
    "stt": "gemini-3.5-transcribe",
    "llm": "gemini-3.5-flash-lite",
    "tts": "gemini-3.8-flash-lite-tts",
    "review": "gemini-3.8-flash",
}
DEFAULT_VOICE = "Kore"
THINKING_TOKENS = 2048  # Thinking counts against the limit that is meant for the answer.
LONGEST_SPEECH_BYTES = 120 * SPEAKING_RATE * 2

_TRANSCRIBE = (
    "Write down exactly what is said in this English recording. Keep every mistake. "
    "Write nothing else, and nothing at all if nobody speaks."
)
_ORDINARY_ENDS = (None, types.FinishReason.STOP, types.FinishReason.MAX_TOKENS)


@asynccontextmanager
async def gemini_client(key: SecretStr, base_url: str | None = None) -> AsyncIterator[genai.Client]:
    """One client for every stage. Without `base_url` the SDK reads GOOGLE_GEMINI_BASE_URL."""
    limits = httpx2.Limits(
        max_connections=None, max_keepalive_connections=None, keepalive_expiry=55
    )
    # Left to itself the SDK would pick API v1, take another key or Vertex from the environment,
    # and switch to aiohttp. Its own timeout is per read and is refused under 10 s, so it has none.
    async with httpx2.AsyncClient(limits=limits, timeout=None) as http:
        options = types.HttpOptions(
            api_version="v1beta", base_url=base_url, httpx_async_client=http
        )
        api_key = key.get_secret_value().strip()
        with genai.Client(api_key=api_key, vertexai=False, http_options=options) as client:
            yield client


class _Model:
    """Requests to one model, with every failure turned into an EngineError."""

    def __init__(self, stage: Stage, client: genai.Client, options: str) -> None:
        self.name = stage.model or DEFAULT_MODELS[stage.name]
        self._stage = stage
        self._models = client.aio.models
        self._options = options

    async def ask(self, contents: list[types.Content], **config: Any) -> types.Candidate:
        with self._explained():
            response = await self._models.generate_content(
                model=self.name, contents=list(contents), config=_config(config)
            )
        return self._candidate(response)

    async def stream(
        self, contents: list[types.Content], **config: Any
    ) -> AsyncGenerator[types.Part, None]:
        # The SDK hangs up only when it is cancelled inside its own read, so the reading is done by
        # a task that awaits nothing else. The limits on tokens and speech bound the queue.
        parts: asyncio.Queue[types.Part | None] = asyncio.Queue()
        reader = asyncio.create_task(self._read(contents, _config(config), parts))
        reader.add_done_callback(lambda _: parts.put_nowait(None))
        try:
            while (part := await parts.get()) is not None:
                yield part
            reader.result()
        finally:
            reader.cancel()
            await asyncio.gather(reader, return_exceptions=True)

    async def _read(
        self,
        contents: list[types.Content],
        config: types.GenerateContentConfig,
        parts: asyncio.Queue[types.Part | None],
    ) -> None:
        finished = False
        speech_bytes = 0
        with self._explained():
            async for response in await self._models.generate_content_stream(
                model=self.name, contents=list(contents), config=config
            ):
                candidate = self._candidate(response)
                finished = finished or candidate.finish_reason is not None
                for part in _parts(candidate):
                    speech_bytes += len(part.inline_data.data or b"") if part.inline_data else 0
                    if speech_bytes > LONGEST_SPEECH_BYTES:
                        raise failure(self._stage, "would not stop speaking")
                    parts.put_nowait(part)
        if not finished:
            raise failure(self._stage, "ended its stream in the middle of a reply")

    def _candidate(self, response: types.GenerateContentResponse) -> types.Candidate:
        """The SDK raises nothing for a blocked prompt or answer."""
        if response.prompt_feedback and (reason := response.prompt_feedback.block_reason):
            raise failure(self._stage, f"blocked the request ({reason.name})", retryable=False)
        candidate = response.candidates[0] if response.candidates else types.Candidate()
        if (ending := candidate.finish_reason) and ending not in _ORDINARY_ENDS:
            raise failure(self._stage, f"withheld its answer ({ending.name})")
        return candidate

    @contextmanager
    def _explained(self) -> Iterator[None]:
        # Nothing is chained: the SDK's errors quote the service's answer.
        try:
            yield
        except errors.APIError as error:
            raise self._refusal(error) from None
        except httpx2.HTTPError as error:
            problem = f"could not be reached, or broke off ({type(error).__name__})"
            raise failure(self._stage, problem) from None
        except (ValueError, TypeError, AttributeError):
            raise failure(self._stage, "gave an answer that the SDK cannot read") from None

    def _refusal(self, error: errors.APIError) -> EngineError:
        details = str(error.details)
        delay = re.search(r"'retryDelay': '(\d+(?:\.\d+)?)s'", details)
        return refusal(
            self._stage,
            error.code or 500,
            details,
            options=self._options,
            retry_after_s=float(delay[1]) if delay else None,
        )


class GeminiRecognizer:
    def __init__(self, stage: Stage, client: genai.Client) -> None:
        self._model = _Model(stage, client, options="")

    async def transcribe(self, pcm: bytes) -> Transcript:
        audio = types.Part.from_bytes(data=wav_file(pcm), mime_type="audio/wav")
        if "transcribe" in self._model.name:
            # The other mode, SMART, would repair the learner's grammar.
            verbatim = {"language_codes": ["en-US"], "mode": "VERBATIM"}
            candidate = await self._model.ask(
                [types.UserContent([audio])], audio_transcription_config=verbatim
            )
        else:
            candidate = await self._model.ask(
                [types.UserContent([types.Part(text=_TRANSCRIBE), audio])]
            )
        return Transcript(_text(candidate).strip())


class GeminiChat:
    def __init__(self, stage: Stage, client: genai.Client, thinking: str) -> None:
        """`thinking` is a level such as MINIMAL or LOW. Which ones work depends on the model."""
        self._stage = stage
        self._model = _Model(stage, client, f"TUTOR_GEMINI_{stage.name.upper()}_THINKING")
        self._thinking = thinking.upper()

    async def stream(
        self, messages: Sequence[Message], *, max_tokens: int, temperature: float = 0.7
    ) -> AsyncGenerator[str, None]:
        config = self._config(messages, max_tokens)
        parts = self._model.stream(_contents(messages), temperature=temperature, **config)
        async with aclosing(parts):
            async for part in parts:
                if part.text:
                    yield part.text

    async def complete_json(
        self, messages: Sequence[Message], *, schema: Mapping[str, Any], max_tokens: int
    ) -> str:
        candidate = await self._model.ask(
            _contents(messages),
            response_mime_type="application/json",
            response_json_schema=dict(schema),
            **self._config(messages, max_tokens),
        )
        if candidate.finish_reason == types.FinishReason.MAX_TOKENS:
            raise cut_off(self._stage, max_tokens)
        if not (answer := _text(candidate).strip()):
            raise failure(self._stage, "withheld its answer", retryable=False)
        return answer

    async def warm(self, messages: Sequence[Message]) -> None:
        """Nothing to prepare: the opener's speech has opened the one connection pool."""

    def _config(self, messages: Sequence[Message], max_tokens: int) -> dict[str, Any]:
        system = "\n\n".join(each.content for each in messages if each.role == "system")
        return {
            "system_instruction": system or None,
            "max_output_tokens": max_tokens + THINKING_TOKENS * (self._thinking != "MINIMAL"),
            "thinking_config": {"thinking_level": self._thinking},
        }


class GeminiSynthesizer:
    def __init__(self, stage: Stage, client: genai.Client, voice: str | None = None) -> None:
        self._model = _Model(stage, client, "TUTOR_TTS_VOICE")
        self._speech = {"voice_config": {"voice": voice or DEFAULT_VOICE}}

    async def speak(self, text: str, *, speed: float = 1.0) -> AsyncGenerator[bytes, None]:
        # The model acts out a tag such as <laugh>, and would read an instruction aloud.
        line = types.Part(text=re.sub("[<>]", " ", text).strip())
        if speed != 1.0:
            line.speech_metadata = types.SpeechMetadata(style="slow" if speed < 1 else "fast-paced")
        parts = self._model.stream(
            [types.UserContent([line])], response_modalities=["AUDIO"], speech_config=self._speech
        )
        decoder = None
        async with aclosing(parts):
            async for part in parts:
                if part.inline_data and part.inline_data.data:
                    decoder = decoder or SpeechDecoder(_stated_rate(part.inline_data))
                    if pcm := decoder.feed(part.inline_data.data):
                        yield pcm
        if decoder and (pcm := decoder.finish()):
            yield pcm


def _config(fields: dict[str, Any]) -> types.GenerateContentConfig:
    return types.GenerateContentConfig(
        automatic_continuation=False,  # It would send further billed requests.
        automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        **fields,
    )


def _contents(messages: Sequence[Message]) -> list[types.Content]:
    contents = [
        types.Content(
            role="user" if each.role == "user" else "model", parts=[types.Part(text=each.content)]
        )
        for each in messages
        if each.role != "system" and each.content
    ]
    if not contents or contents[-1].role == "model":  # Gemini refuses both.
        contents.append(types.UserContent("(Your turn.)"))
    return contents


def _parts(candidate: types.Candidate) -> list[types.Part]:
    parts = candidate.content.parts if candidate.content else None
    return [part for part in parts or [] if not part.thought]


def _text(candidate: types.Candidate) -> str:
    return "".join(
        part.text or (part.audio_transcription and part.audio_transcription.text) or ""
        for part in _parts(candidate)
    )


def _stated_rate(audio: types.Blob) -> int:
    rate = re.search(r"rate=([1-9]\d{3,4})\b", audio.mime_type or "")
    return int(rate[1]) if rate else SPEAKING_RATE
