"""The embedded chat model."""

import asyncio
import re
from collections.abc import AsyncGenerator, Callable, Sequence
from pathlib import Path
from typing import Any

from voice_server.engines.embedded import catalog
from voice_server.engines.embedded.llama import Llama
from voice_server.engines.embedded.workers import Stopped, Worker
from voice_server.engines.protocols import EngineError, Message

SLOTS = 3  # Conversations whose prompts stay cached.
# The first character of a chat template's marker, such as <|im_end|>, </s> or [INST].
_MARKER = re.compile(r"<(?=[|｜]|/?s>|\w+_of_turn>|/?think>|/?tool_)|\[(?=/?INST\])")


def load_chat(model: str | None, model_dir: Path) -> "EmbeddedChat":
    return EmbeddedChat(Llama(catalog.chat_file(model, model_dir), slots=SLOTS))


class EmbeddedChat:
    def __init__(self, llama: Llama) -> None:
        self._llama = llama
        self._worker = Worker("chat model")
        self._replies_wanted = 0
        # Each slot's first message, from the least recently used slot to the most.
        self._slots: dict[int, Message | None] = dict.fromkeys(range(SLOTS))

    async def stream(
        self, messages: Sequence[Message], *, max_tokens: int, temperature: float = 0.7
    ) -> AsyncGenerator[str, None]:
        loop = asyncio.get_running_loop()
        pieces: asyncio.Queue[str | None] = asyncio.Queue()  # At most max_tokens.

        def pass_on(text: str) -> None:
            if not loop.is_closed():
                loop.call_soon_threadsafe(pieces.put_nowait, text)

        def finish(_: object) -> None:
            self._replies_wanted -= 1
            pieces.put_nowait(None)

        def reply(stopped: Stopped) -> None:
            self._generate(messages, max_tokens, temperature, pass_on, stopped)

        self._replies_wanted += 1
        generation = asyncio.create_task(self._worker.run(reply))
        generation.add_done_callback(finish)
        try:
            while (piece := await pieces.get()) is not None:
                yield piece
            await generation
        finally:
            generation.cancel()

    async def warm(self, messages: Sequence[Message]) -> None:
        """Read these messages ahead of time. It gives up as soon as a reply is wanted."""

        def read(stopped: Stopped) -> None:
            def should_stop() -> bool:
                return stopped() or self._replies_wanted > 0

            if not should_stop():
                self._generate(messages, 1, 0.0, lambda _: None, should_stop)

        if messages and messages[-1].role != "user":  # Some templates demand a last user turn.
            messages = [*messages, Message("user", "")]
        await self._worker.run(read)

    def close(self) -> None:
        self._worker.close()
        self._llama.close()

    def _generate(
        self,
        messages: Sequence[Message],
        max_tokens: int,
        temperature: float,
        on_text: Callable[[str], None],
        stopped: Stopped,
    ) -> None:
        if not messages:
            raise EngineError("The chat model was given no messages.", retryable=False)
        request = _request(messages, max_tokens, temperature, self._slot_for(messages[0]))
        self._llama.generate(request, on_text, stopped)

    def _slot_for(self, first: Message) -> int:
        """A conversation keeps its slot, and a new one takes the least recently used."""
        own = (slot for slot, message in self._slots.items() if message == first)
        slot = next(own, next(iter(self._slots)))
        del self._slots[slot]
        self._slots[slot] = first
        return slot


def _request(
    messages: Sequence[Message], max_tokens: int, temperature: float, slot: int
) -> dict[str, Any]:
    return {
        "messages": [{"role": each.role, "content": _as_text(each.content)} for each in messages],
        "max_tokens": max_tokens,
        "temperature": temperature,
        "id_slot": slot,
    }


def _as_text(content: str) -> str:
    """Break up template markers, so that a learner who types one cannot end their own turn."""
    return _MARKER.sub(r"\g<0> ", content.encode(errors="replace").decode())
