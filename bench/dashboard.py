"""Times each request of the teacher's dashboard on a large school, and the stalls that it causes.

    python -m bench.dashboard                   SQLite, in a temporary folder
    .ci/services python -m bench.dashboard      PostgreSQL, in a throwaway database

A stall is the longest that the server's event loop went without a turn, which is what a live call
would feel. The client shares that loop, so its own work is counted against the server.
"""

import argparse
import asyncio
import gc
import os
import random
import socket
import statistics
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, thread_time
from typing import Any

import aiohttp
from sqlalchemy import Table, insert

from memory.draft import Draft, digest
from memory.measures import refresh_level
from memory.profile import CAPS, LevelSample, Profile
from memory.tags import Tag
from voice_server import clock
from voice_server.cli.process import run_loop
from voice_server.cli.serve import Server
from voice_server.engines.build import Embedded
from voice_server.names import fold
from voice_server.node import Node, open_node
from voice_server.review.report.schema import Correction, ErrorCount, Level, Report
from voice_server.settings import Settings
from voice_server.store import tables
from voice_server.store.learners import new_learner

ADMIN = "the-benchmark's-admin-token"
CLASS_SIZE = 30
CLASSES_A_TEACHER = 5
FIRST = "Amara Bruno Chen Dalia Emre Farah Goran Hana Inés Jonas Kavya Luka Mei Noor Omar Priya"
LAST = "Adeyemi Becker Costa Demir Eriksen Fofana García Haddad Ito Jovanović Kowalski Lima Mensah"
FACTS = {
    "pet": "a dog named Bruno, a cat named Miso, two goldfish, a rabbit named Snow, a parrot",
    "like": "cricket, mangoes, drawing, football, chess, swimming, comics, pizza, dancing, trains",
    "family": "a sister named Lena, two brothers, a baby cousin, a grandmother who bakes",
    "interest": "space, dinosaurs, music, cooking, cycling, robots, horses, films",
    "word": "brave, curious, borrow, crowded, delicious, journey, proud, gentle, enormous, invent, "
    "polite, rescue, shy, whisper, ancient, collect, explore, fierce, harvest, island, noisy, "
    "patient, recipe, silly",
    "topic": "My pets, Weekends, Food, Friends, Holidays, Games, Weather, My town, Music, Sport",
    "weakness": ", ".join(list(Tag)[:7]),
}


def full_profile(chance: random.Random, calls: int) -> Profile:
    draft, last_call = Draft(Profile()), clock.now() - timedelta(days=chance.expovariate(1 / 3))
    for kind, listed in FACTS.items():
        values = listed.split(", ")
        most = min(CAPS[kind], len(values))
        for value in chance.sample(values, chance.randint(most // 2, most)):
            draft.put(kind, draft.new_entry(kind, value, tables.new_id(), last_call))
    start, step = chance.uniform(1.4, 3.2), chance.uniform(-0.06, 0.16)
    draft.ledger["levels"] = [
        LevelSample(call=digest(str(n)), at=last_call, speaking=round(start + n * step, 2))
        for n in range(7)
    ]
    refresh_level(draft)
    draft.fields |= {"session_count": calls, "last_session_at": last_call}
    return draft.finish()


def full_report(chance: random.Random) -> dict[str, Any]:
    score = round(chance.uniform(2.0, 2.9), 2)
    return Report(
        level=Level.at(score).model_copy(update={"low": score - 0.6, "high": score + 0.6}),
        errors=tuple(
            ErrorCount(tag=tag, count=(count := chance.randint(1, 5)), per_100_words=count / 2)
            for tag in list(Tag)[:4]
        ),
        corrections=(Correction(said="I go", better="I went", tag=Tag.PAST_TENSE),) * 5,
        words=chance.randint(120, 400),
        minutes_spoken=round(chance.uniform(1, 5), 2),
    ).model_dump(mode="json")


@dataclass(frozen=True)
class School:
    teacher_token: str
    class_id: str
    pupil_id: str


async def fill(node: Node, learners: int, calls_each: int) -> School:
    chance, now = random.Random(0), clock.now()
    teachers = [
        {"id": tables.new_id(), "name": f"Teacher {n}", "login": f"t{n}", "password_hash": ""}
        for n in range(learners // (CLASS_SIZE * CLASSES_A_TEACHER) + 1)
    ]
    classes = [
        {"id": tables.new_id(), "name": f"Year {3 + n % 6}, group {n // 6 + 1}"}
        | {"code": f"KRT{n:04}", "teacher_id": teachers[n // CLASSES_A_TEACHER]["id"]}
        | {"minor": True, "timezone": "UTC", "push_to_talk": True, "retention_days": 0}
        for n in range((learners - 1) // CLASS_SIZE + 1)
    ]
    names = [f"{first} {last}" for first in FIRST.split() for last in LAST.split()]
    chance.shuffle(names)
    patterns = [
        new_learner("", minor=True, timezone="UTC", profile=full_profile(chance, calls_each))
        for _ in range(min(learners, 101))
    ]
    pupils = [
        patterns[n % len(patterns)]
        | {"id": tables.new_id(), "name": (name := names[n % len(names)]), "name_key": fold(name)}
        | {"class_id": classes[n // CLASS_SIZE]["id"], "pin_hash": "x" * 97}
        | {"consent_at": now, "consent_by": "Admin", "minutes_spoken": chance.uniform(5, 90)}
        for n in range(learners)
    ]
    reports = [full_report(chance) for _ in range(50)]
    calls = (
        {"id": tables.new_id(), "user_id": pupil["id"], "channel": "socket", "status": "reviewed"}
        | dict.fromkeys(["started_at", "active_at"], now - timedelta(days=2 * day))
        | {"report": chance.choice(reports)}
        for day in range(calls_each)
        for pupil in pupils
    )
    alerts = [
        {"id": tables.new_id(), "user_id": pupil["id"], "source": "", "kind": "abuse"}
        | {"excerpt": "my uncle hits me", "created_at": now, "expires_at": now + timedelta(30)}
        for pupil in pupils[::40]
    ]
    for name, rows in zip(
        ("teachers", "classes", "users", "sessions", "alerts"),
        (teachers, classes, pupils, calls, alerts),
        strict=True,
    ):
        await insert_all(node, tables.metadata.tables[name], iter(rows))
    issued = await node.stores.tokens.issue("teacher", teachers[0]["id"])
    return School(issued.token, classes[0]["id"], pupils[0]["id"])


async def insert_all(node: Node, table: Table, rows: Iterator[dict[str, Any]]) -> None:
    while batch := list(islice(rows, 1000)):
        async with node.stores.database.write() as connection:
            await connection.execute(insert(table), batch)


def requests(school: School) -> Iterator[tuple[str, str]]:
    """Who asks, and for what."""
    group, pupil = f"/classes/{school.class_id}", f"/learners/{school.pupil_id}"
    yield "teacher", "/teacher"
    for path in ("/staff/me", "/classes", "/alerts", "/admin/stats"):
        yield from (("teacher", path), ("admin", path))
    yield "teacher", f"/admin/stats?class_id={school.class_id}&limit=500"
    yield "teacher", f"/admin/stats.csv?class_id={school.class_id}"
    yield from (("teacher", group + part) for part in ("", "/next-lesson", "/topics"))
    parts = ("", "/progress", "/memory", "/sessions", "/reads", "/export")
    yield from (("teacher", pupil + part) for part in parts)
    for sort in ("level", "minutes", "calls", "last_call"):
        yield "admin", f"/admin/stats?sort={sort}&order=desc"
    yield from (("admin", f"/admin/stats?search={name}") for name in ("garcia", "nobody"))
    yield from (("admin", path) for path in ("/admin/teachers", "/admin/stats.csv"))


async def watch_stalls(stalls: list[tuple[float, float]]) -> None:
    """Each by the clock and in the loop's own CPU time, which a busy machine does not inflate."""
    while True:
        began, cpu = perf_counter(), thread_time()
        await asyncio.sleep(0.001)
        stalls.append((perf_counter() - began, thread_time() - cpu))


async def measure(url: str, school: School, repeats: int) -> None:
    tokens = {"admin": ADMIN, "teacher": school.teacher_token}
    print(f"{'ms':58}{'first':>7}{'median':>7}{'stall':>7}{'(CPU)':>7}")
    async with aiohttp.ClientSession(url, raise_for_status=True) as http:
        for role, path in requests(school):
            times, stalls = [], [(0.0, 0.0)]
            watching = asyncio.create_task(watch_stalls(stalls))
            for _ in range(repeats):
                began = perf_counter()
                async with http.get(path, headers={"Authorization": f"Bearer {tokens[role]}"}) as r:
                    await r.read()
                times.append(perf_counter() - began)
            watching.cancel()
            figures = times[0], statistics.median(times), *map(max, zip(*stalls, strict=True))
            name = path.replace(school.class_id, "ID").replace(school.pupil_id, "ID")
            print(f"{role:8}{name:50}" + "".join(f"{1000 * figure:7.0f}" for figure in figures))


@asynccontextmanager
async def serving(folder: Path) -> AsyncIterator[tuple[str, Node]]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        # No request here uses an engine, and naming remote ones spares loading the models.
        engines = {
            f"{stage}_{part}": value
            for stage in ("stt", "llm", "tts")
            for part, value in {"url": f"{url}/v1", "model": "unused", "minors": True}.items()
        }
        stores = {"DATABASE_URL": os.environ.get("TEST_DATABASE_URL"), "REDIS_URL": None}
        settings = Settings(_env_file=None, data_dir=folder, admin_token=ADMIN, **engines, **stores)
        async with open_node(settings, Embedded(), reviews=False) as node:
            server = Server(node)
            running = asyncio.create_task(server.serve([listener]))
            yield url, node
            server.stop(drain_s=0)
            await running


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--learners", type=int, default=10_000)
    parser.add_argument("--calls-each", type=int, default=20)
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        async with serving(Path(folder)) as (url, node):
            school = await fill(node, args.learners, args.calls_each)
            store = "SQLite" if node.stores.database.embedded else "PostgreSQL"
            print(f"{store}: {args.learners} learners, {args.learners * args.calls_each} calls")
            gc.freeze()  # As `voice-tutor serve` does.
            await measure(url, school, args.repeats)


if __name__ == "__main__":
    run_loop(main())
