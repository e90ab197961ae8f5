"""Pair each of the learner's turns with what the tutor had just said."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from memory.transcript import TYPED, Turn
from voice_server.lesson import notes
from voice_server.lesson.correction import SURE_TRANSCRIPT
from voice_server.lesson.vocabulary import words

_ECHO_SHARE = 0.8
_NO_PROMPT = Turn(role="tutor", text="")


@dataclass(frozen=True)
class Exchange:
    prompt: Turn  # The tutor's latest turn, or an empty one.
    answer: Turn
    first: bool  # No other turn of the learner's came between them.

    @property
    def typed(self) -> bool:
        return TYPED in self.answer.notes

    @property
    def doubtful(self) -> bool:
        confidence = self.answer.speech.confidence if self.answer.speech else None
        return confidence is not None and confidence < SURE_TRANSCRIPT

    @property
    def repeats_the_tutor(self) -> bool:
        if self.first and notes.REPEAT in self.prompt.notes:
            return True
        pairs = list(pairwise(words(self.answer.text)))
        given = set(pairwise(words(self.prompt.text)))
        return len(pairs) >= 3 and sum(pair in given for pair in pairs) >= _ECHO_SHARE * len(pairs)


def exchanges(turns: Sequence[Turn]) -> list[Exchange]:
    paired = []
    prompt, first = _NO_PROMPT, True
    for turn in turns:
        if turn.private:
            prompt = _NO_PROMPT
        elif turn.role == "tutor":
            prompt, first = turn, True
        else:
            paired.append(Exchange(prompt, turn, first))
            first = False
    return paired
