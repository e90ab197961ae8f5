"""Proposes memories with no model, from the clauses that verification has already read."""

from collections.abc import Iterator

from memory.diff import Proposal
from memory.verification.call import Call
from voice_server.review.extraction.keyless import aims, household, likes, occupations


def propose(call: Call) -> list[Proposal]:
    return [
        *aims.goals(call),
        *household.pets_and_family(call),
        *occupations.work(call),
        *occupations.school(call),
        *likes.likes(call),
        *aims.open_loops(call),
        *aims.words(call),
        *aims.topic(call),
        *_endings(call),
    ]


def _endings(call: Call) -> Iterator[Proposal]:
    for kind, entries in call.profile.lists().items():
        for entry in entries:
            for clause in call.endings(kind, entry.value)[-1:]:
                yield Proposal(op="resolve", kind=kind, value=entry.value, evidence=clause.sentence)
