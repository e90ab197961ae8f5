"""Measures a real server on real-time calls, with the client of `voice-tutor load`.

    python -m bench.gateway load DATA/clips/010120303.flac --calls 100
    python -m bench.gateway turns DATA --calls 16
    python -m bench.gateway embedded DATA

DATA is the speechocean762 folder. `load` and `turns` pin the server to one core, and share the
other with stand-in engines whose fixed delays add up to 400 ms. `embedded` runs the real models on
every core. Linux only. Prints one JSON line.
"""

import argparse
import asyncio
import json
import os
import random
import secrets
import sqlite3
import sys
import tempfile
from collections import defaultdict
from contextlib import asynccontextmanager, closing
from datetime import timedelta
from pathlib import Path
from time import monotonic

import numpy as np
import psutil
import soundfile
import uvloop

from bench.profile_size import random_call, wordings
from memory.merge import merge
from memory.profile import Profile
from memory.topics import parse_topics
from tests.standins.base import Fault
from tests.standins.openai import OpenAIStandIn
from voice_server import clock
from voice_server.client import Client, ClientError
from voice_server.load_test import LoadTest, Utterance
from voice_server.prompt_files import PromptFiles

PORT = 18911
TURN_EVERY_S = 14
BYTES_PER_S = 32_000
WAV_HEADER = 44
DELAYS_S = {"stt": 0.1, "llm": 0.2, "tts": 0.1}
BETWEEN_PIECES_S = 0.01  # 100 tokens a second, and speech ten times as fast as it plays.


def fresh_reply(_):
    """Always different, since the tutor refuses to repeat itself."""
    pick = random.choice
    opening = f"{pick(['That', 'This', 'It'])} {pick(['sounds', 'seems', 'feels', 'looks'])}"
    praise = pick(["calm", "happy", "lovely", "good", "fine", "simple", "busy"])
    when = pick(["day", "morning", "evening", "weekend", "holiday", "afternoon"])
    verb = pick(["see", "eat", "buy", "find", "make", "learn", "try"])
    return (
        f"{opening} like a really {praise} way to spend the {when}. "
        f"What did you {verb} there, and which part did you like most?"
    )


class TimedEngines(OpenAIStandIn):
    """Where a clip has stored transcripts, it hears what Whisper heard in the uploaded stretch."""

    def __init__(self):
        super().__init__()
        self.delay_s.update(DELAYS_S)
        self.reply = fresh_reply
        self.transcript = "Yesterday I went to the market with my sister."
        self.clips = {}  # The audio of each clip in play, and its stored transcripts.
        self.chat_requests = 0

    async def answer(self, request, stage, body, content_type, make_chunks, refusal=None):
        self.chat_requests += stage == "llm"
        self.requests.clear()
        if stage == "stt" and self.clips:
            heard = json.dumps({"text": self._recognise(body["file"][WAV_HEADER:])}).encode()
            paced = Fault(chunks=[heard])
        else:
            paced = Fault(gap_s=BETWEEN_PIECES_S if stage in ("llm", "tts") else 0)
        return await super().answer(request, stage, body, content_type, make_chunks, paced)

    def _recognise(self, upload):
        loudest = 2 * int(np.abs(np.frombuffer(upload, "<i2")[:-16].astype(int)).argmax())
        for pcm, stored in self.clips.items():
            if (found := pcm.find(upload[loudest : loudest + 32])) >= 0:
                start_s = (found - loudest) / BYTES_PER_S
                before = words_until(stored, start_s)
                return " ".join(
                    words_until(stored, start_s + len(upload) / BYTES_PER_S + 0.1)[len(before) :]
                )
        return ""


def words_until(stored, seconds):
    return next((part["text"] for part in reversed(stored) if part["until"] <= seconds), "").split()


def read_pcm(path):
    return soundfile.read(path, dtype="int16")[0].tobytes()


def read_clips(folder):
    for line in (folder / "clips.jsonl").read_text().splitlines():
        clip = json.loads(line)
        yield clip, Utterance(read_pcm(folder / clip["file"]), clip["speech_end"])


def full_profile():
    """As large as one gets."""
    rng, profile = random.Random(0), Profile()
    wording = wordings(parse_topics(PromptFiles().read_all("topics")))["two English words"]
    for days_ago in range(60, 0, -1):
        diff = random_call(rng, wording, clock.now() - timedelta(days=days_ago))
        profile = merge(profile, diff, secret=b"bench").profile
    return profile.model_dump_json()


class SeedingClient(Client):
    """Gives each new learner a profile, straight in the server's database."""

    database = profile = None

    async def create_learner(self, name, **fields):
        learner_id, token = await super().create_learner(name, **fields)
        if self.profile:
            with closing(sqlite3.connect(self.database)) as database, database:
                seed = "UPDATE users SET persona_memory = ? WHERE id = ?"
                database.execute(seed, (self.profile, learner_id))
        return learner_id, token


@asynccontextmanager
async def fresh_server(engines, profile=None, worker=False):
    """Yields a load test, the server's process and the seconds that it took to be ready."""
    token, began = secrets.token_hex(24), monotonic()
    with tempfile.TemporaryDirectory() as data:
        own = {"TUTOR_ADMIN_TOKEN": token, "TUTOR_DATA_DIR": data}
        process = await asyncio.create_subprocess_exec(
            *(("taskset", "-c", "0") if engines else ()),
            *(sys.executable, "-m", "voice_server", "serve", f"--port={PORT}"),
            *(() if worker else ("--no-worker",)),
            env=os.environ | own | (engines.environment if engines else {}),
            stdout=asyncio.subprocess.DEVNULL,
            stderr=asyncio.subprocess.DEVNULL,
        )
        if engines:
            os.sched_setaffinity(0, {1})
        try:
            async with SeedingClient(f"http://127.0.0.1:{PORT}", token) as client:
                client.database, client.profile = Path(data, "tutor.db"), profile
                while not await is_ready(client):
                    if process.returncode is not None:
                        raise SystemExit("The server stopped. Try `voice-tutor doctor`.")
                    await asyncio.sleep(0.05)
                yield LoadTest(client), psutil.Process(process.pid), monotonic() - began
        finally:
            process.kill()
            await process.wait()


async def is_ready(client):
    try:
        return await client.request("GET", "/readyz")
    except ClientError:
        return False


def usage(server):
    return np.array([monotonic(), sum(server.cpu_times()[:2]), server.memory_info().rss / 2**20])


async def load(args):
    turns = [Utterance.of(read_pcm(args.data))] * 5
    profile = full_profile() if args.full_profile else None
    async with TimedEngines() as engines, fresh_server(engines, profile) as (test, server, _):
        engines.speech_s_per_character = 0.06
        await test.hold_call(turns[:1])
        idle = usage(server)

        async def dial(number):
            await asyncio.sleep(TURN_EVERY_S * number / args.calls)
            await test.hold_call(turns, TURN_EVERY_S)

        calls = asyncio.gather(*map(dial, range(args.calls)))
        await asyncio.sleep(TURN_EVERY_S + 8)  # Until everyone is in and past the opener.
        first = usage(server)
        await asyncio.sleep(3 * TURN_EVERY_S)
        last = usage(server)
        await calls
    wall_s, cpu_s, _ = last - first
    return test.results.summary() | {
        "cpu_ms_per_call_s": round(1000 * cpu_s / wall_s / args.calls, 2),
        "mb_per_call": round((last - idle)[2] / args.calls, 2),
    }


async def turns(args):
    lines = (args.data / "heard.jsonl").read_text().splitlines()
    stored = {row["id"]: row["heard"] for row in map(json.loads, lines)}
    speakers, places = defaultdict(list), asyncio.Semaphore(args.calls)
    for clip, utterance in read_clips(args.data):
        speakers[clip["speaker"]].append((utterance, stored[clip["id"]]))
    async with TimedEngines() as engines, fresh_server(engines) as (test, _, _):
        engines.speech_s_per_character = 0.005

        async def speak(said):
            async with places:
                engines.clips |= {utterance.pcm: heard for utterance, heard in said}
                await test.hold_call([utterance for utterance, _ in said])
                for utterance, _ in said:
                    del engines.clips[utterance.pcm]

        await asyncio.gather(*map(speak, speakers.values()))
    return test.results.summary() | {"chat_requests": engines.chat_requests}


async def embedded(args):
    """One call for each of the first speakers that have enough clips rated as fluent."""
    speakers = defaultdict(list)
    for clip, utterance in read_clips(args.data):
        if args.any_fluency or (clip["fluency"] >= 8 and not clip["pauses"]):
            speakers[clip["speaker"]].append(utterance)
    chosen = [said[:4] for said in speakers.values() if len(said) >= 4][: args.calls]
    review_s = []
    async with fresh_server(None, worker=bool(args.reviews)) as (test, server, start_s):
        reviewing = asyncio.create_task(keep_reviewing(test.client, args.reviews, review_s))
        for said in chosen:
            await test.hold_call(said)
        reviewing.cancel()
        status = await asyncio.to_thread(Path(f"/proc/{server.pid}/status").read_text)
    peak_kb = int(status.partition("VmHWM:")[2].split()[0])
    figures = {"start_s": round(start_s, 1), "peak_mb": peak_kb // 1024, "review_s": review_s}
    return test.results.summary() | figures


async def keep_reviewing(client, folder, seconds):
    """One ten-minute call after another, each made of about 1,500 words of PersonaChat."""
    turns = []
    for line in (folder / "dialogues.jsonl").read_text().splitlines() if folder else ():
        for number, turn in enumerate(json.loads(line)["turns"]):
            turns.append({"role": ("tutor", "learner")[number % 2], "text": turn["text"]})
        if sum(len(turn["text"].split()) for turn in turns) >= 1500:
            learner_id, _ = await client.create_learner("Reviewed")
            body, began = {"learner_id": learner_id, "turns": turns}, monotonic()
            session = await client.request("POST", "/llm/session-analysis", body)
            await client.review(session["session_id"])
            seconds.append(round(monotonic() - began, 1))
            turns = []


def main():
    modes = {mode.__name__: mode for mode in (load, turns, embedded)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=modes)
    parser.add_argument("data", type=Path)
    parser.add_argument("--calls", type=int, default=6)
    parser.add_argument("--any-fluency", action="store_true", help="embedded: hesitant clips too")
    parser.add_argument("--reviews", type=Path, help="embedded: review this PersonaChat folder too")
    parser.add_argument("--full-profile", action="store_true", help="load: with full profiles")
    args = parser.parse_args()
    figures = uvloop.run(modes[args.mode](args))
    del figures["lost_reviews"]  # None is waited for.
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
