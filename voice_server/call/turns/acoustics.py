"""Pitch and brightness of many windows of audio at once."""

import numpy as np
from numpy.typing import NDArray

from voice_server.call.turns.frames import FRAME, RATE

Floats = NDArray[np.float32]

CONTEXT = 64  # Each window starts with the end of the one before, as Silero expects.
FFT = 1024
PITCH_RATE = RATE // 2  # The harmonics that matter lie under 4 kHz.
LAGS = np.arange(PITCH_RATE // 500, PITCH_RATE // 70)
VOICED = 0.6  # How alike two periods must be.
LOWEST_BIN, UPPER_FORMANTS_BIN, TOP_BIN = (hz * FFT // RATE for hz in (70, 500, 4000))
TAPER = np.hanning(CONTEXT + FRAME).astype(np.float32)


def _power(windows: Floats) -> Floats:
    spectrum = np.fft.rfft(windows * TAPER, FFT)[:, : TOP_BIN + 1]
    return np.asarray(spectrum.real**2 + spectrum.imag**2 + 1e-12, np.float32)


_TAPER_LIKENESS = np.fft.irfft(_power(np.ones((1, CONTEXT + FRAME), np.float32)))[0]
# Undo the taper's own decay, and lean to short lags: two periods match as well as one does.
LAG_WEIGHTS = _TAPER_LIKENESS[0] / _TAPER_LIKENESS[LAGS] * (1 - 0.06 * np.log2(LAGS / LAGS[0]))


def pitch_and_brightness(windows: Floats) -> tuple[list[float], list[float]]:
    power = _power(windows)
    power[:, :LOWEST_BIN] = 0
    correlation = np.fft.irfft(power)
    likeness = correlation[:, LAGS[0] : LAGS[-1] + 1] * LAG_WEIGHTS
    voiced = likeness.max(axis=1) > VOICED * correlation[:, 0]
    pitch = voiced * PITCH_RATE / LAGS[likeness.argmax(axis=1)]
    brightness = 10 * np.log10(power[:, UPPER_FORMANTS_BIN:].sum(axis=1) / power.sum(axis=1))
    return pitch.tolist(), brightness.tolist()
