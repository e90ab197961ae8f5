"""Applies changes to the profile's lists. What was said last wins, whenever it is merged."""

from dataclasses import dataclass
from datetime import datetime

from memory import identity
from memory.diff import Change, Kind
from memory.draft import Draft
from memory.entries import NOTE_BYTES, Entry, Goal, Mark, OpenLoop, RecentTopic, Word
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
        if fuller := [old for old in known if _detail(old) > _detail(new)]:
            known = [max(fuller, key=lambda old: (old.confirmed_at, old.value))]
        if heir_of and not known:
            new = new.but(id=heir_of.id, one_of_several=heir_of.one_of_several)
        for old in known:
            self.draft.remove(kind, old.id)
            new = _combine(change, old, new)
        self.draft.put(kind, new)
        return new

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
            self.draft.ledger["errors"] = [
                sample.model_copy(update={"errors": _without(sample.errors, value)})
                for sample in self.draft.ledger["errors"]
            ]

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
        fields: dict[str, object] = {"one_of_several": change.another}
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


def settle(draft: Draft) -> None:
    """Of facts that contradict each other, keep the one said last, under the oldest one's id."""
    for kind, entries in draft.lists.items():
        slots: dict[str, list[Entry]] = {}
        for entry in entries:
            slot = identity.slot(kind, entry.value)
            if slot and not (entry.one_of_several and kind in ("pet", "family")):
                slots.setdefault(slot, []).append(entry)
        for rivals in slots.values():
            _keep_latest(draft, kind, rivals)


def _keep_latest(draft: Draft, kind: Kind, rivals: list[Entry]) -> None:
    latest = max(entry.confirmed_at for entry in rivals)
    winners = [entry for entry in rivals if entry.confirmed_at == latest]
    # "A nurse" and "at a clinic", said together, both stand when only one is said again.
    together_since = min((w.learned_at for w in winners if w.one_of_several), default=latest)
    losers = [
        entry
        for entry in rivals
        if entry.confirmed_at < (together_since if entry.one_of_several else latest)
    ]
    for entry in losers:
        draft.remove(kind, entry.id)
    if len(winners) > 1:
        for entry in winners:
            draft.put(kind, entry.but(one_of_several=True))
    elif losers and winners[0].id not in draft.first_ids:
        draft.remove(kind, winners[0].id)
        draft.put(kind, winners[0].but(id=losers[0].id))


def without_trace(kind: Kind, entry: Entry, mark: Mark, marker: Marker) -> Entry:
    """Blank a summary or context that speaks of something forgotten since."""
    note = NOTE_FIELDS.get(kind)
    if note and entry.confirmed_at <= mark.at and marker.is_mentioned(mark, getattr(entry, note)):
        return entry.but(**{note: ""})
    return entry


def _combine(change: Change, old: Entry, new: Entry) -> Entry:
    """One entry for two statements of one fact: the fuller wording and the latest details."""
    if old.fixed_at and new.confirmed_at <= old.fixed_at:
        return old
    kept = _better_worded(change, old, new)
    statements = [
        entry
        for entry in (old, new)
        # "A dog" does not confirm the dog's name.
        if identity.slot(change.kind, kept.value) is None or identity.slot(change.kind, entry.value)
    ]
    if change.op == "reinforce" and isinstance(old, Goal) and _is_over(old, new):
        statements = [old]  # Telling how an exam went does not make it a goal again.
    first = min(
        (entry for entry in (old, new) if _detail(entry) >= _detail(kept)),
        key=lambda entry: entry.learned_at,
    )
    last = max(entry.repeated_at or entry.learned_at for entry in statements)
    return old.but(
        value=kept.value,
        session_id=first.session_id,
        learned_at=first.learned_at,
        repeated_at=last if last > first.learned_at else None,
        one_of_several=old.one_of_several or new.one_of_several,
        **_latest_details(old, new),
    )


def _better_worded(change: Change, old: Entry, new: Entry) -> Entry:
    if (
        change.op == "correct"
        and _detail(new) >= _detail(old)
        and new.learned_at > old.confirmed_at
    ):
        return new if identity.terms(new.value) != identity.terms(old.value) else old
    if old.fixed_at and _detail(new) <= _detail(old):
        return old
    return max(old, new, key=lambda entry: (_detail(entry), len(entry.value), entry.value))


def _latest_details(old: Entry, new: Entry) -> dict[str, object]:
    earlier, later = sorted((old, new), key=lambda entry: entry.confirmed_at)
    match earlier, later:
        case Goal() as one, Goal() as other:
            dated = [(goal.dated_at, goal.deadline) for goal in (one, other) if goal.dated_at]
            dated_at, deadline = max(reversed(dated), key=lambda d: d[0], default=(None, None))
            confidence = max(one.confidence, other.confidence)
            return {"deadline": deadline, "dated_at": dated_at, "confidence": confidence}
        case OpenLoop() as one, OpenLoop() as other:
            return {"context": other.context or one.context}
        case RecentTopic(), RecentTopic() as other:
            return {"summary": other.summary}
    return {}


def _is_over(goal: Goal, mention: Entry) -> bool:
    has_new_date = isinstance(mention, Goal) and mention.deadline is not None
    return not has_new_date and bool(goal.deadline and goal.deadline < mention.learned_at.date())


def _detail(entry: Entry) -> int:
    return len(identity.terms(entry.value))


def _without(errors: dict[str, int], tag: str) -> dict[str, int]:
    return {other: count for other, count in errors.items() if other != tag}
