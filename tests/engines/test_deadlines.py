import asyncio

import pytest

from voice_server.engines.deadlines import (
    TimelyChat,
    TimelyRecognizer,
    TimelyReview,
    TimelySynthesizer,
)
from voice_server.engines.failures import Busy
from voice_server.engines.protocols import EngineError, Transcript

FOREVER = 10_000


@pytest.fixture
async def clock(monkeypatch):
    """The loop's clock, made to jump over every wait."""
    loop = asyncio.get_running_loop()
    now = [0.0]

    def select(timeout):
        now[0] += timeout or 0
        return []

    with monkeypatch.context() as patch:
        patch.setattr(loop, "time", lambda: now[0])
        patch.setattr(loop._selector, "select", select)
        yield loop.time


class Scripted:
    """Each request runs the next script: it waits on a number, raises an error, sends the rest."""

    def __init__(self, *scripts):
        self.scripts = list(scripts)
        self.open = 0

    async def stream(self, *_, **__):
        self.open += 1
        try:
            for step in self.scripts.pop(0):
                if isinstance(step, Exception):
                    raise step
                if isinstance(step, int | float):
                    await asyncio.sleep(step)
                else:
                    yield step
        finally:
            self.open -= 1

    speak = stream

    async def transcribe(self, *_, **__):
        return [piece async for piece in self.stream()].pop()

    complete_json = transcribe


async def reply(engine):
    return [text async for text in TimelyChat(engine).stream([], max_tokens=9)]


FAILURES = [[FOREVER], [EngineError("503")], [], [" ", "\n"], [" ", 1] * 100]


@pytest.mark.parametrize("failure", FAILURES)
async def test_a_failure_before_the_first_word_gets_a_second_try(clock, failure):
    engine = Scripted(failure, ["Hi"])

    assert await reply(engine) == ["Hi"]
    assert engine.open == 0


@pytest.mark.parametrize("failure", FAILURES)
async def test_two_failures_give_an_error_within_eight_seconds(clock, failure):
    with pytest.raises(EngineError):
        await reply(Scripted(failure, failure, ["never asked"]))

    assert clock() <= 8


@pytest.mark.parametrize(
    "script",
    [
        ["Hi", EngineError("cut")],
        ["Hi", FOREVER],
        ["drip", 3] * 100,
        [EngineError("wrong key", retryable=False)],
        [Busy("429", retry_after_s=30)],
    ],
)
async def test_no_second_try_once_words_are_out_or_when_it_cannot_help(clock, script):
    with pytest.raises(EngineError):
        await reply(Scripted(script, ["never asked"]))

    assert clock() <= 20


async def test_a_short_retry_after_is_honoured(clock):
    assert await reply(Scripted([Busy("429", retry_after_s=1.5)], ["Hi"])) == ["Hi"]
    assert clock() == 1.5


async def test_a_slow_listener_is_not_the_engines_fault(clock):
    heard = []
    async for pcm in TimelySynthesizer(Scripted([b"aa", 1, b"bb"])).speak("Hi"):
        await asyncio.sleep(60)
        heard.append(pcm)

    assert heard == [b"aa", b"bb"]


async def test_closing_reaches_the_engine():
    engine = Scripted([b"aa", b"bb"])
    speech = TimelySynthesizer(engine).speak("Hi")
    await anext(speech)

    await speech.aclose()

    assert engine.open == 0


async def test_a_stalled_transcript_is_asked_for_again_and_may_be_empty(clock):
    engine = Scripted([FOREVER], [Transcript("")])

    assert await TimelyRecognizer(engine).transcribe(b"") == Transcript("")


async def test_a_long_turn_gets_longer_to_be_written_down(clock):
    engine = Scripted([10, Transcript("a speech")])

    assert (await TimelyRecognizer(engine).transcribe(bytes(120 * 32_000))).text == "a speech"


async def test_json_gets_one_long_try(clock):
    chat = TimelyReview(Scripted([100, "{}"], [FOREVER], ["never asked"]))

    assert await chat.complete_json([], schema={}, max_tokens=9) == "{}"
    with pytest.raises(EngineError, match="120"):
        await chat.complete_json([], schema={}, max_tokens=9)
