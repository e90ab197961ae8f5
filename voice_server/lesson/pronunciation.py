"""What the word scores of a repeat-after-me sentence say. They give hints, not grades."""

from collections.abc import Sequence
from statistics import fmean

RETRY_BELOW = 0.3


def sentence_score(words: Sequence[str], scores: Sequence[float]) -> float:
    """How clearly the whole sentence was said, from 0 to 1."""
    return fmean(scores) if words else 0.0


def words_to_retry(words: Sequence[str], scores: Sequence[float]) -> list[str]:
    """The words that are worth another try, the least clear first."""
    ranked = sorted(zip(scores, words, strict=True))
    return list(dict.fromkeys(word for score, word in ranked if score < RETRY_BELOW))
