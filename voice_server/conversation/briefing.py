"""Everything that a call needs from the profile, read once at its start."""

from typing import Annotated

from pydantic import Field

from memory.base import Frozen
from memory.diff import Kind
from memory.observations import PauseHabits
from memory.profile import Register
from voice_server.lesson.plan import Plan

Short = Annotated[str, Field(max_length=200)]


class Fact(Frozen):
    """Something that the learner may ask the tutor to recall."""

    kind: Kind
    value: Short
    when: Short | None = None
    is_ahead: bool = False  # Its date is still to come.


class Briefing(Frozen):
    name: Short
    slice: str = Field(max_length=4000)
    facts: tuple[Fact, ...] = Field(max_length=64)
    last_topic: Short | None  # Of the last call, unless its review is still to come.
    plan: Plan
    opener: tuple[Annotated[str, Field(max_length=600)], ...] = Field(max_length=2)
    tone: Register
    pauses: PauseHabits
    more_time: bool
    card: Short | None  # The id of the topic card, unless the topic is free text.
    title: Short

    @property
    def minor(self) -> bool:
        return self.plan.minor
