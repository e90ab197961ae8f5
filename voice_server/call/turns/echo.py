"""Tells the tutor's own voice, come back through a loudspeaker, from the learner's."""

from collections import deque

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from voice_server.call.turns.frames import FRAME, RATE, SILENT_DB

DELAYS = 20  # Echoes up to 640 ms late are recognised.
MEMORY = 150  # Frames of the tutor's speech from which the echo's strength is judged.
LOUD_DB = -35.0  # Only the tutor's louder frames say anything about that strength.
MARGIN_DB = 5.0
ROOM_DECAY_DB = 5.0  # Per frame: a room that rings for 0.4 s.
MOST_QUEUED = 120 * RATE // FRAME


class EchoGuard:
    """Compares the loudness of the microphone with that of what the tutor played.

    At each delay, the echo can be no stronger than the microphone's quieter moments allow. That
    bound is tight at the true delay, and sinks to nothing at the others or with headphones.
    """

    def __init__(self) -> None:
        self._partial = b""
        self._queued: deque[float] = deque(maxlen=MOST_QUEUED)
        self._played = deque([SILENT_DB] * (DELAYS - 1), maxlen=MEMORY + DELAYS - 1)
        self._heard: deque[float] = deque(maxlen=MEMORY)
        self._frames_since_played = DELAYS

    @property
    def audible(self) -> bool:
        """Whether the tutor's voice could be reaching the microphone."""
        return self._frames_since_played < DELAYS

    def play(self, pcm: bytes, sample_rate: int) -> None:
        size = round(sample_rate * FRAME / RATE)
        audio = self._partial + pcm
        count = len(audio) // (2 * size)
        self._partial = audio[2 * size * count :]
        frames = np.frombuffer(audio, "<i2", size * count).reshape(count, size).astype(np.float32)
        power = np.einsum("ij,ij->i", frames, frames) / (size * 32768.0**2)
        self._queued.extend((10 * np.log10(power + 10 ** (SILENT_DB / 10))).tolist())

    def flush(self) -> None:
        self._queued.clear()
        self._partial = b""

    def hear(self, level: float) -> None:
        """Call once for every frame of the microphone."""
        self._frames_since_played = 0 if self._queued else self._frames_since_played + 1
        if self.audible:
            self._played.append(self._queued.popleft() if self._queued else SILENT_DB)
            self._heard.append(level)

    def explains_last_frame(self) -> bool:
        if not self.audible:
            return False
        heard = np.array(self._heard)
        played = sliding_window_view(np.array(self._played), len(heard))  # A row for each delay.
        loud = played > LOUD_DB
        gains = np.sort(np.where(loud, heard - played, np.inf), axis=1)
        gain = np.minimum(gains[np.arange(DELAYS), loud.sum(axis=1) // 4], 0)
        latest = played[:, -1]
        # A delay falls between two frames, and the room rings on after each sound.
        ringing = latest.copy()
        ringing[:-1] = np.maximum(latest[:-1], latest[1:])
        age = np.arange(min(len(heard), 8))
        tails = played[:, -1 - age] - ROOM_DECAY_DB * np.maximum(age - 1, 0)
        expected = np.maximum(ringing, tails.max(axis=1)) + gain
        return bool(heard[-1] < expected.max() + MARGIN_DB)
