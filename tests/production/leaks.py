"""Mixed calls against a real process, and what they leave behind in it."""

import asyncio
import random
import re
import signal
from contextlib import asynccontextmanager
from dataclasses import dataclass

from tests.production.lessons import TracingEngines, new_word, say
from tests.production.processes import Gateway, environment_for
from tests.server.harness import ADMIN, SPEECH, eventually
from tests.standins.base import CUT, Fault
from voice_server.call import protocol
from voice_server.client import Client

AT_ONCE = 10
KINDS = ["typed", "spoken", "dropped at once", "dropped in a turn", "engine error", "resumed"]
_REPORTS_TASKS = """
import asyncio, signal
signal.signal(signal.SIGUSR1, lambda *_: print("tasks:", len(asyncio.all_tasks()), flush=True))
"""


@dataclass(frozen=True)
class Held:
    tasks: int
    threads: int
    descriptors: int
    places: int
    megabytes: float


class Soak:
    def __init__(self, engines, gateway, client, tokens):
        self.gateway = gateway
        self._engines, self._client, self._tokens = engines, client, tokens
        self._random = random.Random(0)

    async def place_calls(self, count):
        numbers = iter(range(count))

        async def caller(token):
            for number in numbers:
                await self._call(token, KINDS[number % len(KINDS)])
                self._engines.requests.clear()

        await asyncio.gather(*map(caller, self._tokens))

    async def _call(self, token, kind):
        spoken = kind != "typed"
        options = {"audio": "pcm16" if spoken else "none", "push_to_talk": True}
        async with self._client.call(token, **options) as call:
            if kind == "dropped at once":
                return
            await call.next_reply()
            if kind == "engine error":
                stage = self._random.choice(["stt", "llm", "tts"])
                self._engines.fail(stage, CUT, Fault(500))
            await say(call, new_word(self._random), spoken=spoken)
            if kind == "dropped in a turn":
                await call.send(SPEECH)
                await call.send(protocol.Commit())
                return
            if kind != "resumed":
                await call.hang_up()
                return
        async with self._client.call(token, resume=call.session_id, **options) as call:
            await call.hang_up()

    async def held(self):
        """Once the reviews are done, and the engines have closed their idle connections."""
        await asyncio.sleep(3.5)  # The dropped calls lapse.
        await eventually(self._reviews_are_done, 120)
        for connection in self._engines._runner.server.connections:
            connection.force_close()
        places = await self._metric("tutor_live_calls") + await self._metric("tutor_queued_calls")
        # The least of a few looks, since a chore may be under way.
        looks = [await self._look() for _ in range(5)]
        tasks, threads, descriptors = map(min, zip(*looks, strict=True))
        return Held(tasks, threads, descriptors, places, self.gateway.usage.memory_info().rss / 1e6)

    async def _look(self):
        earlier = self.gateway.log.count("tasks:")
        self.gateway.signal(signal.SIGUSR1)
        await eventually(lambda: self.gateway.log.count("tasks:") > earlier)
        await asyncio.sleep(0.05)
        tasks = int(re.findall(r"tasks: (\d+)", self.gateway.log)[-1])
        return tasks, self.gateway.usage.num_threads(), self.gateway.usage.num_fds()

    async def _reviews_are_done(self):
        return not await self._metric("tutor_review_backlog")

    async def _metric(self, name):
        text = await self.gateway.metrics()
        return int(float(re.search(rf"^{name} (\S+)", text, re.MULTILINE)[1]))


@asynccontextmanager
async def soaking(**settings):
    """A `serve` process on the embedded database, unless the settings name another."""
    async with TracingEngines() as engines:
        env = environment_for(engines, TUTOR_DATA_DIR="data", TUTOR_RESUME_SECONDS="2", **settings)
        async with Gateway(env=env, prelude=_REPORTS_TASKS) as gateway:
            async with Client(gateway.url, ADMIN) as admin:
                tokens = [(await admin.create_learner("Ilka"))[1] for _ in range(AT_ONCE)]
            async with Client(gateway.url, ADMIN) as client:
                yield Soak(engines, gateway, client, tokens)
