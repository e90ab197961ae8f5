"""Runs a test, an interview or a role play from its script, with no corrections on the way."""

from itertools import pairwise

from voice_server.lesson import notes
from voice_server.lesson.drill import repeat_floor
from voice_server.lesson.lesson import Lesson, heard_part
from voice_server.lesson.level.bands import indicative_band
from voice_server.lesson.level.estimate import estimate_level
from voice_server.lesson.moves import Floor, Line, Move, Reaction
from voice_server.lesson.plan import Step
from voice_server.lesson.requests import Ask


def is_running(lesson: Lesson) -> bool:
    if lesson.plan.rehearsal is None or any(
        map(lesson.has_said, lesson.wordings("rehearsal-over"))
    ):
        return False
    return all(request.ask not in (Ask.NEW_TOPIC, Ask.END_REHEARSAL) for request in lesson.requests)


def current_step(lesson: Lesson) -> Step | None:
    """The step that the learner is answering."""
    steps = lesson.plan.rehearsal.steps if lesson.plan.rehearsal else ()
    return next((step for step in reversed(steps) if lesson.has_said(step.text)), None)


def next_move(lesson: Lesson) -> Move:
    rehearsal = lesson.plan.rehearsal
    steps = rehearsal.steps if rehearsal else ()
    step = next((step for step in steps if not lesson.has_said(step.text)), None)
    if step is None:
        remarks = (lesson.line("rehearsal-over"), *result(lesson))
        return Move(remarks=remarks, closing=(lesson.line("go-on"),))
    move = ask(step)
    if step.intro and not lesson.has_said(step.intro):
        move = move.after(Line(step.intro))
    if step == steps[0] or step.repeat:
        return move
    thanks = lesson.line("examiner")
    if rehearsal and rehearsal.role and notes.REQUEST not in lesson.last_learner.notes:
        reaction = Reaction(thanks, is_answer="?" in lesson.last_learner.text)
        return Move(reaction, move.remarks, move.closing, move.floor, in_role=True)
    return move.after(thanks)


def ask(step: Step) -> Move:
    if step.repeat:
        line = Line(step.text, {notes.REPEAT: step.text})
        return Move(closing=(line,), floor=repeat_floor(step.text), in_role=True)
    floor = Floor(step.think_s, step.speak_s) if step.speak_s else None
    return Move(closing=(Line(step.text, is_talk=True),), floor=floor, in_role=True)


def result(lesson: Lesson) -> tuple[Line, ...]:
    """An indicative range, from the learner's own words: repeated sentences show no level."""
    if lesson.plan.rehearsal is None:
        return ()
    repeats = [heard_part(step.text) for step in lesson.plan.rehearsal.steps if step.repeat]
    answers = [
        turn.text
        for asked, turn in pairwise(lesson.turns)
        if turn.role == "learner"
        and turn.in_role
        and notes.REQUEST not in turn.notes
        and not any(sentence in asked.text for sentence in repeats)
    ]
    estimate = estimate_level(answers)
    if estimate is None:
        return (lesson.line("no-band"),)
    band = indicative_band(estimate, lesson.plan.rehearsal.scale)
    span = band.low if band.low == band.high else f"{band.low} to {band.high}"
    return (lesson.line(f"band-{band.scale}", span=span).noting(band=span),)
