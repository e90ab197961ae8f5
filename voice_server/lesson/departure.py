"""Whether a call stayed on its card. Requests are read from the words too, so that a conversation
held elsewhere counts."""

from collections.abc import Sequence
from dataclasses import dataclass

from memory.topics import PRACTICE_WORDS
from memory.transcript import Turn
from voice_server.lesson import notes
from voice_server.lesson.gist import key_stems
from voice_server.lesson.lesson import request_in
from voice_server.lesson.requests import Ask, Request, declines, find_request


@dataclass(frozen=True)
class Stay:
    answers: Sequence[Turn]  # Given within the card. None, if it was left before any practice.
    has_left: bool = False
    wanted: str = ""  # What the learner asked to talk about instead.


def stay_on(subject: str, turns: Sequence[Turn], *, is_offer: bool) -> Stay:
    """`subject` is the card's own words. `is_offer`: the first turn may turn it down."""
    spoken = [turn for turn in turns if turn.role == "learner" and not turn.private]
    own = key_stems(subject)
    answers: list[Turn] = []
    has_left, wanted = bool(is_offer and spoken and declines(spoken[0].text)), ""
    for turn in spoken:
        request = request_in(turn) or (None if turn.in_role else find_request(turn.text))
        if request is None:
            answers += [] if has_left else [turn]
        elif request.ask is Ask.FORGET:
            withheld = turn.notes.get(notes.WITHHELD, "").split()
            has_left = has_left or not own.isdisjoint(withheld)
            wanted = wanted if withheld and key_stems(wanted).isdisjoint(withheld) else ""
        elif _is_for_another(request, own):
            has_left, wanted = True, request.term
    # A first answer is only to the opener.
    is_practice = len(answers) > 1 and sum(len(t.text.split()) for t in answers) >= PRACTICE_WORDS
    if is_practice or not has_left:
        return Stay(answers)
    return Stay((), has_left=True, wanted=wanted)


def _is_for_another(request: Request, own: frozenset[str]) -> bool:
    return request.ask is Ask.NEW_TOPIC and not (request.term and key_stems(request.term) <= own)
