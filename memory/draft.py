"""A profile while it is being changed. `finish` is the one way back, and applies every cap."""

import hashlib
from datetime import datetime
from functools import partial
from itertools import count
from typing import Any

from memory.diff import Kind
from memory.entries import Entry, Goal, Mark, OpenLoop, RecentTopic, Weakness, Word
from memory.profile import (
    CAPS,
    FORGOTTEN_MARKS,
    MAX_BYTES,
    RETIRED_MARKS,
    Ledger,
    PersonalFacts,
    Profile,
    json_size,
)

_TYPES: dict[Kind, type[Entry]] = {
    "goal": Goal,
    "weakness": Weakness,
    "topic": RecentTopic,
    "open_loop": OpenLoop,
    "word": Word,
}
# When the bytes run out first, lists are cut back to these lengths: trivia before the rest.
_FLOORS: tuple[dict[Kind, int], ...] = (
    {"word": 12, "like": 4, "interest": 4, "strength": 2},
    {"word": 6, "topic": 4, "like": 2, "interest": 2, "strength": 1, "family": 3},
    dict.fromkeys(CAPS, 1),
    {kind: 0 for kind in CAPS if kind != "goal"},
)


def entry_type(kind: Kind) -> type[Entry]:
    return _TYPES.get(kind, Entry)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


class Draft:
    def __init__(self, profile: Profile) -> None:
        self.lists = {kind: list(entries) for kind, entries in profile.lists().items()}
        self.fields: dict[str, Any] = dict(profile)
        self.ledger: dict[str, Any] = dict(profile.ledger)
        self.style = profile.style_signals
        self.level = profile.level
        self.retired = list(profile.ledger.retired)
        self.forgotten = list(profile.ledger.forgotten)
        self.first_ids = {entry.id for entries in self.lists.values() for entry in entries}
        self._ids = set(self.first_ids)

    def new_entry(
        self, kind: Kind, value: str, session_id: str | None, at: datetime, **fields: object
    ) -> Entry:
        # An id outlives its value, so it is not made from it.
        ids = (digest(f"{session_id} {at.timestamp()} {n}") for n in count(len(self._ids)))
        entry_id = next(candidate for candidate in ids if candidate not in self._ids)
        self._ids.add(entry_id)
        return entry_type(kind).model_validate(
            {"id": entry_id, "value": value, "session_id": session_id, "learned_at": at, **fields}
        )

    def find(self, entry_id: str) -> tuple[Kind, Entry] | None:
        pairs = ((kind, entry) for kind, entries in self.lists.items() for entry in entries)
        return next((pair for pair in pairs if pair[1].id == entry_id), None)

    def put(self, kind: Kind, entry: Entry) -> None:
        self.remove(kind, entry.id)
        self.lists[kind].append(entry)

    def remove(self, kind: Kind, entry_id: str) -> None:
        self.lists[kind] = [entry for entry in self.lists[kind] if entry.id != entry_id]

    def finish(self) -> Profile:
        last_call = self.fields["last_session_at"]
        for kind, entries in self.lists.items():
            entries.sort(key=partial(_order, kind, last_call))
            entries[:] = _within_cap(kind, entries)
        ledger = self._ledger()
        excess = Profile.model_construct(**self._assemble(ledger)).size() - MAX_BYTES
        for floors in _FLOORS:
            while excess > 0 and (kind_to_cut := self._longest_above(floors)):
                excess -= json_size(self.lists[kind_to_cut].pop())
        return Profile.model_validate(self._assemble(ledger))

    def _longest_above(self, floors: dict[Kind, int]) -> Kind | None:
        above = [kind for kind, floor in floors.items() if len(self.lists[kind]) > floor]
        return max(above, key=lambda kind: len(self.lists[kind]) - floors[kind], default=None)

    def _ledger(self) -> Ledger:
        forgotten = _newest_first(self.forgotten)
        lost = [mark.at for mark in forgotten[FORGOTTEN_MARKS:]]
        return Ledger.model_validate(
            {
                **self.ledger,
                "retired": _newest_first(self.retired)[:RETIRED_MARKS],
                "forgotten": forgotten[:FORGOTTEN_MARKS],
                "sealed_at": max(filter(None, [self.ledger["sealed_at"], *lost]), default=None),
            }
        )

    def _assemble(self, ledger: Ledger) -> dict[str, Any]:
        lists = {kind: tuple(entries) for kind, entries in self.lists.items()}
        return {
            **self.fields,
            "goals": lists["goal"],
            "level": self.level,
            "weaknesses": lists["weakness"],
            "strengths": lists["strength"],
            "interests": lists["interest"],
            "recent_topics": lists["topic"],
            "style_signals": self.style,
            "open_loops": lists["open_loop"],
            "personal_facts": PersonalFacts(
                likes=lists["like"],
                pets=lists["pet"],
                family=lists["family"],
                school=lists["school"],
                work=lists["work"],
            ),
            "words_practiced": lists["word"],
            "ledger": ledger,
        }


def _order(kind: Kind, last_call: datetime | None, entry: Entry) -> tuple[float, float, str]:
    """A list's order, which is also the order in which its entries deserve to stay."""
    weight = 0.0
    if isinstance(entry, Weakness):
        weight = entry.rate
    elif isinstance(entry, Goal) and entry.deadline:
        weight = 1 if last_call is None or entry.deadline >= last_call.date() else -1
    elif kind == "work" and entry.additional:
        weight = -1
    return -weight, -entry.confirmed_at.timestamp(), entry.value


def _within_cap(kind: Kind, entries: list[Entry]) -> list[Entry]:
    """One chatty call cannot push out all that keeps coming up."""
    is_personal = kind in ("like", "interest", "pet", "family")
    settled = [entry for entry in entries if is_personal and entry.repeated_at][: CAPS[kind] // 2]
    staying = sorted(entries, key=lambda entry: entry not in settled)[: CAPS[kind]]
    return [entry for entry in entries if entry in staying]


def _newest_first(marks: list[Mark]) -> list[Mark]:
    return sorted(dict.fromkeys(marks), key=lambda mark: (mark.at, mark.terms), reverse=True)
