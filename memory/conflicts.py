"""What stands when two statements are about one thing."""

from memory import identity
from memory.diff import Change, Kind
from memory.draft import Draft
from memory.entries import Entry, Goal, OpenLoop, RecentTopic


def settle(draft: Draft) -> None:
    """Of facts that contradict each other, keep the one said last, under the oldest one's id."""
    for kind, entries in draft.lists.items():
        slots: dict[str, list[Entry]] = {}
        for entry in entries:
            slot = identity.slot(kind, entry.value)
            is_one_more = entry.one_of_several or entry.additional
            if slot and not (is_one_more and kind in ("pet", "family")):
                slots.setdefault(slot, []).append(entry)
        for rivals in slots.values():
            _keep_latest(draft, kind, rivals)


def _keep_latest(draft: Draft, kind: Kind, rivals: list[Entry]) -> None:
    main = [entry for entry in rivals if not entry.additional] or rivals
    latest = max(entry.confirmed_at for entry in main)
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
    if losers and winners[0].id not in draft.first_ids:
        draft.remove(kind, winners[0].id)
        draft.put(kind, winners[0].but(id=losers[0].id))


def combine(change: Change, old: Entry, new: Entry) -> Entry:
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
        (entry for entry in (old, new) if detail(entry) >= detail(kept)),
        key=lambda entry: entry.learned_at,
    )
    last = max(entry.repeated_at or entry.learned_at for entry in statements)
    return old.but(
        value=kept.value,
        session_id=first.session_id,
        learned_at=first.learned_at,
        repeated_at=last if last > first.learned_at else None,
        one_of_several=old.one_of_several or new.one_of_several,
        additional=old.additional or new.additional,
        **_latest_details(old, new),
    )


def _better_worded(change: Change, old: Entry, new: Entry) -> Entry:
    if change.op == "correct" and detail(new) >= detail(old) and new.learned_at > old.confirmed_at:
        return new if identity.terms(new.value) != identity.terms(old.value) else old
    if old.fixed_at and detail(new) <= detail(old):
        return old
    return max(old, new, key=lambda entry: (detail(entry), len(entry.value), entry.value))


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


def detail(entry: Entry) -> int:
    return len(identity.terms(entry.value))
