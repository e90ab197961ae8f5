"""Turns a reply into text and audio. It can run ahead, unheard, and be thrown away."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import dataclass

from cachetools import LRUCache

from voice_server.conversation.reply import Reply
from voice_server.engines.protocols import SPEAKING_RATE, EngineError, Synthesizer

_FRAME_BYTES = 2 * SPEAKING_RATE // 2  # Half a second.
_PARTS_AHEAD = 16


@dataclass(frozen=True)
class PieceEnd:
    """All the audio of the last piece of text has been given."""


Part = str | bytes | PieceEnd | EngineError


class Voice:
    """The synthesiser, with apologies recorded ahead for when it fails."""

    def __init__(self, synthesizer: Synthesizer) -> None:
        self._synthesizer = synthesizer
        self._recorded: LRUCache[str, bytes] = LRUCache(16)

    async def record(self, reply: Reply) -> None:
        async for clause in reply.clauses:
            if (text := clause.strip()) not in self._recorded:
                self._recorded[text] = b""  # One request serves all the calls that start together.
                try:
                    audio = [pcm async for pcm in self._synthesizer.speak(text)]
                    self._recorded[text] = b"".join(audio)
                finally:
                    if not self._recorded.get(text):
                        self._recorded.pop(text, None)

    async def speak(self, text: str, speed: float) -> AsyncGenerator[bytes, None]:
        if recorded := self._recorded.get(text):
            yield recorded
            return
        async with aclosing(self._synthesizer.speak(text, speed=speed)) as audio:
            async for pcm in audio:
                yield pcm


async def parts(reply: Reply, apology: Reply, voice: Voice | None) -> AsyncGenerator[Part, None]:
    """Each piece of text, then its audio. An engine's failure is followed by the apology."""
    failure: EngineError | None = None
    space = ""
    try:
        async with aclosing(reply.clauses) as clauses:
            async for text in clauses:
                space = " "
                # Once the voice has failed, the rest still reaches the captions.
                async with aclosing(_piece(text, reply.speed, None if failure else voice)) as piece:
                    async for part in piece:
                        if isinstance(part, EngineError):
                            failure = part
                        else:
                            yield part
    except EngineError as error:
        failure = error
    if failure:
        yield failure
        async for text in apology.clauses:
            async with aclosing(_piece(space + text, 1.0, voice)) as piece:
                space = ""
                async for part in piece:
                    if not isinstance(part, EngineError):
                        yield part


async def _piece(text: str, speed: float, voice: Voice | None) -> AsyncGenerator[Part, None]:
    yield text
    if voice and text.strip():
        try:
            async with aclosing(voice.speak(text.strip(), speed)) as audio:
                async for pcm in audio:
                    for at in range(0, len(pcm), _FRAME_BYTES):
                        yield pcm[at : at + _FRAME_BYTES]
        except EngineError as error:
            yield error
    yield PieceEnd()


class Utterance:
    """A reply that is being made, a bounded way ahead of whoever reads it."""

    def __init__(
        self, reply: Reply, source: AsyncGenerator[Part, None], tasks: asyncio.TaskGroup
    ) -> None:
        self.reply = reply
        self._made: asyncio.Queue[Part | None] = asyncio.Queue(_PARTS_AHEAD)
        self._making = tasks.create_task(self._make(source))

    async def _make(self, source: AsyncGenerator[Part, None]) -> None:
        async with aclosing(source):
            async for part in source:
                await self._made.put(part)
        await self._made.put(None)

    async def next(self) -> Part | None:
        """None once the reply is whole or abandoned."""
        return await self._made.get()

    def abandon(self) -> None:
        self._making.cancel()
        with suppress(asyncio.QueueFull):  # Then nobody is waiting on it.
            self._made.put_nowait(None)
