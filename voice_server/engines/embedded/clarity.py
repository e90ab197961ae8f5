"""Turns evidence into the chance that an expert would accept each word.

A word's log-odds are the sentence's, plus how the word differs from the others in it. So their mean
gives the sentence's score back. bench/pronunciation.py fits the weights.
"""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from voice_server.engines.embedded.word_evidence import Evidence, WordEvidence

Floats = NDArray[np.float64]
WEIGHTS_FILE = "clarity.json"
# The fit forgives any one word of a good sentence, even one that was skipped or swapped.
UNHEARD_SURPRISE, UNHEARD_SCORE = 6.0, 0.5
PACE_RANGE = (0.07, 0.5)  # Seconds for each sound, as in the recordings that the weights come from.


@dataclass(frozen=True)
class Weights:
    """Each list begins with its intercept."""

    sentence: list[float]
    word: list[float]


@cache
def fitted_weights() -> Weights:
    return Weights(**json.loads(files(__package__).joinpath(WEIGHTS_FILE).read_bytes()))


def word_scores(evidence: Evidence, weights: Weights) -> list[float]:
    log_odds = word_features(evidence, weights.sentence) @ weights.word
    return [
        min(float(score), UNHEARD_SCORE) if _is_unheard(word) else float(score)
        for word, score in zip(evidence.words, 1 / (1 + np.exp(-log_odds)), strict=True)
    ]


def sentence_features(evidence: Evidence) -> Floats:
    doubt, rarity, *_ = _measures(evidence).mean(axis=0)
    pace = evidence.seconds / max(1, sum(word.sounds for word in evidence.words))
    missed = sum(word.sounds_missed for word in evidence.words)
    return np.array([1, doubt, rarity, np.log1p(missed), np.log(np.clip(pace, *PACE_RANGE))])


def word_features(evidence: Evidence, sentence_weights: list[float]) -> Floats:
    measures = _measures(evidence)
    shared = [1.0, float(sentence_features(evidence) @ sentence_weights)]
    return np.hstack([np.tile(shared, (len(measures), 1)), measures - measures.mean(axis=0)])


def _is_unheard(word: WordEvidence) -> bool:
    return word.surprise >= UNHEARD_SURPRISE and 2 * word.sounds_missed > word.sounds


def _measures(evidence: Evidence) -> Floats:
    return np.array(
        [
            (
                np.log(0.05 + word.surprise),
                word.rarity / 10,
                word.sounds_missed / max(1, word.sounds),
                np.log1p(word.sounds),
            )
            for word in evidence.words
        ]
    )
