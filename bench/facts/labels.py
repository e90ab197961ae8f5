"""Reads the model-labelled calls, real and invented. guide.md gives the format."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from memory.identity import group
from memory.transcript import Turn

HERE = Path(__file__).parent
SOURCES = ("nict-jle/interviews.jsonl", "nict-jle/levels.jsonl", "personachat/dialogues.jsonl")

_MARK = re.compile(r"\{(\w+) ([^{}|]+)\}")


@dataclass(frozen=True)
class Claim:
    sign: str
    kind: str
    value: str


@dataclass(frozen=True)
class Mark:
    slot: str
    words: str
    turn: int  # The words are in this turn, or near it.


@dataclass(frozen=True)
class Note:
    """One line of labels. An invented call has one, which is about all of its turns."""

    turn: int | None
    marks: list[Mark]
    claims: list[Claim]


@dataclass
class Labelled:
    name: str
    turns: list[Turn]
    notes: list[Note] = field(default_factory=list)


def real_calls(data: Path, split: str) -> Iterator[Labelled]:
    raw = {
        str(call["id"]): call["turns"]
        for source in SOURCES
        for call in map(json.loads, (data / source).read_text("utf-8").splitlines())
    }
    return labelled_calls(raw, (HERE / "labels" / f"{split}.txt").read_text("utf-8"))


def labelled_calls(raw: dict[str, list[dict]], labels: str) -> Iterator[Labelled]:
    """An interview is one call. A chat is two, one for each speaker."""
    for block in re.split(r"(?m)^# ", labels)[1:]:
        name, *lines = block.strip().splitlines()
        turns = raw[name]
        order = _order(turns)
        speakers = [turn.get("speaker", "learner") for turn in turns]
        for speaker in sorted(set(speakers) - {"interviewer"}):
            call = Labelled(
                f"{name}/{speaker}",
                [
                    Turn(
                        role="learner" if speakers[n] == speaker else "tutor", text=turns[n]["text"]
                    )
                    for n in order
                ],
            )
            for line in lines:
                left, claims = line.split("=>")
                if speakers[number := int(left.split()[0])] == speaker:
                    turn = order.index(number)
                    call.notes.append(Note(turn, _marks(left, turn), _claims(claims)))
            yield call


def invented_calls() -> Iterator[Labelled]:
    for path in sorted((HERE / "invented").glob("*.txt")):
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            left, claims = line.split("=>")
            said = [text.strip() for text in left.split("|")]
            turns = [
                Turn(
                    role="tutor" if text.startswith("T:") else "learner",
                    text=_MARK.sub(r"\2", text.removeprefix("T:")),
                )
                for text in said
            ]
            marks = [mark for turn, text in enumerate(said) for mark in _marks(text, turn)]
            yield Labelled(f"{path.stem}:{number}", turns, [Note(None, marks, _claims(claims))])


def verdicts(split: str) -> dict[tuple[str, str, str], str]:
    """The sign that each kept value was given, by call, kind and value."""
    signs = {}
    for line in (HERE / "verdicts" / f"{split}.txt").read_text("utf-8").splitlines():
        name, claim = line.split(" ", 1)
        (claim,) = _claims(claim)
        signs[name, group(claim.kind), claim.value.casefold()] = claim.sign
    return signs


def _order(turns: list[dict]) -> list[int]:
    """The chat, then the role play, unless the interviewer's side, which announces it, is lost."""
    spoken = [(number, turn) for number, turn in enumerate(turns) if turn["text"]]
    chat = [number for number, turn in spoken if turn.get("activity", "chat") == "chat"]
    return chat + [
        n for n, turn in spoken if turn.get("activity") == "role_play" and "speaker" in turn
    ]


def _marks(text: str, turn: int) -> list[Mark]:
    return [Mark(slot, words, turn) for slot, words in _MARK.findall(text)]


def _claims(text: str) -> list[Claim]:
    claims = (claim.strip().split(": ", 1) for claim in text.split(";"))
    return [Claim(head[0], head[1:], value) for head, value in claims]
