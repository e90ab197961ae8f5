"""Short ways to say what a call taught."""

from datetime import UTC, datetime, timedelta

from memory.diff import Change, Diff
from memory.edits import items
from memory.merge import merge
from memory.observations import Observations
from memory.profile import Profile

SECRET = b"a learner's key"


def day(number):
    """Day 0 is Monday 1 March 2027."""
    return datetime(2027, 3, 1, 10, tzinfo=UTC) + timedelta(days=number)


def add(kind, value, **fields):
    return Change(op="add", kind=kind, value=value, **fields)


def change(op, kind, value, **fields):
    return Change(op=op, kind=kind, value=value, **fields)


def call(number, *changes, **observed):
    return Diff(
        session_id=f"call-{number}",
        at=day(number),
        changes=changes,
        observations=Observations(**observed),
    )


def reviewed(*diffs, profile=None):
    """The profile after these reviews, and each one's result."""
    profile, results = profile or Profile(), []
    for diff in diffs:
        results.append(merge(profile, diff, secret=SECRET))
        profile = results[-1].profile
    return profile, results


def after(*diffs, profile=None):
    return reviewed(*diffs, profile=profile)[0]


def values(profile, kind):
    return sorted(item.value for item in items(profile) if item.kind == kind)


def id_of(profile, value):
    return next(item.id for item in items(profile) if item.value == value)
