"""The pool of topics, read from the files that a teacher writes."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, ValidationError, model_validator

from memory.base import Frozen
from memory.diff import Change
from memory.entries import OpenLoop, Value
from memory.profile import Cefr, Profile
from memory.tags import Tag
from memory.text import clean, stems
from memory.transcript import Turn

PRACTICE_WORDS = 8  # Fewer words than this are a hang-up, not practice.
LOOP_PREFIX = "loop-"

Text = Annotated[str, Field(min_length=1, max_length=200)]


class BadTopics(ValueError):
    """A topic file cannot be used. The message names the file, the topic and the field."""


class Topic(Frozen):
    model_config = ConfigDict(extra="forbid")

    id: str = Field(pattern=r"^[a-z0-9][a-z0-9-]{0,63}$")
    title: Value
    goals: tuple[Text, ...] = ()  # The first is what the topic is mainly for.
    interests: tuple[Text, ...] = ()
    tags: tuple[Tag, ...] = ()
    levels: tuple[Cefr, Cefr] = ("A1", "C2")
    audience: Literal["adult", "child", "all"] = "adult"
    serious: bool = False
    questions: tuple[Text, ...] = ()
    rehearsal: Text | None = None

    @model_validator(mode="after")
    def _can_be_taught(self) -> Self:
        if self.levels[0] > self.levels[1]:
            raise ValueError("levels: give the lowest first")
        if not self.questions and not self.rehearsal:
            raise ValueError("questions: give at least one, or name a rehearsal")
        if self.id.startswith(LOOP_PREFIX):
            raise ValueError(f"id: {LOOP_PREFIX} is kept for open loops")
        return self

    def suits(self, *, minor: bool) -> bool:
        return self.audience in ("all", "child" if minor else "adult")

    @cached_property
    def goal_stems(self) -> tuple[frozenset[str], ...]:
        return tuple(filter(None, map(stems, self.goals)))

    @cached_property
    def interest_stems(self) -> tuple[frozenset[str], ...]:
        return tuple(filter(None, map(stems, self.interests)))


Pool = Mapping[str, Topic]


def parse_topics(files: Mapping[str, str]) -> dict[str, Topic]:
    """The topics by id, from the text of each TOML file by its name."""
    pool: dict[str, Topic] = {}
    for name, text in files.items():
        for number, table in enumerate(_tables(name, text), start=1):
            where = f"{name}, topic {table.get('id', number)}"
            try:
                topic = Topic.model_validate(table)
            except ValidationError as error:
                problem = error.errors()[0]
                field = "".join(f"{part}: " for part in problem["loc"][:1])
                message = problem["msg"].removeprefix("Value error, ")
                raise BadTopics(f"{where}: {field}{message}") from None
            if topic.id in pool:
                raise BadTopics(f"{where}: id: another topic has it already")
            pool[topic.id] = topic
    return pool


def _tables(name: str, text: str) -> list[dict[str, Any]]:
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise BadTopics(f"{name}: {error}") from None
    tables = document.pop("topic", [])
    if document or not isinstance(tables, list) or not all(isinstance(t, dict) for t in tables):
        raise BadTopics(f"{name}: every topic must start with a line that says [[topic]]")
    return tables


def find_card(
    profile: Profile, pool: Pool, card_id: str, *, minor: bool
) -> Topic | OpenLoop | None:
    """What a card's id or title stands for, if this learner may have it."""
    if topic := pool.get(card_id):
        return topic if topic.suits(minor=minor) else None
    for loop in profile.open_loops:
        if LOOP_PREFIX + loop.id == card_id or is_titled(loop, card_id):
            return loop
    return next((t for t in pool.values() if t.suits(minor=minor) and is_titled(t, card_id)), None)


def title_of(card: Topic | OpenLoop) -> str:
    return card.title if isinstance(card, Topic) else card.value


def is_titled(card: Topic | OpenLoop, text: str) -> bool:
    return title_of(card).casefold() == clean(text).casefold()


def practised(
    card: Topic | OpenLoop, turns: Sequence[Turn], summary: str | None = None
) -> tuple[Change, ...]:
    """What the turns spent within a card add to a diff: the topic, and a loop's closing."""
    spoken = sum(len(turn.text.split()) for turn in turns if turn.role == "learner")
    title = title_of(card)
    topic = Change(op="add", kind="topic", value=title, context=summary)
    if isinstance(card, OpenLoop) and spoken >= PRACTICE_WORDS:
        return topic, Change(op="resolve", kind="open_loop", value=title)
    return (topic,) if spoken and isinstance(card, Topic) else ()
