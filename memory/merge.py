"""Folds one call's diff into a profile."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from memory import measures, onboarding, style
from memory.diff import Change, Diff, Kind, Op
from memory.draft import Draft, digest
from memory.entries import VALUE_BYTES, Entry, Goal, Mark
from memory.facts import Facts
from memory.marks import Marker
from memory.profile import KNOWN_CALLS, Profile
from memory.receipt import Receipt, Remembered, Step, steps_between
from memory.scrub import Scrubber
from memory.tags import Tag
from memory.text import clean, fits, words

MAX_CHANGES = 100


@dataclass(frozen=True)
class Merged:
    profile: Profile
    remembered: tuple[Remembered, ...]
    receipt: Receipt
    forgotten: tuple[Mark, ...] = ()  # By this call: scrub earlier calls' records with them.


def merge(profile: Profile, diff: Diff, *, secret: bytes) -> Merged:
    """`secret` keys the hashes of what is forgotten, and must stay the same for a learner."""
    if digest(diff.session_id) in profile.ledger.merged:
        return Merged(profile, (), Receipt(session_id=diff.session_id, at=diff.at))
    diff = diff.model_copy(update={"changes": _usable(diff)})
    draft = Draft(profile)
    facts = Facts(draft, Marker(secret), diff.session_id, diff.at)
    _count_call(draft, diff)
    for answer in diff.answers:
        onboarding.record(facts, answer)
    _fold_observations(facts, diff)
    for change in sorted(diff.changes, key=_turn):
        if change.kind in style.CHOICES:
            style.choose(draft, change.kind, change.value, diff.at)
        elif change.kind != "weakness" or change.op == "forget":
            facts.apply(change)
    facts.finish_call()

    uncapped = {entry.id for entries in draft.lists.values() for entry in entries}
    merged = draft.finish()
    forgotten = tuple(mark for mark in draft.forgotten if mark not in profile.ledger.forgotten)
    receipt = _receipt(profile, merged, diff)
    remembered = [
        *filter(None, (_describe(step, uncapped, forgotten) for step in receipt.steps)),
        *_changed_preferences(profile, merged),
    ]
    scrubber = Scrubber(forgotten, ended_at=diff.at, secret=secret)
    return Merged(merged, scrubber.remembered(remembered), scrubber.receipt(receipt), forgotten)


def is_storable(value: str) -> bool:
    """An oversized value is left out whole: cut short, it might say something else."""
    return fits(value, VALUE_BYTES) and bool(words(value))


def _usable(diff: Diff) -> tuple[Change, ...]:
    cleaned = (c.model_copy(update={"value": clean(c.value)}) for c in diff.changes[:MAX_CHANGES])
    return tuple(filter(_is_valid, cleaned))


def _is_valid(change: Change) -> bool:
    if change.kind in style.CHOICES:
        return change.value in style.CHOICES[change.kind] and change.op not in ("resolve", "forget")
    if change.kind == "weakness":
        return change.value in list(Tag)
    return is_storable(change.value) or (change.op == "forget" and bool(words(change.value)))


def _turn(change: Change) -> tuple[bool, bool]:
    """What takes something away comes last, since the call will have named that thing as well."""
    closes_loop = (change.op, change.kind) == ("resolve", "open_loop")
    return change.op == "forget", closes_loop or change.op == "correct"


def _count_call(draft: Draft, diff: Diff) -> None:
    fields, ledger = draft.fields, draft.ledger
    fields["session_count"] += 1
    ledger["merged"] = (*ledger["merged"], digest(diff.session_id))[-KNOWN_CALLS:]
    ends = filter(None, (diff.at, fields["last_session_at"], ledger["previous_session_at"]))
    fields["last_session_at"], ledger["previous_session_at"], *_ = *sorted(ends, reverse=True), None


def _fold_observations(facts: Facts, diff: Diff) -> None:
    draft, observed = facts.draft, diff.observations
    measures.record_level(draft, diff)
    measures.record_errors(draft, diff, lambda tag: facts.is_forgotten("weakness", tag))
    draft.fields["pauses"] = measures.blend_pauses(draft.fields["pauses"], observed.pauses)
    if observed.more_time is not None:
        style.choose(draft, "more_time", observed.more_time, diff.at)
    for strength in filter(is_storable, map(clean, observed.strengths[:MAX_CHANGES])):
        facts.state(Change(op="add", kind="strength", value=strength))
    for card in observed.words[:MAX_CHANGES]:
        if is_storable(word := clean(card.word)) and math.isfinite(
            card.stability + card.difficulty
        ):
            facts.schedule(card.model_copy(update={"word": word}))


def _receipt(before: Profile, after: Profile, diff: Diff) -> Receipt:
    declared = after.level.declared
    return Receipt(
        session_id=diff.session_id,
        at=diff.at,
        steps=steps_between(before, after),
        style_before=before.style_signals,
        pauses=(before.pauses, after.pauses),
        answered=tuple(asked for asked in after.onboarded if asked not in before.onboarded),
        declared=declared if declared != before.level.declared else None,
    )


def _describe(step: Step, uncapped: set[str], forgotten: tuple[Mark, ...]) -> Remembered | None:
    kind = step.kind
    match step.entries():
        case None, Entry() as new:
            return _remembered("add", kind, new)
        case Entry() as old, None if step.id not in uncapped:
            if any(mark.entry == step.id for mark in forgotten):
                return Remembered(op="forget", kind=kind, value="", id=step.id)
            return _remembered("resolve", kind, old)
        case Entry() as old, Entry() as new if old.value != new.value:
            return _remembered("correct", kind, new, replaces=old.value)
        case Goal() as old, Goal() as new if old.deadline != new.deadline:
            return _remembered("correct", kind, new)
        case Entry() as old, Entry() as new if old.confirmed_at != new.confirmed_at:
            return _remembered("reinforce", kind, new)
    return None


def _remembered(op: Op, kind: Kind, entry: Entry, replaces: str | None = None) -> Remembered:
    deadline = entry.deadline if isinstance(entry, Goal) else None
    return Remembered(
        op=op, kind=kind, value=entry.value, id=entry.id, replaces=replaces, deadline=deadline
    )


def _changed_preferences(before: Profile, after: Profile) -> Iterator[Remembered]:
    old, new = before.style_signals, after.style_signals
    for kind in ("wants_correction", "preferred_pace", "emotional_register"):
        if old.chosen_at.get(kind) != new.chosen_at.get(kind):
            yield Remembered(op="add", kind=kind, value=getattr(new, kind))
