"""What a learner, or their teacher, can see and change by hand."""

from datetime import date, datetime
from enum import Enum

from memory import identity, style
from memory.base import Frozen
from memory.conflicts import settle
from memory.diff import Change, Kind
from memory.draft import Draft
from memory.entries import VALUE_BYTES, Entry, Goal
from memory.facts import Facts
from memory.marks import Marker
from memory.merge import is_storable
from memory.profile import Profile
from memory.text import clean
from memory.verification.sensitive import is_sensitive


class UnknownItem(LookupError):
    """No remembered item has this id."""


class BadValue(ValueError):
    """The edit cannot be stored. The message names the field, never the learner's words."""


class Keep(Enum):
    DEADLINE = "the deadline stays as it is"


class Item(Frozen):
    id: str
    kind: Kind
    value: str
    session_id: str | None  # None: entered by hand.
    learned_at: datetime
    deadline: date | None = None


def items(profile: Profile) -> list[Item]:
    return [_item(kind, entry) for kind, entries in profile.lists().items() for entry in entries]


def fix(
    profile: Profile,
    item_id: str,
    *,
    value: str | None = None,
    deadline: date | Keep | None = Keep.DEADLINE,
    at: datetime,
    secret: bytes,
) -> Profile:
    """Change an item in place. Words that the fix takes away are forgotten."""
    facts, kind, entry = _open(profile, item_id, at, secret)
    fixed = entry.but(fixed_at=facts.at)
    if not isinstance(deadline, Keep):
        if kind != "goal":
            raise BadValue("deadline: only a goal has one")
        fixed = fixed.but(deadline=deadline, dated_at=facts.at)
    if value is not None and clean(value) != entry.value:
        if kind == "weakness":
            raise BadValue("value: a weakness is measured, so it can be forgotten but not reworded")
        fixed = fixed.but(value=_checked(value))
        if not identity.terms(entry.value) <= identity.terms(fixed.value):
            facts.forget(kind, entry.value, entry.id)
        for twin in facts.draft.lists[kind]:
            if identity.terms(twin.value) == identity.terms(fixed.value):
                facts.draft.remove(kind, twin.id)
    facts.draft.put(kind, fixed)
    return facts.draft.finish()


def forget(profile: Profile, item_id: str, *, at: datetime, secret: bytes) -> Profile:
    facts, kind, entry = _open(profile, item_id, at, secret)
    facts.forget(kind, entry.value, entry.id)
    return facts.draft.finish()


def add_goal(
    profile: Profile, value: str, *, deadline: date | None = None, at: datetime, secret: bytes
) -> tuple[Profile, Item]:
    facts = Facts(Draft(profile), Marker(secret), None, at)
    goal = facts.state(
        Change(op="add", kind="goal", value=_checked(value), deadline=deadline, confidence=1)
    )
    if goal is None:
        raise BadValue("value: this goal was forgotten or closed at a later time")
    facts.draft.put("goal", goal.but(fixed_at=at))
    settle(facts.draft)
    edited = facts.draft.finish()
    for kept in edited.goals:
        if identity.same("goal", kept.value, goal.value):
            return edited, _item("goal", kept)
    raise BadValue("value: the list of goals is full of coming ones; forget one first")


def set_preferences(profile: Profile, *, at: datetime, **chosen: str | bool | None) -> Profile:
    """Takes the fields of `StyleSignals`. None leaves one as it is."""
    draft = Draft(profile)
    for preference, value in chosen.items():
        if preference not in style.CHOICES:
            raise BadValue(f"a preference is one of {', '.join(style.CHOICES)}")
        if value is None:
            continue
        if value not in (choices := style.CHOICES[preference]):
            raise BadValue(f"{preference}: must be one of {', '.join(map(str, choices))}")
        style.choose(draft, preference, value, at)
    return draft.finish()


def _item(kind: Kind, entry: Entry) -> Item:
    return Item(
        id=entry.id,
        kind=kind,
        value=entry.value,
        session_id=entry.session_id,
        learned_at=entry.learned_at,
        deadline=entry.deadline if isinstance(entry, Goal) else None,
    )


def _open(profile: Profile, item_id: str, at: datetime, secret: bytes) -> tuple[Facts, Kind, Entry]:
    draft = Draft(profile)
    if (found := draft.find(item_id)) is None:
        raise UnknownItem("no remembered item has this id")
    kind, entry = found
    # An edit comes after what it edits, even if another machine's clock ran ahead.
    return Facts(draft, Marker(secret), None, max(at, entry.confirmed_at)), kind, entry


def _checked(value: str) -> str:
    value = clean(value)
    if not is_storable(value):
        raise BadValue(f"value: must hold a word, and at most {VALUE_BYTES} bytes of UTF-8")
    if is_sensitive(value):
        raise BadValue(
            "value: health, religion, politics, sexuality, legal status, addresses, "
            "phone numbers and school names are never kept"
        )
    return value
