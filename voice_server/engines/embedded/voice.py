"""The embedded voice."""

from collections.abc import AsyncGenerator
from pathlib import Path

import numpy as np
import soxr
from numpy.typing import NDArray

from voice_server.engines.embedded import catalog
from voice_server.engines.embedded.english.phonemes import Phonemizer
from voice_server.engines.embedded.intonation import with_rising_end
from voice_server.engines.embedded.piper import Interruption, Piper
from voice_server.engines.embedded.workers import Stopped, Worker
from voice_server.engines.protocols import SPEAKING_RATE

PACE = 0.9  # Left alone, the voices read too fast for a learner.
SLOWEST, FASTEST = 0.5, 2.0
PEAK = 0.8
MAX_GAIN = 4.0
AUDIBLE = 0.01  # Of the peak.
LEAD_SECONDS, TAIL_SECONDS = 0.02, 0.04
PAUSE_SECONDS = dict.fromkeys(".?!", 0.25) | dict.fromkeys(",;:", 0.1)


def load_voice(model: str | None, model_dir: Path) -> "EmbeddedVoice":
    return EmbeddedVoice(Piper(catalog.voice_file(model, model_dir)))


class EmbeddedVoice:
    def __init__(self, piper: Piper) -> None:
        self._piper = piper
        self._phonemizer = Phonemizer(piper.accent)
        self._worker = Worker("voice")

    async def speak(self, text: str, *, speed: float = 1.0) -> AsyncGenerator[bytes, None]:
        """Yield a sentence at a time. Text with nothing to say yields nothing."""
        speed = max(SLOWEST, min(FASTEST, speed))
        sentences = self._phonemizer.sentences(text)
        interruption = Interruption()

        def say_next(_: Stopped) -> bytes | None:
            if (sentence := next(sentences, None)) is None:
                return None
            audio = self._piper.synthesize(sentence.phonemes, speed * PACE, interruption)
            audio = soxr.resample(audio, self._piper.sample_rate, SPEAKING_RATE)
            if sentence.rises:
                audio = with_rising_end(audio)
            return _to_pcm(audio, PAUSE_SECONDS.get(sentence.phonemes[-1], 0) / speed)

        try:
            while pcm := await self._worker.run(say_next):
                yield pcm
        finally:
            interruption.trigger()

    def close(self) -> None:
        self._worker.close()
        self._piper.close()


def _to_pcm(audio: NDArray[np.float32], pause_seconds: float) -> bytes:
    """Level the audio, and put a pause of known length in place of the silence around it."""
    peak = float(np.abs(audio).max())
    audible = np.flatnonzero(np.abs(audio) >= peak * AUDIBLE)
    start = max(0, audible[0] - round(LEAD_SECONDS * SPEAKING_RATE))
    end = audible[-1] + round(TAIL_SECONDS * SPEAKING_RATE)
    speech = audio[start:end] * (PEAK / max(peak, PEAK / MAX_GAIN))
    padded = np.pad(speech, (0, round(pause_seconds * SPEAKING_RATE)))
    return (padded * 32767).astype("<i2").tobytes()
