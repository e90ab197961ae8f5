"""A real server on a loopback port, in the test's own event loop."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import dataclass

import aiohttp
import numpy as np

from tests.call.turns import sounds
from voice_server.cli.serve import Server, bind
from voice_server.client import Client
from voice_server.engines.build import Embedded
from voice_server.node import Node, open_node
from voice_server.settings import Settings

ADMIN = "the-admin-token-of-the-tests"
SPEECH = sounds.pcm(
    np.concatenate([sounds.voiced(0.2, 140, v) for v in [sounds.AH, sounds.EH] * 2])
)


def quiet(seconds):
    return sounds.pcm(np.random.default_rng(0).normal(0, 20, round(16_000 * seconds)))


async def eventually(check, seconds=15):
    """Waits until `check()`, which may be async, gives something true, and returns that."""
    async with asyncio.timeout(seconds):
        while True:
            found = check()
            if found := (await found if asyncio.iscoroutine(found) else found):
                return found
            await asyncio.sleep(0.02)


def fact(kind, value, evidence, op="add", **more):
    return {"op": op, "kind": kind, "value": value, "evidence": evidence, **more}


def facts(*proposed):
    return {"extracted_memory_facts": list(proposed)}


def learner_turns(*texts):
    return [{"role": "learner", "text": text} for text in texts]


@dataclass
class Pupil:
    id: str
    token: str

    @property
    def path(self):
        return f"/learners/{self.id}"


@dataclass
class Running:
    url: str
    node: Node
    client: Client
    http: aiohttp.ClientSession

    async def ask(self, method, path, body=None, *, token=ADMIN, headers=None):
        """Returns the status and the JSON, whatever the status."""
        headers = ({"Authorization": f"Bearer {token}"} if token else {}) | (headers or {})
        async with self.http.request(method, self.url + path, json=body, headers=headers) as reply:
            is_json = reply.content_type == "application/json" and reply.status != 204
            return reply.status, await (reply.json() if is_json else reply.text())

    async def get(self, path):
        return await self.client.request("GET", path)

    async def learner(self, name="Ilka", **fields):
        return Pupil(*await self.client.create_learner(name, **fields))

    async def submit(self, learner, *texts, **fields):
        body = {"learner_id": learner.id, "turns": learner_turns(*texts), **fields}
        return (await self.client.request("POST", "/llm/session-analysis", body))["session_id"]

    async def review(self, session_id):
        return await asyncio.wait_for(self.client.review(session_id), 30)

    async def tell(self, learner, *texts, **fields):
        """Has a conversation reviewed, and returns its session."""
        return await self.review(await self.submit(learner, *texts, **fields))

    async def remembered(self, learner, kind):
        items = (await self.get(f"{learner.path}/memory"))["items"]
        return sorted(item["value"] for item in items if item["kind"] == kind)

    async def transcript(self, session_id):
        turns = await self.node.stores.sessions.transcript(session_id)
        return [(turn.role, turn.text) for turn in turns]

    def socket(self, **options):
        return self.http.ws_connect(f"{self.url}/ws/call", **options)


@asynccontextmanager
async def running(*, reviews=True, **settings):
    """Settings come from the environment, as the `environment` fixture has set it."""
    with bind("127.0.0.1", 0) as listener:
        listener.listen()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        chosen = Settings(_env_file=None, **settings)
        async with open_node(chosen, Embedded(), reviews=reviews) as node:
            server = Server(node)
            serving = asyncio.create_task(server._serve([listener]))  # `serve` would take signals.
            try:
                async with Client(url, ADMIN) as client, aiohttp.ClientSession() as http:
                    yield Running(url, node, client, http)
            finally:
                server.stop(drain_s=0)
                await serving
