import numpy as np
import pytest

from voice_server.engines.embedded.hearing import EmbeddedRecognizer
from voice_server.engines.embedded.segments import segments
from voice_server.engines.embedded.whisper import Decoded
from voice_server.engines.protocols import HEARING_RATE, EngineError, Transcript


def hiss(seconds, level=0.001):
    return np.random.default_rng(0).normal(0, level, round(seconds * HEARING_RATE)).astype("f4")


def syllables(count, seconds_each=0.25):
    time = np.arange(round(seconds_each * HEARING_RATE)) / HEARING_RATE
    return np.tile(0.3 * np.hanning(len(time)) * np.sin(2 * np.pi * 440 * time), count).astype("f4")


def pcm(*parts):
    return (np.concatenate(parts) * 32767).astype("<i2").tobytes()


class ScriptedWhisper:
    def __init__(self, *answers):
        self.answers = list(answers)

    def encode(self, samples, window_seconds=None):
        return samples

    def decode(self, audio):
        return self.answers.pop(0)

    def close(self):
        pass


async def transcribe(audio, *answers):
    recognizer = EmbeddedRecognizer(ScriptedWhisper(*answers))
    try:
        return await recognizer.transcribe(audio)
    finally:
        recognizer.close()


@pytest.mark.parametrize("audio", [b"", b"\x01", bytes(64_000), pcm(hiss(20, level=0.05))], ids=len)
async def test_silence_and_steady_noise_are_no_turn(audio):
    invented = Decoded("Thanks for watching", confidence=0.9, no_speech=0.0, ran_on=False)

    assert await transcribe(audio, invented) == Transcript("")


@pytest.mark.parametrize(
    ("text", "confidence", "no_speech"),
    [("Thank you.", 0.15, 0.4), ("BEEP", 0.1, 0.02), ("Bye.", 0.5, 0.8), ("...", 0.9, 0)],
)
async def test_doubtful_words_for_a_knock_are_dropped(text, confidence, no_speech):
    knock = Decoded(text, confidence, no_speech, ran_on=False)

    assert await transcribe(pcm(syllables(1)), knock) == Transcript("")


async def test_a_loop_is_heard_again():
    looped = Decoded("Yes. " * 9, confidence=0.9, no_speech=0.0, ran_on=True)
    mended = Decoded("Yes, I do.", confidence=0.8, no_speech=0.0, ran_on=False)

    assert await transcribe(pcm(syllables(3)), looped, mended) == Transcript("Yes, I do.", 0.8)


async def test_a_loop_that_stays_is_cut_to_once_and_not_trusted():
    looped = Decoded("Well, " + "I like it. " * 9 + "I li", 0.9, no_speech=0.0, ran_on=True)

    heard = await transcribe(pcm(syllables(3)), looped, looped)

    assert heard.text == "Well, I like it."
    assert heard.confidence < 0.5


async def test_more_than_two_minutes_is_refused():
    with pytest.raises(EngineError, match="180 s"):
        await transcribe(bytes(2 * HEARING_RATE * 180))


def test_a_150_ms_word_in_a_long_silence_is_kept_whole():
    word = syllables(1, seconds_each=0.15)

    (segment,) = segments(np.concatenate([hiss(10), word, hiss(10)]))

    assert word.tobytes() in segment.tobytes()
    assert len(segment) < 1.5 * HEARING_RATE


def test_two_minutes_are_cut_in_pauses_and_nothing_is_lost():
    phrase = syllables(12)

    parts = list(segments(np.concatenate([phrase, hiss(0.5)] * 34)))

    assert max(map(len, parts)) <= 20 * HEARING_RATE
    assert sum(part.tobytes().count(phrase.tobytes()) for part in parts) == 34
