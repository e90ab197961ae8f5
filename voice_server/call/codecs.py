"""Turns the client's frames into PCM for hearing, and the tutor's PCM into frames."""

from typing import Protocol

import numpy as np
import opuslib_next as opus
import soxr

from voice_server.call.protocol import Codec
from voice_server.engines.protocols import HEARING_RATE, SPEAKING_RATE
from voice_server.errors import Refusal

_OPUS_LONGEST_FRAME = HEARING_RATE * 120 // 1000
_OPUS_LARGEST_PACKET = 6 * 1275  # Six 20 ms frames at the format's highest bit rate.
_OPUS_FRAME = SPEAKING_RATE * 60 // 1000
_OPUS_BITS_PER_S = 16_000
_OPUS_COMPLEXITY = 3  # Of 10. Higher ones cost a multiple of the CPU and gain little on speech.


class Decoder(Protocol):
    def decode(self, frame: bytes) -> bytes:
        """Whole samples at HEARING_RATE."""


class Encoder(Protocol):
    """Encodes one reply."""

    def encode(self, pcm: bytes) -> list[bytes]: ...

    def finish(self) -> list[bytes]: ...


class PcmDecoder:
    """Half a sample at the end of a frame is carried over to the next."""

    def __init__(self, rate: int) -> None:
        self._carried = b""
        self._resampler = None
        if rate != HEARING_RATE:
            # The higher qualities hold back tens of milliseconds, which would add to every gap.
            self._resampler = soxr.ResampleStream(rate, HEARING_RATE, 1, "int16", quality="LQ")

    def decode(self, frame: bytes) -> bytes:
        pcm = self._carried + frame
        whole = len(pcm) & ~1
        pcm, self._carried = pcm[:whole], pcm[whole:]
        if self._resampler:
            return bytes(self._resampler.resample_chunk(np.frombuffer(pcm, "<i2")).tobytes())
        return pcm


class OpusDecoder:
    """Opus decodes to any of its rates, whatever rate and channel count the client encoded at."""

    def __init__(self) -> None:
        self._decoder = opus.Decoder(HEARING_RATE, 1)

    def decode(self, frame: bytes) -> bytes:
        try:
            if 0 < len(frame) <= _OPUS_LARGEST_PACKET:
                return bytes(self._decoder.decode(frame, _OPUS_LONGEST_FRAME))
        except opus.OpusError:
            pass
        message = "That frame is not an Opus packet. Send one packet a frame, with no container."
        raise Refusal(400, "bad_audio", message)


class NoDecoder:
    def decode(self, frame: bytes) -> bytes:
        message = 'This call was started with audio "none". Start with "pcm16" or "opus".'
        raise Refusal(400, "bad_audio", message)


class PcmEncoder:
    def encode(self, pcm: bytes) -> list[bytes]:
        return [pcm]

    def finish(self) -> list[bytes]:
        return []


class OpusEncoder:
    def __init__(self) -> None:
        self._encoder = opus.Encoder(SPEAKING_RATE, 1, opus.APPLICATION_VOIP)
        self._encoder.bitrate = _OPUS_BITS_PER_S
        self._encoder.complexity = _OPUS_COMPLEXITY
        self._waiting = b""

    def encode(self, pcm: bytes) -> list[bytes]:
        pcm, size = self._waiting + pcm, 2 * _OPUS_FRAME
        whole = len(pcm) - len(pcm) % size
        self._waiting = pcm[whole:]
        return [self._encoder.encode(pcm[i : i + size], _OPUS_FRAME) for i in range(0, whole, size)]

    def finish(self) -> list[bytes]:
        return self.encode(bytes(-len(self._waiting) % (2 * _OPUS_FRAME)))


def decoder_for(codec: Codec, rate: int) -> Decoder:
    if codec == "pcm16":
        return PcmDecoder(rate)
    return OpusDecoder() if codec == "opus" else NoDecoder()


def encoder_for(codec: Codec) -> Encoder:
    return OpusEncoder() if codec == "opus" else PcmEncoder()
