import asyncio
import os
from contextlib import aclosing

import numpy as np
import psutil
import pytest
import soxr

from voice_server.engines.embedded import piper
from voice_server.engines.embedded.chat import load_chat
from voice_server.engines.embedded.hearing import load_recognizer
from voice_server.engines.embedded.voice import load_voice
from voice_server.engines.protocols import HEARING_RATE, SPEAKING_RATE, EngineError, Message
from voice_server.lesson.pronunciation import sentence_score, words_to_retry
from voice_server.settings import Settings

pytestmark = [pytest.mark.models, pytest.mark.timeout(900)]
MODEL_DIR = Settings().model_dir


def engine_fixture(load):
    @pytest.fixture(scope="module")
    def engine():
        piper.onnxruntime.set_seed(0)  # The voice draws its rhythm at random.
        loaded = load(None, MODEL_DIR)
        yield loaded
        loaded.close()

    return engine


recognizer, chat, voice = map(engine_fixture, (load_recognizer, load_chat, load_voice))


async def spoken(voice, text, speed=1.0):
    pcm = b"".join([chunk async for chunk in voice.speak(text, speed=speed)])
    return soxr.resample(np.frombuffer(pcm, "<i2"), SPEAKING_RATE, HEARING_RATE)


async def reply(chat, text):
    pieces = chat.stream([Message("user", text)], max_tokens=20, temperature=0)
    return "".join([piece async for piece in pieces])


async def test_the_recogniser_understands_the_voice(voice, recognizer):
    audio = await spoken(voice, "You were born in 1999. Did the ticket cost $25?")

    heard = await recognizer.transcribe(audio.tobytes())

    assert "$25" in heard.text
    assert "1999" in heard.text
    assert heard.confidence > 0.6


async def test_a_very_short_yes_is_heard(voice, recognizer):
    audio = await spoken(voice, "Yes.", speed=2)
    loud = np.flatnonzero(np.abs(audio) > 1000)

    heard = await recognizer.transcribe(audio[loud[0] : loud[-1]].tobytes())

    assert heard.text.lower().startswith("ye")


async def test_clicks_beside_a_fan_are_no_turn_but_real_thanks_are(voice, recognizer):
    random = np.random.default_rng(0)
    noise = np.convolve(random.normal(0, 60, 20 * HEARING_RATE), np.ones(30), "same")
    noise[:: 3 * HEARING_RATE] = 30_000
    thanks = await spoken(voice, "Thank you very much.")

    assert (await recognizer.transcribe(noise.astype("<i2").tobytes())).text == ""
    noise[100_000 : 100_000 + len(thanks)] += thanks / 2
    assert "thank you" in (await recognizer.transcribe(noise.astype("<i2").tobytes())).text.lower()


async def test_a_long_answer_is_heard_to_its_end(voice, recognizer):
    places = ["Paris", "London", "China", "Canada", "Mexico", "Brazil", "Egypt", "Japan"]
    text = " ".join(f"One day I would like to spend a long summer in {each}." for each in places)
    audio = await spoken(voice, text, speed=0.8)

    heard = await recognizer.transcribe(audio.tobytes())

    assert len(audio) > 30 * HEARING_RATE
    assert sum(place in heard.text for place in places) >= 7
    assert "Japan" in heard.text


async def test_the_word_that_was_said_wrongly_is_the_one_to_retry(voice, recognizer):
    words = ["My", "brother", "has", "3", "yellow", "pencils."]
    right = await spoken(voice, "My brother has three yellow pencils.")
    wrong = await spoken(voice, "My brother has three broken pencils.")

    good, bad = [await recognizer.score_words(each.tobytes(), words) for each in (right, wrong)]

    assert words_to_retry(words, good) == []
    assert words_to_retry(words, bad) == ["yellow"]
    assert sentence_score(words, good) > sentence_score(words, bad)
    assert await recognizer.score_words(bytes(32_000), words) == [0] * 6


async def test_speed_is_about_proportional_and_speech_starts_at_once(voice):
    text = "Tell me a little about the town where you grew up, and the people who live there."

    usual, slow = await spoken(voice, text), await spoken(voice, text, speed=0.7)

    assert len(usual) / len(slow) == pytest.approx(0.7, abs=0.08)
    assert np.abs(usual[: HEARING_RATE // 10]).max() > 200


async def test_text_with_nothing_to_say_is_silent(voice):
    assert [chunk async for chunk in voice.speak(" … 😀 ")] == []


async def test_replies_at_once_each_get_their_own_answer(chat):
    async with aclosing(chat.stream([Message("user", "Tell a story.")], max_tokens=900)) as dropped:
        await anext(dropped)

    cat, dog = await asyncio.gather(
        reply(chat, "My cat is called Mimi. Name my cat."),
        reply(chat, "My dog is called Max. Name my dog."),
    )

    assert "Mimi" in cat
    assert "Max" in dog


async def test_refused_requests_name_the_cause_and_print_nothing(chat, capfd):
    with pytest.raises(EngineError, match=r"prompt has \d+ tokens") as too_long:
        await reply(chat, "secret " * 3000)

    assert "secret" not in str(too_long.value)
    assert capfd.readouterr() == ("", "")


def test_the_chat_model_cannot_be_reached_from_outside(chat):
    sockets = psutil.Process().net_connections("all")

    assert not [each for each in sockets if each.status == psutil.CONN_LISTEN]
    assert not any(os.path.lexists(each.laddr) for each in sockets if isinstance(each.laddr, str))


@pytest.mark.parametrize(
    ("load", "name"),
    [(load_chat, "a.gguf"), (load_voice, "a.onnx"), (load_recognizer, "model.bin")],
)
def test_a_damaged_model_is_named(tmp_path, load, name):
    (tmp_path / name).write_bytes(b"damaged")

    with pytest.raises(EngineError, match=tmp_path.name):
        load(str(tmp_path), tmp_path / "models")
