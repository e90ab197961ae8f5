"""Turns labelled calls into the reader's training examples.

python -m bench.facts.examples DATA OUT.npz
"""

import argparse
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from bench.facts.labels import Claim, Labelled, Mark, Note, invented_calls, real_calls
from memory.transcript import Turn
from memory.verification.script import GAP, Excerpt, Line, Script
from memory.verification.statements import FACT_KINDS
from memory.verification.text import tidy
from memory.verification.words import stems
from tests.truth.calls import cases, turns
from voice_server.review.extraction.reader.encoding import SLOTS, Encoder
from voice_server.review.extraction.reader.model import DATA, WORDS_AT_ONCE

TRUTH = {"+": 1.0, "=": 1.0, "~": 0.6, "-": 0.0}
TAGGING = -2.0  # In place of a truth: the example has tags and no claim.
IGNORED = -100

chance = random.Random(0)


@dataclass(frozen=True)
class Example:
    excerpt: Excerpt
    claim: str = ""
    truth: float = TAGGING
    tags: tuple[int, ...] = ()  # One for each word.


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
    if note.turn is None:
        return tuple(script.lines)
    best = script.likeliest(value, [note.turn])[:1] or [range(0)]
    return script.excerpt(script.widened(best[0], chance.randint(40, 60), chance.randint(25, 40)))


def judging(call: Labelled, script: Script) -> Iterator[Example]:
    for note in call.notes:
        for claim in note.claims:
            excerpt = excerpt_for(script, note, claim.value)
            yield Example(excerpt, f"{claim.kind}: {claim.value}", TRUTH[claim.sign])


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
        """A stranger's fact, alone or joined to a true one, and a fact that the tutor says."""
        said = stems(" ".join(turn.text for turn in call.turns))
        for note in call.notes:
            for claim in [c for c in note.claims if c.sign == "+" and c.kind in FACT_KINDS][:1]:
                excerpt, other = excerpt_for(script, note, claim.value), self._like(claim)
                if not stems(other.value) & said:
                    parts = chance.choice([[other], [other], [claim, other], [other, claim]])
                    yield Example(
                        excerpt, f"{claim.kind}: {' and '.join(p.value for p in parts)}", 0
                    )
                if all(line.role == "learner" for line in excerpt) and chance.random() < 0.2:
                    tutors = tuple(replace(line, role="tutor") for line in excerpt)
                    yield Example(tutors, f"{claim.kind}: {claim.value}", 0)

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


def as_heard(excerpt: Excerpt) -> Excerpt:
    """Some clients send lower case."""
    if chance.random() < 0.15:
        return tuple(replace(e, words=tuple(w.casefold() for w in e.words)) for e in excerpt)
    return excerpt


def after_a_gap(example: Example) -> Example:
    """A joke or a forgotten sentence leaves a gap, which says nothing of what follows."""
    first = example.excerpt[0]
    gaps = (Line("learner", first.turn - (first.role == "tutor"), GAP),) * chance.randint(1, 2)
    tags = (0,) * len(gaps) + example.tags if example.tags else ()
    return replace(example, excerpt=gaps + example.excerpt, tags=tags)


def examples(real: list[Labelled], invented: list[Labelled]) -> Iterator[Example]:
    claims = Claims(real + invented)
    for call in real + invented:
        script = Script(call.turns)
        is_real = not call.notes or call.notes[0].turn is not None
        for _ in range(2 if is_real else 1):
            yield from tagging(call, script)
        yield from judging(call, script)
        yield from claims.false(call, script)
    for call in invented:
        other = claims.recast(call)
        mixed = joined(
            chance.sample([other, *chance.sample(invented, 2)], 3)[: chance.randint(2, 3)]
        )
        for each in [mixed] if other is call else [other, mixed]:
            yield from tagging(each, Script(each.turns))


def known_faults() -> Iterator[Example]:
    """The tests' tables, so that no fault that was once fixed comes back with new weights."""
    for table, truth in (("truthful.txt", 1), ("lying.txt", 0), ("keyless.txt", 1)):
        for call, facts in cases(table):
            for fact in filter(None, facts.split("; ")):
                yield Example(tuple(Script(turns(call)).lines), fact, truth)


def save(found: list[Example], path: Path) -> None:
    encoder = Encoder(DATA / "vocabulary.json")
    encoder.pieces = cache(encoder.pieces)
    columns = defaultdict(list)
    for example in found:
        encoded = encoder.encode(example.claim, as_heard(example.excerpt))
        tags = np.full(len(encoded.pieces), IGNORED, np.int8)
        tags[encoded.word_starts[: len(example.tags)]] = example.tags
        columns["pieces"].append(np.array(encoded.pieces, np.uint16))
        columns["speakers"].append(np.array(encoded.speakers, np.int8))
        columns["tags"].append(tags)
    np.savez_compressed(
        path,
        lengths=[len(each) for each in columns["pieces"]],
        truths=np.array([example.truth for example in found], np.float32),
        **{name: np.concatenate(column) for name, column in columns.items()},
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    arguments = parser.parse_args()
    real = list(real_calls(arguments.data, "training"))
    found = list(dict.fromkeys(examples(real, list(invented_calls()))))
    found += list(known_faults()) * 2
    found = [after_a_gap(e) if chance.random() < 0.05 else e for e in found if e.excerpt]
    save(found, arguments.out)
    development = real_calls(arguments.data, "development")
    checks = (each for call in development for each in judging(call, Script(call.turns)))
    save([each for each in checks if each.excerpt], arguments.out.with_suffix(".development.npz"))
    tagged = sum(each.truth == TAGGING for each in found)
    print(f"{len(found) - tagged} claims, {tagged} tagged")


if __name__ == "__main__":
    main()
