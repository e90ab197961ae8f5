"""The embedded chat model."""

import asyncio
import re
import time
from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from voice_server.engines.embedded import catalog
from voice_server.engines.embedded.llama import Llama
from voice_server.engines.embedded.workers import LIVE_WORK, Stopped, Worker
from voice_server.engines.protocols import EngineError, Message

LIVE_SLOTS = 2
REVIEW_SLOT = LIVE_SLOTS
# After this long a review runs beside the calls, so that a busy server still remembers.
REVIEW_PATIENCE_SECONDS = 45.0
POLL_SECONDS = 0.05
# The first character of a chat template's marker, such as <|im_end|>, </s> or [INST].
_MARKER = re.compile(r"<(?=[|｜]|/?s>|\w+_of_turn>|/?think>|/?tool_)|\[(?=/?INST\])")


def load_chat(model: str | None, model_dir: Path) -> "EmbeddedChat":
    return EmbeddedChat(Llama(catalog.chat_file(model, model_dir), slots=LIVE_SLOTS + 1))


class EmbeddedChat:
    def __init__(self, llama: Llama) -> None:
        self._llama = llama
        self._live = Worker("chat model")
        self._review = Worker("review model", live=False)
        self._replies_wanted = 0
        # Each live slot's first message, from the least recently used slot to the most.
        self._slots: dict[int, Message | None] = dict.fromkeys(range(LIVE_SLOTS))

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
            self._generate_live(messages, max_tokens, temperature, pass_on, stopped)

        self._replies_wanted += 1
        generation = asyncio.create_task(self._live.run(reply))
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
                self._generate_live(messages, 1, 0.0, lambda _: None, should_stop)

        if messages and messages[-1].role != "user":  # Some templates demand a last user turn.
            messages = [*messages, Message("user", "")]
        await self._live.run(read)

    async def complete_json(
        self, messages: Sequence[Message], *, schema: Mapping[str, Any], max_tokens: int
    ) -> str:
        request = _request(messages, max_tokens, 0.0, REVIEW_SLOT)
        request["response_format"] = {"type": "json_schema", "json_schema": {"schema": {**schema}}}
        return await self._review.run(lambda stopped: self._answer_in_lulls(request, stopped))

    def close(self) -> None:
        self._live.close()
        self._review.close()
        self._llama.close()

    def _generate_live(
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

    def _answer_in_lulls(self, request: Mapping[str, Any], stopped: Stopped) -> str:
        """Stop whenever a call needs the cores, and start again from the cached prompt."""
        patient_until = time.monotonic() + REVIEW_PATIENCE_SECONDS

        def should_stop() -> bool:
            return stopped() or (LIVE_WORK.is_busy() and time.monotonic() < patient_until)

        while not stopped():
            if should_stop():
                time.sleep(POLL_SECONDS)
                continue
            pieces: list[str] = []
            finish_reason = self._llama.generate(request, pieces.append, should_stop)
            if finish_reason == "length":
                raise EngineError(
                    f"The embedded model's JSON was cut off at {request['max_tokens']} tokens or "
                    "at the end of its context. Ask for less, or set TUTOR_REVIEW_URL.",
                    retryable=False,
                )
            if finish_reason:
                return "".join(pieces)
        return ""  # Nobody is waiting any more.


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
