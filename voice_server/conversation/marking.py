"""Reads a learner's turn once, before it is stored, and notes what later turns need of it."""

import re

from memory.transcript import Turn
from voice_server.conversation.safety import find_disclosure, unfit_for_minors
from voice_server.lesson import correction, course, notes, planted_words, rehearsal
from voice_server.lesson.gist import is_bad_news
from voice_server.lesson.inflection import wordset
from voice_server.lesson.lesson import Lesson
from voice_server.lesson.requests import Ask, Request, find_request
from voice_server.lesson.vocabulary import words

SHORT_REPLY = 6  # Words.
_WANTS_TO_STOP = re.compile(
    r"(?!.*(?:\bnot|n't)\b).*\b(?:stop|finish|enough|done|tired)\b|no(?: thank.*)?$"
)
_SAME_SUBJECT = wordset(
    "he she they him her them tell told secret can't cannot nobody anyone happens"
)
_WAYS_OUT = (Ask.GOODBYE, Ask.NEW_TOPIC)
# In a rehearsal, "I don't know" may be the answer itself.
_WITHIN_A_ROLE = (Ask.STUCK, Ask.DRILL, Ask.WAIT)


def mark(lesson: Lesson, turn: Turn, *, after_private: bool) -> Turn:
    if disclosure := find_disclosure(turn.text, minor=lesson.plan.minor):
        return _with(turn, {notes.DISCLOSURE: disclosure.kind}, private=True)
    request = _request(lesson, turn)
    if after_private and not (request and request.ask in _WAYS_OUT) and _goes_on_about_it(turn):
        return _with(turn, {}, private=True)
    is_rehearsing = rehearsal.is_running(lesson) and rehearsal.current_step(lesson) is not None
    if request and not (is_rehearsing and request.ask in _WITHIN_A_ROLE):
        term = {notes.TERM: request.term} if request.term else {}
        return _with(turn, {notes.REQUEST: request.ask.value, **term})
    if is_rehearsing or notes.REPEAT in lesson.last_tutor.notes:
        return _with(turn, {}, in_role=True)
    better = correction.expected(lesson)
    if better and correction.is_a_try(lesson, turn, better):
        return _with(turn, {notes.RETRY: "yes"})
    return _with(turn, correction.find_slip(lesson, turn) | planted_words.find_uses(lesson, turn))


def _with(turn: Turn, marks: dict[str, str], **flags: bool) -> Turn:
    return turn.model_copy(update={"notes": turn.notes | marks, **flags})


def _goes_on_about_it(turn: Turn) -> bool:
    """What follows a disclosure is as private as it was, until the subject changes."""
    return is_bad_news(turn.text) or not _SAME_SUBJECT.isdisjoint(words(turn.text[:300]))


def _request(lesson: Lesson, turn: Turn) -> Request | None:
    said = words(turn.text[:200])
    is_brief = len(said) <= SHORT_REPLY
    if is_brief and course.was_offered_to_stop(lesson) and _WANTS_TO_STOP.match(" ".join(said)):
        return Request(Ask.GOODBYE)
    request = find_request(turn.text)
    if request and request.term and lesson.plan.minor and unfit_for_minors(request.term):
        return Request(Ask.SKIP)
    return request
