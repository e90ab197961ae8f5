"""Calls written as one line: turns are split by " | ", and the tutor's begin with "T:"."""

from datetime import UTC, datetime
from pathlib import Path

from memory.diff import Change, Diff, Proposal
from memory.merge import merge
from memory.profile import Profile
from memory.transcript import Turn
from memory.verification import verify
from voice_server.review.extraction.reader.model import READER

MONDAY = datetime(2027, 1, 4, 10, tzinfo=UTC)


def turns(call):
    return [
        Turn(role="tutor", text=text[2:].strip())
        if text.startswith("T:")
        else Turn(role="learner", text=text)
        for text in call.split(" | ")
    ]


def knowing(*facts):
    """A profile that holds each "kind: value"."""
    changes = [
        Change(op="add", kind=kind, value=value, another=True)
        for kind, value in (fact.split(": ") for fact in facts)
    ]
    diff = Diff(session_id="earlier", at=datetime(2027, 1, 1, tzinfo=UTC), changes=changes)
    return merge(Profile(), diff, secret=b"secret").profile


def checked(
    call, fact, *, profile=None, minor=False, tag_counts=None, judge=READER.belief, **fields
):
    """What is kept when a model proposes "kind: value", quoting all that the learner said."""
    said = turns(call) if isinstance(call, str) else call
    kind, value = fact.split(": ")
    evidence = " ".join(turn.text for turn in said if turn.role == "learner")
    proposal = Proposal(
        **{"op": "add", "kind": kind, "value": value, "evidence": evidence} | fields
    )
    return verify(
        [proposal],
        said,
        profile or Profile(),
        judge=judge,
        ended_at=MONDAY,
        timezone="UTC",
        minor=minor,
        tag_counts=tag_counts,
    )


def cases(name):
    """The lines of a table, each "call => what follows"."""
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [tuple(part.strip() for part in line.split("=>")) for line in lines]
