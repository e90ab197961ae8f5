"""Questions that the learner puts to the tutor."""

import re

from voice_server.lesson import course, notes
from voice_server.lesson.gist import opens_question
from voice_server.lesson.lesson import Lesson
from voice_server.lesson.moves import ModelMayAsk, Move, Reaction
from voice_server.lesson.vocabulary import sentences, words

_WHAT_ARE_YOU = re.compile(
    r"\bare you (?:\w+ ){0,2}(?:robot|bot|computer|machine|ai|human|person|real|alive)\b"
)
_ABOUT_THE_TUTOR = re.compile(
    r"\b(?:(?:do|did|have|are|were) you(?! know| think)|(?:and|about) you$|your favou?rite)\b"
)
_IS_IT_RIGHT = re.compile(r"\b(?:is (?:it|that|this) (?:correct|right)|can i say)\b")
_HOW_ARE_YOU = re.compile(r"\bhow are you\b")


def answer(lesson: Lesson) -> Move | None:
    """None unless the turn ends in a question. "Pizza?" is only a shy answer."""
    last = (sentences(lesson.last_learner.text[-300:]) or [""])[-1]
    plain = " ".join(words(last))
    if last.endswith((".", "!")) or not (opens_question(plain) or ("?" in last and "you" in plain)):
        return None
    closing = course.next_question(lesson)
    if _WHAT_ARE_YOU.search(plain):  # A small model may say that it is a person.
        return Move(remarks=(lesson.line("not-a-person"),), closing=closing)
    if _IS_IT_RIGHT.search(plain) and (better := lesson.last_learner.notes.get(notes.BETTER)):
        return Move(remarks=(lesson.line("recast", better=better),), closing=closing)
    if _HOW_ARE_YOU.search(plain):
        return Move(Reaction(lesson.line("fine"), ModelMayAsk.ALWAYS), closing=closing)
    if _ABOUT_THE_TUTOR.search(plain):
        return Move(
            Reaction(lesson.line("no-life"), ModelMayAsk.ALWAYS, is_answer=True, may_invent=True),
            closing=closing,
        )
    reaction = Reaction(lesson.line("no-answer"), ModelMayAsk.ALWAYS, is_answer=True)
    return Move(reaction, closing=closing)
