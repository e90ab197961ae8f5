"""`voice-tutor doctor`: tries each part for real, and names the fix for what fails."""

import asyncio
import sys
from argparse import Namespace
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, aclosing
from time import monotonic

from redis import RedisError

from memory.profile import Profile
from memory.topics import BadTopics
from memory.transcript import Turn
from voice_server import clock
from voice_server.cli.process import check_database
from voice_server.cli.recordings import SAMPLE, read_turn
from voice_server.conversation.tutor import Tutor
from voice_server.engines.build import Embedded, Workshop, load_embedded, open_workshop
from voice_server.engines.protocols import SPEAKING_RATE, EngineError, Message
from voice_server.errors import SetupError
from voice_server.lesson.material import BadMaterial
from voice_server.prompt_files import PromptFiles
from voice_server.review.extraction import load_extractor
from voice_server.settings import LIVE_STAGES, Settings, StageName
from voice_server.store.cache import RedisCache

_TURN_EVERY_S = 14  # How often a learner speaks in a lesson.
_BUSY_SHARE = 0.5  # Above this, turns often queue behind each other.
_SAID = "I have a dog named Bruno, and I like walking with him in the park."


class Doctor:
    def __init__(self, settings: Settings) -> None:
        self.healthy = True
        self._settings = settings
        self._files = PromptFiles(settings.prompts_dir)

    def report(self, part: str, finding: str, *, ok: bool = True) -> None:
        self.healthy &= ok
        print(f"{'ok  ' if ok else 'FAIL'}  {part:<9} {finding}", flush=True)

    async def check(self, part: str, attempt: Callable[[], Awaitable[str]]) -> float:
        """Returns how long it took."""
        began = monotonic()
        try:
            self.report(part, await attempt())
        except (SetupError, EngineError, BadTopics, BadMaterial) as error:
            self.report(part, str(error), ok=False)
        return monotonic() - began

    async def check_stores(self) -> None:
        await self.check("database", self._database)
        await self.check("cache", self._cache)
        self.report(
            "minors", self._settings.barred_to_minors() or "Every engine is allowed for them."
        )

    async def _database(self) -> str:
        await check_database(self._settings)
        where = (
            "at DATABASE_URL" if self._settings.database_url else f"in {self._settings.data_dir}"
        )
        return f"Up to date, {where}."

    async def _cache(self) -> str:
        if not (url := self._settings.redis_url):
            return "In this process. Set REDIS_URL to share it between nodes."
        async with aclosing(RedisCache(url.get_secret_value())) as cache:
            try:
                await cache.redis.ping()
            except (RedisError, OSError) as error:
                raise SetupError(f"Redis does not answer ({error}). Check REDIS_URL.") from None
        return "Redis answers."

    async def check_engines(self, embedded: Embedded) -> None:
        async with open_workshop(self._settings, spend=lambda _: None) as workshop:
            engines, speech = workshop.live(embedded), await read_turn(SAMPLE)

            async def prompts() -> str:
                settings = self._settings
                personas = {
                    "adult_persona": settings.adult_persona,
                    "minor_persona": settings.minor_persona,
                }
                return f"{len(Tutor(engines.chat, self._files, **personas).topics)} topics."

            async def hear() -> str:
                if not (text := (await engines.recognizer.transcribe(speech)).text):
                    raise EngineError(
                        "It heard nothing in a clear sentence. Check TUTOR_STT_MODEL."
                    )
                return f"{self._name('stt')} heard: {text}"

            async def reply() -> str:
                asked = [Message("user", f"{_SAID} Answer in two short sentences.")]
                text = "".join([token async for token in engines.chat.stream(asked, max_tokens=40)])
                return f"{self._name('llm')} said: {' '.join(text.split())[:60]}"

            async def speak() -> str:
                size = sum(
                    [len(pcm) async for pcm in engines.synthesizer.speak(f"{_SAID} {_SAID}")]
                )
                return f"{self._name('tts')} made {size / 2 / SPEAKING_RATE:.1f} s of speech."

            await self.check("prompts", prompts)
            took = [
                await self.check(*stage)
                for stage in zip(LIVE_STAGES, (hear, reply, speak), strict=True)
            ]
            await self.check("review", lambda: self._review(workshop))
        local = [
            s
            for s, n in zip(took, LIVE_STAGES, strict=True)
            if self._settings.stage(n).kind == "embedded"
        ]
        if local and self.healthy:
            self._report_capacity(sum(local))

    async def _review(self, workshop: Workshop) -> str:
        changes = await load_extractor(workshop.review(), self._files).changes(
            [Turn(role="learner", text=_SAID)],
            Profile(),
            ended_at=clock.now(),
            timezone="UTC",
            minor=False,
            tag_counts={},
        )
        found = ", ".join(change.value for change in changes)
        if "Bruno" not in found:
            raise EngineError("It missed a plainly stated pet. Choose another TUTOR_REVIEW_MODEL.")
        return f"{self._name('review')} found: {found}."

    def _name(self, name: StageName) -> str:
        stage = self._settings.stage(name)
        return stage.model or f"The {stage.kind} default"

    def _report_capacity(self, turn_s: float) -> None:
        calls = max(1, int(_TURN_EVERY_S * _BUSY_SHARE / turn_s))
        self.report(
            "capacity",
            f"A turn keeps the embedded engines busy for {turn_s:.1f} s: about {calls} calls at "
            f"once. TUTOR_EMBEDDED_CALLS is {self._settings.embedded_calls}; more callers queue.",
        )


def run(_: Namespace, settings: Settings) -> None:
    doctor = Doctor(settings)
    doctor.report("settings", "They are valid.")
    asyncio.run(doctor.check_stores())
    with ExitStack() as stack:
        try:
            embedded = stack.enter_context(load_embedded(settings))
        except EngineError as error:
            doctor.report("models", str(error), ok=False)
        else:
            asyncio.run(doctor.check_engines(embedded))
    sys.exit(0 if doctor.healthy else 1)
