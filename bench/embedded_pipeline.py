"""Times the embedded engines together, from the hand-over of a turn's audio to the first sound.

    python -m bench.embedded_pipeline DATA/speechocean762 [--turns 30]

Run it twice on a quiet machine: the first run may have to fetch the models.
"""

import argparse
import asyncio
import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from importlib import import_module
from pathlib import Path
from statistics import median

import psutil
import soundfile

from voice_server.conversation.speech_text import clauses
from voice_server.engines.protocols import Engines, Message
from voice_server.settings import Settings

PROMPT = [
    Message(
        "system",
        "You are Eli, a warm English tutor. React to what the learner says in one short "
        "sentence, then ask one simple question.",
    ),
    Message("user", "I go to the market on Sunday."),
    Message("assistant", "That sounds nice! What did you buy there?"),
    Message("user", "My cat is sick."),
    Message("assistant", "Oh no, I am sorry. How is your cat today?"),
]
TURNS_IN_A_CALL = 15


def load() -> Engines:
    def one(module: str, loader: str):
        engine = import_module(f"voice_server.engines.embedded.{module}")
        return getattr(engine, loader)(None, Settings().model_dir)

    with ThreadPoolExecutor() as threads:
        loaders = ("load_recognizer", "load_chat", "load_voice")
        return Engines(*threads.map(one, ("hearing", "chat", "voice"), loaders))


async def take_turn(engines: Engines, history: list[Message], pcm: bytes) -> dict[str, float]:
    start = time.perf_counter()
    marks = {}
    history.append(Message("user", (await engines.recognizer.transcribe(pcm)).text))
    marks["transcript"] = time.perf_counter() - start
    said = []
    async with aclosing(clauses(engines.chat.stream(history, max_tokens=40))) as pieces:
        async for piece in pieces:
            marks.setdefault("first clause", time.perf_counter() - start)
            said.append(piece)
            async for _ in engines.synthesizer.speak(piece):
                marks.setdefault("first audio", time.perf_counter() - start)
    history.append(Message("assistant", "".join(said)))
    return marks


def megabytes() -> float:
    return psutil.Process().memory_info().rss / 1e6


async def main(folder: Path, turns: int) -> None:
    start = time.perf_counter()
    engines = load()
    print(f"loaded in {time.perf_counter() - start:.1f} s; {megabytes():.0f} MB")
    rows = [json.loads(line) for line in (folder / "clips.jsonl").read_text().splitlines()]
    results, memory = [], []
    for turn, row in enumerate(rows[:: len(rows) // turns][:turns]):
        if turn % TURNS_IN_A_CALL == 0:
            history = list(PROMPT)
            await engines.chat.warm(history)
        pcm = soundfile.read(folder / row["file"], dtype="int16")[0].tobytes()
        results.append(await take_turn(engines, history, pcm))
        await asyncio.sleep(0.2)  # The learner listens.
        memory.append(megabytes())
    for mark in ("transcript", "first clause", "first audio"):
        times = [marks[mark] for marks in results if mark in marks]
        print(f"{mark}: median {median(times):.2f} s, slowest {max(times):.2f} s")
    print(f"MB over the call: {' '.join(f'{each:.0f}' for each in memory[:: turns // 10 or 1])}")
    print(f"CPU time in all: {time.process_time():.1f} s")
    for engine in (engines.recognizer, engines.chat, engines.synthesizer):
        engine.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--turns", type=int, default=30)
    asyncio.run(main(**vars(parser.parse_args())))
