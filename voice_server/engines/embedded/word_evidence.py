"""What Whisper shows of how well a known sentence was said."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import islice

import numpy as np

from voice_server.engines.embedded.english.lexicon import shared_lexicon
from voice_server.engines.embedded.english.spoken_form import spoken_form
from voice_server.engines.embedded.segments import speaking_seconds
from voice_server.engines.embedded.spectrum import Samples
from voice_server.engines.embedded.whisper import MAX_TOKENS, Encoded, Whisper
from voice_server.engines.protocols import EngineError

LEAST_PROBABILITY = 1e-7
MAX_SURPRISE = 20.0


@dataclass(frozen=True)
class WordEvidence:
    surprise: float  # Minus the log of the word's probability, given the audio.
    rarity: float  # The same given silence. Whisper doubts an unusual word however well it is said.
    sounds: int
    sounds_missed: int  # Those that Whisper's own transcript lacks.


@dataclass(frozen=True)
class Evidence:
    words: list[WordEvidence]
    seconds: float


def gather(whisper: Whisper, samples: Samples, words: Sequence[str]) -> Evidence | None:
    """None if the audio holds no speech."""
    written = _as_sentence(words)
    if len(whisper.tokens(" ".join(written))) > MAX_TOKENS // 2:
        raise EngineError("The sentence is too long to score. Use a shorter one.", retryable=False)
    audio = whisper.encode(samples)
    heard = whisper.decode(audio)
    if not heard.is_speech:
        return None
    heard_words = heard.text.split()
    sounds, heard_sounds = list(map(_sounds, written)), list(map(_sounds, heard_words))
    # Where a word was heard, take Whisper's own capitals, digits and commas: none of them is said.
    as_heard = list(written)
    for own, other in _matches(sounds, heard_sounds):
        as_heard[own] = heard_words[other]
    per_word = zip(
        _surprises(whisper, audio, as_heard),
        _surprises(whisper, whisper.silence, written),
        map(len, sounds),
        _sounds_missed(sounds, heard_sounds),
        strict=True,
    )
    return Evidence([WordEvidence(*values) for values in per_word], speaking_seconds(samples))


def _as_sentence(words: Sequence[str]) -> list[str]:
    is_shouted = "".join(words).isupper()
    plain = [re.sub(r"^\W+|[.,;:?!]$", "", word.lower() if is_shouted else word) for word in words]
    return [
        word[:1].upper() + word[1:] if index == 0 or word.partition("'")[0] == "i" else word
        for index, word in enumerate(plain)
    ]


def _sounds(text: str) -> tuple[str, ...]:
    words = re.findall(r"[a-z]{1,30}(?:'[a-z]{1,5})?", spoken_form(text).lower())
    return tuple(
        phone.rstrip("012") for word in words for phone in shared_lexicon().pronounce(word)
    )


def _matches(own: Sequence[object], other: Sequence[object]) -> Iterator[tuple[int, int]]:
    for start, other_start, size in SequenceMatcher(None, own, other, False).get_matching_blocks():
        yield from ((start + offset, other_start + offset) for offset in range(size))


def _sounds_missed(words: list[tuple[str, ...]], heard: list[tuple[str, ...]]) -> list[int]:
    owners = [index for index, word in enumerate(words) for _ in word]
    missed = list(map(len, words))
    expected, found = ([sound for word in each for sound in word] for each in (words, heard))
    for position, _ in _matches(expected, found):
        missed[owners[position]] -= 1
    return missed


def _surprises(whisper: Whisper, audio: Encoded, words: list[str]) -> list[float]:
    tokens = [whisper.tokens(f" {word}") for word in words]
    probabilities = iter(whisper.probabilities(audio, np.concatenate(tokens).tolist()))
    surprises = []
    for word in tokens:
        surprise = sum(
            -math.log(max(probability, LEAST_PROBABILITY))
            for token, probability in zip(word, islice(probabilities, len(word)), strict=True)
            if re.search(r"\w", whisper.text([token]))
        )
        surprises.append(min(surprise, MAX_SURPRISE))
    return surprises
