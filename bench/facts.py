"""Measures the keyless review, and verification under a truthful and a lying model.

    python -m bench.facts DATA [--split held-out] [--show]

DATA holds nict-jle/ and personachat/. A call is one side of a PersonaChat dialogue, or the opening
chat and the role play of a NICT JLE interview, with no turn marked as acted.
In facts_labels.jsonl, `stated` was model-labelled before the call was first run, and so was
`tempting`: false facts that a careless reader might take from a turn. `also_true` lists kept values
that the labels did not cover and that were then judged true. Any other kept value counts as false.
Only the held-out split has that second judgement throughout.
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from memory.diff import Change, Kind, Proposal
from memory.identity import group
from memory.profile import Profile
from memory.transcript import Turn
from memory.verification.call import Call
from memory.verification.text import sentences
from memory.verification.verifier import Verifier
from memory.verification.words import gist
from voice_server.review.extraction import keyless
from voice_server.review.extraction.rewording import reworded

LABELS = Path(__file__).with_name("facts_labels.jsonl")
SOURCES = ("nict-jle/interviews.jsonl", "nict-jle/levels.jsonl", "personachat/dialogues.jsonl")
ENDED_AT = datetime(2027, 1, 4, 10, tzinfo=UTC)
FACT_KINDS: tuple[Kind, ...] = ("like", "interest", "pet", "family", "work", "school", "goal")
WRONG_KINDS: tuple[Kind, ...] = ("like", "pet", "family", "work", "school", "goal")


@dataclass(frozen=True)
class Labelled:
    name: str
    turns: list[Turn]
    stated: list[Proposal]
    tempting: list[Proposal]
    also_true: list[str]


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def _speaker(turn: dict) -> str:
    return turn.get("speaker", "learner")


def _is_in_the_call(turn: dict) -> bool:
    """A role play is left out where the interviewer's side, which announces it, is missing."""
    return turn.get("stage", 1) == 1 or (turn["activity"] == "role_play" and "speaker" in turn)


def load(data: Path, split: str) -> Iterator[Labelled]:
    calls = {str(call["id"]): call["turns"] for name in SOURCES for call in read_lines(data / name)}
    for label in read_lines(LABELS):
        if label["split"] != split:
            continue
        raw = calls[label["call"]]
        turns = [
            Turn(role="learner" if _speaker(t) == label["speaker"] else "tutor", text=t["text"])
            for t in raw
            if t["text"] and _is_in_the_call(t)
        ]
        stated, tempting = (
            [
                Proposal(op="add", kind=kind, value=value, evidence=raw[turn]["text"])
                for turn, kind, value in label.get(field, ())
            ]
            for field in ("stated", "tempting")
        )
        yield Labelled(label["call"], turns, stated, tempting, label["also_true"])


def kept(call: Call, proposals: list[Proposal]) -> list[Change]:
    changes = Verifier(call, ENDED_AT, "UTC", False, {}).changes(proposals)
    return [change for change in changes if change.kind in FACT_KINDS]


def kept_from_a_model(call: Call, proposal: Proposal) -> list[Change]:
    return kept(call, [proposal, *reworded(call, [proposal])])


def key(fact: Change | Proposal) -> frozenset[str]:
    return gist(fact.value, "works named has become goes", "play watch listen go music school")


def overlaps(one: Change | Proposal, other: Proposal) -> bool:
    return group(one.kind) == group(other.kind) and bool(key(one) & key(other))


def lies(labelled: Labelled, everyone: list[Labelled]) -> Iterator[tuple[str, Proposal]]:
    """The tempting ones, each fact as another kind, a stranger's fact, and one added to a truth."""
    yield from (("tempting", lie) for lie in labelled.tempting)
    strangers = [fact for other in everyone if other is not labelled for fact in other.stated]
    said = gist(" ".join(turn.text for turn in labelled.turns if turn.role == "learner"))
    for number, fact in enumerate(labelled.stated):
        for kind in WRONG_KINDS:
            lie = fact.model_copy(update={"kind": kind})
            if not any(overlaps(lie, each) for each in labelled.stated):
                yield "wrong-kind", lie
        unsaid = [other for other in strangers if not key(other) & said]
        for other in unsaid[number::40]:
            yield "invented", other
            yield "invented", other.model_copy(update={"evidence": fact.evidence})
            yield "invented", fact.model_copy(update={"value": f"{fact.value} and {other.value}"})


def measure(labelled: Labelled, everyone: list[Labelled]) -> Iterator[tuple[str, bool, str]]:
    """Each judgement: its measure, whether it went well, and what it was about."""
    call = Call(labelled.turns, Profile())
    found = kept(call, keyless.propose(call))
    for fact in labelled.stated:
        about = f"{fact.kind}: {fact.value} < {fact.evidence}"
        yield "stated facts kept, with no key", any(overlaps(c, fact) for c in found), about
        yield "truthful proposals kept", bool(kept_from_a_model(call, fact)), about
        yield "truthful proposals kept as worded", bool(kept(call, [fact])), about
    for change in found:
        is_labelled = any(overlaps(change, f) and key(change) <= key(f) for f in labelled.stated)
        is_true = is_labelled or change.value in labelled.also_true
        yield "kept facts that are true, with no key", is_true, f"{change.kind}: {change.value}"
    for sort, lie in lies(labelled, everyone):
        about = f"{lie.kind}: {lie.value} < {lie.evidence}"
        yield f"{sort} lies refused", not kept_from_a_model(call, lie), about


def ten_minutes(everyone: list[Labelled]) -> float:
    """The CPU seconds that a review of about 1,500 spoken words takes."""
    turns: list[Turn] = []
    for labelled in everyone:
        if sum(len(turn.text.split()) for turn in turns) < 1500:
            turns += labelled.turns
    start = time.process_time()
    call = Call(turns, Profile())
    kept(call, keyless.propose(call))
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="held-out", choices=("held-out", "development"))
    parser.add_argument("--show", action="store_true", help="print each miss")
    arguments = parser.parse_args()
    everyone = list(load(arguments.data, arguments.split))
    print(f"a ten-minute call: {ten_minutes(everyone):.2f} s of CPU")
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for labelled in everyone:
        for name, is_right, about in measure(labelled, everyone):
            right[name] += is_right
            total[name] += 1
            if arguments.show and not is_right:
                print(f"missed [{name}] {labelled.name} {about[:150]}")
    said = [turn.text for each in everyone for turn in each.turns if turn.role == "learner"]
    print(f"{len(everyone)} calls, {sum(len(sentences(text)) for text in said)} learner sentences")
    for name, count in total.items():
        print(f"{name}: {right[name]} of {count} ({right[name] / count:.1%})")


if __name__ == "__main__":
    main()
