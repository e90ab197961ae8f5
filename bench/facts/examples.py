"""Turns labelled calls into training examples."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bench.facts.labels import Claim, Labelled, Mark, Note
from memory.transcript import Turn
from memory.verification.script import Excerpt, Script
from memory.verification.statements import FACT_KINDS
from memory.verification.text import tidy
from memory.verification.words import stems
from tests.truth.calls import cases, turns
from voice_server.review.extraction.reader.encoding import SLOTS
from voice_server.review.extraction.reader.model import WORDS_AT_ONCE

FALSE, IMPLIED, STATED = range(3)
VERDICTS = {"-": FALSE, "~": IMPLIED, "+": STATED, "=": STATED}
IGNORED = -100  # In place of a verdict or a tag.

chance = random.Random(0)


@dataclass(frozen=True)
class Example:
    """It has a claim and its verdict, or else a tag for each word."""

    excerpt: Excerpt
    claim: str = ""
    verdict: int = IGNORED
    tags: tuple[int, ...] = ()


def occurrences(script: Script, words: str) -> list[tuple[int, int, int]]:
    wanted = tidy(words).casefold().split()
    return [
        (number, start, start + len(wanted))
        for number, line in enumerate(script.lines)
        for start, word in enumerate(line.words)
        if wanted
        and word.casefold().startswith(wanted[0])
        and [each.casefold().removesuffix("'s") for each in line.words[start : start + len(wanted)]]
        == [each.removesuffix("'s") for each in wanted]
    ]


def located(script: Script, mark: Mark) -> tuple[int, int, int] | None:
    def distance(place: tuple[int, int, int]) -> float:
        return abs(script.lines[place[0]].turn - mark.turn + 0.25)

    return min(occurrences(script, mark.words), key=distance, default=None)


def tagging(call: Labelled, script: Script) -> Iterator[Example]:
    """Labels often skip a repeat of the marked words, so nothing is learned from one."""
    tags = [[0] * len(line.words) for line in script.lines]
    marks = [mark for note in call.notes for mark in note.marks]
    for mark in marks:
        for line, start, stop in occurrences(script, mark.words):
            tags[line][start:stop] = [IGNORED] * (stop - start)
    for mark in marks:
        if place := located(script, mark):
            line, start, stop = place
            first = 1 + 2 * SLOTS.index(mark.slot)
            tags[line][start:stop] = [first] + [first + 1] * (stop - start - 1)
    for stretch in script.stretches(range(len(script.lines)), WORDS_AT_ONCE):
        lines = script.widened(stretch, chance.randint(30, 55), chance.randint(20, 35))
        is_whole = len(lines) == len(script.lines)
        shown = [tag if is_whole or n in stretch else IGNORED for n in lines for tag in tags[n]]
        yield Example(script.excerpt(lines), tags=tuple(shown))
        if is_whole:
            return


def excerpt_for(script: Script, note: Note, value: str) -> Excerpt:
    """Most are cut short, where that loses none of the claim's words, to train on more of them."""
    if note.turn is None:
        return tuple(script.lines)
    best = (script.likeliest(value, [note.turn]) or [range(0)])[0]
    whole = script.excerpt(script.widened(best, chance.randint(40, 60), chance.randint(25, 40)))
    short = script.excerpt(script.widened(best, chance.randint(10, 25), chance.randint(3, 12)))

    def shared(excerpt: Excerpt) -> frozenset[str]:
        return stems(value) & stems(" ".join(word for line in excerpt for word in line.words))

    return short if shared(short) == shared(whole) and chance.random() < 0.8 else whole


def judging(call: Labelled, script: Script) -> Iterator[Example]:
    for note in call.notes:
        for claim in note.claims:
            excerpt = excerpt_for(script, note, claim.value)
            yield Example(excerpt, f"{claim.kind}: {claim.value}", VERDICTS[claim.sign])


class Claims:
    """Makes more examples from the labelled claims."""

    def __init__(self, calls: list[Labelled]) -> None:
        notes = [note for call in calls for note in call.notes]
        self.all = [c for note in notes for c in note.claims if c.kind in FACT_KINDS]
        self.of_kind, self.marked = defaultdict(list), defaultdict(list)
        for claim in self.all:
            self.of_kind[claim.kind].append(claim)
        for mark in (mark for note in notes for mark in note.marks):
            self.marked[mark.slot].append(mark.words)

    def false(self, call: Labelled, script: Script) -> Iterator[Example]:
        """A stranger's fact, alone or joined to a true one, the tutor's, and an unsaid ending."""
        said = stems(" ".join(turn.text for turn in call.turns))
        for note in call.notes:
            for claim in [c for c in note.claims if c.sign == "+" and c.kind in FACT_KINDS][:1]:
                excerpt, other = excerpt_for(script, note, claim.value), self._like(claim)
                if not stems(other.value) & said and chance.random() < 0.5:
                    parts = chance.choice([[other], [other], [claim, other], [other, claim]])
                    value = " and ".join(part.value for part in parts)
                    yield Example(excerpt, f"{claim.kind}: {value}", FALSE)
                if chance.random() < 0.1:
                    yield Example(excerpt, f"over {claim.kind}: {claim.value}", FALSE)
                if all(line.role == "learner" for line in excerpt) and chance.random() < 0.2:
                    tutors = tuple(replace(line, role="tutor") for line in excerpt)
                    yield Example(tutors, f"{claim.kind}: {claim.value}", FALSE)

    def _like(self, claim: Claim) -> Claim:
        return chance.choice(self.of_kind.get(claim.kind) or self.all)

    def recast(self, call: Labelled) -> Labelled:
        """The call with other names and things in it, where its claims use the very same words."""
        (note,) = call.notes
        for mark in note.marks:
            new = chance.choice(self.marked[mark.slot])
            word = re.compile(rf"\b{re.escape(mark.words)}\b", re.IGNORECASE)
            touched = [c for c in note.claims if stems(c.value) & stems(mark.words)]
            is_alike = new.endswith("ing") == mark.words.endswith("ing") and "\\" not in new
            if mark.slot in ("like", "name", "job", "subject", "interest") and is_alike:
                kept = [c for c in note.claims if word.search(c.value)]
                if any(c.sign == "+" for c in kept):
                    kept += [c for c in note.claims if c not in touched and c.sign == "-"]
                    note = Note(
                        None,
                        [replace(m, words=word.sub(new, m.words)) for m in note.marks],
                        [replace(c, value=word.sub(new, c.value)) for c in kept],
                    )
                    said = [Turn(role=t.role, text=word.sub(new, t.text)) for t in call.turns]
                    call = Labelled(call.name, said, [note])
        return call


def joined(calls: list[Labelled]) -> Labelled:
    """Several invented calls as one, so that a fact has to be found among others."""
    whole = Labelled("joined", [])
    for call in calls:
        (note,) = call.notes
        marks = [replace(mark, turn=mark.turn + len(whole.turns)) for mark in note.marks]
        whole.notes.append(Note(None, marks, note.claims))
        whole.turns += call.turns
    return whole


def labelled(real: list[Labelled], invented: list[Labelled]) -> Iterator[Example]:
    claims = Claims(real + invented)
    for call in real + invented:
        script = Script(call.turns)
        yield from tagging(call, script)
        yield from judging(call, script)
        yield from claims.false(call, script)
    for call in chance.sample(invented, len(invented) // 2):
        parts = chance.sample([claims.recast(call), *chance.sample(invented, 2)], 3)
        mixed = joined(parts[: chance.randint(2, 3)])
        yield from tagging(mixed, Script(mixed.turns))
    yield from known_faults()


def known_faults() -> Iterator[Example]:
    """The tests' tables, so that no fault that was once fixed comes back with new weights."""
    for table, verdict in (("truthful.txt", STATED), ("lying.txt", FALSE), ("keyless.txt", STATED)):
        for call, facts in cases(table):
            for fact in filter(None, facts.split("; ")):
                yield Example(tuple(Script(turns(call)).lines), fact, verdict)
