"""The entries of a profile's lists, and the bounded types that they are made of."""

from datetime import UTC, date, datetime
from typing import Annotated, Self

from pydantic import AfterValidator, AwareDatetime, Field, computed_field

from memory.base import Frozen
from memory.observations import WordCard
from memory.tags import Tag
from memory.text import clean, fits

VALUE_BYTES = 96
NOTE_BYTES = 80
MARK_TERMS = 8


def _line(limit: int) -> AfterValidator:
    def check(text: str) -> str:
        if not fits(text, limit):
            raise ValueError(f"must be at most {limit} bytes of UTF-8")
        if text != clean(text):
            raise ValueError("must be one trimmed line of printable text, in NFC")
        return text

    return AfterValidator(check)


def _is_unset(value: object) -> bool:
    return value is None or value is False


Value = Annotated[str, Field(min_length=1), _line(VALUE_BYTES)]
Note = Annotated[str, _line(NOTE_BYTES)]
Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{8}$")]
Time = Annotated[AwareDatetime, AfterValidator(lambda time: time.astimezone(UTC))]
OMIT_UNSET = Field(exclude_if=_is_unset)  # Most entries never need these, and bytes are counted.


class Entry(Frozen):
    id: Digest
    value: Value
    session_id: Annotated[str, _line(64)] | None  # None: entered by hand.
    learned_at: Time
    repeated_at: Annotated[Time | None, OMIT_UNSET] = None
    fixed_at: Annotated[Time | None, OMIT_UNSET] = None
    one_of_several: Annotated[bool, OMIT_UNSET] = False  # Said together with one of its sort.
    additional: Annotated[bool, OMIT_UNSET] = False  # "I also work as…": it replaces nothing.

    @property
    def confirmed_at(self) -> datetime:
        """When the learner last stood behind it."""
        return max(filter(None, (self.learned_at, self.repeated_at, self.fixed_at)))

    def but(self, **changes: object) -> Self:
        return self.model_validate({**dict(self), **changes})


class Goal(Entry):
    deadline: date | None = None
    dated_at: Annotated[Time | None, OMIT_UNSET] = None  # When the deadline was given.
    confidence: float = Field(default=0.9, ge=0, le=1)


class Weakness(Entry):
    value: Tag
    rate: float = Field(default=0, ge=0, le=100)  # Likely errors per 100 words, in recent calls.


class RecentTopic(Entry):
    summary: Note = ""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def at(self) -> datetime:
        return self.confirmed_at


class OpenLoop(Entry):
    context: Note = ""


class Word(Entry):
    stability: Annotated[float | None, Field(allow_inf_nan=False), OMIT_UNSET] = None
    difficulty: Annotated[float | None, Field(allow_inf_nan=False), OMIT_UNSET] = None
    reviewed_at: Annotated[Time | None, OMIT_UNSET] = None
    due: Annotated[Time | None, OMIT_UNSET] = None

    @property
    def card(self) -> WordCard | None:
        """None for a word that the learner struggled with, until it is first scheduled."""
        if self.stability is None or self.difficulty is None:
            return None
        if self.reviewed_at is None or self.due is None:
            return None
        return WordCard(
            word=self.value,
            stability=self.stability,
            difficulty=self.difficulty,
            reviewed_at=self.reviewed_at,
            due=self.due,
        )


class Mark(Frozen):
    """All that remains of something removed: keyed hashes of its words, and a time."""

    at: Time
    terms: tuple[Digest, ...] = Field(max_length=MARK_TERMS)
    group: Digest
    name: Annotated[Digest | None, OMIT_UNSET] = None
    entry: Annotated[Digest | None, OMIT_UNSET] = None  # The id that it had.
