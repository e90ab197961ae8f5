"""What the tutor is to do in one turn."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto


@dataclass(frozen=True)
class Line:
    """Something to say. Its notes go on the tutor's turn if the learner hears it."""

    text: str
    notes: Mapping[str, str] = field(default_factory=dict)
    is_talk: bool = False  # Plain conversation, which the model sees in its history.

    def noting(self, **notes: str) -> "Line":
        return replace(self, notes={**self.notes, **notes})

    def as_talk(self) -> "Line":
        return replace(self, is_talk=True)


@dataclass(frozen=True)
class Floor:
    """How the learner's next turn is held: for a time, or to repeat some words."""

    think_s: float = 0
    speak_s: float | None = None
    words: tuple[str, ...] = ()


class ModelMayAsk(Enum):
    """When a good question from the model takes the place of the planned closing."""

    ALWAYS = auto()
    IF_IT_ASKS_FIRST = auto()  # Better its question now than a wait for a reaction.
    NEVER = auto()


@dataclass(frozen=True)
class Reaction:
    """The model's part, which comes first."""

    fallback: Line  # For when it says nothing that can be used.
    may_ask: ModelMayAsk = ModelMayAsk.NEVER
    is_answer: bool = False  # The learner asked something, so there is room to explain.
    must_say: frozenset[str] = frozenset()  # Stems without which the answer is wrong.
    may_invent: bool = False  # So nothing is spoken until its whole sentence has been checked.
    explains: str | None = None  # A word to explain, in place of a reaction.


@dataclass(frozen=True)
class Move:
    """Said in this order: reaction, remarks, closing."""

    reaction: Reaction | None = None
    remarks: tuple[Line, ...] = ()
    closing: tuple[Line, ...] = ()
    floor: Floor | None = None
    in_role: bool = False
    ends_call: bool = False

    def after(self, *remarks: Line) -> "Move":
        return replace(self, remarks=(*remarks, *self.remarks))
