"""Drives a turn-taker with made-up frames, and plays the recogniser."""

import numpy as np

from memory.observations import PauseHabits
from tests.call.turns import sounds
from voice_server.call.turns.actions import Transcribe
from voice_server.call.turns.frames import FRAME, RATE, Frame, samples
from voice_server.call.turns.machine import TurnTaker

QUIET = Frame(0.0, -64)
VOWEL = Frame(0.95, -22, 200, -5)
HUM = Frame(0.95, -24, 200, -28)
FLUENT = PauseHabits(turns=20, longest_pause_s=0.05)
HESITANT = PauseHabits(turns=20, longest_pause_s=1.4)


def count(seconds):
    return round(seconds * RATE / FRAME)


def voice(seconds):
    """Syllables, of which the last falls in pitch and fades."""
    frames = [
        VOWEL._replace(level=-22 - 8 * (i % 6 == 5), brightness=-3 - 4 * (i % 3))
        for i in range(count(seconds))
    ]
    if len(frames) > 12:
        frames[-6:] = [Frame(0.9, -27 - 3 * i, (170 - 8 * i) * (i < 3), -8) for i in range(6)]
    return frames


class Script:
    def __init__(self, habits=None, *, transcript_s=0.1, **options):
        self.taker = TurnTaker(habits or PauseHabits(), **options)
        self.log = []
        self._transcript_delay = samples(transcript_s)
        self._words = []
        self._due = []

    @property
    def now(self):
        return self.taker.now / RATE

    def all(self, kind):
        return [action for _, action in self.log if isinstance(action, kind)]

    def when(self, kind):
        return next(at for at, action in self.log if isinstance(action, kind))

    def follow(self, actions):
        for action in actions:
            self.log.append((self.now, action))
            if isinstance(action, Transcribe):
                text = " ".join(
                    words for at, words in self._words if action.start <= at < action.end
                )
                self._due.append((self.taker.now + self._transcript_delay, action.request, text))

    def hear(self, frames, words=""):
        if words:
            self._words.append((self.taker.now, words))
        for frame in frames:
            self.follow(self.taker.hear(frame))
            while self._due and self._due[0][0] <= self.taker.now:
                self.follow(self.taker.transcribed(*self._due.pop(0)[1:]))
        return self

    def say(self, words, seconds=2.0):
        return self.hear(voice(seconds), words)

    def wait(self, seconds):
        return self.hear([QUIET] * count(seconds))

    def until(self, kind):
        while not self.all(kind):
            assert self.wait(0.032).now < 60
        return self

    def tutor_speaks(self, text="What did you cook yesterday?", levels=()):
        self.taker.tutor_said(text)
        self.taker.tutor_started()
        for level in levels:
            self.taker.tutor_audio(sounds.pcm(np.full(FRAME, 32768 * 10 ** (level / 20))), RATE)
        return self
