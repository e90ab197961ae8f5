"""The plan of one call, made once from the profile."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from memory import onboarding
from memory.base import Frozen
from memory.diff import QuestionId
from memory.profile import CEFR, Cadence, Pace, Profile
from memory.tags import Tag
from voice_server.lesson.material import Material, Script, Text, level_of
from voice_server.lesson.vocabulary import sentence_level

ADULT_LEVEL, CHILD_LEVEL = 2.0, 1.5  # Until a learner's level is known.
STRETCH = 1.2  # A learner follows speech from about a level above their own.
MOST_QUESTIONS = 24
MOST_KEYWORD_CHARACTERS = 200
MOST_NEW_WORDS = 100
MOST_DUE_WORDS = 2

Questions = Annotated[tuple[Text, ...], Field(max_length=MOST_QUESTIONS)]


class Subject(Frozen):
    title: Text
    questions: Questions
    keywords: str = Field(default="", max_length=MOST_KEYWORD_CHARACTERS)
    is_loop: bool = False  # The title is the learner's own phrase, which may not be a noun.


class Step(Frozen):
    intro: Text | None = None
    text: Text
    think_s: float = 0
    speak_s: float | None = None
    repeat: bool = False


class Rehearsal(Frozen):
    scale: Literal["ielts", "toefl", "cefr"]
    role: Text | None
    steps: tuple[Step, ...] = Field(min_length=1, max_length=200)


class Plan(Frozen):
    minor: bool
    level: float = Field(ge=1, le=6)
    cadence: Cadence
    pace: Pace
    weaknesses: tuple[Tag, ...] = Field(max_length=len(Tag))
    subjects: tuple[Subject, ...] = Field(
        min_length=1, max_length=5
    )  # The call's own, then spares.
    rehearsal: Rehearsal | None
    due_words: tuple[Text, ...] = Field(max_length=MOST_DUE_WORDS)
    new_words: tuple[Text, ...] = Field(max_length=MOST_NEW_WORDS)  # Planted where they fit.
    onboarding: QuestionId | None
    variety: int  # Differs from call to call, and so does the wording.


def make_plan(
    profile: Profile,
    material: Material,
    subjects: Sequence[Subject],
    script: Script | None,
    *,
    minor: bool,
    now: datetime,
) -> Plan:
    level = _level(profile, minor)
    question = onboarding.next_question(profile, minor=minor)
    return Plan(
        minor=minor,
        level=level,
        cadence=profile.style_signals.wants_correction,
        pace=profile.style_signals.preferred_pace,
        weaknesses=tuple(weakness.value for weakness in profile.weaknesses),
        subjects=tuple(_within_reach(subject, level) for subject in subjects),
        rehearsal=_rehearsal(script, profile.session_count) if script else None,
        due_words=_due_words(profile, now),
        new_words=_new_words(profile, material, level, minor),
        onboarding=question.id if question else None,
        variety=profile.session_count,
    )


def _level(profile: Profile, minor: bool) -> float:
    if profile.level.score:
        return profile.level.score
    if profile.level.speaking:
        return CEFR.index(profile.level.speaking) + 1
    return CHILD_LEVEL if minor else ADULT_LEVEL


def _within_reach(subject: Subject, level: float) -> Subject:
    """Leave out the questions that are too hard, unless the learner chose a hard subject."""
    easy = tuple(q for q in subject.questions if sentence_level(q) <= level + STRETCH)
    if len(easy) < len(subject.questions) / 2:
        return subject
    return subject.model_copy(update={"questions": easy})


def _rehearsal(script: Script, calls: int) -> Rehearsal:
    steps = tuple(
        Step(
            intro=None if place else part.intro,
            text=text,
            think_s=part.think_s,
            speak_s=part.speak_s,
            repeat=part.repeat,
        )
        for part in script.parts
        for place, text in enumerate(part.sets[calls % len(part.sets)])
    )
    return Rehearsal(scale=script.scale, role=script.role, steps=steps)


def _due_words(profile: Profile, now: datetime) -> tuple[str, ...]:
    """The longest overdue first. A word that was never scheduled is due at once."""
    due = sorted((word.due or word.learned_at, word.value) for word in profile.words_practiced)
    return tuple(word for at, word in due if at <= now)[:MOST_DUE_WORDS]


def _new_words(profile: Profile, material: Material, level: float, minor: bool) -> tuple[str, ...]:
    """Words from the next level up. C1 and C2 count as one, since few words are listed there."""
    known = {word.value.lower() for word in profile.words_practiced}
    target = min(int(level + 0.49) + 1, 5)
    fitting = [
        word
        for word, entry in material.glossary.items()
        if min(level_of(word), 5) == target
        and word not in known
        and not (minor and entry.adults_only)
    ]
    start = profile.session_count * 7 % max(len(fitting), 1)
    return tuple(fitting[start:] + fitting[:start])[:MOST_NEW_WORDS]
