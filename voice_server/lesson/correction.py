"""Which error to take up, when, and how."""

import re
from collections import Counter
from difflib import SequenceMatcher

from memory.transcript import Turn
from voice_server.lesson import notes
from voice_server.lesson.gist import is_bad_news
from voice_server.lesson.grammar import find_errors
from voice_server.lesson.lesson import Lesson
from voice_server.lesson.moves import Line, Move
from voice_server.lesson.requests import Ask
from voice_server.lesson.vocabulary import words

SURE_TRANSCRIPT = 0.85  # The recogniser's confidence, below which nothing is corrected.
CHECKED_CHARACTERS = 240  # Checking takes time, and the learner is waiting.
LONGEST_TRY = 14  # Words.
HINTS_FROM_LEVEL = 2.5  # Below B1, a choice of two is easier to act on than a hint.
# Tutor turns without a correction that must come first: for a weakness, and for any other error.
QUIET_TURNS = {Ask.IMMEDIATE: (1, 1), Ask.END_OF_TURN: (3, 5)}
_SUBJECT_BEFORE = re.compile(r"\b(?:I|[Ss]?[Hh]e|[Ww]e|[Tt]hey) $")


def find_slip(lesson: Lesson, turn: Turn) -> dict[str, str]:
    """Notes on the one error in a learner's turn that is most worth taking up."""
    confidence = turn.speech.confidence if turn.speech else 1.0
    if confidence is not None and confidence < SURE_TRANSCRIPT:
        return {}
    text = turn.text[:CHECKED_CHARACTERS]
    is_whole = text == turn.text
    # The question's tense is no evidence here, since the learner may not be answering it.
    errors = [
        error
        for error in find_errors(text)
        if error.sure and (is_whole or error.sentence[1] < len(text.rstrip()))
    ]
    if not errors:
        return {}
    ranks = {tag: rank for rank, tag in enumerate(lesson.plan.weaknesses)}
    error = min(errors, key=lambda error: ranks.get(error.tag, len(ranks)))
    before = _SUBJECT_BEFORE.search(text[: error.span[0]])
    subject = before[0] if before else ""  # "I am driver" is easier to place than "am driver".
    slip = {
        notes.SLIP: error.tag.value,
        notes.SAID: subject + error.said,
        notes.BETTER: subject + error.better,
    }
    return slip | ({notes.DOUBTFUL: "yes"} if confidence is None else {})


def at_once(lesson: Lesson) -> Move | None:
    """Before any reaction to what was said."""
    return _prompt(lesson) if _is_due(lesson, Ask.IMMEDIATE) else None


def after_the_turn(lesson: Lesson) -> Move | None:
    """After the tutor's reaction to what was said."""
    return _prompt(lesson) if _is_due(lesson, Ask.END_OF_TURN) else None


def expected(lesson: Lesson) -> str | None:
    """The wording that the tutor's last turn asked the learner to find."""
    if lesson.last_tutor.notes:
        return lesson.last_tutor.notes.get(notes.EXPECTED)
    quoted = (t for t in lesson.learner_turns[-2:] if _is_quoted(t, lesson.last_tutor))
    return next((turn.notes[notes.BETTER] for turn in quoted), None)


def feedback(lesson: Lesson, better: str) -> Line:
    """A learner who carried on with the conversation still gets the answer."""
    turn = lesson.last_learner
    if _has_fixed(lesson, turn, better):
        return lesson.line("fixed", better=better)
    return lesson.line("not-fixed" if notes.RETRY in turn.notes else "recast", better=better)


def is_a_try(lesson: Lesson, turn: Turn, better: str) -> bool:
    """Whether the turn is an attempt at the correction, and little else."""
    said, wanted = words(turn.text), set(words(better))
    shared = len(wanted.intersection(said))
    is_alike = shared > 0 and shared >= min(len(said), len(wanted)) * 0.6
    return len(said) <= LONGEST_TRY and (is_alike or _has_fixed(lesson, turn, better))


def _has_fixed(lesson: Lesson, turn: Turn, better: str) -> bool:
    """The changed words are enough, alone or with a neighbour: "I went" for "Last week I went"."""
    slips = (earlier.notes for earlier in reversed(lesson.learner_turns[-6:]))
    wrong = words(next((s[notes.SAID] for s in slips if s.get(notes.BETTER) == better), ""))
    right, said = words(better), words(turn.text)
    edits = SequenceMatcher(None, wrong, right).get_opcodes()
    changed = [(start, end) for kind, _, _, start, end in edits if kind != "equal"]
    start, end = (changed[0][0], changed[-1][1]) if changed else (0, len(right))
    stretches = right[max(start - 1, 0) : end], right[start : end + 1]
    shows_it = _holds(said, right) or any(len(s) > 1 and _holds(said, s) for s in stretches)
    return said == right[start:end] or (shows_it and not (wrong and _holds(said, wrong)))


def _holds(whole: list[str], part: list[str]) -> bool:
    return f" {' '.join(part)} " in f" {' '.join(whole)} "


def summary(lesson: Lesson) -> tuple[Line, ...]:
    """For a learner who wants corrections only at the end: their weakness, or commonest slip."""
    if lesson.cadence is not Ask.SUMMARY_ONLY:
        return ()
    slips = [turn.notes for turn in lesson.answers if notes.SLIP in turn.notes]
    counts = Counter(slip[notes.SLIP] for slip in slips)
    done = lesson.noted(notes.CORRECTION)
    sure = [
        slip
        for slip in slips
        if slip[notes.SLIP] not in done
        and (notes.DOUBTFUL not in slip or counts[slip[notes.SLIP]] > 1)
    ]
    if not sure or lesson.was_asked_to_forget:
        return ()
    slip = max(sure, key=lambda s: (s[notes.SLIP] in lesson.plan.weaknesses, counts[s[notes.SLIP]]))
    line = lesson.line("summary", said=slip[notes.SAID], better=slip[notes.BETTER])
    return (line.noting(correction=slip[notes.SLIP]),)


def _is_due(lesson: Lesson, cadence: Ask) -> bool:
    slip = lesson.last_learner.notes
    if (
        notes.SLIP not in slip
        or lesson.cadence is not cadence
        or is_bad_news(lesson.last_learner.text)
    ):
        return False
    is_weakness = slip[notes.SLIP] in lesson.plan.weaknesses
    earlier = lesson.learner_turns[:-1]
    is_habit = is_weakness or any(t.notes.get(notes.SLIP) == slip[notes.SLIP] for t in earlier)
    if notes.DOUBTFUL in slip and not is_habit:
        return False
    if cadence is Ask.END_OF_TURN and len(lesson.answers) < 2 and not is_weakness:
        return False  # Let them settle in.
    quiet = QUIET_TURNS[cadence][not is_weakness]
    recent = lesson.tutor_turns[-quiet:]
    if any(notes.CORRECTION in turn.notes for turn in recent):
        return False
    if any(_is_quoted(said, turn) for said in earlier[-quiet:] for turn in recent):
        return False
    return not any(_is_quoted(lesson.last_learner, turn) for turn in lesson.tutor_turns)


def _is_quoted(learner: Turn, tutor: Turn) -> bool:
    return notes.SAID in learner.notes and f'"{learner.notes[notes.SAID]}"' in tutor.text


def _prompt(lesson: Lesson) -> Move:
    slip = lesson.last_learner.notes
    tag, said, better = slip[notes.SLIP], slip[notes.SAID], slip[notes.BETTER]
    marks = {notes.CORRECTION: tag, notes.EXPECTED: better}
    if lesson.plan.level >= HINTS_FROM_LEVEL and f"hint-{tag}" in lesson.material.lines:
        remarks = (lesson.line("you-said", said=said), lesson.line(f"hint-{tag}"))
        return Move(remarks=remarks, closing=(lesson.line("try-again").noting(**marks),))
    # The right one must not always come last.
    first, second = (said, better) if len(lesson.answers) % 3 else (better, said)
    return Move(closing=(lesson.line("choose", first=first, second=second).noting(**marks),))
