"""Whisper on CTranslate2: blocking calls on up to 30 seconds of audio."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from voice_server.engines.embedded.spectrum import FRAMES_PER_SECOND, Samples, log_mel, seconds
from voice_server.engines.embedded.workers import compute_threads
from voice_server.engines.protocols import HEARING_RATE, EngineError

FULL_WINDOW_SECONDS = 30
SHORTEST_WINDOW_SECONDS = 10  # With less, or with little silence after the speech, it loops.
SILENCE_AFTER_SECONDS = 4
LEAD_SAMPLES = HEARING_RATE // 5  # A word at the very start is misheard.
MAX_TOKENS = 224
TOKENS_PER_SECOND = 8  # Twice the pace of fast speech.
SPARE_TOKENS = 8
SURELY_NO_SPEECH = 0.6
STRAY_WORD_CONFIDENCE = 0.12


@dataclass(frozen=True)
class Encoded:
    states: Any
    seconds: float


@dataclass(frozen=True)
class Decoded:
    text: str
    confidence: float  # The geometric mean of the tokens' probabilities.
    no_speech: float
    ran_on: bool  # It wrote more than anyone could have said in the time.

    @property
    def is_speech(self) -> bool:
        """Whisper writes something for any noise, but with little confidence in it."""
        has_words = any(character.isalnum() for character in self.text)
        is_stray_word = " " not in self.text and self.confidence < STRAY_WORD_CONFIDENCE
        is_noise = self.no_speech >= min(SURELY_NO_SPEECH, 2 * self.confidence)
        return has_words and not is_stray_word and not is_noise


class Whisper:
    def __init__(self, folder: Path) -> None:
        try:
            self._model = ctranslate2.models.Whisper(
                str(folder), compute_type="int8", intra_threads=compute_threads()
            )
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        except (RuntimeError, OSError, ValueError) as error:
            raise EngineError(
                f"Cannot load Whisper from {folder} ({error}). It needs CTranslate2's files and "
                "tokenizer.json. If it is damaged, delete the folder and start again.",
                retryable=False,
            ) from error
        task = ["<|en|>", "<|transcribe|>"] if self._model.is_multilingual else []
        self._start = [self._tokenizer.token_to_id(t) for t in ("<|startoftranscript|>", *task)]
        self._no_timestamps = self._tokenizer.token_to_id("<|notimestamps|>")

    @cached_property
    def silence(self) -> Encoded:
        return self.encode(np.zeros(HEARING_RATE, np.float32))

    def encode(self, samples: Samples, window_seconds: int | None = None) -> Encoded:
        """The default window is the shortest that is safe. Audio past its end is ignored."""
        samples = np.pad(samples, (LEAD_SAMPLES, 0))[: FULL_WINDOW_SECONDS * HEARING_RATE]
        needed = max(SHORTEST_WINDOW_SECONDS, math.ceil(seconds(samples)) + SILENCE_AFTER_SECONDS)
        window_seconds = window_seconds or min(needed, FULL_WINDOW_SECONDS)
        features = log_mel(samples, window_seconds, self._model.n_mels)[np.newaxis]
        states = self._model.encode(ctranslate2.StorageView.from_array(features))
        return Encoded(states, seconds(samples))

    def decode(self, audio: Encoded) -> Decoded:
        limit = min(MAX_TOKENS, SPARE_TOKENS + math.ceil(audio.seconds * TOKENS_PER_SECOND))
        (result,) = self._model.generate(
            audio.states,
            [[*self._start, self._no_timestamps]],
            beam_size=1,
            max_length=2 * limit,  # CTranslate2 keeps half of it for the prompt.
            return_scores=True,
            return_no_speech_prob=True,
        )
        tokens = result.sequences_ids[0]
        return Decoded(
            self.text(tokens),
            confidence=min(1.0, math.exp(result.scores[0])),
            no_speech=result.no_speech_prob,
            ran_on=len(tokens) >= limit,
        )

    def probabilities(self, audio: Encoded, tokens: Sequence[int]) -> list[float]:
        """How likely each token is, given the audio and the tokens before it."""
        frames = max(2, round(audio.seconds * FRAMES_PER_SECOND))
        (result,) = self._model.align(audio.states, self._start, [list(tokens)], frames)
        return list(result.text_token_probs)

    def tokens(self, text: str) -> list[int]:
        return self._tokenizer.encode(
            text, add_special_tokens=False, encode_special_tokens=True
        ).ids

    def text(self, tokens: Sequence[int]) -> str:
        return self._tokenizer.decode(tokens).strip()

    def close(self) -> None:
        self._model.unload_model()
