"""The embedded recogniser, which also scores pronunciation."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np

from voice_server.engines.embedded import catalog, clarity, word_evidence
from voice_server.engines.embedded.segments import segments
from voice_server.engines.embedded.spectrum import Samples, from_pcm
from voice_server.engines.embedded.whisper import FULL_WINDOW_SECONDS, Decoded, Whisper
from voice_server.engines.embedded.workers import Stopped, Worker
from voice_server.engines.protocols import HEARING_RATE, EngineError, Transcript

MAX_SECONDS = 130  # Two minutes, and the silence around them.
LOOPED_CONFIDENCE = 0.2  # Whisper is sure of each repeat, which says nothing about the audio.
_REPEATS = re.compile(r"(.{1,80}?)\1{2,}")


def load_recognizer(model: str | None, model_dir: Path) -> "EmbeddedRecognizer":
    return EmbeddedRecognizer(Whisper(catalog.recognizer_folder(model, model_dir)))


class EmbeddedRecognizer:
    def __init__(self, whisper: Whisper) -> None:
        self._whisper = whisper
        self._worker = Worker("recogniser")

    async def transcribe(self, pcm: bytes) -> Transcript:
        _check_length(pcm)
        return await self._worker.run(lambda stopped: self._transcribe(from_pcm(pcm), stopped))

    async def score_words(self, pcm: bytes, words: Sequence[str]) -> list[float]:
        """The chance that an expert would accept each word. Silence scores 0."""
        evidence = await self.evidence(pcm, words)
        if evidence is None:
            return [0.0] * len(words)
        return clarity.word_scores(evidence, clarity.fitted_weights())

    async def evidence(self, pcm: bytes, words: Sequence[str]) -> word_evidence.Evidence | None:
        """What the scores rest on, from the first 30 seconds of speech. None if there was none."""

        def gather(_: Stopped) -> word_evidence.Evidence | None:
            if not words or not (speech := list(segments(from_pcm(pcm)))):
                return None
            return word_evidence.gather(self._whisper, np.concatenate(speech), words)

        _check_length(pcm)
        return await self._worker.run(gather)

    def close(self) -> None:
        self._worker.close()
        self._whisper.close()

    def _transcribe(self, samples: Samples, stopped: Stopped) -> Transcript:
        heard = (self._hear(segment, stopped) for segment in segments(samples))
        parts = [part for part in heard if part and part.is_speech]
        if not parts:
            return Transcript("")
        confidence = fmean([part.confidence for part in parts], [len(part.text) for part in parts])
        return Transcript(" ".join(part.text for part in parts), confidence)

    def _hear(self, segment: Samples, stopped: Stopped) -> Decoded | None:
        """A short window is much faster, and the full one mends the loops that it causes."""
        for window_seconds in (None, FULL_WINDOW_SECONDS):
            if stopped():
                return None
            audio = self._whisper.encode(segment, window_seconds)
            if stopped():
                return None
            heard = self._whisper.decode(audio)
            if not heard.ran_on or not heard.is_speech:
                return heard
        once = _without_loop(heard.text)
        return replace(heard, text=once, confidence=min(heard.confidence, LOOPED_CONFIDENCE))


def _without_loop(text: str) -> str:
    """Cut the text after the first round of the repeats that end it."""
    for repeats in _REPEATS.finditer(text):
        if repeats[1].startswith(text[repeats.end() :]):
            return text[: repeats.end(1)].strip()
    return text


def _check_length(pcm: bytes) -> None:
    if (seconds := len(pcm) / 2 / HEARING_RATE) > MAX_SECONDS:
        raise EngineError(
            f"The audio lasts {seconds:.0f} s, and the recogniser takes two minutes at most. "
            "Send it in parts.",
            retryable=False,
        )
