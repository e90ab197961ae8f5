"""From dialling to `ready`, with many learners stored, and a class that dials all at once.

python -m bench.connect [--learners 100000] [--calls 300] [--postgres]
"""

import argparse
import asyncio
import tempfile
from contextlib import AsyncExitStack, aclosing
from random import Random
from statistics import median, quantiles
from time import perf_counter

from sqlalchemy import insert, select

from tests.production.lessons import TracingEngines, new_word, sentence
from tests.production.processes import Gateway, Postgres, Redis, environment_for
from tests.server.harness import ADMIN, learner_turns
from voice_server.client import Client
from voice_server.store.database import PATIENT_S, Database
from voice_server.store.tables import sessions, tokens, users
from voice_server.store.tokens import digest

CLASS = 60
WARM_UP_CALLS = 20
LESSONS_BEHIND = 5
BATCH = 2000


def token_of(number: int) -> str:
    return f"vt_bench_{number}"


async def teach_one(client: Client) -> None:
    """A real learner with a few lessons behind them, of whom all the others are copies."""
    learner_id, _ = await client.create_learner("Ilka")
    random = Random(0)
    for _ in range(LESSONS_BEHIND):
        said = [sentence(new_word(random)), "Yesterday she go to work. I want pass TOEFL exam."]
        body = {"learner_id": learner_id, "turns": learner_turns(*said * 3)}
        await client.request("POST", "/llm/judge", body)


async def multiply(url: str, count: int) -> None:
    """Each copy gets the profile, a token and one reviewed call."""
    async with aclosing(Database.at(url, 1, PATIENT_S)) as database:
        async with database.read() as connection:
            theirs = select(tokens).where(tokens.c.role == "learner")
            user, token, session = [
                dict((await connection.execute(query.limit(1))).mappings().one())
                for query in (select(users), theirs, select(sessions))
            ]
        for start in range(0, count, BATCH):
            ids = {n: digest(f"learner {n}")[:24] for n in range(start, min(start + BATCH, count))}
            keys = {n: {"id": id_, "user_id": id_} for n, id_ in ids.items()}
            rows = {
                users: [user | {"id": id_} for id_ in ids.values()],
                tokens: [token | own | {"digest": digest(token_of(n))} for n, own in keys.items()],
                sessions: [session | own | {"receipt": None} for own in keys.values()],
            }
            async with database.write() as connection:
                for table, batch in rows.items():
                    await connection.execute(insert(table), batch)


async def dial(client: Client, number: int, together: asyncio.Barrier | None = None) -> float:
    """Milliseconds from opening the TCP connection to `ready`."""
    began = perf_counter()
    async with client.call(token_of(number)) as call:
        waited_ms = 1000 * (perf_counter() - began)
        await call.next_reply()
        if together:
            await together.wait()
        await call.hang_up()
    return waited_ms


async def measure(learners: int, calls: int, *, postgres: bool) -> None:
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        stores = {"DATABASE_URL": f"sqlite:///{folder}/tutor.db"}
        if postgres:
            stores["DATABASE_URL"] = (await enter(Postgres())).url
            stores["REDIS_URL"] = (await enter(Redis())).url
        env = environment_for(await enter(TracingEngines()), **stores)
        async with Gateway(env=env) as teaching, Client(teaching.url, ADMIN) as client:
            await teach_one(client)
            await teaching.stop()
        await multiply(stores["DATABASE_URL"], learners)

        gateway = await enter(Gateway("--no-worker", env=env))
        client = await enter(Client(gateway.url, ADMIN))
        numbers = iter(Random(0).sample(range(learners), WARM_UP_CALLS + calls + CLASS))
        for _ in range(WARM_UP_CALLS):
            await dial(client, next(numbers))
        cpu_before = sum(gateway.usage.cpu_times()[:2])
        waits = [await dial(client, next(numbers)) for _ in range(calls)]
        cpu_ms = 1000 * (sum(gateway.usage.cpu_times()[:2]) - cpu_before) / calls
        print(f"{learners} learners, {calls} calls one after another")
        print(f"to ready: median {median(waits):.1f} ms, p95 {quantiles(waits, n=20)[-1]:.1f} ms")
        print(f"the gateway's CPU for a connect, its opener and the hang-up: {cpu_ms:.1f} ms")

        together = asyncio.Barrier(CLASS)
        waits = await asyncio.gather(*(dial(client, number, together) for number in numbers))
        print(f"{len(waits)} at once, all served: the last was ready after {max(waits):.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=100_000)
    parser.add_argument("--calls", type=int, default=300)
    parser.add_argument("--postgres", action="store_true", help="and Redis, in place of SQLite")
    args = parser.parse_args()
    asyncio.run(measure(args.learners, args.calls, postgres=args.postgres))
