"""Applies changes to the profile's lists. What was said last wins, whenever it is merged."""

from dataclasses import dataclass, field
from datetime import datetime

from memory import identity
from memory.conflicts import combine, detail, settle
from memory.diff import Change, Kind
from memory.draft import Draft
from memory.entries import NOTE_BYTES, Entry, Mark, Word
from memory.marks import Marker
from memory.observations import WordCard
from memory.text import shorten

NOTE_FIELDS: dict[Kind, str] = {"topic": "summary", "open_loop": "context"}


@dataclass(frozen=True)
class Facts:
    """One call, or one edit, speaking to a draft at the time `at`."""

    draft: Draft
    marker: Marker
    session_id: str | None
    at: datetime
    _stated: dict[tuple[Kind, str], set[str]] = field(default_factory=dict)  # Ids, by slot.

    def apply(self, change: Change) -> None:
        match change.op:
            case "forget":
                self._forget_named(change.kind, change.replaces or change.value)
            case "resolve":
                self._resolve(change.kind, change.value)
            case "correct":
                self._correct(change)
            case "add" | "reinforce":
                self.state(change)

    def state(self, change: Change, heir_of: Entry | None = None) -> Entry | None:
        kind, value = change.kind, change.value
        if self._is_outdated(kind, value):
            return None
        new = self._entry(change)
        known = [old for old in self.draft.lists[kind] if identity.same(kind, old.value, value)]
        if fuller := [old for old in known if detail(old) > detail(new)]:
            known = [max(fuller, key=lambda old: (old.confirmed_at, old.value))]
        for old in known:
            self.draft.remove(kind, old.id)
            new = combine(change, old, new)
        if heir_of and new.id not in self.draft.first_ids:
            new = new.but(**heir_of.model_dump(include={"id", "one_of_several", "additional"}))
        self.draft.put(kind, new)
        if slot := identity.slot(kind, value):
            self._stated.setdefault((kind, slot), set()).add(new.id)
        return new

    def finish_call(self) -> None:
        """Two dogs named in one call are two dogs. Any other rival gives way to the latest."""
        for (kind, _), ids in self._stated.items():
            together = [entry for entry in self.draft.lists[kind] if entry.id in ids]
            for entry in together if len(together) > 1 else ():
                self.draft.put(kind, entry.but(one_of_several=True))
        settle(self.draft)

    def schedule(self, card: WordCard) -> None:
        word = self.state(Change(op="add", kind="word", value=card.word))
        if isinstance(word, Word) and (word.reviewed_at or card.reviewed_at) <= card.reviewed_at:
            self.draft.put("word", word.but(**card.model_dump(exclude={"word"})))

    def forget(self, kind: Kind, value: str, entry_id: str | None = None) -> None:
        mark = self.marker.mark(kind, value, self.at, entry_id)
        self.draft.forgotten.append(mark)
        for other, entries in self.draft.lists.items():
            self.draft.lists[other] = [
                without_trace(other, entry, mark, self.marker)
                for entry in entries
                if entry.id != entry_id
                and (
                    entry.confirmed_at > self.at
                    or not self.marker.is_copy(mark, other, entry.value)
                )
            ]
        if kind == "weakness":
            samples = self.draft.ledger["errors"]
            self.draft.ledger["errors"] = [sample.without(value) for sample in samples]

    def is_forgotten(self, kind: Kind, value: str) -> bool:
        sealed_at = self.draft.ledger["sealed_at"]
        return bool(sealed_at and self.at <= sealed_at) or any(
            self.at <= mark.at and self.marker.is_reworded(mark, kind, value)
            for mark in self.draft.forgotten
        )

    def _is_outdated(self, kind: Kind, value: str) -> bool:
        return self.is_forgotten(kind, value) or any(
            self.at < mark.at and self.marker.retires(mark, kind, value)
            for mark in self.draft.retired
        )

    def _entry(self, change: Change) -> Entry:
        fields: dict[str, object] = {"additional": change.another}
        if change.kind == "goal":
            fields["confidence"] = min(1.0, max(0.0, change.confidence))
            if change.deadline:
                fields |= {"deadline": change.deadline, "dated_at": self.at}
        if note := NOTE_FIELDS.get(change.kind):
            fields[note] = shorten(change.context or "", NOTE_BYTES)
        entry = self.draft.new_entry(change.kind, change.value, self.session_id, self.at, **fields)
        for mark in self.draft.forgotten:
            entry = without_trace(change.kind, entry, mark, self.marker)
        return entry

    def _correct(self, change: Change) -> None:
        kind, old = change.kind, change.replaces
        replaced: list[Entry] = []
        if old and not identity.terms(old) <= identity.terms(change.value):
            replaced = self._retire(kind, old, self.marker.mark(kind, old, self.at))
        self.state(change, heir_of=replaced[0] if replaced else None)

    def _resolve(self, kind: Kind, value: str) -> None:
        is_job = identity.slot(kind, value) == identity.JOB
        mark = self.marker.job_left(value, self.at) if is_job else None
        self._retire(kind, value, mark or self.marker.mark(kind, value, self.at))

    def _retire(self, kind: Kind, value: str, mark: Mark) -> list[Entry]:
        self.draft.retired.append(mark)
        ended = [
            entry
            for entry in self.draft.lists[kind]
            if (entry.confirmed_at < self.at and self.marker.retires(mark, kind, entry.value))
            or (entry.confirmed_at == self.at and identity.same(kind, entry.value, value))
        ]
        for entry in ended:
            self.draft.remove(kind, entry.id)
        return ended

    def _forget_named(self, kind: Kind, value: str) -> None:
        """Forget what a learner's loose words point at: "my dog" is "a dog named Bruno"."""
        mark = self.marker.mark(kind, value, self.at)
        meant = [
            (other, entry)
            for other, entries in self.draft.lists.items()
            for entry in entries
            if entry.confirmed_at <= self.at and self.marker.is_reworded(mark, other, entry.value)
        ]
        exact = [pair for pair in meant if self.marker.is_copy(mark, pair[0], pair[1].value)]
        if any(identity.group(other) == identity.group(kind) for other, _ in exact):
            meant = exact
        for other, entry in meant:
            self.forget(other, entry.value, entry.id)
        if not any(other == kind and entry.value == value for other, entry in meant):
            self.forget(kind, value)


def without_trace(kind: Kind, entry: Entry, mark: Mark, marker: Marker) -> Entry:
    """Blank a summary or context that speaks of something forgotten since."""
    note = NOTE_FIELDS.get(kind)
    if note and entry.confirmed_at <= mark.at and marker.is_mentioned(mark, getattr(entry, note)):
        return entry.but(**{note: ""})
    return entry
