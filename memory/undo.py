"""Takes back one call's diff, and leaves standing whatever was said or fixed after it."""

from memory import identity, measures
from memory.conflicts import settle
from memory.draft import Draft, digest
from memory.entries import Entry, Goal
from memory.marks import Marker
from memory.profile import UNDONE_CALLS, Profile, StyleSignals
from memory.receipt import Receipt, Step
from memory.scrub import Scrubber
from memory.style import PREFERENCES
from memory.tags import Tag


def undo(profile: Profile, receipt: Receipt, *, secret: bytes) -> Profile:
    """The call still counts as a call, and what it forgot stays forgotten."""
    draft = Draft(profile)
    earlier = [at for at in profile.ledger.undone if at != receipt.at]
    draft.ledger["undone"] = [*earlier, receipt.at][-UNDONE_CALLS:]
    draft.retired = [mark for mark in draft.retired if mark.at != receipt.at]
    scrubber = Scrubber(profile.ledger.forgotten, ended_at=receipt.at, secret=secret)
    for step in scrubber.receipt(receipt).steps:
        _take_back(draft, step, Marker(secret))
    settle(draft)
    _take_back_measures(draft, receipt)
    _take_back_choices(draft, receipt)
    return draft.finish()


def _take_back(draft: Draft, step: Step, marker: Marker) -> None:
    before, after = step.entries()
    if step.kind == "weakness" and after:
        return  # Whether it stays follows from the calls that are left.
    current = found[1] if (found := draft.find(step.id)) else None
    if current is None and after is not None:
        return
    if current and current != after and not _is_void(draft, current):
        _take_back_deadline(draft, before, after, current)
        return
    draft.remove(step.kind, step.id)
    if before is None or _is_void(draft, before):
        return
    said_again = any(
        identity.same(step.kind, e.value, before.value) for e in draft.lists[step.kind]
    )
    ended_since = any(
        mark.at > before.confirmed_at and marker.retires(mark, step.kind, before.value)
        for mark in draft.retired
    )
    if not said_again and not ended_since:
        draft.put(step.kind, before)


def _is_void(draft: Draft, entry: Entry) -> bool:
    """Whether only undone calls stand behind an entry."""
    statements = filter(None, (entry.learned_at, entry.repeated_at, entry.fixed_at))
    return all(at in draft.ledger["undone"] for at in statements)


def _take_back_deadline(
    draft: Draft, before: Entry | None, after: Entry | None, current: Entry
) -> None:
    """A later call that only named the goal did not confirm its date."""
    if isinstance(current, Goal) and isinstance(after, Goal) and current.dated_at == after.dated_at:
        old = (before.deadline, before.dated_at) if isinstance(before, Goal) else (None, None)
        draft.put("goal", current.but(deadline=old[0], dated_at=old[1]))


def _take_back_measures(draft: Draft, receipt: Receipt) -> None:
    call, ledger = digest(receipt.session_id), draft.ledger
    withdrawn = [
        skill
        for sample in ledger["levels"]
        for skill in measures.SKILLS
        if sample.call == call and getattr(sample, skill)
    ]
    for samples in ("levels", "errors"):
        ledger[samples] = [sample for sample in ledger[samples] if sample.call != call]
    if receipt.declared == draft.level.declared:
        draft.level = draft.level.model_copy(update={"declared": None})
    measures.refresh_level(draft, withdrawn)
    draft.lists["weakness"] = [
        weakness
        for weakness in draft.lists["weakness"]
        if not _is_void(draft, weakness)
        or measures.is_open(Tag(weakness.value), ledger["errors"], was_open=False)
    ]
    measures.refresh_weaknesses(draft)
    if receipt.pauses and draft.fields["pauses"] == receipt.pauses[1]:
        draft.fields["pauses"] = receipt.pauses[0]


def _take_back_choices(draft: Draft, receipt: Receipt) -> None:
    style, chosen_at = dict(draft.style), dict(draft.style.chosen_at)
    for preference in PREFERENCES:
        if chosen_at.get(preference) == receipt.at:
            del chosen_at[preference]
            old_at = receipt.style_before.chosen_at.get(preference)
            stands = old_at is not None and old_at not in draft.ledger["undone"]
            style[preference] = getattr(
                receipt.style_before if stands else StyleSignals(), preference
            )
            if old_at and stands:
                chosen_at[preference] = old_at
    draft.style = StyleSignals.model_validate({**style, "chosen_at": chosen_at})
    draft.fields["onboarded"] = tuple(
        question for question in draft.fields["onboarded"] if question not in receipt.answered
    )
