"""What the word scores of a repeat-after-me sentence say. They give hints, not grades.

A word's score is the chance that an expert would accept it. bench/pronunciation.py fits the
constants below, together with the scorer's weights.
"""

import math
import string
from collections.abc import Sequence
from statistics import fmean

RETRY_BELOW = 0.55
SENTENCE_SLOPE = 0.416
SENTENCE_OFFSET = -0.356
_LEAST_DOUBT = 1e-6


def sentence_score(words: Sequence[str], scores: Sequence[float]) -> float:
    """How clearly the whole sentence was said: an expert's likely mark, from 0 to 1."""
    _check_pairs(words, scores)
    if not any(scores):
        return 0.0
    log_odds = SENTENCE_SLOPE * fmean(map(_log_odds, scores)) + SENTENCE_OFFSET
    return 1 / (1 + math.exp(-log_odds))


def words_to_retry(words: Sequence[str], scores: Sequence[float]) -> list[str]:
    """The words that are worth another try, as given, once each and the least clear first."""
    _check_pairs(words, scores)
    unclear: dict[str, str] = {}
    for score, word in sorted(zip(scores, words, strict=True), key=lambda pair: pair[0]):
        if score < RETRY_BELOW:
            unclear.setdefault(word.strip(string.punctuation).casefold(), word)
    return [word for key, word in unclear.items() if key]


def _log_odds(score: float) -> float:
    score = min(max(score, _LEAST_DOUBT), 1 - _LEAST_DOUBT)
    return math.log(score / (1 - score))


def _check_pairs(words: Sequence[str], scores: Sequence[float]) -> None:
    if len(words) != len(scores):
        raise ValueError(f"expected one score for each of {len(words)} words, got {len(scores)}")
