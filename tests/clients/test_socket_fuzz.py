"""Random frames in random order on a live socket. FUZZ_ROUNDS=100 makes it a long run."""

import asyncio
import json
import os
import random
from contextlib import suppress

import aiohttp
import opuslib_next as opus
import pytest

from tests.server.harness import SPEECH, eventually, quiet
from voice_server import limits
from voice_server.call import protocol

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "2"))
CALLERS, FRAMES, DEADLINE_S = 12, 40, 40
ODD_VALUES = [
    None,
    True,
    -1,
    0,
    1e308,
    10**30,
    float("nan"),
    "",
    "\0",
    "\ud800",
    "é" * 5000,
    [],
    {},
]
SENTENCES = [
    "I like tea.",
    "yes",
    "?",
    "Please speak slowly.",
    "Goodbye.",
    "{{x}} 你好",
    "a " * 1999,
]


class Caller:
    """Half of what it sends is valid, so that the fuzz reaches past the parser."""

    def __init__(self, seed, token):
        self.random = random.Random(seed)
        self.token = token
        self.codec = self.random.choice(["pcm16", "pcm16", "opus", "none"])
        self.encoder = opus.Encoder(16_000, 1, opus.APPLICATION_VOIP)
        self.session_id = None
        self.received = []

    def start(self):
        pick = self.random.choice
        return {
            "type": "start",
            "token": self.token,
            "audio": self.codec,
            "sample_rate": pick([16_000, 16_000, 8000, 44_100, 96_000]),
            "voice": pick([True, True, False]),
            "push_to_talk": pick([True, False]),
            "topic": pick([None, "rehearsal-toefl", "rehearsal-ielts", "{{x}} cooking"]),
            "resume": self.session_id,
        }

    def message(self):
        pick = self.random.choice
        reply = str(self.random.randrange(6))
        return pick(
            [
                {"type": "text", "text": pick(SENTENCES)},
                {"type": "commit"},
                {"type": "played", "reply": reply, "ms": pick([0, 1, 300, 1e4, 1e300])},
                {"type": "configure", "push_to_talk": pick([True, False]), "more_time": True},
            ]
        )

    def spoiled(self):
        message = self.random.choice([self.start, self.message, self.message])()
        field = self.random.choice(list(message))
        frame = json.dumps(message | {field: self.random.choice(ODD_VALUES)})
        return self.random.choice([frame, frame, frame[: self.random.randrange(len(frame))]])

    def sound(self):
        pcm = self.random.choice([SPEECH, quiet(0.1), quiet(1), b"\xff\x7f\x00\x80" * 2000])
        if self.codec != "opus":
            at = self.random.randrange(len(pcm))
            return [pcm[:at], pcm[at:]]
        starts = range(0, len(pcm) - 1919, 1920)
        return [self.encoder.encode(pcm[at : at + 1920], 960) for at in starts]

    def frames(self):
        roll = self.random.random()
        if roll < 0.25:
            return [json.dumps(self.message())]
        if roll < 0.5:
            return self.sound()
        if roll < 0.75:
            return [self.spoiled()]
        if roll < 0.995:
            return [self.random.randbytes(self.random.choice([0, 1, 2, 3, 80, 641, 7651, 20_001]))]
        return [self.random.choice([b"\0", " "]) * (limits.FRAME_BYTES + 1)]

    async def dial(self, server, *, hang_up):
        async with asyncio.timeout(DEADLINE_S), server.socket() as socket:
            reading = asyncio.create_task(self.read(socket))
            with suppress(ConnectionError):
                await self.send(socket)
                await (socket.send_json({"type": "end"}) if hang_up else socket.close())
            await reading

    async def send(self, socket):
        if self.random.random() < 0.9:
            await socket.send_json(self.start())
        for _ in range(self.random.randrange(FRAMES)):
            for frame in self.frames():
                await (socket.send_str if isinstance(frame, str) else socket.send_bytes)(frame)
            await asyncio.sleep(self.random.choice([0, 0, 0, 0.005, 0.05]))

    async def read(self, socket):
        open_reply, flushed = None, set()
        async for frame in socket:
            if frame.type is aiohttp.WSMsgType.BINARY:
                assert open_reply and open_reply not in flushed
            if frame.type is not aiohttp.WSMsgType.TEXT:
                continue
            self.received.append(message := protocol.server_messages.validate_json(frame.data))
            match message:
                case protocol.Ready():
                    self.session_id = message.session_id
                case protocol.ReplyStart():
                    assert open_reply is None
                    open_reply = message.reply
                case protocol.ReplyText():
                    assert message.reply == open_reply
                case protocol.ReplyEnd():
                    assert message.reply == open_reply
                    open_reply = None
                case protocol.Flush():
                    flushed.add(message.reply)

    async def run(self, server):
        while self.random.random() < 0.4:
            await self.dial(server, hang_up=False)
        await self.dial(server, hang_up=True)


@pytest.mark.parametrize("seed", range(ROUNDS))
async def test_random_frames_crash_nothing_and_another_call_goes_on(server, crashes, seed):
    callers = [Caller(f"{seed} {n}", (await server.learner()).token) for n in range(CALLERS)]
    async with server.client.call((await server.learner()).token) as bystander:
        await bystander.next_reply()
        fuzzing = asyncio.gather(*(caller.run(server) for caller in callers))
        while not fuzzing.done():
            assert (await asyncio.wait_for(bystander.type("I like my garden."), DEADLINE_S)).audio
            await asyncio.wait([fuzzing], timeout=0.3)
        await fuzzing
        await bystander.hang_up()
    await eventually(lambda: not server.node.gateway._calls)

    received = [message for caller in callers for message in caller.received]
    codes = {message.code for message in received if message.type == "error"}
    assert crashes() == []
    assert bystander.errors == []
    assert "internal" not in codes
    assert {"bad_json", "bad_message"} <= codes
    assert {"heard", "flush", "ended"} <= {message.type for message in received}
