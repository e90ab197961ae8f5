"""What the turn-taker asks the call to do. Positions are samples since the call began."""

from dataclasses import dataclass

from memory.transcript import Speech


@dataclass(frozen=True)
class Transcribe:
    """Answer with `transcribed`. It outdates any earlier request with the same start."""

    request: int
    start: int
    end: int


@dataclass(frozen=True)
class Prepare:
    """Start the reply, unheard. `Discard` or `EndTurn` follows before the next one."""

    text: str
    continues: bool = False


@dataclass(frozen=True)
class Discard:
    """Drop the prepared reply."""


@dataclass(frozen=True)
class EndTurn:
    """Reply now. If `continues`, the text holds the previous turn too, and replaces it."""

    text: str
    speech: Speech
    start: int
    end: int
    continues: bool


@dataclass(frozen=True)
class Interrupt:
    """Stop the reply, whether or not it has begun to sound."""


@dataclass(frozen=True)
class Nudge:
    """Prompt a silent learner gently."""


@dataclass(frozen=True)
class Goodbye:
    """The prompt went unanswered: say goodbye and hang up."""


Action = Transcribe | Prepare | Discard | EndTurn | Interrupt | Nudge | Goodbye
