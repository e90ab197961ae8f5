"""Audio as remote engines take it and give it."""

import io
import struct
import wave

import numpy as np
import soxr

from voice_server.engines.protocols import HEARING_RATE, SPEAKING_RATE, EngineError

LONGEST_HEADER = 1 << 16
_RIFF_PREAMBLE = 12
_PCM_TAGS = (1, 0xFFFE)  # Plain and "extensible".


def wav_file(pcm: bytes, rate: int = HEARING_RATE) -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, rate, len(pcm) // 2, "NONE", ""))
        writer.writeframes(pcm)
    return file.getvalue()


class SpeechDecoder:
    """Turns one stream of PCM or WAV, cut anywhere, into whole mono samples at SPEAKING_RATE.

    The `wave` module cannot do this: a streamed file's header does not know its length.
    """

    def __init__(self, pcm_rate: int) -> None:
        self._rate = pcm_rate
        self._channels = 1
        self._held = b""
        self._in_header = True
        self._bytes_left: int | None = None
        self._resampler: soxr.ResampleStream | None = None

    def feed(self, chunk: bytes) -> bytes:
        self._held += chunk
        if self._in_header and not self._skip_header():
            return b""
        length = len(self._held)
        if self._bytes_left is not None:
            self._held = self._held[: self._bytes_left]  # What follows the samples is metadata.
            length = len(self._held)
        length -= length % (2 * self._channels)
        pcm, self._held = self._held[:length], self._held[length:]
        if self._bytes_left is not None:
            self._bytes_left -= length
        return self._convert(pcm, last=False)

    def finish(self) -> bytes:
        """The resampler's tail. Half a sample is dropped."""
        return self._convert(b"", last=True)

    def _skip_header(self) -> bool:
        if not b"RIFF".startswith(self._held[:4]):
            self._start_samples(at=0)
            return True
        at = _RIFF_PREAMBLE
        while at + 8 <= len(self._held):
            name, size = struct.unpack_from("<4sI", self._held, at)
            at += 8
            if name == b"data":
                self._bytes_left = size or None
                self._start_samples(at)
                return True
            if at + size > LONGEST_HEADER:
                raise _unusable("a WAV file with a broken header")
            if name == b"fmt " and at + 16 <= len(self._held):
                self._read_format(at)
            at += size + size % 2
        return False

    def _read_format(self, at: int) -> None:
        tag, self._channels, self._rate, bits = struct.unpack_from("<HHI6xH", self._held, at)
        if tag not in _PCM_TAGS or bits != 16:
            raise _unusable(f"a {bits}-bit WAV file of format {tag}")
        if self._channels not in (1, 2) or not 8000 <= self._rate <= 192_000:
            raise _unusable(f"a WAV file of {self._channels} channels at {self._rate} Hz")

    def _start_samples(self, at: int) -> None:
        self._held, self._in_header = self._held[at:], False
        if self._rate != SPEAKING_RATE:
            self._resampler = soxr.ResampleStream(self._rate, SPEAKING_RATE, 1, dtype="int16")

    def _convert(self, pcm: bytes, *, last: bool) -> bytes:
        if self._channels == 1 and self._resampler is None:
            return pcm
        samples = np.frombuffer(pcm, "<i2").reshape(-1, self._channels).mean(axis=1).astype("<i2")
        if self._resampler is not None:
            samples = self._resampler.resample_chunk(samples, last=last)
        return bytes(samples.tobytes())


def _unusable(what: str) -> EngineError:
    return EngineError(
        f"The tts service sent {what}, not 16-bit PCM: check TUTOR_TTS_FORMAT and TUTOR_TTS_MODEL.",
        retryable=False,
    )
