"""A level estimate as a range on an exam's own scale. It is a guide, never a test result."""

import numpy as np

from memory.base import Frozen
from memory.measures import cefr
from voice_server.lesson.level.estimate import Estimate

_SCORES = (1, 2, 3, 4, 5, 6)
_SCALES = {  # The middle of the bands that go with each CEFR level.
    "ielts": (2.0, 3.25, 4.5, 6.0, 7.5, 8.75),
    "toefl": (1.25, 2.25, 3.25, 4.25, 5.25, 6.0),
}


class Band(Frozen):
    scale: str  # "ielts", "toefl" or "cefr".
    low: str
    high: str


def indicative_band(estimate: Estimate, rehearsal: str) -> Band:
    """A rehearsal whose name holds no exam's gets a CEFR range."""
    for scale, bands in _SCALES.items():
        if scale in rehearsal.lower():
            low, high = np.interp((estimate.low, estimate.high), _SCORES, bands)
            return Band(scale=scale, low=_to_half(low), high=_to_half(high))
    return Band(scale="cefr", low=cefr(estimate.low), high=cefr(estimate.high))


def _to_half(band: float) -> str:
    return f"{round(band * 2) / 2:.1f}"
