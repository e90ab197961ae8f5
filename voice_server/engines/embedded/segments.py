"""Cuts audio into the stretches that are worth giving to Whisper."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from voice_server.engines.embedded.spectrum import (
    FRAMES_PER_SECOND,
    HOP_SAMPLES,
    SILENT_POWER,
    Samples,
    mel_power,
)

SHORTEST_FRAMES = 6
LONGEST_FRAMES = 20 * FRAMES_PER_SECOND
EARLIEST_CUT_FRAMES = 10 * FRAMES_PER_SECOND
PAUSE_FRAMES = 30
KEPT_SILENCE_FRAMES = 40  # On each side of a sound.
STEADY_DB = 5.0  # Speech rises and falls by more than this. Silence, hiss and hum do not.
SILENCE_BELOW_PEAK_DB = 20.0
_SPEECH_BANDS = slice(3, 60)  # About 150 Hz to 3.7 kHz.


def segments(samples: Samples) -> Iterator[Samples]:
    """Yield up to 20 seconds at a time, cut in pauses, without steady noise or long silences."""
    frames = len(samples) // HOP_SAMPLES
    if frames < SHORTEST_FRAMES:
        return
    levels = _levels(samples)[:frames]
    kept = _near_sound(levels)
    levels, audio = levels[kept], samples[: frames * HOP_SAMPLES].reshape(frames, -1)[kept]
    while len(levels):
        cut = _first_cut(levels)
        if levels[:cut].max() - np.percentile(levels[:cut], 10) > STEADY_DB:
            yield audio[:cut].ravel()
        levels, audio = levels[cut:], audio[cut:]


def speaking_seconds(samples: Samples) -> float:
    """From the first loud sound to the last."""
    levels = _levels(samples)
    loud = np.flatnonzero(levels >= levels.max() - SILENCE_BELOW_PEAK_DB)
    return float(loud[-1] - loud[0] + 1) / FRAMES_PER_SECOND


def _levels(samples: Samples) -> Samples:
    power = mel_power(samples, 80)[_SPEECH_BANDS].sum(axis=0)
    return np.asarray(10 * np.log10(_windows(power, 2).mean(axis=1) + SILENT_POWER), np.float32)


def _near_sound(levels: Samples) -> NDArray[np.intp]:
    """The frames to keep. After a long silence Whisper tends to stop, or to make things up."""
    silence = min(np.percentile(levels, 10) + STEADY_DB, levels.max() - SILENCE_BELOW_PEAK_DB)
    return np.flatnonzero(_windows(levels, KEPT_SILENCE_FRAMES).max(axis=1) > silence)


def _first_cut(levels: Samples) -> int:
    if len(levels) <= LONGEST_FRAMES:
        return len(levels)
    loudness = _windows(levels[:LONGEST_FRAMES], PAUSE_FRAMES // 2).mean(axis=1)
    return EARLIEST_CUT_FRAMES + int(loudness[EARLIEST_CUT_FRAMES:].argmin())


def _windows(values: Samples, reach: int) -> Samples:
    """Each value with `reach` neighbours on both sides."""
    return sliding_window_view(np.pad(values, reach, mode="edge"), 2 * reach + 1)
