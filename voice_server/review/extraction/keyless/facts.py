"""Proposes the facts that the reader finds, each in the fullest wording that it believes."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from memory.dates import find_expression
from memory.diff import Proposal
from memory.identity import group, terms
from memory.verification.call import Call
from memory.verification.idioms import STARTS_A_JOB
from memory.verification.script import GAP
from memory.verification.sensitive import is_sensitive
from memory.verification.text import pattern
from memory.verification.words import stems
from voice_server.review.extraction.keyless import aims, household
from voice_server.review.extraction.keyless.details import Found, fuller, is_taken_for_granted
from voice_server.review.extraction.keyless.stock import stock_facts
from voice_server.review.extraction.keyless.wording import KINDS, worded
from voice_server.review.extraction.reader.model import Reader
from voice_server.review.extraction.reader.spans import Span

# Nothing else vouches for a keyless fact, so it needs more belief than a hosted model's.
SURE = 0.92
LEAST_STRENGTH = 0.05
MOST_SPANS = 200  # The strongest. A ten-minute call has about 30.

_IN_CHARGE = ("own", "run", "manage")
_A_GOOD_WISH = pattern(r"enjoy (?:the|your)")


def found_facts(call: Call, reader: Reader, turns: Collection[int] | None = None) -> list[Proposal]:
    """From these turns, or from all."""
    spans = sorted(reader.spans(call.script, turns), key=lambda span: -span.strength)
    spans = [span for span in spans[:MOST_SPANS] if span.strength >= LEAST_STRENGTH]
    found: list[Found] = []
    for span in spans:
        is_open = span.slot != "name" and not any(span.overlaps(each.span) for each in found)
        proposal = _proposal(call, span) if is_open else None
        # A parent is kept only with a detail, which is checked below.
        if proposal and (is_taken_for_granted(proposal) or _is_sure(call, proposal)):
            found.append(Found(span, proposal))
    found.sort(key=lambda each: (each.span.line, each.span.start))
    tracked = [each for each in household.pets_and_family(call) if _is_sure(call, each)]
    events = [each for each in aims.events(call) if _is_sure(call, each)]
    names = [span for span in spans if span.slot == "name"]
    detailed = [
        best
        for choices in fuller(call.script, found, names)
        for best in islice(filter(partial(_is_sure, call), choices), 1)
    ]
    plain = [
        each.proposal
        for each in found
        if not is_taken_for_granted(each.proposal) and not _rewords_an_event(each.proposal, events)
    ]
    stock = [each for each in stock_facts(call, turns, is_vague=False) if _is_sure(call, each)]
    facts = [*tracked, *events, *detailed, *plain, *stock]
    for vague in stock_facts(call, turns, is_vague=True):
        is_known = call.profile.lists()[vague.kind] or any(f.kind == vague.kind for f in facts)
        if not is_known and _is_sure(call, vague):
            facts.append(vague)
    return _distinct(facts)


def _is_sure(call: Call, proposal: Proposal) -> bool:
    """A wording that may not be kept must not displace a plainer one that may."""
    if proposal.op != "add":
        return True
    if proposal.kind != "goal" and is_sensitive(proposal.value):
        return False
    return call.belief(proposal.kind, proposal.value, call.passage(proposal.evidence)) >= SURE


def _rewords_an_event(proposal: Proposal, events: Sequence[Proposal]) -> bool:
    """ "Take an exam" beside "an exam"."""
    return proposal.kind == "goal" and any(
        each.evidence == proposal.evidence and stems(each.value) & stems(proposal.value)
        for each in events
    )


def _made_whole(span: Span, words: Sequence[str]) -> Span:
    """The word beside a span can be what it means: "own" a shop, a second-year "student"."""
    if span.slot in ("workplace", "duty") and span.start and words[span.start - 1] in _IN_CHARGE:
        return replace(span, slot="duty", start=span.start - 1)
    if span.slot == "student" and "student" in words[span.stop : span.stop + 1]:
        return replace(span, stop=span.stop + 1)
    return span


def _proposal(call: Call, span: Span) -> Proposal | None:
    """A span in the tutor's question counts through the learner's answer."""
    words = call.script.lines[span.line].words
    span = _made_whole(span, words)
    if _A_GOOD_WISH.fullmatch(" ".join(words[: span.start])):
        return None
    answer = next((line for line in call.script.lines[span.line :] if line.role == "learner"), None)
    said = " ".join(words[span.start : span.stop])
    if span.slot == "goal" and (date := find_expression(said)):
        said = said.partition(date)[0]
    value = worded(span.slot, words[: span.start], said.split())
    if not value or not answer or answer.words == GAP:
        return None
    evidence = " ".join(answer.words)
    if KINDS[span.slot] == "work" and any(
        STARTS_A_JOB.search(clause.text) and said in clause.text
        for clause in call.passage(evidence)
    ):
        value = pattern(r"^works ").sub("has a new job ", value)
    return Proposal(op="add", kind=KINDS[span.slot], value=value, evidence=evidence)


def _distinct(proposals: Sequence[Proposal]) -> list[Proposal]:
    """The fullest wording of each fact. The profile has no room for "food" beside "Thai food"."""
    news = [each for each in proposals if each.op != "add"]
    kept = list(news)
    for new in sorted(proposals, key=lambda each: -len(terms(each.value))):
        rivals = [terms(old.value) for old in kept if group(old.kind) == group(new.kind)]
        if new not in news and not any(terms(new.value) <= rival for rival in rivals):
            kept.append(new)
    return sorted(kept, key=proposals.index)
