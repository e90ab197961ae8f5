"""What a review may change: the model's proposals, and the checked diff that is merged."""

from datetime import date
from typing import Literal

from pydantic import AwareDatetime

from memory.base import Frozen
from memory.observations import Observations

Op = Literal["add", "reinforce", "correct", "resolve", "forget"]
Kind = Literal[
    "goal",
    "interest",
    "like",
    "pet",
    "family",
    "school",
    "work",
    "open_loop",
    "weakness",
    "strength",
    "word",
    "topic",
    "wants_correction",
    "preferred_pace",
    "emotional_register",
]
QuestionId = Literal["goal", "level", "register"]


class Proposal(Frozen):
    """One of a model's `extracted_memory_facts`. Nothing in it is trusted yet."""

    op: Op
    kind: Kind
    value: str
    evidence: str = ""
    when: str | None = None
    replaces: str | None = None
    context: str | None = None
    confidence: float | None = None


class Change(Frozen):
    """A proposal that the learner's own words bear out. The evidence is not kept."""

    op: Op
    kind: Kind
    value: str
    replaces: str | None = None
    context: str | None = None
    deadline: date | None = None
    confidence: float = 0.9
    another: bool = False  # "I also have a dog named Max": a second one, not a new name.


class Answer(Frozen):
    """An onboarding question that was answered aloud."""

    question: QuestionId
    option: str  # An option's id, or "skip".


class Diff(Frozen):
    session_id: str
    at: AwareDatetime  # The call's end.
    changes: tuple[Change, ...] = ()
    observations: Observations = Observations()
    answers: tuple[Answer, ...] = ()
