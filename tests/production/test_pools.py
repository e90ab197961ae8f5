"""Connections are borrowed briefly, and always come back."""

import asyncio
from contextlib import AsyncExitStack, aclosing

from tests.production.calls import BAKERY, typed_call
from tests.production.processes import Redis
from tests.server.harness import eventually, running
from voice_server.store import cache as caches


async def test_no_connection_is_held_while_waiting_for_a_learner_or_a_model(environment, engines):
    engines.delay_s["json"] = 60
    async with running(database_pool=2) as server, AsyncExitStack() as lessons:
        learners = [await server.learner() for _ in range(20)]
        for learner in learners[:5]:
            await server.submit(learner, BAKERY)
        await eventually(lambda: len(engines.seen("json")) == 5)

        calls = await asyncio.gather(
            *(lessons.enter_async_context(typed_call(server.client, p.token)) for p in learners)
        )

        assert all([(await call.type(BAKERY)).text for call in calls])
        assert (await server.ask("GET", "/readyz"))[0] == 200
        database = server.node.stores.database
        pools = (database._reader.pool, database._writer.pool)
        await eventually(lambda: not any(pool.checkedout() for pool in pools))


async def test_the_redis_pool_is_whole_after_a_burst_of_which_half_hang_up(services, monkeypatch):
    monkeypatch.setattr(caches, "_REDIS_WAIT_S", 10)
    async with Redis() as redis, aclosing(caches.RedisCache(redis.url)) as cache:
        pool = cache.redis.connection_pool
        for steps in range(12):  # Cancelled at each step of connecting, sending and reading.
            redis.freeze()
            puts = [
                asyncio.create_task(cache.put(f"{n}", "call", f"{steps} {n}")) for n in range(60)
            ]
            for _ in range(steps):
                await asyncio.sleep(0)
            for put in puts[::2]:
                put.cancel()
            redis.thaw()
            await asyncio.wait(puts)

            assert not pool._in_use_connections
            served = await asyncio.gather(*(cache.get(f"{n}", "call") for n in range(1, 60, 2)))
            assert served == [f"{steps} {n}" for n in range(1, 60, 2)]
        assert len(pool._available_connections) == 5


async def test_an_erasure_that_redis_missed_is_made_when_it_is_back(services, monkeypatch):
    monkeypatch.setattr(caches, "_REDIS_REST_S", 0)
    async with Redis() as redis, aclosing(caches.RedisCache(redis.url)) as cache:
        await cache.put("henrike", "call", "briefing")
        await cache.redis.connection_pool.disconnect()
        redis.freeze()
        await cache.drop("henrike")
        redis.thaw()
        await cache.put("tomaz", "call", "briefing")

        assert await cache.get("henrike", "call") is None
        assert await cache.get("tomaz", "call") == "briefing"
