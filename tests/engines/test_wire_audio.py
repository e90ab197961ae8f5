import struct
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.standins.base import tone
from voice_server.engines.protocols import EngineError
from voice_server.engines.wire_audio import SpeechDecoder


def wav(pcm, *, rate=24_000, channels=1, bits=16, size=None):
    form = struct.pack("<4sIHHIIHH", b"fmt ", 16, 1, channels, rate, 0, 0, bits)
    data = struct.pack("<4sI", b"data", len(pcm) if size is None else size)
    return b"RIFF\0\0\0\0WAVE" + form + b"LIST\3\0\0\0abc\0" + data + pcm


def decode(wire, size=1000):
    decoder = SpeechDecoder(24_000)
    chunks = [decoder.feed(wire[at : at + size]) for at in range(0, len(wire), size)]
    assert all(len(chunk) % 2 == 0 for chunk in chunks)
    return b"".join(chunks) + decoder.finish()


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 99), st.sampled_from([0, 0xFFFFFFFF]))
def test_only_the_samples_are_played_however_the_file_is_cut(size, unknown_length):
    pcm = tone(0.01)

    assert decode(pcm, size) == pcm
    assert decode(wav(pcm, size=unknown_length), size) == pcm
    assert decode(wav(pcm) + b"LIST\4\0\0\0tail", size) == pcm


@pytest.mark.parametrize("rate", [8000, 22_050, 48_000])
@pytest.mark.parametrize("channels", [1, 2])
def test_a_wav_file_keeps_its_length_and_pitch(rate, channels):
    pcm = np.frombuffer(tone(1, rate), "<i2").repeat(channels).tobytes()

    samples = np.frombuffer(decode(wav(pcm, rate=rate, channels=channels), 999), "<i2")

    assert (len(samples), np.abs(np.fft.rfft(samples)).argmax()) == (24_000, 220)


@pytest.mark.parametrize("header", [{"bits": 32}, {"channels": 0}, {"rate": 0}])
def test_a_wav_file_that_cannot_be_played_is_refused_by_name(header):
    with pytest.raises(EngineError, match="TUTOR_TTS_FORMAT"):
        decode(wav(tone(0.01), **header))


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 55), st.binary(min_size=1, max_size=8))
def test_a_damaged_header_gives_whole_samples_or_an_engine_error(at, damage):
    wire = wav(tone(0.01))

    with suppress(EngineError):
        assert len(decode(wire[:at] + damage + wire[at + len(damage) :], 7)) % 2 == 0
