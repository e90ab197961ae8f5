"""Repeat after me: one sentence, a second try if some words were unclear, and no grade."""

import re

from memory.tags import Tag
from memory.transcript import Turn
from voice_server.lesson import notes
from voice_server.lesson.lesson import Lesson
from voice_server.lesson.moves import Floor, Line, Move
from voice_server.lesson.pronunciation import words_to_retry
from voice_server.lesson.vocabulary import words

DRILL_AFTER_ANSWERS = 11
ROUTINE_EVERY_CALLS = 2  # With no known weak sound, a drill is how one gets found.
MOST_RETRIED_WORDS = 2
# Spelling stands in for sound, which holds for the plain words of the drill sentences.
SPELLINGS = {
    Tag.SOUND_TH: re.compile(r"th(?!e$)"),
    Tag.SOUND_R_L: re.compile(r"(?<!\w\w)[rl][aeiou]|ll"),
    Tag.SOUND_V_W: re.compile(r"v|^w(?!r|ho)"),
    Tag.SOUND_SH_CH: re.compile(r"sh|(?<!s)ch"),
    Tag.SOUND_LONG_VOWELS: re.compile(r"ee|ea(?!th|d)|(?<!g)oo(?!k)"),
    Tag.SOUND_WORD_ENDINGS: re.compile(r"(?:[^aeiouy][dst]|[^aeiou]ed|x)$"),
}


def repeat_floor(sentence: str) -> Floor:
    return Floor(words=tuple(words(sentence)))


def unclear_words(sentence: str, turn: Turn) -> list[str] | None:
    """None when the turn shows nothing: it was typed, or it was not a try at the sentence."""
    expected, said = words(sentence), set(words(turn.text))
    if turn.speech is None or len(said.intersection(expected)) < len(set(expected)) / 3:
        return None
    if len(turn.speech.word_scores) == len(expected):
        return words_to_retry(expected, turn.speech.word_scores)
    return [word for word in dict.fromkeys(expected) if word not in said]


def when_due(lesson: Lesson) -> Move | None:
    is_wanted = _weak_sounds(lesson) or lesson.plan.variety % ROUTINE_EVERY_CALLS == 1
    if not is_wanted or len(lesson.answers) < DRILL_AFTER_ANSWERS or lesson.noted(notes.SOUND):
        return None
    return start(lesson) if lesson.last_learner.speech else None


def start(lesson: Lesson) -> Move:
    sounds = lesson.material.practice.sounds
    offset = lesson.plan.variety // ROUTINE_EVERY_CALLS + len(lesson.noted(notes.SOUND))
    tags = _weak_sounds(lesson) or list(sounds)
    tag = tags[offset % len(tags)]
    choices = sounds[tag].sentences
    first = lesson.plan.variety % len(choices)
    sentence = lesson.oldest(choices[first:] + choices[:first])
    return ask(lesson, sentence, {notes.SOUND: tag.value}).after(lesson.line("drill"))


def second_try(lesson: Lesson) -> Move | None:
    asked = lesson.last_tutor.notes
    unclear = unclear_words(asked[notes.REPEAT], lesson.last_learner)
    if not unclear or notes.RETRY in asked:
        return None
    sounds, tag = lesson.material.practice.sounds, Tag(asked[notes.SOUND])
    retried = unclear[:MOST_RETRIED_WORDS]
    remarks = [lesson.line("drill-retry", words=" and ".join(f'"{word}"' for word in retried))]
    if tag in sounds and any(map(SPELLINGS[tag].search, retried)):
        remarks.append(Line(sounds[tag].hint))
    marks = {notes.SOUND: tag.value, notes.RETRY: "yes"}
    return ask(lesson, asked[notes.REPEAT], marks).after(*remarks)


def last_word(lesson: Lesson) -> Line:
    unclear = unclear_words(lesson.last_tutor.notes[notes.REPEAT], lesson.last_learner)
    if unclear is None:
        return lesson.line("reassure")
    return lesson.line("drill-done" if unclear else "drill-clear")


def ask(lesson: Lesson, sentence: str, marks: dict[str, str]) -> Move:
    line = Line(sentence, {**marks, notes.REPEAT: sentence})
    return Move(
        remarks=(lesson.line("drill-repeat"),),
        closing=(line,),
        floor=repeat_floor(sentence),
        in_role=True,
    )


def _weak_sounds(lesson: Lesson) -> list[Tag]:
    return [tag for tag in lesson.plan.weaknesses if tag in lesson.material.practice.sounds]
