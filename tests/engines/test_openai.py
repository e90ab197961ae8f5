import asyncio
import io
import socket
import traceback
import wave

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import SecretStr

from tests.standins.base import Fault, event, tone
from tests.standins.openai import DONE, OpenAIStandIn, completion, delta
from voice_server.engines.deadlines import TimelyChat
from voice_server.engines.openai import (
    OpenAIChat,
    OpenAIRecognizer,
    OpenAISynthesizer,
    http_session,
)
from voice_server.engines.openai.streams import EventReader, ThoughtFilter
from voice_server.engines.protocols import EngineError, Message
from voice_server.settings import Stage

SAID = [Message("system", "Be a tutor."), Message("user", "my private words")]
SCHEMA = {"type": "object"}


@pytest.fixture
async def service():
    async with OpenAIStandIn() as service:
        yield service


@pytest.fixture
async def http():
    async with http_session() as http:
        yield http


def stage(name, url):
    return Stage(name, "openai", url, "standin", SecretStr("sk-hush"), allows_minors=False)


@pytest.fixture
def chat(service, http):
    return OpenAIChat(stage("llm", service.url), http)


async def reply(chat):
    return "".join([text async for text in chat.stream(SAID, max_tokens=50)])


async def test_samples_are_uploaded_unchanged_as_a_named_wav_file(service, http):
    pcm = tone(120, rate=16_000)

    heard = await OpenAIRecognizer(stage("stt", service.url), http).transcribe(pcm)

    sent = service.seen("stt")[0].body
    with wave.open(io.BytesIO(sent["file"])) as upload:
        assert (upload.getframerate(), upload.readframes(len(pcm))) == (16_000, pcm)
    assert (sent["filename"], heard.text) == ("turn.wav", service.transcript)


async def test_warming_and_whole_replies_share_one_connection(service, chat):
    service.fail("llm", Fault(gap_s=0.005))
    await chat.warm(SAID)

    assert [await reply(chat), await reply(chat)] == [service.reply] * 2
    assert len(service.requests) == 3
    assert len({request.peer for request in service.requests}) == 1


async def test_an_upload_on_a_connection_that_was_just_closed_is_sent_again(service, http):
    service.fail("stt", Fault(keep=0, then="drop"))

    heard = await OpenAIRecognizer(stage("stt", service.url), http).transcribe(tone(0.1))

    first, second = service.requests
    assert (heard.text, first.body) == (service.transcript, second.body)


async def test_more_than_a_hundred_replies_can_be_under_way_at_once(service, chat):
    service.fail("llm", *[Fault(keep=1, then="stall")] * 120)
    streams = [chat.stream(SAID, max_tokens=50) for _ in range(120)]

    assert await asyncio.gather(*map(anext, streams)) == ["That"] * 120
    await asyncio.gather(*(stream.aclose() for stream in streams))


async def test_closing_a_reply_hangs_up_on_the_model(service, chat):
    service.fail("llm", Fault(keep=2, then="stall"))
    stream = chat.stream(SAID, max_tokens=50)
    await anext(stream)

    await stream.aclose()

    assert await asyncio.wait_for(service.requests[0].hung_up.wait(), 5)


async def test_only_the_answer_is_taken_from_a_stream(service, chat):
    chunks = [
        b": ping\r\n\r\n",
        delta(reasoning="hm"),
        *map(delta, ["<th", "ink>hm</thi", "nk>Hi", " you"]),
        event({"choices": [], "usage": {}}),
        DONE,
    ]
    service.fail("llm", Fault(chunks=chunks, then="stall"))

    assert await reply(chat) == "Hi you"


async def test_settings_rename_add_and_remove_fields(service, http):
    extra = {"reasoning_effort": "none", "temperature": None}

    await reply(OpenAIChat(stage("llm", service.url), http, "max_completion_tokens", extra))

    body = service.requests[0].body
    assert (body["max_completion_tokens"], body["reasoning_effort"]) == (50, "none")
    assert not {"max_tokens", "temperature"} & body.keys()


ECHO = {"error": {"message": "my private words, sk-hush"}}
TOO_LONG = {"error": {"code": 400, "type": "exceed_context_size_error"}}


@pytest.mark.parametrize(
    ("fault", "named", "retryable"),
    [
        (Fault(401, ECHO), "TUTOR_LLM_KEY", False),
        (Fault(404, ECHO), "TUTOR_LLM_MODEL", False),
        (Fault(307, headers={"Location": "/elsewhere"}), "HTTP 307", False),
        (Fault(400, ECHO), "TUTOR_LLM_TOKEN_FIELD", False),
        (Fault(400, TOO_LONG), "larger context", False),
        (Fault(chunks=[event(TOO_LONG)]), "larger context", False),
        (Fault(429, ECHO), "rate limit", True),
        (Fault(429, {"error": {"code": "insufficient_quota"}}), "quota", False),
        (Fault(503, b"<html>my private words"), "HTTP 503", True),
        (Fault(chunks=[event(ECHO)]), "reported an error", True),
        (Fault(chunks=[event({"x_groq": {"error": "over capacity"}})]), "reported an error", True),
        (Fault(chunks=[b"data: my private words\n\n"]), "OpenAI's format", True),
        (Fault(chunks=[event({"choices": [7]})]), "OpenAI's format", True),
        (Fault(keep=2), "middle of a reply", True),
        (Fault(keep=2, then="cut"), "broke off", True),
    ],
)
async def test_errors_name_the_fix_and_repeat_nothing(service, chat, fault, named, retryable):
    service.fail("llm", fault)

    with pytest.raises(EngineError, match=named) as raised:
        await reply(chat)

    logged = "".join(traceback.format_exception(raised.value))
    assert "private words" not in logged and "sk-hush" not in logged
    assert raised.value.retryable == retryable


async def test_a_service_that_is_down_is_named(http):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}/v1"
        with pytest.raises(EngineError, match="TUTOR_LLM_URL cannot be reached"):
            await reply(OpenAIChat(stage("llm", url), http))


async def test_a_long_retry_after_is_not_waited_for(service, chat):
    service.fail("llm", Fault(429, headers={"Retry-After": "30"}))

    with pytest.raises(EngineError, match="429"):
        await reply(TimelyChat(chat))


async def test_a_service_without_schemas_is_asked_for_plain_json_from_then_on(service, chat):
    service.fail("json", Fault(400, {"error": {"message": "json_schema is not supported"}}))

    for _ in range(2):
        assert await chat.complete_json(SAID, schema=SCHEMA, max_tokens=50) == "{}"

    formats = [request.body["response_format"]["type"] for request in service.requests]
    assert formats == ["json_schema", "json_object", "json_object"]


@pytest.mark.parametrize(
    ("answer", "named"),
    [(completion('{"a": [', "length"), "50 tokens"), (completion(None), "held")],
)
async def test_cut_off_or_missing_json_is_an_error(service, chat, answer, named):
    service.fail("json", Fault(body=answer))

    with pytest.raises(EngineError, match=named):
        await chat.complete_json(SAID, schema=SCHEMA, max_tokens=50)


async def test_speech_cut_inside_a_sample_comes_out_whole_and_never_leaks(service, http):
    pcm = tone(0.04)
    odd = Fault(chunks=[pcm[:961], pcm[961:962], pcm[962:], b"\x7f"], gap_s=0.005)
    service.fail("tts", odd, odd)
    voice = OpenAISynthesizer(stage("tts", service.url), http)

    for _ in range(2):
        chunks = [chunk async for chunk in voice.speak("Hi.")]
        assert b"".join(chunks) == pcm
        assert all(len(chunk) % 2 == 0 for chunk in chunks)


async def test_a_second_of_speech_at_another_rate_lasts_a_second(service, http):
    service.fail("tts", Fault(chunks=[tone(1, rate=22_050)]))
    voice = OpenAISynthesizer(stage("tts", service.url), http, sample_rate=22_050)

    assert sum([len(chunk) async for chunk in voice.speak("Hi.")]) == 48_000


async def test_compressed_speech_is_refused_not_played_as_noise(service, http):
    service.fail("tts", Fault(headers={"Content-Type": "audio/mpeg"}))

    with pytest.raises(EngineError, match="TUTOR_TTS_FORMAT"):
        await anext(OpenAISynthesizer(stage("tts", service.url), http).speak("Hi."))


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["<think>", "</think>", "<", "<th", "a", " b"])))
def test_thoughts_are_dropped_wherever_tokens_end(tokens):
    def spoken(pieces):
        thoughts = ThoughtFilter()
        return "".join(map(thoughts.feed, pieces)) + thoughts.finish()

    text = "".join(tokens)
    assert spoken(tokens) == spoken(text) == spoken([text])
    assert "<think>" not in spoken(tokens)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text()), st.integers(1, 30))
def test_events_survive_being_cut_anywhere(texts, size):
    wire = b": ping\n\n".join(map(event, texts))
    reader = EventReader()

    read = [each for at in range(0, len(wire), size) for each in reader.feed(wire[at : at + size])]

    assert [b"data: " + payload + b"\n\n" for payload in read] == list(map(event, texts))
