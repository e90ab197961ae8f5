"""Turns the network's tags into the runs of words that may hold a fact."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from voice_server.review.extraction.reader.encoding import SLOTS, Slot

# A faint span costs only a check. Its bold part is offered too, since the edges are least sure.
STRENGTHS = (0.1, 0.5)
LEAST_SHARE = 0.2  # A slot with this much of the vote is offered, even if another has more.


@dataclass(frozen=True)
class Span:
    slot: Slot
    line: int  # In the script.
    start: int
    stop: int
    strength: float  # How sure the network is of exactly these words, from 0 to 1.

    def overlaps(self, other: "Span") -> bool:
        return self.line == other.line and self.start < other.stop and other.start < self.stop


def spans_in(line: int, chances: NDArray[np.float32]) -> list[Span]:
    """`chances` has a row for each of the line's words, and a column for each tag."""
    first, later = chances[:, 1::2], chances[:, 2::2]
    inside, goes_on = 1 - chances[:, 0], np.append(later.sum(1), 0)
    begins = first.sum(1) > goes_on[:-1]
    runs = {run for least in STRENGTHS for run in _runs(inside >= least, begins)}
    spans = []
    for start, stop in sorted(runs):
        whole = inside[start:stop].min() * (1 - goes_on[start]) * (1 - goes_on[stop])
        votes = (first + later)[start:stop].sum(0)
        shares = votes / votes.sum()
        spans += [
            Span(slot, line, start, stop, float(whole * share))
            for slot, share in zip(SLOTS, shares, strict=True)
            if share >= LEAST_SHARE
        ]
    return spans


def _runs(is_inside: NDArray[np.bool_], begins: NDArray[np.bool_]) -> Iterator[tuple[int, int]]:
    number = np.cumsum(begins | ~is_inside)
    for _, run in groupby(map(int, np.flatnonzero(is_inside)), number.__getitem__):
        words = list(run)
        yield words[0], words[-1] + 1
