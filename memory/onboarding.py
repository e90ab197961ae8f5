"""The three questions that seed a new learner's goal, level and register."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from memory import measures, style
from memory.diff import Answer, Change, QuestionId
from memory.draft import Draft
from memory.facts import Facts
from memory.marks import Marker
from memory.profile import Profile
from memory.text import stem, stems, words
from memory.transcript import ONBOARDING, Turn

SKIP = "skip"
FIRST_CALLS = 5


class UnknownOption(ValueError):
    """The question has no such option."""


@dataclass(frozen=True)
class Option:
    id: str
    label: str
    value: str  # The goal, level or register that it stands for.
    cues: str  # Words that pick it when it is said aloud.


@dataclass(frozen=True)
class Question:
    id: QuestionId
    text: str
    options: tuple[Option, Option, Option, Option]

    @property
    def spoken(self) -> str:
        *first, last = (option.label[0].lower() + option.label[1:] for option in self.options)
        return f"{self.text.removesuffix('?')}: {', '.join(first)}, or {last}?"


_EXAM_CUES = "exam test toefl ielts toeic cambridge certificate"
_LEVEL = Question(
    "level",
    "How is your English now?",
    (
        Option("beginner", "Just starting", "A1", "starting started beginner zero a1"),
        Option("basic", "Basic", "A2", "basic simple little elementary a2"),
        Option("intermediate", "In the middle", "B1", "middle intermediate medium average b1"),
        Option("advanced", "Advanced", "B2", "advanced fluent confident b2 c1 c2"),
    ),
)
_REGISTER = Question(
    "register",
    "How should I talk with you?",
    (
        Option("warm", "Warm", "warm", "warm kind kindly friendly nice"),
        Option("direct", "Direct", "direct", "direct directly strict straight serious honest"),
        Option("playful", "Playful", "playful", "playful fun funny joke silly"),
        Option("gentle", "Slow and gentle", "warm", "slow slowly gentle gently patient calm"),
    ),
)
_ADULT_GOAL = Question(
    "goal",
    "What do you need English for?",
    (
        Option("work", "Work", "English for work", "work job career business office interview"),
        Option("exam", "An exam", "an English exam", _EXAM_CUES),
        Option("travel", "Travel", "English for travel", "travel trip holiday vacation"),
        Option("daily", "Daily life", "everyday conversation", "daily everyday life conversation"),
    ),
)
_CHILD_GOAL = Question(
    "goal",
    "What do you want English for?",
    (
        Option("school", "School", "English for school", "school class homework teacher"),
        Option("friends", "Making friends", "talking with friends", "friend"),
        Option("games", "Games and videos", "games and videos", "game video cartoon movie"),
        Option("trips", "Family trips", "English for trips", "trip travel holiday vacation"),
    ),
)
_POSITIONS = {"first": 0, "second": 1, "third": 2, "fourth": 3, "last": 3}
_POSITIONS |= {"1": 0, "2": 1, "3": 2, "4": 3, "one": 0, "two": 1, "three": 2, "four": 3}
_AROUND_A_POSITION = stems("the number option i choose pick think maybe please um uh er is it")
_SKIPS = re.compile(r"\b(?:skip|later|not now|not sure|no idea|next question|do ?n['’o]t know)\b")
_CLAUSE_END = re.compile(r"[,.;!?]|\bbut\b")
_NEGATION = re.compile(r"\b(?:not|no|never|dont)\b|n['’]t\b")


def questions(*, minor: bool) -> tuple[Question, ...]:
    return _CHILD_GOAL if minor else _ADULT_GOAL, _LEVEL, _REGISTER


def next_question(profile: Profile, *, minor: bool = False) -> Question | None:
    """The next thing worth asking: never what is known already, and only in the first calls."""
    known: dict[QuestionId, bool] = {
        "goal": bool(profile.goals),
        "level": profile.level.speaking is not None,
        "register": "emotional_register" in profile.style_signals.chosen_at,
    }
    if profile.session_count >= FIRST_CALLS:
        return None
    unasked = (q for q in questions(minor=minor) if q.id not in profile.onboarded)
    return next((question for question in unasked if not known[question.id]), None)


def answer(
    profile: Profile, question: Question, option: str, *, at: datetime, secret: bytes
) -> Profile:
    """Record a tapped option's id, or `SKIP`."""
    allowed = [*(offered.id for offered in question.options), SKIP]
    if option not in allowed:
        raise UnknownOption(f"option: must be one of {', '.join(allowed)}")
    facts = Facts(Draft(profile), Marker(secret), None, at)
    record(facts, Answer(question=question.id, option=option))
    return facts.draft.finish()


def match_spoken(question: Question, text: str) -> str | None:
    """The id of the option that was said, `SKIP`, or None if the words pick no single one."""
    text = text.lower()
    affirmed = " ".join(_NEGATION.split(clause)[0] for clause in _CLAUSE_END.split(text))
    said = stems(affirmed)
    picked = [option.id for option in question.options if said & stems(option.cues)]
    if picked:
        return picked[0] if len(picked) == 1 else None
    if _SKIPS.search(text):
        return SKIP
    match [word for word in words(text) if stem(word) not in _AROUND_A_POSITION]:
        case [position] | [position, "one"] if position in _POSITIONS:
            return question.options[_POSITIONS[position]].id
    return None


def spoken_answers(turns: Sequence[Turn], *, minor: bool) -> tuple[Answer, ...]:
    """`Diff.answers` for a call. A reply that picks no option is a skip: nobody is asked twice."""
    asked: dict[str | None, Question] = {q.id: q for q in questions(minor=minor)}
    answers = {
        question.id: match_spoken(question, reply.text) or SKIP
        for turn, reply in pairwise(turns)
        if (question := asked.get(turn.notes.get(ONBOARDING)))
        and (turn.role, reply.role) == ("tutor", "learner")
        and not (reply.private or reply.in_role)
    }
    return tuple(Answer(question=asked, option=option) for asked, option in answers.items())


def record(facts: Facts, given: Answer) -> None:
    draft = facts.draft
    draft.fields["onboarded"] = tuple(sorted({*draft.fields["onboarded"], given.question}))
    offered = (
        option
        for question in (_ADULT_GOAL, _CHILD_GOAL, _LEVEL, _REGISTER)
        for option in question.options
        if (question.id, option.id) == (given.question, given.option)
    )
    option = next(offered, None)
    if option is None:
        return
    if given.question == "goal":
        # A broad aim weighs less than any goal that the learner names.
        facts.state(Change(op="add", kind="goal", value=option.value, confidence=0.7))
    elif given.question == "level":
        draft.level = draft.level.model_copy(update={"declared": option.value})
        measures.refresh_level(draft)
    else:
        style.choose(draft, "emotional_register", option.value, facts.at)
        if option.id == "gentle":
            style.choose(draft, "preferred_pace", "slow", facts.at)
