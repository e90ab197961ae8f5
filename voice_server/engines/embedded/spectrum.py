"""Audio as Whisper takes it."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from voice_server.engines.protocols import HEARING_RATE

Samples = NDArray[np.float32]

FRAME_SAMPLES = 400
HOP_SAMPLES = 160
FRAMES_PER_SECOND = HEARING_RATE // HOP_SAMPLES
SILENT_POWER = 1e-10
_HANN = np.hanning(FRAME_SAMPLES + 1)[:-1].astype(np.float32)


def from_pcm(pcm: bytes) -> Samples:
    return np.frombuffer(pcm, "<i2", len(pcm) // 2).astype(np.float32) / np.float32(32768)


def seconds(samples: Samples) -> float:
    return len(samples) / HEARING_RATE


def mel_power(samples: Samples, bands: int) -> Samples:
    """The power in each mel band (rows) of each 10 ms frame (columns)."""
    padded = np.pad(samples, FRAME_SAMPLES // 2)
    frames = sliding_window_view(padded, FRAME_SAMPLES)[::HOP_SAMPLES]
    power = np.abs(np.fft.rfft(frames * _HANN)) ** 2
    # Not a matrix product: BLAS would wake threads that then spin against Whisper's.
    return np.asarray(np.einsum("bf,tf->bt", _mel_filters(bands), power), np.float32)


def log_mel(samples: Samples, window_seconds: int, bands: int) -> Samples:
    """Whisper's input for this audio, followed by silence to the end of the window."""
    frames = window_seconds * FRAMES_PER_SECOND
    power = mel_power(samples, bands)[:, :frames]
    power = np.pad(power, ((0, 0), (0, frames - power.shape[1])))
    levels = np.log10(np.maximum(power, SILENT_POWER))
    return np.ascontiguousarray((np.maximum(levels, levels.max() - 8) + 4) / 4, np.float32)


@cache
def _mel_filters(bands: int) -> Samples:
    """Slaney's triangles of equal area: evenly spaced up to 1 kHz (15 mels), then logarithmic."""
    log_step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(HEARING_RATE / 2 / 1000) / log_step, bands + 2)
    corners = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp((mels - 15) * log_step))
    hertz = np.fft.rfftfreq(FRAME_SAMPLES, 1 / HEARING_RATE)
    triangles = sliding_window_view(corners, 3)
    return np.array(
        [np.interp(hertz, each, [0, 2 / (each[2] - each[0]), 0]) for each in triangles], np.float32
    )
