"""What the reader's network takes in and gives out. Training uses the same code."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, get_args

from tokenizers import Tokenizer

from memory.verification.script import Excerpt

Slot = Literal[
    "like",
    "interest",
    "pet",
    "relative",
    "name",
    "status",
    "job",
    "workplace",
    "duty",
    "student",
    "subject",
    "goal",
]
SLOTS: tuple[Slot, ...] = get_args(Slot)
TAGS = 1 + 2 * len(SLOTS)  # No fact, then each slot's first word and its later words.
START, SEPARATOR = 1, 2
PIECES_OF_A_WORD = 6

_CLAIM = 0
_SPEAKERS = {"tutor": (1, "Q:"), "learner": (2, "A:")}


@dataclass
class Encoded:
    pieces: list[int] = field(default_factory=list)
    speakers: list[int] = field(default_factory=list)
    word_starts: list[int] = field(default_factory=list)

    def add(self, pieces: list[int], speaker: int) -> None:
        self.pieces += pieces
        self.speakers += [speaker] * len(pieces)


class Encoder:
    def __init__(self, vocabulary: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(vocabulary)).compile()

    def encode(self, claim: str, excerpt: Excerpt) -> Encoded:
        """The speaker is a separate input, so that no words can pose as another's turn."""
        encoded = Encoded()
        encoded.add([START, *self.pieces(claim), SEPARATOR], _CLAIM)
        turn = None
        for line in excerpt:
            speaker, label = _SPEAKERS[line.role]
            if line.turn != turn:
                encoded.add(self.pieces(label), speaker)
                turn = line.turn
            for word in line.words:
                encoded.word_starts.append(len(encoded.pieces))
                encoded.add(self.pieces(word)[:PIECES_OF_A_WORD] or [SEPARATOR], speaker)
        return encoded

    def pieces(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)
