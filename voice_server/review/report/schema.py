"""What a report holds. Apart from the corrections' few words, its evidence is counts."""

from typing import Self

from pydantic import Field

from memory.base import Frozen
from memory.measures import cefr
from memory.profile import Cefr
from memory.receipt import Remembered
from memory.tags import Tag
from voice_server.lesson.level.bands import Band
from voice_server.lesson.level.estimate import Estimate


class Level(Frozen):
    """Scores run from 1.0 (A1) to 6.0 (C2). All null means "not assessed"."""

    cefr: Cefr | None = None
    score: float | None = None
    low: float | None = None  # The likely range, where it has been measured.
    high: float | None = None

    @classmethod
    def at(cls, score: float | None) -> Self:
        return cls() if score is None else cls(cefr=cefr(score), score=score)

    @classmethod
    def of(cls, estimate: Estimate | None) -> Self:
        if estimate is None:
            return cls()
        score = estimate.score
        return cls(cefr=cefr(score), score=score, low=estimate.low, high=estimate.high)


class Skills(Frozen):
    speaking: Level = Level()
    listening: Level = Level()
    writing: Level = Level()


class Criterion(Frozen):
    rating: str = "not assessed"  # Or a CEFR level.
    counts: dict[str, int | float] = Field(default_factory=dict)

    @classmethod
    def at(cls, score: float | None, **counts: float) -> Self:
        return cls(counts=counts) if score is None else cls(rating=cefr(score), counts=counts)


class ErrorCount(Frozen):
    tag: Tag
    count: int
    per_100_words: float


class Correction(Frozen):
    said: str
    better: str
    tag: Tag


class Report(Frozen):
    level: Level = Level()
    skills: Skills = Skills()
    band: Band | None = None  # After a rehearsal.
    range: Criterion = Criterion()
    accuracy: Criterion = Criterion()
    fluency: Criterion = Criterion()
    interaction: Criterion = Criterion()
    coherence: Criterion = Criterion()
    pronunciation: float | None = None  # Of repeated sentences, from 0 to 1. It is a hint.
    errors: tuple[ErrorCount, ...] = ()  # The commonest first.
    corrections: tuple[Correction, ...] = ()
    weaknesses: tuple[Tag, ...] = ()  # This call's top three, allowing for errors that we miss.
    strengths: tuple[str, ...] = ()
    words: int = 0  # The learner's.
    talk_share: float | None = None  # The learner's share of all the words, from 0 to 1.
    minutes_spoken: float = 0
    remembered: tuple[Remembered, ...] = ()
