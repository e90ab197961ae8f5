"""Two gateways and two workers carry calls while every kind of process fails at random.

    python -m bench.chaos [--calls 1000] [--seed 1] [--short]

It starts a PostgreSQL and a Redis of its own. Each turn holds a word that occurs nowhere else, so
every stored fact and every prompt can be traced to the turn and the learner that it came from.
"""

import argparse
import asyncio
import json
import sys
from collections import Counter
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from itertools import product
from random import Random
from time import monotonic

from tests.production.lessons import TracingEngines, new_word, say, words_in
from tests.production.processes import Gateway, Postgres, Process, Redis, Worker, environment_for
from tests.server.harness import ADMIN
from voice_server.client import Call, Client, ClientError
from voice_server.store.sessions import LEASE_S

CALLS_PER_LEARNER = 3  # With more, a profile's cap on likings would drop some of the words.
TURNS = 2
CALLERS = 20
PATIENCE_S = 8  # A caller who hears nothing for this long dials again.
SETTLE_S = 120


@dataclass
class Learner:
    id: str
    token: str
    words: set[str]


@dataclass
class Lesson:
    """One call, as its caller saw it."""

    learner: Learner
    session_id: str | None = None
    answered: list[str] = field(default_factory=list)
    on_last_socket: list[str] = field(default_factory=list)
    acknowledged: bool = False  # `ended` came.
    resumes: int = 0


class Callers:
    def __init__(self, clients: list[Client], random: Random) -> None:
        self.learners: list[Learner] = []
        self.lessons: list[Lesson] = []
        self.refusals: Counter[str] = Counter()
        self._clients, self._random = clients, random
        self._due: list[Learner] = []

    async def keep_calling(self, calls: int, faults_done: asyncio.Event) -> None:
        while len(self.lessons) < calls or not faults_done.is_set():
            self.lessons.append(lesson := Lesson(await self._next_learner()))
            spoken = self._random.random() < 0.5
            while not await self._dial(lesson, spoken=spoken):  # noqa: ASYNC110
                await asyncio.sleep(0.5)

    async def _next_learner(self) -> Learner:
        """One learner's calls may overlap, and so may their reviews."""
        while len(self._due) < 3 * CALLERS:
            name, client = new_word(self._random), self._random.choice(self._clients)
            try:
                async with asyncio.timeout(PATIENCE_S):
                    learner = Learner(*await client.create_learner(name.title()), words={name})
            except (TimeoutError, ClientError):
                if self._due:
                    break
                await asyncio.sleep(0.5)
            else:
                self.learners.append(learner)
                self._due += [learner] * CALLS_PER_LEARNER
        return self._due.pop(self._random.randrange(len(self._due)))

    async def _dial(self, lesson: Lesson, *, spoken: bool) -> bool:
        """False if the call must be dialled again."""
        client, audio = self._random.choice(self._clients), "pcm16" if spoken else "none"
        options = {"audio": audio, "push_to_talk": True, "resume": lesson.session_id}
        try:
            async with (
                asyncio.timeout(PATIENCE_S) as patience,
                client.call(lesson.learner.token, **options) as call,
            ):
                lesson.resumes += bool(lesson.session_id)
                lesson.session_id, lesson.on_last_socket = call.session_id, []
                while len(lesson.answered) < TURNS:
                    patience.reschedule(asyncio.get_running_loop().time() + PATIENCE_S)
                    await self._take_turn(lesson, call, spoken=spoken)
                    if self._random.random() < 0.05:
                        return False  # The phone loses its signal.
                await call.hang_up()
                lesson.acknowledged = True
        except TimeoutError:
            self.refusals["no answer"] += 1
        except ClientError as error:
            self.refusals[error.code] += 1
            return error.code in ("cannot_resume", "not_saved_yet")
        return lesson.acknowledged

    async def _take_turn(self, lesson: Lesson, call: Call, *, spoken: bool) -> None:
        await asyncio.sleep(self._random.uniform(0.3, 1.5))
        lesson.learner.words.add(word := new_word(self._random))
        if word in ((await say(call, word, spoken=spoken)).heard or ""):
            lesson.answered.append(word)
            lesson.on_last_socket.append(word)


class Faults:
    """Rounds in which each kind of process meets each kind of fault, in a random order."""

    def __init__(self, kinds: dict[str, list[Process]], random: Random, *, short: bool) -> None:
        self.done: Counter[tuple[str, str]] = Counter()
        self.round_done = asyncio.Event()
        self._kinds, self._random, self._short = kinds, random, short
        self._locks = {process: asyncio.Lock() for kind in kinds.values() for process in kind}

    async def run(self, calling: asyncio.Future[object]) -> None:
        while not calling.done() and not (self._short and self.round_done.is_set()):
            plan = list(product(self._kinds, ("killed", "frozen", "restarted")))
            self._random.shuffle(plan)
            async with asyncio.TaskGroup() as faults:
                for kind, how in plan:
                    victim = self._random.choice(self._kinds[kind])
                    outlasts_leases = not self._short and self._random.random() < 0.15
                    seconds = LEASE_S + 5 if outlasts_leases else self._random.uniform(0.5, 3)
                    faults.create_task(self._strike(victim, how, seconds))
                    self.done[kind, how] += 1
                    await asyncio.sleep(self._random.uniform(1, 2.5 if self._short else 8))
            self.round_done.set()

    async def _strike(self, victim: Process, how: str, seconds: float) -> None:
        async with self._locks[victim]:
            if how == "frozen":
                victim.freeze()
                await asyncio.sleep(seconds)
                victim.thaw()
                return
            await (victim.kill() if how == "killed" else victim.stop())
            await asyncio.sleep(seconds)
            # As a supervisor would: a node refuses to start while the database is away.
            while not victim.running:
                victim.start()
                with suppress(AssertionError):
                    await victim.ready()


async def settle(postgres: Postgres) -> float:
    """Waits for the last review, and returns how long that took."""
    began = monotonic()
    pending = "SELECT 1 FROM sessions WHERE status IN ('live', 'reviewing') LIMIT 1"
    while await postgres.fetch(pending) and monotonic() - began < SETTLE_S:  # noqa: ASYNC110
        await asyncio.sleep(0.5)
    return monotonic() - began


async def audit(postgres: Postgres, callers: Callers, engines: TracingEngines) -> dict[str, int]:
    """Counts that must all be zero."""
    sessions = await postgres.fetch("SELECT id, user_id, status, report, receipt FROM sessions")
    users = await postgres.fetch("SELECT id, persona_memory FROM users")
    owner = {word: learner.id for learner in callers.learners for word in learner.words}
    merged = Counter(word for s in sessions for word in _added(s["report"]))
    merges = Counter(s["user_id"] for s in sessions if s["receipt"])
    reviewed = {s["id"] for s in sessions if s["status"] == "reviewed"}
    stored = [(u["id"], u["persona_memory"]) for u in users]
    stored += [(s["user_id"], (s["report"], s["receipt"])) for s in sessions]
    answered = [word for lesson in callers.lessons for word in lesson.answered]
    lost = sum(word not in merged for word in answered)
    print(f"turns answered: {len(answered)}; of them lost before any `ended`: {lost}")
    return {
        "acknowledged calls lost": sum(
            lesson.session_id not in reviewed or not set(lesson.on_last_socket) <= merged.keys()
            for lesson in callers.lessons
            if lesson.acknowledged
        ),
        "calls not reviewed": len(
            ({s["id"] for s in sessions} | {c.session_id for c in callers.lessons}) - reviewed
        ),
        "turns merged twice": sum(times > 1 for times in merged.values()),
        "profiles with a wrong count of calls": sum(
            json.loads(u["persona_memory"])["session_count"] != merges[u["id"]] for u in users
        ),
        "records with another's words": sum(
            any(owner[word] != learner_id for word in words_in(record))
            for learner_id, record in stored
        ),
        "prompts that mix two learners": sum(
            len({owner[word] for word in words_in(request.body)}) > 1
            for request in engines.seen("llm") + engines.seen("json")
        ),
        "transcripts left": len(await postgres.fetch("SELECT DISTINCT session_id FROM turns")),
    }


def _added(report: str | None) -> set[str]:
    return words_in(json.loads(report)["remembered"]) if report else set()


async def measure(calls: int, seed: int, *, short: bool) -> bool:
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        engines, postgres, redis = [await enter(p) for p in (TracingEngines(), Postgres(), Redis())]
        engines.delay_s["json"] = 0.5  # So that faults find reviews under way.
        env = environment_for(engines, DATABASE_URL=postgres.url, REDIS_URL=redis.url)
        gateways = [Gateway("--hosted", "--no-worker", env=env) for _ in range(2)]
        workers = [Worker("--hosted", env=env) for _ in range(2)]
        await asyncio.gather(*map(enter, gateways + workers))  # They migrate together.
        callers = Callers([await enter(Client(g.url, ADMIN)) for g in gateways], Random(seed))

        kinds = {"gateway": gateways, "worker": workers, "postgres": [postgres], "redis": [redis]}
        faults, began = Faults(kinds, Random(seed), short=short), monotonic()
        calling = asyncio.gather(
            *(callers.keep_calling(calls, faults.round_done) for _ in range(CALLERS))
        )
        await asyncio.gather(calling, faults.run(calling))
        lessons = callers.lessons
        print(
            f"{len(lessons)} calls and {faults.done.total()} faults in {monotonic() - began:.0f} s"
        )
        print(f"acknowledged: {sum(lesson.acknowledged for lesson in lessons)}")
        print(f"resumes: {sum(lesson.resumes for lesson in lessons)}")
        print(f"what callers met: {dict(callers.refusals)}")
        print(f"last review: {await settle(postgres):.0f} s after the last call or fault")
        wrong = await audit(postgres, callers, engines)
        logs = [line for node in gateways + workers for line in node.log.splitlines()]
        wrong["log lines with a learner's words"] = sum(bool(words_in(line)) for line in logs)
        crashes = [line for line in logs if '"trace"' in line and '"voice_server' in line]
        wrong["unexpected errors"] = len(crashes)
    print(*crashes[:5], *(f"{what}: {count}" for what, count in wrong.items()), sep="\n")
    return not any(wrong.values())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, help="default: 1000, or 60 with --short")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--short", action="store_true", help="one round of brief faults")
    args = parser.parse_args()
    calls = args.calls or (60 if args.short else 1000)
    if not asyncio.run(measure(calls, args.seed, short=args.short)):
        sys.exit("Something was lost, repeated or mixed up.")
