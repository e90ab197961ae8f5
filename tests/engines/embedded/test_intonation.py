import numpy as np
import pytest

from voice_server.engines.embedded.intonation import with_rising_end
from voice_server.engines.protocols import SPEAKING_RATE


def level_vowel(hertz):
    time = np.arange(SPEAKING_RATE) / SPEAKING_RATE
    return sum(np.cos(2 * np.pi * hertz * n * time) / n for n in range(1, 9)).astype("f4") / 4


def pitch(audio):
    return np.abs(np.fft.rfft(audio * np.hanning(len(audio)), SPEAKING_RATE)).argmax()


@pytest.mark.parametrize("hertz", [110, 210])
def test_only_the_end_of_a_question_rises(hertz):
    level = level_vowel(hertz)

    question = with_rising_end(level)

    assert len(question) == len(level)
    assert np.array_equal(question[: SPEAKING_RATE // 2], level[: SPEAKING_RATE // 2])
    assert 1.2 < pitch(question[-2400:-480]) / hertz < 1.4


@pytest.mark.parametrize("level", [0, 0.1])
def test_audio_with_no_voice_is_left_alone(level):
    hiss = np.random.default_rng(0).normal(0, level, 5000).astype("f4")

    assert np.array_equal(with_rising_end(hiss), hiss)
