"""Builds each stage's engine from the settings. A back end is imported only if it is used."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, closing, contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import aiohttp

from voice_server.engines import openai
from voice_server.engines.deadlines import (
    HOSTED,
    LOCAL,
    Deadlines,
    TimelyChat,
    TimelyRecognizer,
    TimelyReview,
    TimelySynthesizer,
)
from voice_server.engines.metering import (
    Meter,
    MeteredChat,
    MeteredRecognizer,
    MeteredReview,
    MeteredSynthesizer,
)
from voice_server.engines.protocols import (
    ChatModel,
    Engines,
    PronunciationScorer,
    Recognizer,
    ReviewModel,
    Synthesizer,
)
from voice_server.settings import STAGES, Settings, Stage, StageName

if TYPE_CHECKING:
    from google.genai import Client

    from voice_server.engines.gemini import GeminiChat


@dataclass
class Embedded:
    """The models that run in this process. None: that stage runs elsewhere."""

    recognizer: Recognizer | None = None
    pronunciation: PronunciationScorer | None = None
    chat: ChatModel | None = None
    synthesizer: Synthesizer | None = None


@contextmanager
def load_embedded(settings: Settings) -> Iterator[Embedded]:
    """Blocks, for minutes on a first start. Call it before the event loop, so Ctrl-C works."""
    models, folder = Embedded(), settings.model_dir
    with ExitStack() as stack:
        if (stage := settings.stage("stt")).kind == "embedded":
            from voice_server.engines.embedded.hearing import load_recognizer

            whisper = stack.enter_context(closing(load_recognizer(stage.model, folder)))
            models.recognizer = models.pronunciation = whisper
        if (stage := settings.stage("llm")).kind == "embedded":
            from voice_server.engines.embedded.chat import load_chat

            models.chat = stack.enter_context(closing(load_chat(stage.model, folder)))
        if (stage := settings.stage("tts")).kind == "embedded":
            from voice_server.engines.embedded.voice import load_voice

            models.synthesizer = stack.enter_context(closing(load_voice(stage.model, folder)))
        yield models


class Workshop:
    """Makes engines that share their connections, each with its deadlines."""

    def __init__(
        self,
        settings: Settings,
        http: aiohttp.ClientSession,
        gemini: "Client | None",
        spend: Callable[[float], None],
    ) -> None:
        self._meters = {name: Meter(settings.stage(name), spend) for name in STAGES}
        self._settings = settings
        self._http = http
        self._gemini = gemini

    def live(self, embedded: Embedded) -> Engines:
        hearing = MeteredRecognizer(embedded.recognizer or self._recognizer(), self._meters["stt"])
        chat = MeteredChat(embedded.chat or self._chat("llm"), self._meters["llm"])
        voice = MeteredSynthesizer(embedded.synthesizer or self._voice(), self._meters["tts"])
        return Engines(
            TimelyRecognizer(hearing, self._deadlines("stt")),
            TimelyChat(chat, self._deadlines("llm")),
            TimelySynthesizer(voice, self._deadlines("tts")),
            embedded.pronunciation,
        )

    def review(self) -> ReviewModel | None:
        """None on an embedded install, whose review needs no model."""
        if self._settings.stage("review").kind == "embedded":
            return None
        chat = MeteredReview(self._chat("review"), self._meters["review"])
        return TimelyReview(chat, self._deadlines("review"))

    def _deadlines(self, name: StageName) -> Deadlines:
        if self._settings.stage(name).kind == "embedded":
            return LOCAL
        if wait_s := self._settings.engine_wait_seconds:
            json_s = max(HOSTED.json_s, 20 * wait_s)
            return replace(
                HOSTED, first_s=wait_s, between_s=wait_s, total_s=6 * wait_s, json_s=json_s
            )
        return HOSTED

    def _google(self, stage: Stage) -> "Client | None":
        return self._gemini if stage.kind == "gemini" else None

    def _recognizer(self) -> Recognizer:
        if client := self._google(stage := self._settings.stage("stt")):
            from voice_server.engines.gemini import GeminiRecognizer

            return GeminiRecognizer(stage, client)
        return openai.OpenAIRecognizer(stage, self._http)

    def _chat(self, name: StageName) -> "openai.OpenAIChat | GeminiChat":
        settings = self._settings
        if client := self._google(stage := settings.stage(name)):
            from voice_server.engines.gemini import GeminiChat

            return GeminiChat(stage, client, getattr(settings, f"gemini_{name}_thinking"))
        if stage.url != settings.llm_url:  # The LLM's quirks are not another service's.
            return openai.OpenAIChat(
                stage, self._http, settings.review_token_field, settings.review_extra_body
            )
        return openai.OpenAIChat(
            stage, self._http, settings.llm_token_field, settings.llm_extra_body
        )

    def _voice(self) -> Synthesizer:
        settings = self._settings
        if client := self._google(stage := settings.stage("tts")):
            from voice_server.engines.gemini import GeminiSynthesizer

            return GeminiSynthesizer(stage, client, settings.tts_voice)
        return openai.OpenAISynthesizer(
            stage, self._http, settings.tts_voice, settings.tts_format, settings.tts_sample_rate
        )


@asynccontextmanager
async def open_workshop(
    settings: Settings, spend: Callable[[float], None]
) -> AsyncIterator[Workshop]:
    async with AsyncExitStack() as stack:
        http, gemini = await stack.enter_async_context(openai.http_session()), None
        if settings.engine == "gemini" and settings.gemini_api_key:
            from voice_server.engines.gemini import gemini_client

            gemini = await stack.enter_async_context(gemini_client(settings.gemini_api_key))
        yield Workshop(settings, http, gemini, spend)
