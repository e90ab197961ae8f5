"""Fuller wordings to try for the facts that were found: a name, a workplace, a relative's job."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from memory.diff import Proposal
from memory.verification.lexicon import ANOTHER, JOBS
from memory.verification.script import Script
from memory.verification.text import cue, pattern
from memory.verification.words import stems
from voice_server.review.extraction.keyless.phrases import trimmed, with_article
from voice_server.review.extraction.reader.spans import Span

NEARBY = 3  # Lines.
LONGEST_DETAIL = 7  # Words.

# Everyone has these, so only a detail makes them worth remembering.
TAKEN_FOR_GRANTED = stems("mother father parent family")
_LASTING = pattern(r"""
    (?:(?:, |\. |and |who |he |she |they |both |also |now |still )*)
      (?P<detail>
        (?:(?:is|are) (?:an?|from|at|in|married|retired|working|living|studying
          |\S+(?= years?\b))
        |(?:work|live|run|own|teach|make|sell|stay|drive|play)(?:s|es)?|stud(?:y|ies)
        |goes to|does not work)\b[^,.?!]*)""")
_NEXT_CLAUSE = cue(r"and|but|because|who|which|when|with|my|i|he|she|they|it")
_SIMPLE_PRESENT = {"working": "works", "living": "lives", "studying": "studies"}


@dataclass(frozen=True)
class Found:
    span: Span
    proposal: Proposal

    def as_(self, value: str) -> Proposal:
        return self.proposal.model_copy(update={"value": value})


# Wordings of one fact, best first.
Choices = list[Proposal]


def fuller(script: Script, found: Sequence[Found], names: Sequence[Span]) -> Iterator[Choices]:
    yield from (_named(script, name, found) for name in names)
    yield from (_post(each, found) for each in found if each.span.slot == "job")
    relatives = [each for each in found if each.span.slot == "relative"]
    yield from (_described(script, each) for each in relatives)
    parents = [each for each in relatives if is_taken_for_granted(each.proposal)]
    for _, together in groupby(parents, lambda each: script.lines[each.span.line].turn):
        yield _household(list(together))


def is_taken_for_granted(proposal: Proposal) -> bool:
    return proposal.kind == "family" and stems(proposal.value) <= TAKEN_FOR_GRANTED


def _near(span: Span, found: Sequence[Found], *slots: str) -> list[Found]:
    """The two nearest that have one of the slots."""

    def distance(each: Found) -> tuple[int, int]:
        return abs(each.span.line - span.line), abs(each.span.start - span.start)

    close = [each for each in found if each.span.slot in slots and distance(each)[0] <= NEARBY]
    return sorted(close, key=distance)[:2]


def _named(script: Script, span: Span, found: Sequence[Found]) -> Choices:
    name = " ".join(script.lines[span.line].words[span.start : span.stop])
    return [
        each.as_(f"{each.proposal.value} named {name.title() if name.islower() else name}")
        for each in _near(span, found, "pet", "relative")
        if each.proposal.value.startswith(("a ", "an ")) and not each.span.overlaps(span)
    ]


def _post(job: Found, found: Sequence[Found]) -> Choices:
    """ "Works as a nurse" and "works at a clinic" as one fact."""
    return [
        job.as_(f"{job.proposal.value} {pattern('^(works|has a new job) ').sub('', place)}")
        for each in _near(job.span, found, "workplace")
        for place in [each.proposal.value]
        if " as " in job.proposal.value and not each.span.overlaps(job.span)
        if place.startswith("works") == job.proposal.value.startswith("works")
        if each.span.line == job.span.line or not ANOTHER.search(each.proposal.evidence)
    ]


def _described(script: Script, relative: Found) -> Choices:
    """What the next words say of their work, age or home: "a father who runs a shop"."""
    span = relative.span
    own, *following = script.lines[span.line : span.line + 2]
    if span.start and own.words[span.start - 1] in JOBS:  # "My teacher mum".
        job = with_article(own.words[span.start - 1])
        return [relative.as_(f"{relative.proposal.value} who is {job}")]
    after = [*own.words[span.stop :]]
    after += [word for line in following if line.role == "learner" for word in line.words]
    said = _LASTING.match(" ".join(after))
    detail = trimmed(_NEXT_CLAUSE.split(said["detail"])[0]) if said else ""
    if not 1 < len(detail.split()) <= LONGEST_DETAIL or stems(detail) <= stems("works lives"):
        return []
    detail = pattern(r"^is (working|living|studying)\b").sub(
        lambda doing: _SIMPLE_PRESENT[doing[1].casefold()], detail
    )
    return [relative.as_(f"{relative.proposal.value} who {detail}")]


def _household(parents: Sequence[Found]) -> Choices:
    values = list(dict.fromkeys(each.proposal.value for each in parents))
    bare = " and ".join(pattern(r"^an? ").sub("", value) for value in values)
    listed = [f"has {' and '.join(values)}"] if len(values) > 1 else []
    return [parents[0].as_(value) for value in (f"lives with {bare}", *listed)]
