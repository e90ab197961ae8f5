"""A sound that may become a turn, or may take the floor from the tutor."""

from collections import deque

from voice_server.call.turns.frames import Frame

RECENT_FRAMES = 12
HUM_DB = -17.0  # With the lips closed, as in "mm-hm", the upper formants are weaker than this.
FRAMES_TO_INTERRUPT = 5
VOWEL_FRAMES_TO_INTERRUPT = 3
FRAMES_OF_ANY_VOICE_TO_INTERRUPT = 25  # Longer than any "mm-hm".


class Onset:
    def __init__(self) -> None:
        self._recent: deque[Frame | None] = deque(maxlen=RECENT_FRAMES)
        self._run = 0

    def hear(self, speech: Frame | None) -> None:
        self._recent.append(speech)
        self._run = self._run + 1 if speech else 0

    @property
    def wants_the_floor(self) -> bool:
        """Words have vowels. A cough has no pitch, and a hum has no upper formants."""
        speech = [frame for frame in self._recent if frame]
        vowels = sum(frame.pitch > 0 and frame.brightness > HUM_DB for frame in speech)
        return self._run >= FRAMES_OF_ANY_VOICE_TO_INTERRUPT or (
            len(speech) >= FRAMES_TO_INTERRUPT and vowels >= VOWEL_FRAMES_TO_INTERRUPT
        )
