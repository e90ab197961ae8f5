"""The learner's profile. Validation enforces every bound, wherever a profile comes from."""

import json
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from memory.base import Frozen
from memory.diff import Kind, QuestionId
from memory.entries import Digest, Entry, Goal, Mark, OpenLoop, RecentTopic, Time, Weakness, Word
from memory.observations import PauseHabits, WordCard
from memory.tags import Tag

MAX_BYTES = 15_900
CAPS: dict[Kind, int] = {
    "goal": 5,
    "weakness": 5,
    "strength": 3,
    "interest": 8,
    "topic": 10,
    "open_loop": 5,
    "like": 8,
    "pet": 4,
    "family": 6,
    "school": 3,
    "work": 3,
    "word": 24,
}
LEVEL_CALLS = 7
ERROR_CALLS = 5
TAGS_PER_CALL = 8
KNOWN_CALLS = 32
UNDONE_CALLS = 8
FORGOTTEN_MARKS = 12
RETIRED_MARKS = 8

Cefr = Literal["A1", "A2", "B1", "B2", "C1", "C2"]
CEFR: tuple[Cefr, ...] = ("A1", "A2", "B1", "B2", "C1", "C2")
Score = Annotated[float, Field(ge=1, le=6)]
Cadence = Literal["immediate", "end-of-turn", "summary-only"]
Pace = Literal["slow", "normal", "fast"]
Register = Literal["direct", "warm", "playful"]
Preference = Literal["wants_correction", "preferred_pace", "emotional_register", "more_time"]


def json_size(model: Frozen) -> int:
    """Bytes in the longest usual form of JSON: spaced, and with all but ASCII escaped."""
    return len(json.dumps(model.model_dump(mode="json")))


class LevelSample(Frozen):
    call: Digest
    at: Time
    speaking: Score | None = None
    listening: Score | None = None
    writing: Score | None = None


class Level(Frozen):
    speaking: Cefr | None = None
    listening: Cefr | None = None
    writing: Cefr | None = None
    score: Score | None = None  # Speaking, from 1.0 (A1) to 6.0 (C2).
    declared: Cefr | None = None  # The learner's own guess, used until a call is measured.


class ErrorSample(Frozen):
    call: Digest
    at: Time
    words: int = Field(ge=0, le=100_000)
    # A count of 0 means that the form was used, unprompted, and always correctly.
    errors: dict[Tag, Annotated[int, Field(ge=0, le=999)]] = Field(max_length=TAGS_PER_CALL)
    # Where it differs from the count: the errors probably made, seen or not.
    likely: dict[Tag, Annotated[float, Field(ge=0, le=999)]] = Field(
        default_factory=dict, max_length=TAGS_PER_CALL
    )

    def likely_errors(self, tag: Tag) -> float:
        return self.likely.get(tag, self.errors.get(tag, 0))

    def without(self, tag: str) -> Self:
        return self.model_copy(
            update={
                "errors": {other: n for other, n in self.errors.items() if other != tag},
                "likely": {other: n for other, n in self.likely.items() if other != tag},
            }
        )


class StyleSignals(Frozen):
    wants_correction: Cadence = "end-of-turn"
    preferred_pace: Pace = "normal"
    emotional_register: Register = "warm"
    more_time: bool = False  # "Give me more time to think."
    chosen_at: dict[Preference, Time] = Field(default_factory=dict)  # Defaults have no time.


class PersonalFacts(Frozen):
    likes: tuple[Entry, ...] = Field(default=(), max_length=CAPS["like"])
    pets: tuple[Entry, ...] = Field(default=(), max_length=CAPS["pet"])
    family: tuple[Entry, ...] = Field(default=(), max_length=CAPS["family"])
    school: tuple[Entry, ...] = Field(default=(), max_length=CAPS["school"])
    work: tuple[Entry, ...] = Field(default=(), max_length=CAPS["work"])


class Ledger(Frozen):
    """The merge's own bookkeeping. It holds none of the learner's words."""

    merged: tuple[Digest, ...] = Field(default=(), max_length=KNOWN_CALLS)
    undone: tuple[Time, ...] = Field(default=(), max_length=UNDONE_CALLS)  # When each ended.
    previous_session_at: Time | None = None
    levels: tuple[LevelSample, ...] = Field(default=(), max_length=LEVEL_CALLS)
    errors: tuple[ErrorSample, ...] = Field(default=(), max_length=ERROR_CALLS)
    retired: tuple[Mark, ...] = Field(default=(), max_length=RETIRED_MARKS)
    forgotten: tuple[Mark, ...] = Field(default=(), max_length=FORGOTTEN_MARKS)
    sealed_at: Time | None = None  # A mark this old was dropped, so older calls may add nothing.


class Profile(Frozen):
    """`Profile()` is a new learner. Lists run from the newest; weaknesses from the commonest."""

    version: Literal[1] = 1
    goals: tuple[Goal, ...] = Field(default=(), max_length=CAPS["goal"])
    level: Level = Level()
    weaknesses: tuple[Weakness, ...] = Field(default=(), max_length=CAPS["weakness"])
    strengths: tuple[Entry, ...] = Field(default=(), max_length=CAPS["strength"])
    interests: tuple[Entry, ...] = Field(default=(), max_length=CAPS["interest"])
    recent_topics: tuple[RecentTopic, ...] = Field(default=(), max_length=CAPS["topic"])
    style_signals: StyleSignals = StyleSignals()
    open_loops: tuple[OpenLoop, ...] = Field(default=(), max_length=CAPS["open_loop"])
    personal_facts: PersonalFacts = PersonalFacts()
    words_practiced: tuple[Word, ...] = Field(default=(), max_length=CAPS["word"])
    pauses: PauseHabits = PauseHabits()
    onboarded: tuple[QuestionId, ...] = Field(default=(), max_length=3)  # Answered or skipped.
    last_session_at: Time | None = None
    session_count: int = Field(default=0, ge=0, le=10**9)
    ledger: Ledger = Ledger()

    @model_validator(mode="after")
    def _is_small(self) -> Self:
        if self.size() > MAX_BYTES:
            raise ValueError(f"a profile must be at most {MAX_BYTES} bytes of JSON")
        return self

    def size(self) -> int:
        return json_size(self)

    def lists(self) -> dict[Kind, tuple[Entry, ...]]:
        facts = self.personal_facts
        return {
            "goal": self.goals,
            "open_loop": self.open_loops,
            "pet": facts.pets,
            "family": facts.family,
            "work": facts.work,
            "school": facts.school,
            "interest": self.interests,
            "like": facts.likes,
            "weakness": self.weaknesses,
            "strength": self.strengths,
            "topic": self.recent_topics,
            "word": self.words_practiced,
        }

    def word_cards(self) -> list[WordCard]:
        return [card for word in self.words_practiced if (card := word.card)]

    def public(self) -> dict[str, Any]:
        """The profile as JSON for clients: everything but the ledger."""
        return self.model_dump(mode="json", exclude={"ledger"})
