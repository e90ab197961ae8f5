"""What the progress charts show of each report."""

from memory.base import Frozen
from memory.tags import Tag
from voice_server.review.report.schema import Level, Report


class ProgressPoint(Frozen):
    level: Level
    errors_per_100_words: dict[Tag, float]
    words: int
    minutes_spoken: float


def progress_point(report: Report) -> ProgressPoint:
    return ProgressPoint(
        level=report.level,
        errors_per_100_words={error.tag: error.per_100_words for error in report.errors},
        words=report.words,
        minutes_spoken=report.minutes_spoken,
    )
