"""Signals, leaks and logs, in a real `voice-tutor` process."""

import asyncio
import json
import os
import signal
import subprocess
import sys
from contextlib import AsyncExitStack

import pytest

from tests.production.calls import (
    BAKERY,
    LEARNS_BAKERY,
    calls_counted,
    closing_code,
    prompts,
    refusal,
    said_in,
    typed_call,
)
from tests.production.leaks import soaking
from tests.production.processes import ROOT, Gateway, Worker
from tests.server.harness import ADMIN, eventually, running
from tests.standins.base import Fault
from voice_server.client import Client
from voice_server.store import upkeep

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


async def test_sigterm_turns_new_calls_away_and_stores_the_live_ones(environment, monkeypatch):
    monkeypatch.setenv("TUTOR_DRAIN_SECONDS", "2")
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        leaving, staying = await enter(Gateway("--no-worker")), await enter(running(reviews=False))
        client, token = await enter(Client(leaving.url, ADMIN)), (await staying.learner()).token
        calls = [await enter(typed_call(client, token)) for _ in range(3)]

        leaving.signal(signal.SIGTERM)

        assert not await leaving.answers()
        assert (await refusal(client, token)).code == "draining"
        for call in calls:
            assert (await call.type(BAKERY)).text
        await calls[0].hang_up()
        assert [await closing_code(call) for call in calls[1:]] == ["draining"] * 2
        assert await leaving.exited() == 0
        for call in calls:
            assert await said_in(staying, call.session_id) == [BAKERY]
        async with staying.client.call(token, audio="none", resume=calls[1].session_id) as moved:
            assert (await moved.type("It opens early.")).text


@pytest.mark.parametrize("database", ["PostgreSQL", "SQLite"])
async def test_after_kill_9_a_call_and_a_review_under_way_are_each_merged_once(
    services, environment, engines, monkeypatch, database
):
    if database == "SQLite":
        monkeypatch.delenv("DATABASE_URL")
    monkeypatch.setattr(upkeep, "_TIME_TO_RENEW_S", 0)
    engines.json_answer, engines.delay_s["json"] = LEARNS_BAKERY, 60
    short_leases = "import voice_server.store.sessions as s; s.LEASE_S = 2"
    async with Gateway(prelude=short_leases) as killed, Client(killed.url, ADMIN) as client:
        _, token = await client.create_learner("Ilka", external_id="ilka")
        async with typed_call(client, token) as in_review:
            await in_review.type(BAKERY)
            await in_review.hang_up()
        async with typed_call(client, token) as live:
            await live.type("I like my garden.")
            await asyncio.sleep(1)
            await eventually(lambda: engines.seen("json"))
            await killed.kill()

    engines.delay_s["json"] = 0
    async with running() as server:
        for call in (in_review, live):
            assert (await server.review(call.session_id))["status"] == "reviewed"
        learner = await server.learner(external_id="ilka")

        assert await calls_counted(server, learner) == 2
        assert await server.remembered(learner, "work") == ["works at the bakery"]
    assert sum("I like my garden." in prompt for prompt in prompts(engines, "json")) == 1


async def test_a_worker_that_is_stopped_hands_its_review_back(services, environment, engines):
    engines.delay_s["json"] = 60
    async with running(reviews=False) as server, Worker() as worker:
        await server.submit(await server.learner(), BAKERY)
        await eventually(lambda: engines.seen("json"))

        assert await worker.stop() == 0
        assert (await server.node.stores.reviews.claim()).attempt == 1


async def test_mixed_calls_leave_nothing_behind(services, store_urls):
    async with soaking(**store_urls) as soak:
        before = await soak.held()
        await soak.place_calls(300)
        after = await soak.held()

        assert (after.tasks, after.places) == (before.tasks, 0)
        # Pools of threads and connections fill once. One kind of call that leaks would add 50.
        assert after.threads - before.threads < 40
        assert after.descriptors - before.descriptors < 15
        assert " error " not in soak.gateway.log


async def test_logs_hold_no_words_and_no_keys_whatever_fails(
    services, environment, engines, monkeypatch
):
    monkeypatch.setenv("TUTOR_LLM_KEY", key := "sk-the-operators-key")
    echo = {"error": {"message": f"Cannot take {BAKERY} with {key}"}}
    engines.fail("llm", Fault(400, echo), Fault(chunks=[f"data: {BAKERY}\n\n".encode()]))
    engines.fail("json", Fault(401, echo))
    engines.json_answers.append(f'{{"extracted_memory_facts": [{{"value": "{BAKERY}')
    async with Gateway() as gateway, Client(gateway.url, ADMIN) as client:
        _, token = await client.create_learner("Ilka")
        async with typed_call(client, token) as call:
            for _ in range(2):
                await call.type(BAKERY)
            await call._socket.send_str(BAKERY)
            await call.hang_up()
        await refusal(client, token + "x")
        await eventually(lambda: "try 2" in gateway.log)
        log = gateway.log

    assert "An engine failed" in log
    assert f"Call {call.session_id} ended" in log
    assert not [secret for secret in ("bakery", "Ilka", key, token, ADMIN) if secret in log]


CRASHES = """
import asyncio, os, threading, warnings
from voice_server.logs import start_logging

def fail(words):
    raise ValueError(words)

async def forgotten_task():
    fail(os.environ["WORDS"])

async def main():
    asyncio.create_task(forgotten_task())
    asyncio.get_running_loop().call_soon(fail, os.environ["WORDS"])
    await asyncio.sleep(0.01)

start_logging(as_json=True)
asyncio.run(main())
warnings.warn(os.environ["WORDS"])
threading.Thread(target=fail, args=[os.environ["WORDS"]]).start()
fail(os.environ["WORDS"])
"""


def test_an_error_that_nothing_handles_is_logged_without_its_message():
    env = os.environ | {"WORDS": BAKERY}
    crashed = subprocess.run(
        [sys.executable, "-c", CRASHES], cwd=ROOT, env=env, capture_output=True
    )
    lines = [json.loads(line) for line in crashed.stderr.splitlines()]

    assert sum(line.get("trace", "").endswith("ValueError") for line in lines) == 4
    assert b"bakery" not in crashed.stderr
