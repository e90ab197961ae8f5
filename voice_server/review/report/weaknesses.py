"""Rank kinds of error by how often they probably occur, not by how easy they are to find."""

from functools import cache

from pydantic import TypeAdapter

from memory.observations import TagCount
from memory.tags import Tag
from voice_server.lesson.word_lists import DATA
from voice_server.review.report.errors import Tally

WEIGHTS = DATA / "error-weights.json"  # Fitted by bench/grammar.py.
MOST_WEAKNESSES = 3
_ERROR_PRONE = 5  # With this many errors in a call, even an unsure one is probably real.
Signals = tuple[float, float, float]


@cache
def _weights() -> dict[Tag, Signals]:
    return TypeAdapter(dict[Tag, Signals]).validate_json(WEIGHTS.read_bytes())


def signals(counted: Tally, tag: Tag) -> Signals:
    """Sure errors, unsure errors, and hundreds of words, which hide the errors that we miss."""
    found = [sighting.error for sighting in counted.sightings if sighting.error.tag == tag]
    sure = sum(error.sure for error in found)
    return sure, len(found) - sure, counted.words / 100


def likely_errors(counted: Tally, tag: Tag) -> float:
    """A kind that is too rare in the corpus to fit counts as it was found."""
    weights = _weights().get(tag, (1, 0.5, 0))
    return sum(w * x for w, x in zip(weights, signals(counted, tag), strict=True))


def top_weaknesses(counted: Tally) -> tuple[Tag, ...]:
    """Only kinds that were seen: what learners usually get wrong is no evidence on this one."""
    seen = list(counted.errors)
    if counted.errors.total() >= _ERROR_PRONE:
        seen = list(dict.fromkeys(sighting.error.tag for sighting in counted.sightings))
    ranked = sorted(seen, key=lambda tag: likely_errors(counted, tag), reverse=True)
    return tuple(ranked[:MOST_WEAKNESSES])


def tag_counts(counted: Tally) -> dict[Tag, TagCount]:
    """What the profile opens, closes and ranks its weaknesses by."""
    return {
        tag: TagCount(
            errors=counted.errors[tag],
            correct=counted.correct[tag],
            likely=likely_errors(counted, tag),
        )
        for tag in counted.errors + counted.correct
    }
