"""Reads a learner's turn once, before it is stored, and notes what later turns need of it."""

import re
from collections.abc import Sequence

from memory.transcript import DISCLOSURE, EXCERPT, Turn
from voice_server.conversation.briefing import Fact
from voice_server.conversation.safety import find_disclosure, unfit_for_minors
from voice_server.conversation.withholding import to_withhold
from voice_server.lesson import correction, course, notes, planted_words, rehearsal
from voice_server.lesson.gist import is_bad_news
from voice_server.lesson.lesson import Lesson
from voice_server.lesson.requests import Ask, Request, declines, find_request
from voice_server.lesson.vocabulary import words
from voice_server.lesson.word_lists import wordset

SHORT_REPLY, LONGEST_ASIDE = 6, 14  # Words.
_WANTS_TO_STOP = re.compile(
    r"(?!.*(?:\bnot|n't)\b).*\b(?:stop|finish|enough|done|tired)\b|no(?: thank.*)?$"
)
_WANTS_MORE = wordset("yes more okay ok sure keep continue on")
_SAME_SUBJECT = wordset(
    "he she they him her them tell told secret can't cannot nobody anyone happens"
)
_WAYS_OUT = (Ask.GOODBYE, Ask.NEW_TOPIC)
# In a rehearsal, "I don't know" may be the answer itself.
_WITHIN_A_ROLE = (Ask.STUCK, Ask.DRILL, Ask.WAIT)


def mark(lesson: Lesson, turn: Turn, facts: Sequence[Fact], *, after_private: bool) -> Turn:
    if disclosure := find_disclosure(turn.text, minor=lesson.plan.minor):
        return _with(turn, {DISCLOSURE: disclosure.kind, EXCERPT: disclosure.excerpt}, private=True)
    request = _request(lesson, turn)
    if after_private and not (request and request.ask in _WAYS_OUT) and _goes_on_about_it(turn):
        return _with(turn, {}, private=True)
    is_rehearsing = rehearsal.is_running(lesson) and rehearsal.current_step(lesson) is not None
    if request and not _is_part_of_the_answer(request, turn, is_rehearsing=is_rehearsing):
        term = {notes.TERM: request.term} if request.term else {}
        if request.ask is Ask.FORGET:
            term = {notes.WITHHELD: to_withhold(facts, lesson, turn.text)}
        in_role = turn.in_role or (is_rehearsing and request.ask is not Ask.FORGET)
        return _with(turn, {notes.REQUEST: request.ask.value, **term}, in_role=in_role)
    if is_rehearsing or notes.REPEAT in lesson.last_tutor.notes:
        return _with(turn, {}, in_role=True)
    better = correction.expected(lesson)
    if better and correction.is_a_try(lesson, turn, better):
        return _with(turn, {notes.RETRY: "yes"})
    return _with(turn, correction.find_slip(lesson, turn) | planted_words.find_uses(lesson, turn))


def _with(turn: Turn, marks: dict[str, str], **flags: bool) -> Turn:
    return turn.model_copy(update={"notes": turn.notes | marks, **flags})


def _is_part_of_the_answer(request: Request, turn: Turn, *, is_rehearsing: bool) -> bool:
    """ "I'd like to talk about my guitar" is how a long answer, or a test answer, begins."""
    is_long = len(words(turn.text[:200])) > LONGEST_ASIDE
    if request.ask is Ask.NEW_TOPIC and request.term:
        return is_rehearsing or (is_long and "instead" not in turn.text)
    if request.ask is Ask.END_REHEARSAL:
        return False
    return (
        is_rehearsing
        and request.ask is not Ask.FORGET
        and (is_long or request.ask in _WITHIN_A_ROLE)
    )


def _goes_on_about_it(turn: Turn) -> bool:
    """What follows a disclosure is as private as it was, until the subject changes."""
    return is_bad_news(turn.text) or not _SAME_SUBJECT.isdisjoint(words(turn.text[:300]))


def _request(lesson: Lesson, turn: Turn) -> Request | None:
    said = words(turn.text[:200])
    request = find_request(turn.text)
    if len(said) <= SHORT_REPLY and course.was_offered_to_stop(lesson):
        if _WANTS_TO_STOP.match(" ".join(said)):
            return Request(Ask.GOODBYE)
        if not request and not _WANTS_MORE.isdisjoint(said):
            return Request(Ask.GO_ON)
    if request and request.ask is Ask.END_REHEARSAL and not rehearsal.is_running(lesson):
        return None
    is_offered = lesson.plan.subjects[0].is_loop and not lesson.learner_turns
    if not request and is_offered and not lesson.plan.rehearsal and declines(turn.text):
        return Request(Ask.NEW_TOPIC)
    if request and request.term and lesson.plan.minor and unfit_for_minors(request.term):
        return Request(Ask.SKIP)
    return request
