"""A learner's level from their words, by linear models that bench/level.py fits to examiners."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean

from pydantic import TypeAdapter

from memory.base import Frozen
from voice_server.lesson.level.signals import (
    Word,
    advanced_share,
    is_connected_speech,
    read,
    signals,
)
from voice_server.lesson.word_lists import DATA

PARAMETERS = DATA / "level.json"
OVERALL = "overall"  # The estimate itself, as a signal to the aspects.
FEWEST_WORDS = 35
# The interviews stop at about C1, and hardly show rare words. So this part is set, not fitted.
_USUAL_ADVANCED_SHARE = 0.025
_LEVELS_PER_ADVANCED_SHARE = 18
_MOST_FOR_ADVANCED_WORDS = 1.5


class Linear(Frozen):
    intercept: float
    weights: dict[str, float]

    def __call__(self, values: Mapping[str, float]) -> float:
        return self.intercept + sum(self.weights.get(name, 0) * x for name, x in values.items())


class SpanModel(Frozen):
    """The models for stretches of speech of one length."""

    words: int
    overall: Linear
    aspects: dict[str, Linear]
    margin: float  # Four in five held-out estimates fell this close to the examiners'.


@dataclass(frozen=True, slots=True)
class Estimate:
    """Scores run from 1.0 (A1) to 6.0 (C2)."""

    score: float
    low: float  # The examiners' level lies between these two about four times in five.
    high: float
    aspects: dict[str, float]


@cache
def _shipped() -> list[SpanModel]:
    return TypeAdapter(list[SpanModel]).validate_json(PARAMETERS.read_bytes())


def spans(words: Sequence[Word], length: int) -> list[Sequence[Word]]:
    """Evenly spaced stretches of one length that cover all the words."""
    gaps = max(math.ceil(len(words) / length) - 1, 0)
    starts = (step * (len(words) - length) // max(gaps, 1) for step in range(gaps + 1))
    return [words[start : start + length] for start in starts]


def on_scale(score: float) -> float:
    return round(min(max(score, 1.0), 6.0), 2)


def estimate_level(turns: Sequence[str]) -> Estimate | None:
    """None when the learner's turns hold too little English of their own."""
    return estimate_from(read(turns), _shipped())


def estimate_from(words: Sequence[Word], models: Sequence[SpanModel]) -> Estimate | None:
    if len(words) < FEWEST_WORDS or not is_connected_speech(words):
        return None
    model = max((m for m in models if m.words <= len(words)), key=lambda m: m.words)
    stretches = spans(words, model.words)
    values = [signals(stretch) for stretch in stretches]
    overall = fmean(map(model.overall, values))

    beyond = max(fmean(map(advanced_share, stretches)) - _USUAL_ADVANCED_SHARE, 0)
    bonus = min(beyond * _LEVELS_PER_ADVANCED_SHARE, _MOST_FOR_ADVANCED_WORDS)
    bonus *= min(max(overall - 1.5, 0), 1)  # Rare words alone do not lift a beginner.

    score, margin = on_scale(overall + bonus), model.margin + bonus / 4
    known = [own | {OVERALL: score} for own in values]
    aspects = {name: fmean(map(linear, known)) for name, linear in model.aspects.items()}
    return Estimate(
        score=score,
        low=on_scale(score - margin),
        high=on_scale(score + margin),
        aspects={name: on_scale(aspect) for name, aspect in aspects.items()},
    )
