"""The CPU time that teaching takes, early in a call and at turn 200.

python -m bench.lesson_cost
"""

import asyncio
import time
import tomllib
from collections.abc import AsyncGenerator, Sequence
from datetime import UTC, datetime
from itertools import count, cycle, islice
from pathlib import Path
from statistics import median

from memory.profile import Profile
from memory.transcript import Turn
from voice_server.conversation.tutor import Tutor
from voice_server.engines.protocols import Message
from voice_server.prompt_files import PromptFiles

TURNS = 220
SAMPLE = 20


class InstantModel:
    def __init__(self) -> None:
        self.asked_at = 0.0
        self._replies = count()

    async def stream(
        self, messages: Sequence[Message], *, max_tokens: int, temperature: float = 0.7
    ) -> AsyncGenerator[str, None]:
        self.asked_at = time.thread_time()
        number = next(self._replies)
        for word in f"Day {number} sounds like a good day. Was it like day {number + 1}?".split():
            yield f" {word}"

    async def warm(self, messages: Sequence[Message]) -> None:
        raise NotImplementedError


async def measure(script: Sequence[str], *, minor: bool) -> None:
    model = InstantModel()
    tutor = Tutor(model, PromptFiles())
    briefing = tutor.brief(
        Profile(),
        name="Ana",
        minor=minor,
        timezone="UTC",
        topic=None,
        review_pending=False,
        now=datetime.now(UTC),
    )
    opener = tutor.opener(briefing)
    turns = [opener.turn(await opener.text())]
    costs = []
    for said in islice(cycle(script), TURNS):
        started = time.thread_time()
        turns.append(tutor.mark(briefing, turns, Turn(role="learner", text=said)))
        reply = tutor.reply(briefing, turns)
        text = await anext(reply.clauses)
        first_clause = time.thread_time()
        turns.append(reply.turn(text + await reply.text()))
        if model.asked_at > started:
            ends = (model.asked_at, first_clause, time.thread_time())
            costs.append([(end - started) * 1000 for end in ends])
    for name, sample in (("start", costs[:SAMPLE]), ("turn 200", costs[-SAMPLE:])):
        request, clause, whole = (median(column) for column in zip(*sample, strict=True))
        print(
            f"{'child' if minor else 'adult'}, {name}: {request:.2f} ms to the model request, "
            f"{clause:.2f} to the first clause, {whole:.2f} in all"
        )


if __name__ == "__main__":
    lessons = tomllib.loads(Path(__file__).with_name("lessons.toml").read_text("utf-8"))["lesson"]
    for is_minor in (False, True):
        asyncio.run(measure([turn for each in lessons for turn in each["turns"]], minor=is_minor))
