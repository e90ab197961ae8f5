"""Proposes memories with no hosted model."""

from collections.abc import Iterator

from memory.diff import Proposal
from memory.identity import group
from memory.verification.call import Call
from memory.verification.endings import endings
from memory.verification.subjects import repeating
from voice_server.review.extraction.keyless import aims
from voice_server.review.extraction.keyless.facts import found_facts
from voice_server.review.extraction.reader.model import Reader


def propose(call: Call, reader: Reader) -> list[Proposal]:
    return [
        *_endings(call),
        *aims.open_loops(call),
        *aims.words(call),
        *aims.topic(call),
        *found_facts(call, reader),
    ]


def _endings(call: Call) -> Iterator[Proposal]:
    """Each plain ending, or else a liking's last mention, for the check to judge."""
    for kind, entries in call.profile.lists().items():
        for entry in entries:
            named = repeating(entry.value, call) if group(kind) == "like" else []
            for clause in (endings(call, kind, entry.value) or named)[-1:]:
                yield Proposal(op="resolve", kind=kind, value=entry.value, evidence=clause.sentence)
