import asyncio

import numpy as np
import pytest

from memory.observations import PauseHabits
from tests.call.turns import sounds
from voice_server.call.turns.actions import Interrupt, Transcribe
from voice_server.call.turns.detection import VoiceDetector
from voice_server.call.turns.frames import FRAME, RATE, samples
from voice_server.call.turns.machine import TurnTaker


@pytest.fixture
def detector():
    return VoiceDetector()


def in_a_room(*parts):
    audio = np.concatenate([np.zeros(samples(1)), *parts, np.zeros(samples(1))])
    return sounds.pcm(audio + np.random.default_rng(0).normal(0, 20, len(audio)))


def syllables(pitch=140):
    vowels = [sounds.AH, sounds.EH] * 2
    return np.concatenate([sounds.voiced(0.2, pitch, vowel) for vowel in vowels])


async def actions_for(detector, audio, *, over_tutor=False):
    taker = TurnTaker(PauseHabits())
    if over_tutor:
        taker.tutor_started()
    return [action for f in await detector.stream().analyse(audio) for action in taker.hear(f)]


async def test_frames_do_not_depend_on_how_the_audio_was_cut_up(detector):
    audio, stream = in_a_room(syllables()), detector.stream()
    pieces = [await stream.analyse(audio[at : at + 1402]) for at in range(0, len(audio), 1402)]

    whole = await detector.stream().analyse(audio)
    assert len(whole) == len(audio) // (2 * FRAME)
    assert [frame for piece in pieces for frame in piece] == whole


async def test_calls_in_one_batch_do_not_affect_each_other(detector):
    calls = [in_a_room(syllables(pitch)) for pitch in (110, 200, 300)]

    together = await asyncio.gather(*(detector.stream().analyse(audio) for audio in calls))
    for audio, frames in zip(calls, together, strict=True):
        np.testing.assert_allclose(frames, await detector.stream().analyse(audio), atol=0.01)


@pytest.mark.parametrize("pitch", [90, 140, 220, 350])
async def test_pitch_is_found_for_men_women_and_children(detector, pitch):
    frames = await detector.stream().analyse(in_a_room(sounds.voiced(0.5, pitch, glide=1)))

    assert np.median([f.pitch for f in frames if f.pitch]) == pytest.approx(pitch, rel=0.04)


async def test_a_150_ms_syllable_is_transcribed_whole(detector):
    [asked] = await actions_for(detector, in_a_room(sounds.voiced(0.15, 180, sounds.EH)))

    assert asked.start < samples(0.9) and asked.end > samples(1.15)


async def test_a_fan_is_never_sent_to_the_recogniser(detector):
    actions = await actions_for(detector, in_a_room(sounds.fan(20, np.random.default_rng(0))))

    assert not any(isinstance(action, Transcribe) for action in actions)


async def test_syllables_stop_the_tutor_but_coughs_and_hums_do_not(detector):
    random = np.random.default_rng(0)
    assert Interrupt() in await actions_for(detector, in_a_room(syllables()), over_tutor=True)
    for sound in [sounds.cough, sounds.mm_hm] * 4:
        audio = in_a_room(sound(random))
        assert Interrupt() not in await actions_for(detector, audio, over_tutor=True)


@pytest.mark.parametrize("loudness", [0, 3000])
async def test_a_flood_does_not_hold_up_another_call(detector, loudness):
    minute = sounds.pcm(np.random.default_rng(0).normal(0, loudness, 60 * RATE))
    flood = asyncio.create_task(detector.stream().analyse(minute))
    await asyncio.sleep(0)

    assert await detector.stream().analyse(in_a_room(syllables()))
    assert not flood.done()
    flood.cancel()


async def test_a_call_that_hangs_up_mid_batch_harms_no_other(detector):
    audio = in_a_room(syllables())
    leaving, staying = (asyncio.create_task(detector.stream().analyse(audio)) for _ in range(2))
    await asyncio.sleep(0)
    leaving.cancel()

    assert max(frame.speech for frame in await staying) > 0.5
