"""Reads a learner's turn once, before it is stored, and notes what later turns need of it."""

import re

from memory.transcript import Turn
from voice_server.conversation.safety import find_disclosure, unfit_for_minors
from voice_server.lesson import correction, course, notes, planted_words, rehearsal
from voice_server.lesson.lesson import Lesson
from voice_server.lesson.requests import Ask, Request, find_request
from voice_server.lesson.vocabulary import words

SHORT_REPLY = 6  # Words.
_WANTS_TO_STOP = re.compile(
    r"(?<!not )(?<!n't )\b(?:stop|finish|enough|done|tired)\b|^no(?: thank.*)?$"
)
# In a rehearsal, "I don't know" or "next question" may be the answer itself.
_WITHIN_A_ROLE = (Ask.STUCK, Ask.DRILL, Ask.WAIT)


def mark(lesson: Lesson, turn: Turn) -> Turn:
    if disclosure := find_disclosure(turn.text, minor=lesson.plan.minor):
        return turn.model_copy(
            update={"private": True, "notes": {notes.DISCLOSURE: disclosure.kind}}
        )
    is_rehearsing = rehearsal.is_running(lesson) and rehearsal.current_step(lesson) is not None
    in_role = is_rehearsing or notes.REPEAT in lesson.last_tutor.notes
    request = _request(lesson, turn)
    if request and not (is_rehearsing and request.ask in _WITHIN_A_ROLE):
        marks = {notes.REQUEST: request.ask.value} | (
            {notes.TERM: request.term} if request.term else {}
        )
        return turn.model_copy(update={"private": False, "notes": marks})
    better = correction.expected(lesson)
    if in_role:
        marks = {}
    elif better and correction.has_tried(turn, better):
        marks = {notes.RETRY: "yes"}
    else:
        marks = correction.find_slip(lesson, turn) | planted_words.find_uses(lesson, turn)
    in_role = in_role or turn.in_role
    return turn.model_copy(update={"private": False, "in_role": in_role, "notes": marks})


def _request(lesson: Lesson, turn: Turn) -> Request | None:
    said = words(turn.text[:200])
    is_brief = len(said) <= SHORT_REPLY
    if is_brief and course.was_offered_to_stop(lesson) and _WANTS_TO_STOP.search(" ".join(said)):
        return Request(Ask.GOODBYE)
    request = find_request(turn.text)
    if request and request.term and lesson.plan.minor and unfit_for_minors(request.term):
        return Request(Ask.SKIP)
    return request
