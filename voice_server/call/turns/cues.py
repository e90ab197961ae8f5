"""What can be told, at a pause, about whether the learner has finished."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from voice_server.call.turns.frames import FRAME, RATE, Frame
from voice_server.call.turns.reading import reader
from voice_server.call.turns.words import last_sentence, punctuated, trails_off, words_of

FRAMES_COMPARED = 200  # The ending is compared with about six seconds of speech.
LAST_WORD = 14  # Frames.
BARELY_BEGUN = 45  # Frames. Beyond these 1.4 s, the length of a turn is no cue.
SYLLABLE = re.compile(r"[aeiouy]+|\d")


class Cues(NamedTuple):
    full_stop: float
    trailing_off: float
    reads_finished: float
    usual_pause: float
    speaking_rate: float
    under_way: float
    last_word_level: float
    last_word_peak: float
    last_vowel_level: float
    ends_voiced: float
    fade_length: float
    pitch_drop: float
    liveliness: float
    last_liveliness: float


def cues_of(text: str, frames: Sequence[Frame], usual_pause_s: float) -> Cues:
    """The text must hold a word, and the frames are those with speech in them."""
    syllables = sum(len(SYLLABLE.findall(word.rstrip("e"))) or 1 for word in words_of(text))
    _, level, pitch, brightness = np.array(frames[-FRAMES_COMPARED:]).T
    level -= np.percentile(level, 90)
    audible = level[: np.flatnonzero(level > -22)[-1] + 1]  # Without the detector's overhang.
    voiced = (pitch > 0) & (level > -25)
    vowels = level[voiced] if voiced.any() else audible
    last_peak = np.flatnonzero(level > level[-LAST_WORD:].max() - 6)[-1]
    change = np.abs(np.diff(brightness[level > -18], prepend=brightness[0])).clip(0, 8)
    return Cues(
        full_stop=punctuated(text),
        trailing_off=trails_off(text),
        reads_finished=min(max(reader().log_odds(last_sentence(text)), -5), 3),
        usual_pause=math.log(0.15 + usual_pause_s),
        speaking_rate=math.log(min(max(syllables * RATE / (len(frames) * FRAME), 1), 6)),
        under_way=math.log(min(len(frames), BARELY_BEGUN)),
        last_word_level=audible[-LAST_WORD:].mean(),
        last_word_peak=audible[-LAST_WORD:].max(),
        last_vowel_level=vowels[-8:].mean() - vowels.mean(),
        ends_voiced=(pitch[: len(audible)][-10:] > 0).mean(),
        fade_length=math.log(len(level) - last_peak),
        pitch_drop=_pitch_drop(pitch[voiced].tolist()),
        liveliness=change.mean(),
        last_liveliness=change[-8:].mean() - change.mean(),
    )


def _pitch_drop(pitches: list[float]) -> float:
    """Semitones by which the last vowel dips under the rest of the turn's low notes."""
    if len(pitches) < 12:
        return 0.0
    semitones = 12 * np.log2(pitches)
    middle = np.percentile(semitones, 50, method="nearest")
    semitones = semitones[np.abs(semitones - middle) < 8]  # The rest are octave errors.
    if len(semitones) < 12:
        return 0.0
    return float(np.percentile(semitones[:-8], 10) - semitones[-8:].min())
