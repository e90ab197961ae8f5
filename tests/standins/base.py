"""What the stand-in services share: a loopback port, a script, faults and a log of requests."""

import asyncio
import json
import re
from collections import defaultdict, deque
from dataclasses import dataclass, field

import numpy as np
from aiohttp import web


def tone(seconds, rate=24_000):
    times = np.arange(round(seconds * rate)) / rate
    return (8000 * np.sin(2 * np.pi * 220 * times)).astype("<i2").tobytes()


@dataclass
class Request:
    stage: str  # "stt", "llm", "tts" or "json".
    body: dict
    headers: dict
    path: str
    peer: tuple
    hung_up: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass
class Fault:
    """What one request gets in place of its ordinary answer."""

    status: int = 200
    body: dict | bytes | None = None  # A whole answer.
    chunks: list[bytes] | None = None  # A streamed answer.
    headers: dict = field(default_factory=dict)
    keep: int | None = None  # Send only so many chunks.
    gap_s: float = 0
    then: str = "end"  # Or "stall", "cut" the connection, or "drop" it before any answer.


STALL = Fault(keep=0, then="stall")
CUT = Fault(keep=0, then="cut")


class StandIn:
    """`async with` serves it at `url`. Queued answers are used first, then the standing one."""

    def __init__(self):
        self.transcript, self.transcripts = "Yesterday I went to the market.", deque()
        self.reply, self.replies = "That sounds nice. What did you buy?", deque()
        self.json_answer, self.json_answers = {}, deque()
        self.speech_s_per_character = 0.01
        self.delay_s = defaultdict(float)  # By stage.
        self.key = None  # When set, any other key is refused.
        self.requests = []
        self._faults = defaultdict(deque)

    def fail(self, stage, *faults):
        """The next requests of this stage get these faults, one each."""
        self._faults[stage].extend(faults)

    def seen(self, stage):
        return [request for request in self.requests if request.stage == stage]

    async def __aenter__(self):
        app = web.Application(client_max_size=25 << 20)
        app.add_routes(self.routes())
        self._runner = web.AppRunner(
            app, handler_cancellation=True, access_log=None, shutdown_timeout=0.1
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.origin = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def next_transcript(self):
        return self.transcripts.popleft() if self.transcripts else self.transcript

    def next_tokens(self, body):
        """A reply may be a function of the request's body."""
        reply = self.replies.popleft() if self.replies else self.reply
        return re.findall(r"\s*\S+", reply(body) if callable(reply) else reply)

    def next_json(self, body):
        """An answer may be a value, ready text, or a function of the request's body."""
        answer = self.json_answers.popleft() if self.json_answers else self.json_answer
        answer = answer(body) if callable(answer) else answer
        return answer if isinstance(answer, str) else json.dumps(answer)

    def speech(self, text):
        pcm = tone(len(text) * self.speech_s_per_character)
        return [pcm[at : at + 4800] for at in range(0, len(pcm), 4800)]

    async def answer(self, request, stage, body, content_type, make_chunks, refusal=None):
        peer = request.transport.get_extra_info("peername")
        logged = Request(stage, body, dict(request.headers), request.path, peer)
        self.requests.append(logged)
        fault = refusal or (self._faults[stage].popleft() if self._faults[stage] else Fault())
        try:
            await asyncio.sleep(self.delay_s[stage])
            if fault.then == "drop":
                request.transport.close()
            if fault.status != 200 or fault.body is not None:
                whole = fault.body if fault.body is not None else {"error": {"code": fault.status}}
                return web.Response(
                    status=fault.status,
                    body=whole if isinstance(whole, bytes) else json.dumps(whole).encode(),
                    headers={"Content-Type": "application/json"} | fault.headers,
                )
            return await self._stream(request, content_type, make_chunks, fault)
        except (asyncio.CancelledError, ConnectionError):
            logged.hung_up.set()
            raise asyncio.CancelledError from None

    async def _stream(self, request, content_type, make_chunks, fault):
        response = web.StreamResponse(headers={"Content-Type": content_type} | fault.headers)
        await response.prepare(request)
        if fault.keep != 0:
            for chunk in (make_chunks() if fault.chunks is None else fault.chunks)[: fault.keep]:
                await response.write(chunk)
                await asyncio.sleep(fault.gap_s)
        if fault.then == "stall":
            await asyncio.Event().wait()
        if fault.then == "cut":
            request.transport.close()
        return response


def event(data):
    return f"data: {json.dumps(data)}\n\n".encode()
