"""Facts that many learners share, which no span words well. The reader judges each one."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from memory.diff import Kind, Proposal
from memory.verification.call import Call
from memory.verification.text import cue

PLACES_TRIED = 2


@dataclass(frozen=True)
class Stock:
    kind: Kind
    value: str
    words: str  # One of these, in the learner's sentence or the tutor's question, prompts it.
    is_vague: bool = False  # Any other fact of its kind says more.


_STOCK = (
    Stock("family", "married", r"married"),
    Stock("family", "not married", r"married"),
    Stock("family", "lives with family", r"(live|living) (\S+ ){0,3}with (my|your) family"),
    Stock(
        "work", "unemployed", r"(no|not have a|lost my) job|not work(ing)?|out of work|unemployed"
    ),
    Stock("work", "works from home", r"work(ing)? (from|at) home"),
    Stock("work", "has a part-time job", r"part[- ]time", is_vague=True),
    Stock("work", "works full time", r"full[- ]time", is_vague=True),
    Stock("school", "a university student", r"university|uni", is_vague=True),
    Stock("school", "a college student", r"college", is_vague=True),
    Stock("school", "a student", r"school|students?|class(es|mates?)|homework", is_vague=True),
)


def stock_facts(call: Call, turns: Collection[int] | None, *, is_vague: bool) -> Iterator[Proposal]:
    clauses = [c for c in call.clauses if c.is_meant and (turns is None or c.turn in turns)]
    for stock in (each for each in _STOCK if each.is_vague == is_vague):
        prompted = [c for c in clauses if cue(stock.words).search(c.sentence)]
        prompted += [c for c in clauses if cue(stock.words).search(c.prompt)]
        for evidence in list(dict.fromkeys(each.sentence for each in prompted))[:PLACES_TRIED]:
            yield Proposal(op="add", kind=stock.kind, value=stock.value, evidence=evidence)
