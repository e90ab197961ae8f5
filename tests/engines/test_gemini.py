import asyncio
import base64
import json
import traceback

import pytest
from pydantic import SecretStr

from tests.standins.base import STALL, Fault, event, tone
from tests.standins.gemini import GeminiStandIn, audio, candidate, error
from voice_server.engines.deadlines import Deadlines, TimelyChat
from voice_server.engines.failures import Busy
from voice_server.engines.gemini import (
    GeminiChat,
    GeminiRecognizer,
    GeminiSynthesizer,
    gemini_client,
)
from voice_server.engines.protocols import EngineError, Message
from voice_server.engines.wire_audio import wav_file
from voice_server.settings import Stage

SAID = [Message("system", "Be a tutor."), Message("user", "my private words")]
BLOCKED = {"promptFeedback": {"blockReason": "SAFETY"}}


@pytest.fixture
async def service():
    async with GeminiStandIn() as service:
        yield service


@pytest.fixture
async def client(service, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("GOOGLE_API_KEY", "another-key")
    monkeypatch.setenv("GOOGLE_GENAI_USE_VERTEXAI", "true")
    async with gemini_client(SecretStr(service.key), service.url) as client:
        yield client


def stage(name, model=None):
    return Stage(name, "gemini", None, model, None, allows_minors=False)


@pytest.fixture
def chat(client):
    return GeminiChat(stage("llm"), client, "MINIMAL")


async def reply(chat, messages=SAID):
    return "".join([text async for text in chat.stream(messages, max_tokens=50)])


async def review(client, thinking="LOW"):
    chat = GeminiChat(stage("review"), client, thinking)
    return await chat.complete_json(SAID, schema={"type": "object"}, max_tokens=50)


@pytest.mark.parametrize("messages", [SAID, SAID[:1], [*SAID, Message("assistant", "Hi.")]])
async def test_any_history_gets_a_reply_over_one_connection(service, chat, messages):
    assert [await reply(chat, messages), await reply(chat, messages)] == [service.reply] * 2

    first, second = service.requests
    assert first.body["systemInstruction"]["parts"] == [{"text": "Be a tutor."}]
    assert first.peer == second.peer


async def test_thoughts_are_not_spoken(service, chat):
    parts = candidate({"text": "hm", "thought": True}, {"text": "Hi"}, finish="STOP")
    service.fail("llm", Fault(chunks=[event(parts)]))

    assert await reply(chat) == "Hi"


async def test_closing_a_reply_hangs_up_on_the_model(service, chat):
    service.fail("llm", Fault(keep=2, then="stall"))
    stream = chat.stream(SAID, max_tokens=50)
    await anext(stream)

    await stream.aclose()

    assert await asyncio.wait_for(service.requests[0].hung_up.wait(), 5)


@pytest.mark.parametrize("fault", [STALL, Fault(chunks=[b"\n"] * 1000, gap_s=0.02)])
async def test_a_hang_or_a_drip_is_dropped_and_tried_again(service, chat, fault):
    await reply(chat)
    service.fail("llm", fault)

    assert await reply(TimelyChat(chat, Deadlines(1, 5, 5, 0, 5))) == service.reply
    assert await asyncio.wait_for(service.requests[1].hung_up.wait(), 5)


@pytest.mark.parametrize(
    ("fault", "named", "retryable"),
    [
        (error(400, "my private words"), "TUTOR_GEMINI_LLM_THINKING", False),
        (error(400, "API key not valid"), "GEMINI_API_KEY", False),
        (error(429, "", {"quotaId": "RequestsPerDay"}, {"retryDelay": "1s"}), "quota", False),
        (error(503, "my private words"), "HTTP 503", True),
        (Fault(chunks=[event(BLOCKED)]), "blocked", False),
        (Fault(chunks=[event(candidate(finish="SAFETY"))]), "SAFETY", True),
        (Fault(chunks=[event(error(500, "my private words").body)]), "HTTP 500", True),
        (Fault(chunks=[b": my private words\n\n"]), "cannot read", True),
        (Fault(keep=2), "middle of a reply", True),
        (Fault(keep=2, then="cut"), "broke off", True),
    ],
)
async def test_errors_name_the_fix_and_repeat_nothing(service, chat, fault, named, retryable):
    service.fail("llm", fault)

    with pytest.raises(EngineError, match=named) as raised:
        await reply(chat)

    assert "private words" not in "".join(traceback.format_exception(raised.value))
    assert (raised.value.retryable, len(service.requests)) == (retryable, 1)


async def test_a_rate_limit_carries_its_delay(service, chat):
    service.fail("llm", error(429, "RESOURCE_EXHAUSTED", {"retryDelay": "1.5s"}))

    with pytest.raises(Busy) as raised:
        await reply(chat)

    assert raised.value.retry_after_s == 1.5


async def test_a_wrong_model_or_thinking_level_is_named(client):
    with pytest.raises(EngineError, match="TUTOR_LLM_MODEL"):
        await reply(GeminiChat(stage("llm", "typo"), client, "LOW"))
    with pytest.raises(EngineError, match="TUTOR_GEMINI_REVIEW_THINKING"):
        await review(client, "minimal")


async def test_json_comes_back_unchecked_with_room_left_for_thinking(service, client):
    service.json_answer = {"value": "long" * 500}

    assert json.loads(await review(client)) == service.json_answer
    config = service.requests[0].body["generationConfig"]
    assert config["responseJsonSchema"] == {"type": "object"}
    assert config["maxOutputTokens"] > 50


@pytest.mark.parametrize(
    "answer",
    [
        BLOCKED,
        candidate(finish="SAFETY"),
        candidate(finish="STOP"),
        candidate({"text": '{"a": ['}, finish="MAX_TOKENS"),
        {"candidates": [{"finishReason": "CONTINUATION", "continuationToken": "YQ=="}]},
    ],
)
async def test_blocked_or_cut_off_json_is_an_error_and_billed_once(service, client, answer):
    service.fail("json", Fault(body=answer))

    with pytest.raises(EngineError):
        await review(client)

    assert len(service.requests) == 1


@pytest.mark.parametrize(
    ("model", "asked"), [(None, "VERBATIM"), ("gemini-flash", "every mistake")]
)
async def test_a_transcript_is_asked_for_with_its_mistakes(service, client, model, asked):
    pcm = tone(0.1, rate=16_000)

    heard = await GeminiRecognizer(stage("stt", model), client).transcribe(pcm)

    body = service.requests[0].body
    sent = body["contents"][0]["parts"][-1]["inlineData"]["data"]
    assert (heard.text, base64.urlsafe_b64decode(sent)) == (service.transcript, wav_file(pcm))
    assert asked in json.dumps(body)


async def test_a_transcript_may_come_as_a_transcription_part(service, client):
    answer = candidate({"audioTranscription": {"text": "I goed"}}, finish="STOP")
    service.fail("stt", Fault(body=answer))

    assert (await GeminiRecognizer(stage("stt"), client).transcribe(b"")).text == "I goed"


async def test_pace_is_metadata_and_tags_are_not_acted_out(service, client):
    voice = GeminiSynthesizer(stage("tts"), client)

    assert [chunk async for chunk in voice.speak("<laugh>", speed=0.8)] == service.speech("laugh")
    [part] = service.requests[0].body["contents"][0]["parts"]
    assert part == {"text": "laugh", "speechMetadata": {"style": "slow"}}


@pytest.mark.parametrize(
    "part",
    [
        audio(tone(1)),
        audio(tone(1, rate=16_000), "audio/L16;rate=16000"),
        audio(wav_file(tone(1, rate=16_000)), "audio/wav"),
    ],
)
async def test_a_second_of_raw_or_wav_speech_lasts_a_second(service, client, part):
    service.fail("tts", Fault(chunks=[event(candidate(part, finish="STOP"))]))
    voice = GeminiSynthesizer(stage("tts"), client)

    assert sum([len(chunk) async for chunk in voice.speak("Hi.")]) == 48_000
