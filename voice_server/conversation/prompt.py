"""The messages for the model. They begin alike from turn to turn, so that its cache holds."""

import json
import re
from collections.abc import Iterator
from itertools import takewhile

from pydantic import Field

from memory.measures import cefr
from voice_server.conversation.briefing import Briefing
from voice_server.engines.protocols import Message
from voice_server.lesson import course, notes, rehearsal
from voice_server.lesson.gist import last_thing
from voice_server.lesson.lesson import Lesson
from voice_server.lesson.material import Table, Text
from voice_server.lesson.requests import Ask
from voice_server.lesson.vocabulary import sentences, words

# In bytes of UTF-8. History grows to the first, then drops to the second in one step.
LONGEST_HISTORY, TRIMMED_HISTORY = 2000, 700
LONGEST_MESSAGE = 600
MESSAGE_OVERHEAD = 20  # The chat template's own tokens.
HELLO = "Hello!"
_PLACEHOLDER = re.compile(r"\{\{([A-Z_]+)\}\}")
_NOT_IN_A_QUOTE = str.maketrans(dict.fromkeys("<>{}[]|`\\", " "))
_FRESH_START = (Ask.FORGET, Ask.END_REHEARSAL)
_LEVELS = {
    "A1": "very short sentences and the easiest words",
    "A2": "short sentences and easy, everyday words",
    "B1": "clear, everyday English",
}


class Example(Table):
    learner: Text
    tutor: Text


class Persona(Table):
    name: Text
    character: Text
    examples: tuple[Example, ...] = Field(default=(), max_length=5)


def messages_so_far(
    template: str, persona: Persona, briefing: Briefing, lesson: Lesson
) -> list[Message]:
    """Everything up to the tutor's last turn."""
    messages = [Message("system", _system(template, persona, briefing, lesson))]
    for example in persona.examples:
        messages += Message("user", example.learner), Message("assistant", example.tutor)
    openings: list[list[str]] = []
    for learner, tutor in _window(list(_exchanges(lesson))):
        # A small model repeats any habit that it sees in itself, so it is not shown its habits:
        # the learner's name, or a reaction that starts as an earlier one did.
        tutor = tutor.replace(f", {briefing.name}", "") if briefing.name else tutor
        opening = words(tutor)[:2]
        if opening in openings and tutor.endswith("?"):
            tutor = sentences(tutor)[-1]
        openings.append(opening)
        # Bare questions are catching too, and they make a cold tutor.
        if tutor.endswith("?") and len(sentences(tutor)) == 1 and (thing := last_thing(learner)):
            echoes = lesson.wordings("echo", thing=thing)
            tutor = f"{echoes[len(openings) % len(echoes)]} {tutor}"
        messages += Message("user", learner), Message("assistant", tutor)
    return messages


def learner_message(lesson: Lesson) -> Message:
    """What the learner has said since the tutor last spoke, which may be several turns."""
    since = takewhile(lambda turn: turn.role == "learner", reversed(lesson.turns))
    said = [turn.text for turn in since if notes.REQUEST not in turn.notes]
    return Message("user", _end_of(" ".join(reversed(said))))


def meaning_messages(instructions: str, term: str) -> list[Message]:
    """Apart from the lesson, whose examples would make a small model chat instead."""
    return [
        Message("system", instructions.strip()),
        Message("user", f"What does {_quote(term)} mean?"),
    ]


def _system(template: str, persona: Persona, briefing: Briefing, lesson: Lesson) -> str:
    memory = [f"The learner's name: {_quote(briefing.name)}."]
    memory += [
        line for line in briefing.slice.splitlines() if lesson.may_recall(line.partition(":")[2])
    ]
    values = {
        "PERSONA": f"{persona.name}, {persona.character}",
        "LEVEL": _LEVELS.get(cefr(briefing.plan.level), "natural spoken English"),
        "TONE": briefing.tone,
        "LESSON": _lesson(briefing, lesson, len(persona.examples)),
        "STUDENT_MEMORY": "\n".join(memory),
    }
    return _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), template).strip()


def _lesson(briefing: Briefing, lesson: Lesson, examples: int) -> str:
    script = briefing.plan.rehearsal
    if script and script.role and rehearsal.is_running(lesson):
        said = f"This is a role play. You are {script.role}."
    else:
        wanted = course.subjects(lesson)
        has_stayed = rehearsal.is_running(lesson) or wanted[0] == briefing.plan.subjects[0]
        is_stopped = any(request.ask is Ask.END_REHEARSAL for request in lesson.requests)
        title = briefing.title if has_stayed and not is_stopped else wanted[0].title
        said = f"Today's topic is {_quote(title)}, but follow the learner's lead."
    samples = f" The first {examples} exchanges are samples from other learners."
    return said + (samples if examples else "")


def _quote(text: str) -> str:
    return json.dumps(text.translate(_NOT_IN_A_QUOTE), ensure_ascii=False)


def _exchanges(lesson: Lesson) -> Iterator[tuple[str, str]]:
    """The plain conversation in pairs, without requests, drills and corrections."""
    turns = lesson.turns
    breaks = [at for at, turn in enumerate(turns) if turn.notes.get(notes.REQUEST) in _FRESH_START]
    learner, tutor, is_side_talk = "", "", False
    for turn in turns[breaks[-1] + 1 if breaks else 0 :]:
        marks = turn.notes
        if turn.role == "tutor":
            tutor = f"{tutor} {marks.get(notes.TALK, turn.text)}".strip()
            is_side_talk = notes.REPEAT in marks
        elif not (is_side_talk or notes.REQUEST in marks or notes.RETRY in marks):
            if tutor:
                yield learner or HELLO, tutor
                learner, tutor = "", ""
            learner = f"{learner[-LONGEST_MESSAGE:]} {turn.text}".strip()
    if tutor:
        yield learner or HELLO, tutor


def _window(exchanges: list[tuple[str, str]]) -> list[tuple[str, str]]:
    sizes = [
        min(len(learner.encode(errors="replace")), LONGEST_MESSAGE)
        + min(len(tutor.encode(errors="replace")), LONGEST_MESSAGE)
        + 2 * MESSAGE_OVERHEAD
        for learner, tutor in exchanges
    ]
    start = total = 0
    for at, size in enumerate(sizes):
        total += size
        if total > LONGEST_HISTORY:
            while total > TRIMMED_HISTORY and start < at:
                total -= sizes[start]
                start += 1
    return [(_end_of(learner), _end_of(tutor)) for learner, tutor in exchanges[start:]]


def _end_of(text: str) -> str:
    return text.encode(errors="replace")[-LONGEST_MESSAGE:].decode(errors="ignore")
