"""Saves the true part of a proposal that a model embroidered, in the learner's own words."""

from collections.abc import Iterator, Sequence

from memory.diff import Proposal
from memory.identity import group
from memory.verification.call import Call
from memory.verification.lexicon import ANIMALS, JOBS, RELATIVES, singular
from memory.verification.stance import stance_of
from memory.verification.text import cue, tidy
from memory.verification.verifier import MOST_PROPOSALS
from memory.verification.words import content_words, gist, stem, stems
from voice_server.review.extraction import keyless

_KINDS = ("like", "interest", "pet", "family", "work", "school", "goal")
_SHARED_BY_MANY = "works studies named has become goes play watch listen"
_CLAIMS_MORE = cue(r"and|or|hates?|dislikes?")


def reworded(call: Call, proposals: Sequence[Proposal]) -> Iterator[Proposal]:
    """For "hiking in the hills", from "I love hiking", the keyless wording: "hiking"."""
    refused = [
        each
        for each in proposals[:MOST_PROPOSALS]
        if each.op == "add" and each.kind in _KINDS and not call.support(each.kind, each.value)
    ]
    plain = keyless.propose(call) if refused else []
    for proposal in refused:
        quoted = {clause.sentence for clause in call.passage(proposal.evidence)}
        if not _invents(proposal.value, " ".join(quoted)):
            yield from (each for each in plain if each.evidence in quoted and _same(each, proposal))


def _same(own: Proposal, proposal: Proposal) -> bool:
    is_shared = gist(own.value, _SHARED_BY_MANY) & stems(proposal.value)
    return own.op == "add" and group(own.kind) == group(proposal.kind) and bool(is_shared)


def _invents(value: str, said: str) -> bool:
    """An unsaid name, number, job or being is a lie, not a turn of phrase."""
    unsaid = [word for word in content_words(value) if stem(word) not in stems(said)]
    has_a_name = any(word[0].isupper() and not value.startswith(word) for word in unsaid)
    has_a_fact = any(
        stem(word).isdecimal() or singular(word) in JOBS | ANIMALS | RELATIVES for word in unsaid
    )
    is_another_claim = _CLAIMS_MORE.search(tidy(value)) or stance_of(tidy(value)) == "denied"
    return has_a_name or has_a_fact or bool(is_another_claim)
