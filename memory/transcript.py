"""What was said in a call. It lives until the call's review commits."""

from typing import Literal

from memory.base import Frozen

Role = Literal["learner", "tutor"]

# Keys of `Turn.notes` that are read outside the lesson.
TYPED = "typed"  # The turn was written, not transcribed.
DISCLOSURE = "disclosure"  # Its kind.
EXCERPT = "excerpt"  # The few words of a disclosure that an alert quotes.
ONBOARDING = "onboarding"  # On a tutor's turn: the id of the question that was asked.
REQUEST = "request"  # What the learner asked of the tutor.
FORGET = "forget"  # The request that keeps a transcript from being retained.


class Speech(Frozen):
    """What the audio of a learner's turn showed. The audio itself is never kept."""

    seconds: float  # From the first sound of the turn to the last.
    pauses: tuple[float, ...] = ()  # Each silence inside the turn, in seconds.
    confidence: float | None = None  # The recogniser's, from 0 to 1, where it gives one.
    word_scores: tuple[float, ...] = ()  # 0 to 1 for each word of a repeat-after-me sentence.


class Turn(Frozen):
    role: Role
    text: str  # For the tutor, only what the learner heard.
    speech: Speech | None = None  # None for a typed turn.
    interrupted: bool = False
    in_role: bool = False  # Said in a role play or a drill, so never a fact about the learner.
    private: bool = False  # A safety disclosure or its answer: no model and no memory sees it.
    notes: dict[str, str] = {}  # The lesson's own marks, such as the question that was asked.
