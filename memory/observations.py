"""What code, not a model, measured in one call. The merge folds it into the profile."""

from pydantic import AwareDatetime, Field

from memory.base import Frozen
from memory.tags import Tag


class PauseHabits(Frozen):
    """How a learner pauses inside a turn, so that their next call starts patient."""

    turns: int = Field(default=0, ge=0, le=1000)  # How much evidence the numbers rest on.
    longest_pause_s: float = Field(default=0, ge=0, le=30)  # The mean of each turn's longest.


class TagCount(Frozen):
    errors: int = 0
    correct: int = 0  # Unprompted right uses.
    likely: float | None = None  # The errors probably made, allowing for those that go unseen.


class WordCard(Frozen):
    """A word's place in the spaced schedule."""

    word: str
    stability: float
    difficulty: float
    reviewed_at: AwareDatetime
    due: AwareDatetime


class Observations(Frozen):
    """Levels run from 1.0 (A1) to 6.0 (C2), and are None on too little evidence."""

    learner_words: int = 0
    speaking: float | None = None
    listening: float | None = None
    writing: float | None = None
    tags: dict[Tag, TagCount] = Field(default_factory=dict)
    strengths: tuple[str, ...] = ()
    words: tuple[WordCard, ...] = ()
    pauses: PauseHabits | None = None
    more_time: bool | None = None  # The learner asked for more, or less, time to think.
