"""Chat through `/chat/completions`."""

import asyncio
import json
import time
from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import aiohttp

from voice_server.engines.failures import cut_off, failure
from voice_server.engines.openai.service import SchemaRefused, Service
from voice_server.engines.openai.streams import EventReader, ThoughtFilter
from voice_server.engines.protocols import Message
from voice_server.settings import Stage

STILL_WARM_S = 4  # Self-hosted servers commonly close a connection after five idle seconds.
LAST_BYTES_S = 0.2


class OpenAIChat:
    def __init__(
        self,
        stage: Stage,
        http: aiohttp.ClientSession,
        token_field: str = "max_tokens",
        extra_body: Mapping[str, Any] | None = None,
    ) -> None:
        self._stage = stage
        self._service = Service(
            stage, http, "chat/completions", "TUTOR_LLM_TOKEN_FIELD and TUTOR_LLM_EXTRA_BODY"
        )
        self._token_field = token_field
        self._extra_body = extra_body or {}
        self._takes_schemas = True
        self._warm_until = 0.0

    async def stream(
        self, messages: Sequence[Message], *, max_tokens: int, temperature: float = 0.7
    ) -> AsyncGenerator[str, None]:
        body = self._body(messages, max_tokens, temperature) | {"stream": True}
        events, thoughts = EventReader(), ThoughtFilter()
        finished = False
        async with self._service.post(body=body) as response:
            if response.content_type != "text/event-stream":
                raise failure(self._stage, "did not stream its reply", retryable=False)
            async for chunk in response.content.iter_any():
                payloads = events.feed(chunk)
                for payload in payloads:
                    choice = {} if payload == b"[DONE]" else self._choice(json.loads(payload))
                    finished = finished or bool(choice.get("finish_reason"))
                    if text := thoughts.feed((choice.get("delta") or {}).get("content") or ""):
                        yield text
                if b"[DONE]" in payloads:
                    finished = True
                    await _read_to_end(response)
                    break
        if not finished:
            raise failure(self._stage, "ended its stream in the middle of a reply")
        if text := thoughts.finish():
            yield text

    async def complete_json(
        self, messages: Sequence[Message], *, schema: Mapping[str, Any], max_tokens: int
    ) -> str:
        if self._takes_schemas:
            # Not "strict": OpenAI would then refuse any schema with an optional field.
            wanted = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
            with suppress(SchemaRefused):
                return await self._complete(messages, max_tokens, wanted)
        *earlier, last = messages
        asked = f"{last.content}\n\nAnswer in JSON that fits this schema: {json.dumps(schema)}"
        answer = await self._complete(
            [*earlier, Message(last.role, asked)], max_tokens, {"type": "json_object"}
        )
        self._takes_schemas = False
        return answer

    async def warm(self, messages: Sequence[Message]) -> None:
        if time.monotonic() >= self._warm_until:
            self._warm_until = time.monotonic() + STILL_WARM_S
            await self._service.connect()

    async def _complete(
        self, messages: Sequence[Message], max_tokens: int, response_format: Mapping[str, Any]
    ) -> str:
        body = self._body(messages, max_tokens, 0) | {"response_format": response_format}
        async with self._service.post(body=body) as response:
            choice = self._choice(await self._service.read_json(response))
            if choice.get("finish_reason") == "length":
                raise cut_off(self._stage, max_tokens)
            thoughts = ThoughtFilter()
            answer = thoughts.feed(choice["message"].get("content") or "") + thoughts.finish()
        if choice.get("finish_reason") == "content_filter" or not answer.strip():
            raise failure(self._stage, "withheld its answer", retryable=False)
        return answer.strip()

    def _body(
        self, messages: Sequence[Message], max_tokens: int, temperature: float
    ) -> dict[str, Any]:
        body = {
            "model": self._stage.model,
            "messages": [{"role": each.role, "content": each.content} for each in messages],
            self._token_field: max_tokens,
            "temperature": temperature,
            **self._extra_body,
        }
        return {field: value for field, value in body.items() if value is not None}

    def _choice(self, answer: dict[str, Any]) -> dict[str, Any]:
        """The one choice, if any. A service may also report an error under HTTP 200."""
        if error := answer.get("error") or (answer.get("x_groq") or {}).get("error"):
            status = error.get("code") if isinstance(error, dict) else None
            if isinstance(status, int) and status >= 400:
                raise self._service.explain(status, json.dumps(error))
            raise failure(self._stage, "reported an error in the middle of a reply")
        choices: list[dict[str, Any]] = answer.get("choices") or [{}]
        return choices[0]


async def _read_to_end(response: aiohttp.ClientResponse) -> None:
    """Only a response that was read to its end gives its connection back to the pool."""
    if not response.content.is_eof():
        with suppress(TimeoutError, aiohttp.ClientError):
            async with asyncio.timeout(LAST_BYTES_S):
                await response.content.wait_eof()
