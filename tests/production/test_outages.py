"""The stores stop, freeze or fill up under a live call."""

import asyncio
import errno
import os
import shutil
import sqlite3
import subprocess
from contextlib import AsyncExitStack, closing

import pytest

from tests.production.calls import (
    BAKERY,
    LEARNS_BAKERY,
    calls_counted,
    closing_code,
    prompts,
    refusal,
    typed_call,
)
from tests.production.processes import Gateway, Postgres, Redis
from tests.server.harness import ADMIN, eventually, running
from voice_server.call import live, protocol
from voice_server.client import Client
from voice_server.store import database, journal, sessions, upkeep


@pytest.fixture
async def stores(services, environment, monkeypatch):
    async with Postgres() as postgres, Redis() as redis:
        monkeypatch.setenv("DATABASE_URL", postgres.url)
        monkeypatch.setenv("REDIS_URL", redis.url)
        yield postgres, redis


@pytest.fixture
def short_waits(monkeypatch):
    """An outage of a few seconds then outlasts every lease and deadline."""
    for module in (sessions, journal):
        monkeypatch.setattr(module, "LEASE_S", 3)
    monkeypatch.setattr(journal, "_RENEW_S", 0.5)
    monkeypatch.setattr(live, "_SAVE_WAIT_S", 0.5)
    monkeypatch.setattr(upkeep, "_TIME_TO_RENEW_S", 3)
    monkeypatch.setattr(database, "WAIT_S", 2)
    monkeypatch.setattr(database.Database.from_settings.__func__, "__defaults__", (2,))


@pytest.mark.parametrize("how", ["stopped", "frozen"])
async def test_calls_go_on_through_an_outage_and_are_reviewed_after_it(
    stores, short_waits, engines, how
):
    engines.json_answer = LEARNS_BAKERY
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        server, _ = await enter(running()), await enter(running())
        learners = [await server.learner(), await server.learner()]
        brief, long = [await enter(typed_call(server.client, p.token)) for p in learners]

        for store in stores:
            await store.stop() if how == "stopped" else store.freeze()
        for call in (brief, long):
            assert (await call.type(BAKERY)).text
        await brief.send(protocol.End())
        assert await closing_code(brief) == "not_saved_yet"
        assert (await refusal(server.client, learners[0].token)).code == "store_unavailable"
        assert (await server.ask("GET", "/readyz"))[0] == 503
        await asyncio.sleep(3)
        for store in stores:
            store.start() if how == "stopped" else store.thaw()
            await store.ready()
        await enter(running())  # It knows of no outage, and sees only lapsed leases.
        await asyncio.sleep(4)

        assert (await long.type("The bread is very good.")).text
        await long.hang_up()
        assert not long.errors
        for call, learner in zip((brief, long), learners, strict=True):
            await server.review(call.session_id)
            assert await server.remembered(learner, "work") == ["works at the bakery"]
            assert await calls_counted(server, learner) == 1


async def test_a_restart_of_the_stores_fails_no_later_request(stores):
    async with running() as server:
        learners = await asyncio.gather(*(server.learner() for _ in range(8)))
        for store in stores:
            await store.stop()
            store.start()
            await store.ready()

        answers = await asyncio.gather(*(server.ask("GET", f"{p.path}/profile") for p in learners))

        assert {status for status, _ in answers} == {200}


async def test_sigterm_stops_a_node_whose_database_is_frozen(stores, monkeypatch):
    monkeypatch.setenv("TUTOR_DRAIN_SECONDS", "0")
    async with Gateway() as gateway, Client(gateway.url, ADMIN) as client:
        _, token = await client.create_learner("Ilka")
        async with typed_call(client, token) as call:
            stores[0].freeze()
            await call.type(BAKERY)

            assert await gateway.stop() == 0
        assert f"were saved: ['{call.session_id}']" in gateway.log


@pytest.fixture
def small_disk(environment, tmp_path, monkeypatch):
    (folder := tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", folder]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount a tmpfs")
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{folder}/tutor.db")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def fill(folder):
    (ballast := folder / "ballast").touch()
    with pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
        ballast.write_bytes(bytes(5 << 20))
    return ballast


async def test_a_full_disk_is_named_and_corrupts_nothing(small_disk, engines, monkeypatch):
    monkeypatch.setattr(live, "_SAVE_WAIT_S", 0.2)
    async with running() as server:
        learner = await server.learner()
        async with typed_call(server.client, learner.token) as call:
            assert await server.node.stores.database.shred()
            ballast = fill(small_disk)

            assert (await call.type(BAKERY)).text
            await call.send(protocol.End())
            assert await closing_code(call) == "not_saved_yet"
        status, answer = await server.ask("POST", "/learners", {"name": "T", "age_group": "adult"})
        assert (status, answer["error"]["code"]) == (507, "disk_full")
        assert (await refusal(server.client, learner.token)).code == "disk_full"
        assert await calls_counted(server, learner) == 0

        ballast.unlink()

        await eventually(lambda: calls_counted(server, learner))
        assert BAKERY in prompts(engines, "json")[0]
    with closing(sqlite3.connect(small_disk / "tutor.db")) as file:
        assert file.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
