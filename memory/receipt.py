"""The record of what one call did to a profile."""

from datetime import date
from typing import Any

from memory.base import Frozen
from memory.diff import Kind, Op, QuestionId
from memory.draft import entry_type
from memory.entries import Entry, Time
from memory.observations import PauseHabits
from memory.profile import Cefr, Profile, StyleSignals


class Remembered(Frozen):
    """A change that was really made, as a report shows it."""

    op: Op
    kind: Kind
    value: str  # Empty for what was forgotten.
    id: str | None = None  # None for a preference.
    replaces: str | None = None
    deadline: date | None = None


class Step(Frozen):
    """One entry, as JSON, before and after the call. None: it was not in the profile."""

    kind: Kind
    id: str
    before: dict[str, Any] | None
    after: dict[str, Any] | None

    def entries(self) -> tuple[Entry | None, Entry | None]:
        read = entry_type(self.kind).model_validate
        return read(self.before) if self.before else None, read(self.after) if self.after else None


class Receipt(Frozen):
    session_id: str
    at: Time
    steps: tuple[Step, ...] = ()
    style_before: StyleSignals = StyleSignals()
    pauses: tuple[PauseHabits, PauseHabits] | None = None  # Before and after.
    answered: tuple[QuestionId, ...] = ()
    declared: Cefr | None = None


def steps_between(before: Profile, after: Profile) -> tuple[Step, ...]:
    steps = []
    for (kind, old_list), new_list in zip(
        before.lists().items(), after.lists().values(), strict=True
    ):
        old, new = ({entry.id: entry for entry in entries} for entries in (old_list, new_list))
        steps += [
            Step(kind=kind, id=key, before=as_json(old.get(key)), after=as_json(new.get(key)))
            for key in new | old
            if old.get(key) != new.get(key)
        ]
    return tuple(steps)


def as_json(entry: Entry | None) -> dict[str, Any] | None:
    return entry.model_dump(mode="json") if entry else None
