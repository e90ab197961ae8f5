"""Hearing through `/audio/transcriptions`, and speaking through `/audio/speech`."""

import io
from collections.abc import AsyncGenerator
from typing import Any, Literal

import aiohttp

from voice_server.engines.failures import failure
from voice_server.engines.openai.service import Service
from voice_server.engines.protocols import SPEAKING_RATE, Transcript
from voice_server.engines.wire_audio import SpeechDecoder, wav_file
from voice_server.settings import Stage

DEFAULT_VOICE = "alloy"
# Played as PCM, any of these would be loud noise.
_NOT_SAMPLES = ("text/", "json", "mpeg", "mp3", "mp4", "ogg", "opus", "aac", "flac", "webm")


class OpenAIRecognizer:
    def __init__(self, stage: Stage, http: aiohttp.ClientSession) -> None:
        self._fields = {"model": stage.model, "language": "en", "response_format": "json"}
        self._service = Service(stage, http, "audio/transcriptions", options="")

    async def transcribe(self, pcm: bytes) -> Transcript:
        form = aiohttp.FormData(self._fields)
        upload = io.BytesIO(wav_file(pcm))
        form.add_field("file", upload, filename="turn.wav", content_type="audio/wav")
        async with self._service.post(form=form) as response:
            answer = await self._service.read_json(response)
            return Transcript(answer["text"].strip())


class OpenAISynthesizer:
    def __init__(
        self,
        stage: Stage,
        http: aiohttp.ClientSession,
        voice: str | None = None,
        format: Literal["pcm", "wav"] = "pcm",
        sample_rate: int = SPEAKING_RATE,
    ) -> None:
        """`sample_rate` is that of the service's bare PCM. A WAV file states its own."""
        self._stage = stage
        self._service = Service(stage, http, "audio/speech", "TUTOR_TTS_VOICE and TUTOR_TTS_FORMAT")
        self._fields: dict[str, Any] = {
            "model": stage.model,
            "voice": voice or DEFAULT_VOICE,
            "response_format": format,
        }
        self._sample_rate = sample_rate

    async def speak(self, text: str, *, speed: float = 1.0) -> AsyncGenerator[bytes, None]:
        body = self._fields | {"input": text.strip()}
        if speed != 1.0:
            body["speed"] = speed
        decoder = SpeechDecoder(self._sample_rate)
        async with self._service.post(body=body) as response:
            if any(kind in response.content_type for kind in _NOT_SAMPLES):
                problem = "sent neither PCM nor WAV: check TUTOR_TTS_FORMAT"
                raise failure(self._stage, problem, retryable=False)
            async for chunk in response.content.iter_any():
                if pcm := decoder.feed(chunk):
                    yield pcm
        if pcm := decoder.finish():
            yield pcm
