"""Saves the true part of a proposal that a model embroidered, in the learner's own words."""

from collections.abc import Iterator, Sequence

from memory.diff import Proposal
from memory.identity import group
from memory.verification.call import Call
from memory.verification.lexicon import ANIMALS, JOBS, RELATIVES, singular
from memory.verification.stance import stance_of
from memory.verification.statements import FACT_KINDS
from memory.verification.text import cue, tidy
from memory.verification.verifier import MOST_PROPOSALS
from memory.verification.words import content_words, gist, stem, stems
from voice_server.review.extraction.keyless.facts import found_facts
from voice_server.review.extraction.reader.model import Reader

_SHARED_BY_MANY = "works studies named has become goes play watch listen"
_CLAIMS_MORE = cue(r"and|or|hates?|dislikes?")


def reworded(call: Call, reader: Reader, proposals: Sequence[Proposal]) -> Iterator[Proposal]:
    """For "hiking in the hills", from "I love hiking", the keyless wording: "hiking"."""
    refused = {
        proposal: passage
        for proposal in proposals[:MOST_PROPOSALS]
        if proposal.op == "add" and proposal.kind in FACT_KINDS
        for passage in [call.passage(proposal.evidence)]
        if not call.bears_out(proposal.kind, proposal.value, passage)
        and not _invents(proposal.value, " ".join(clause.sentence for clause in passage))
    }
    turns = {clause.turn for passage in refused.values() for clause in passage}
    for own in found_facts(call, reader, turns) if turns else ():
        source = set(call.passage(own.evidence))
        if any(_same(own, each) and source & set(passage) for each, passage in refused.items()):
            yield own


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
