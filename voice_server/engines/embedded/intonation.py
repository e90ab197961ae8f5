"""Raises the pitch at the end of a yes-or-no question, which Piper's voices often fail to do.

The method is pitch-synchronous overlap-add: the voice's own periods are laid closer together, so
the length and the timbre stay.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from voice_server.engines.protocols import SPEAKING_RATE

Audio = NDArray[np.float32]

RISE_SECONDS = 0.35
RISE_SEMITONES = 5  # Above the sentence's usual pitch.
MAX_SQUEEZE = 1.8  # More than this sounds metallic.
CLEAR_CORRELATION = 0.6
HOP = SPEAKING_RATE // 100
SHORTEST_PERIOD, LONGEST_PERIOD = SPEAKING_RATE // 400, SPEAKING_RATE // 75
FRAME = 2 * LONGEST_PERIOD
FFT_SIZE = 1024
VOICE_BINS = FFT_SIZE * 2000 // SPEAKING_RATE  # A voice's energy lies below 2 kHz, a hiss's above.


def pitch_periods(audio: Audio) -> NDArray[np.intp]:
    """The pitch period in samples at every hop, or 0 where there is no voice."""
    frames = sliding_window_view(np.pad(audio, FRAME // 2), FRAME)[::HOP]
    power = np.abs(np.fft.rfft(frames, FFT_SIZE)) ** 2
    correlation = np.fft.irfft(power[:, :VOICE_BINS], FFT_SIZE)[:, :LONGEST_PERIOD]
    energy = power.sum(axis=1) * 2 / FFT_SIZE
    is_voiced = (correlation[:, 0] > energy / 2) & (energy > energy.max() / 2000)
    periods = SHORTEST_PERIOD + correlation[:, SHORTEST_PERIOD:].argmax(axis=1)
    strength = correlation[np.arange(len(periods)), periods] / (1 - periods / FRAME)
    clear = np.flatnonzero(is_voiced & (strength > CLEAR_CORRELATION * correlation[:, 0]))
    if not len(clear):
        return np.zeros(len(periods), np.intp)
    usual = np.sort(periods[clear])[len(clear) // 2]
    clear = clear[np.abs(np.log2(periods[clear] / usual)) < 0.8]  # The rest are octave errors.
    # A creaky or gliding voice has no clear period. Skipping it would make the pitch jump back.
    filled = np.interp(np.arange(len(periods)), clear, periods[clear])
    return np.asarray(np.where(is_voiced, filled, 0), np.intp)


def with_rising_end(audio: Audio) -> Audio:
    periods = pitch_periods(audio)
    voiced = np.flatnonzero(periods)
    if len(voiced) < 5:
        return audio
    usual = float(np.median(periods[voiced]))
    rising = voiced[-round(RISE_SECONDS * SPEAKING_RATE / HOP) :]
    first = float(np.median(periods[rising[:5]]))
    targets = np.geomspace(first, usual / 2 ** (RISE_SEMITONES / 12), len(rising))
    padded = np.pad(audio, FRAME)
    result = padded.copy()
    for run in np.split(np.arange(len(rising)), np.flatnonzero(np.diff(rising) > 2) + 1):
        if len(run) >= 3:
            hops = rising[run]
            _repitch(padded, result, FRAME + hops * HOP, periods[hops], targets[run])
    return result[FRAME:-FRAME]


def _repitch(
    source: Audio,
    result: Audio,
    times: NDArray[np.intp],
    periods: NDArray[np.intp],
    targets: NDArray[np.float64],
) -> None:
    """Replace one voiced stretch of `result`, fading in and out of the original."""
    start, end = int(times[0]), int(times[-1]) + HOP
    marks = [start + int(np.abs(source[start : start + periods[0]]).argmax())]
    while marks[-1] < end:
        marks.append(_next_mark(source, marks[-1], round(np.interp(marks[-1], times, periods))))
    rebuilt = np.zeros(len(source) + FRAME, np.float32)
    position = marks[0]
    while position <= marks[-1]:
        mark = min(marks, key=lambda each: abs(each - position))
        period = round(np.interp(mark, times, periods))
        step = round(np.clip(np.interp(position, times, targets), period / MAX_SQUEEZE, period))
        grain, window = source[mark - step : mark + step], np.hanning(2 * step)
        offset = np.average(grain, weights=window)
        rebuilt[position - step : position + step] += (grain - offset) * window
        position += step
    span = np.arange(marks[0], marks[-1])
    share = np.minimum(1, np.minimum(span - marks[0], marks[-1] - span) / HOP)
    result[span] = share * rebuilt[span] + (1 - share) * source[span]


def _next_mark(source: Audio, mark: int, period: int) -> int:
    """The point about one period on whose surroundings look most like this mark's."""
    half, slack = period // 2, period // 8
    earliest = mark + period - slack
    around = source[earliest - half : earliest + 2 * slack + half]
    return earliest + int(np.correlate(around, source[mark - half : mark + half]).argmax())
