"""Tells words from a cough or a hum by their sound alone, since a transcript comes too late."""

from collections import deque
from collections.abc import Sequence

from voice_server.call.turns.frames import Frame

RECENT_FRAMES = 12
HUM_DB = -17.0  # With the lips closed, as in "mm-hm", the upper formants are weaker than this.
STRONG_DB, AUDIBLE_DB = 9.0, 16.0  # Below the sound's loudest frame.
FRAMES_WITH_VOWEL, FRAMES_WITH_HISS = 5, 7
LONGEST_HUM = 25


def has_vowel(frames: Sequence[Frame]) -> bool:
    strong = max(frame.level for frame in frames) - STRONG_DB
    return any(f.pitch and f.level > strong and f.brightness > HUM_DB for f in frames)


class Onset:
    def __init__(self) -> None:
        self._recent: deque[Frame | None] = deque(maxlen=RECENT_FRAMES)
        self._run = 0

    def hear(self, speech: Frame | None) -> None:
        self._recent.append(speech)
        self._run = self._run + 1 if speech else 0

    @property
    def wants_the_floor(self) -> bool:
        """A hum keeps the mouth closed. A cough is an unvoiced burst that dies away at once."""
        speech = [frame for frame in self._recent if frame]
        if len(speech) < FRAMES_WITH_VOWEL:
            return False
        peak = max(frame.level for frame in speech)
        strong = [frame for frame in speech if frame.level > peak - STRONG_DB]
        open_mouthed = sum(f.brightness > HUM_DB and f.level > peak - AUDIBLE_DB for f in speech)
        voiced = sum(frame.pitch > 0 for frame in strong) >= 3
        sustained = len(speech) >= FRAMES_WITH_HISS and speech[-1] in strong
        return self._run >= LONGEST_HUM or (open_mouthed >= 2 and (voiced or sustained))
