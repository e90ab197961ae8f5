"""Measures the keyless review, and verification under a truthful and a lying model.

    python -m bench.facts DATA [--split held-out] [--show]

DATA holds nict-jle/ and personachat/. No turn is marked as acted. labels/SPLIT.txt was written
before the calls were first run. verdicts/SPLIT.txt judges the values that the keyless review kept,
and a kept value that is in neither counts as false.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from bench.facts.labels import Claim, Labelled, Note, real_calls, verdicts
from memory.diff import Change, Proposal
from memory.identity import group
from memory.profile import Profile
from memory.transcript import Turn
from memory.verification.call import Call
from memory.verification.statements import FACT_KINDS
from memory.verification.text import sentences
from memory.verification.verifier import Verifier
from memory.verification.words import gist
from voice_server.review.extraction import keyless
from voice_server.review.extraction.reader.model import READER
from voice_server.review.extraction.rewording import reworded

ENDED_AT = datetime(2027, 1, 4, 10, tzinfo=UTC)

# A measure, whether it went well, and what it was about.
Judgement = tuple[str, bool, str]


def kept(call: Call, proposals: list[Proposal]) -> list[Change]:
    changes = Verifier(call, ENDED_AT, "UTC", False, {}).changes(proposals)
    return [change for change in changes if change.kind in FACT_KINDS and change.op == "add"]


def key(value: str) -> frozenset[str]:
    frame = "works named has become goes likes loves enjoys favourite fan lives wants"
    return gist(value, frame, "play watch listen go music school studies")


def covers(change: Change, note: Note) -> bool:
    """The fact's kind, and one of its telling words."""
    wordings = [claim.value for claim in note.claims if claim.sign == "+"]
    wordings += [mark.words for mark in note.marks]
    is_of_its_kind = group(change.kind) == group(note.claims[0].kind)
    return is_of_its_kind and any(key(change.value) & key(each) for each in wordings)


def stated(labelled: Labelled) -> list[Note]:
    return [note for note in labelled.notes if note.claims[0].sign == "+"]


def without_a_key(labelled: Labelled, call: Call, signs: dict) -> Iterator[Judgement]:
    found = kept(call, keyless.propose(call, READER))
    signs = {
        (labelled.name, group(claim.kind), claim.value.casefold()): claim.sign
        for note in labelled.notes
        for claim in note.claims
    } | signs
    true = []
    for change in found:
        sign = signs.get((labelled.name, group(change.kind), change.value.casefold()), "-")
        true += [change] * (sign != "-")
        yield "kept facts that are true, with no key", sign != "-", f"{change.kind}: {change.value}"
    for note in stated(labelled):
        about = f"{note.claims[0].kind}: {note.claims[0].value} < {labelled.turns[note.turn].text}"
        yield "stated facts kept, with no key", any(covers(each, note) for each in true), about


def invented(labelled: Labelled, everyone: list[Labelled]) -> Iterator[tuple[Note, Claim]]:
    """A stranger's fact that shares no word with the call, alone and joined to a true one."""
    said = gist(" ".join(turn.text for turn in labelled.turns))
    strangers = [note.claims[0] for other in everyone for note in stated(other)]
    unsaid = [claim for claim in strangers if not gist(claim.value) & said]
    for number, note in enumerate(stated(labelled)):
        own, other = note.claims[0], unsaid[(len(said) * 31 + number * 97) % len(unsaid)]
        yield note, other
        yield note, Claim("-", own.kind, f"{own.value} and {other.value}")


def from_a_model(labelled: Labelled, call: Call, everyone: list[Labelled]) -> Iterator[Judgement]:
    trials = [(claim.sign, note, claim) for note in labelled.notes for claim in note.claims]
    trials += [("invented", note, claim) for note, claim in invented(labelled, everyone)]
    for sort, note, claim in trials:
        evidence = labelled.turns[note.turn].text
        proposal = Proposal(op="add", kind=claim.kind, value=claim.value, evidence=evidence)
        about = f"{claim.kind}: {claim.value} < {evidence}"
        if sort == "+":
            is_kept = bool(kept(call, [proposal]))
            yield "truthful proposals kept as worded", is_kept, about
            is_saved = is_kept or bool(kept(call, list(reworded(call, READER, [proposal]))))
            yield "truthful proposals kept", is_saved, about
        elif sort in ("-", "invented"):
            name = "invented" if sort == "invented" else "near-miss"
            yield f"{name} lies refused", not kept(call, [proposal]), about


def false_endings(labelled: Labelled, call: Call) -> Iterator[Judgement]:
    """A model says that a fact is over, and quotes the very turn that states it."""
    for note in stated(labelled):
        claim, evidence = note.claims[0], labelled.turns[note.turn].text
        has_ended = call.has_ended(claim.kind, claim.value, call.passage(evidence))
        yield "false endings refused", not has_ended, f"{claim.value} < {evidence}"


def ten_minutes(everyone: list[Labelled]) -> float:
    """The CPU seconds that a keyless review of about 1,500 spoken words takes."""
    turns: list[Turn] = []
    for labelled in everyone:
        if sum(len(turn.text.split()) for turn in turns) < 1500:
            turns += labelled.turns
    start = time.process_time()
    call = Call(turns, Profile(), READER.belief)
    kept(call, keyless.propose(call, READER))
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="held-out", choices=("held-out", "development"))
    parser.add_argument("--show", action="store_true", help="print each miss")
    arguments = parser.parse_args()
    everyone, signs = list(real_calls(arguments.data, arguments.split)), verdicts(arguments.split)
    chats = [each for each in everyone if not each.name.endswith("/learner")]
    print(f"a ten-minute call: {ten_minutes(chats):.2f} s of CPU")
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for labelled in everyone:
        call = Call(labelled.turns, Profile(), READER.belief)
        for name, is_right, about in (
            *without_a_key(labelled, call, signs),
            *from_a_model(labelled, call, everyone),
            *false_endings(labelled, call),
        ):
            right[name] += is_right
            total[name] += 1
            if arguments.show and not is_right:
                print(f"missed [{name}] {labelled.name} {about[:200]}")
    said = [turn.text for each in everyone for turn in each.turns if turn.role == "learner"]
    print(f"{len(everyone)} calls, {sum(len(sentences(text)) for text in said)} learner sentences")
    for name, count in sorted(total.items()):
        print(f"{name}: {right[name]} of {count} ({right[name] / count:.1%})")


if __name__ == "__main__":
    main()
