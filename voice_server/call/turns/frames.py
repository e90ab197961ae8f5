"""The unit of listening. Time is counted in samples of 16 kHz microphone audio."""

from typing import NamedTuple

from voice_server.engines.protocols import HEARING_RATE

RATE = HEARING_RATE
FRAME = 512  # 32 ms, Silero's window.
SILENT_DB = -90.0


class Frame(NamedTuple):
    speech: float  # The probability that someone is speaking.
    level: float  # In dB below full scale.
    pitch: float = 0.0  # In Hz, or 0 where the voice is not sounding.
    brightness: float = SILENT_DB  # The upper formants' share of the energy, in dB. A hum has none.


def samples(seconds: float) -> int:
    return round(seconds * RATE)
