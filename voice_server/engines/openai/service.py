"""Requests to one stage's service, with every failure turned into an EngineError."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

import aiohttp
from yarl import URL

from voice_server.engines.failures import failure, refusal
from voice_server.engines.protocols import EngineError
from voice_server.settings import Stage

LARGEST_ANSWER = 1 << 20
KEEP_ALIVE_S = 55  # Outlasts a learner's turn, and stays under the 60 s of common proxies.
WARM_TIMEOUT = aiohttp.ClientTimeout(total=2)


def http_session() -> aiohttp.ClientSession:
    """One session for every stage. Make it inside the running loop, and close it at shutdown."""
    return aiohttp.ClientSession(
        # Calls are already capped, and a request that queued here would miss its deadline.
        connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=KEEP_ALIVE_S, ttl_dns_cache=60),
        timeout=aiohttp.ClientTimeout(total=None),  # See `deadlines`.
        cookie_jar=aiohttp.DummyCookieJar(),
    )


class SchemaRefused(EngineError):
    """The service does not take the `response_format` that it was sent."""


class Service:
    def __init__(self, stage: Stage, http: aiohttp.ClientSession, path: str, options: str) -> None:
        self._stage = stage
        self._http = http
        self._url = URL(f"{stage.url}/{path}")
        self._options = options
        key = stage.key.get_secret_value().strip() if stage.key else None
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}

    @asynccontextmanager
    async def post(
        self, *, body: dict[str, Any] | None = None, form: aiohttp.FormData | None = None
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """Leaving before the answer's end closes the connection, which stops the service."""
        try:
            async with await self._send(body, form) as response:
                if response.status != 200:
                    raise await self._refusal(response)
                yield response
        except aiohttp.ClientConnectorError as error:
            problem = (
                f"cannot be reached ({type(error.os_error).__name__}); start it, or correct the URL"
            )
            raise failure(self._stage, problem) from None
        except aiohttp.ClientError as error:
            raise failure(self._stage, f"broke off ({type(error).__name__})") from None
        except (ValueError, LookupError, TypeError, AttributeError):
            # Not chained: a parser's error can quote the text that it was reading.
            raise failure(self._stage, "gave an answer that is not in OpenAI's format") from None

    async def read_json(self, response: aiohttp.ClientResponse) -> Any:
        return json.loads(await self._read(response))

    async def connect(self) -> None:
        """Leave an open connection in the pool. If that fails, the next request will say why."""
        with suppress(aiohttp.ClientError, TimeoutError, EngineError):
            async with self._http.get(
                f"{self._stage.url}/models",
                headers=self._headers,
                allow_redirects=False,
                timeout=WARM_TIMEOUT,
            ) as response:
                await self._read(response)

    def explain(self, status: int, body: str, retry_after_s: float | None = None) -> EngineError:
        error = refusal(
            self._stage, status, body, options=self._options, retry_after_s=retry_after_s
        )
        if status in (400, 422) and ("response_format" in body or "json_schema" in body):
            return SchemaRefused(str(error), retryable=False)
        return error

    async def _send(
        self, body: dict[str, Any] | None, form: aiohttp.FormData | None
    ) -> aiohttp.ClientResponse:
        # A redirect would carry a learner's words to a host that the operator never named.
        send = partial(
            self._http.post,
            self._url,
            json=body,
            data=form,
            headers=self._headers,
            allow_redirects=False,
        )
        try:
            return await send()
        except (aiohttp.ServerDisconnectedError, aiohttp.ClientOSError, ConnectionResetError):
            # A pooled connection may have just been closed, as llama-server's is after each stream.
            return await send()

    async def _refusal(self, response: aiohttp.ClientResponse) -> EngineError:
        wait = response.headers.get("Retry-After", "")
        retry_after_s = float(wait) if wait.replace(".", "", 1).isdecimal() else None
        body = (await self._read(response)).decode(errors="replace")
        return self.explain(response.status, body, retry_after_s)

    async def _read(self, response: aiohttp.ClientResponse) -> bytearray:
        body = bytearray()
        async for chunk in response.content.iter_any():
            body += chunk
            if len(body) > LARGEST_ANSWER:
                raise failure(self._stage, f"sent an answer of over {LARGEST_ANSWER} bytes")
        return body
