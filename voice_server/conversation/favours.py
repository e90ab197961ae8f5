"""What the tutor does when a learner asks for something instead of answering."""

from dataclasses import replace

from memory.text import stems
from voice_server.lesson import course, drill, hints, notes, rehearsal
from voice_server.lesson.lesson import Lesson, question_in, request_in
from voice_server.lesson.moves import Line, Move, Reaction
from voice_server.lesson.requests import Ask, Request
from voice_server.lesson.vocabulary import base_form, word_level, words

LONGEST_REPEAT = 30  # Words. Of a longer turn, only the question is said again.
CARRIES_AN_ANSWER = 16  # A request with this many words has an answer beside it.
_STILL_HOLD = (notes.ONBOARDING, notes.EXPECTED, notes.REPEAT, notes.SOUND, notes.RETRY)


def grant(lesson: Lesson, request: Request, name: str) -> Move:
    ask = request.ask
    match ask:
        case Ask.GOODBYE:
            return farewell(lesson, name)
        case Ask.END_REHEARSAL:
            return move_on(lesson).after(lesson.line("rehearsal-stopped"))
        case Ask.AGAIN:
            return _say_again(lesson).after(lesson.line("again"))
        case Ask.WAIT:
            return replace(
                ask_again(lesson), closing=(lesson.line("wait").noting(**_held_marks(lesson)),)
            )
        case Ask.MEANING:
            return _explain(lesson, request.term)
        case Ask.STUCK:
            return help_out(lesson)
        case Ask.SKIP:
            return move_on(lesson).after(lesson.line("skip"))
        case Ask.NEW_TOPIC | Ask.GO_ON:
            return move_on(lesson).after(lesson.line("again"))
        case Ask.DRILL if lesson.last_learner.speech:
            return drill.start(lesson)
        case Ask.DRILL:
            return ask_again(lesson).after(lesson.line("drill-needs-voice"))
    has_answered = len(words(lesson.last_learner.text)) >= CARRIES_AN_ANSWER
    moves_on = ask is Ask.FORGET or (has_answered and ask is not Ask.OTHER_LANGUAGE)
    if ask is Ask.SUMMARY_ONLY and notes.EXPECTED in lesson.last_tutor.notes:
        moves_on = True
    return (move_on if moves_on else ask_again)(lesson).after(lesson.line(ask.value))


def farewell(lesson: Lesson, name: str) -> Move:
    if lesson.plan.rehearsal and (rehearsal.is_running(lesson) or lesson.noted(notes.BAND)):
        remarks = rehearsal.result(lesson)
    else:
        remarks = course.summing_up(lesson)
    goodbye = Line(lesson.line("goodbye", name=name).text.replace(", .", "."))
    return Move(remarks=remarks, closing=(goodbye,), ends_call=True)


def move_on(lesson: Lesson) -> Move:
    if rehearsal.is_running(lesson):
        return rehearsal.next_move(lesson)
    return Move(closing=course.next_question(lesson))


def ask_again(lesson: Lesson) -> Move:
    """The open question once more, with the marks and the timing that it had."""
    if rehearsal.is_running(lesson) and (step := rehearsal.current_step(lesson)):
        return rehearsal.ask(step)
    marks = lesson.last_tutor.notes
    if notes.SOUND in marks:
        return drill.ask(lesson, marks[notes.REPEAT], _held_marks(lesson))
    if lesson.last_question is None or (
        lesson.last_tutor.interrupted and not question_in(lesson.last_tutor)
    ):
        return move_on(lesson)
    return Move(closing=(Line(lesson.last_question, _held_marks(lesson)),))


def help_out(lesson: Lesson) -> Move:
    """A hint first. If that does not help, an easier way out: the next question."""
    before = _request_before(lesson)
    marks = lesson.last_tutor.notes
    if notes.EXPECTED in marks:
        return move_on(lesson).after(lesson.line("recast", better=marks[notes.EXPECTED]))
    is_optional = notes.ONBOARDING in marks or lesson.last_tutor.in_role
    if is_optional or lesson.last_question is None or (before and before.ask is Ask.STUCK):
        return move_on(lesson).after(lesson.line("skip"))
    return Move(
        remarks=(lesson.line("reassure"),), closing=hints.hint(lesson, lesson.last_question)
    )


def _request_before(lesson: Lesson) -> Request | None:
    """What the learner asked in the turn before this one."""
    return request_in(lesson.learner_turns[-2]) if len(lesson.learner_turns) > 1 else None


def _held_marks(lesson: Lesson) -> dict[str, str]:
    """The marks of a question that is still open."""
    marks = lesson.last_tutor.notes
    return {key: marks[key] for key in _STILL_HOLD if key in marks}


def _say_again(lesson: Lesson) -> Move:
    last = lesson.last_tutor
    before = _request_before(lesson)
    move = ask_again(lesson)
    is_short = len(words(last.text)) <= LONGEST_REPEAT
    if is_short and question_in(last) and not last.in_role and before is None:
        return replace(move, closing=(Line(last.text, _held_marks(lesson)),))
    return move


def _explain(lesson: Lesson, term: str) -> Move:
    glossary, move = lesson.material.glossary, ask_again(lesson)
    word = term if term in glossary else base_form(term)
    if word in glossary:
        return move.after(lesson.line("meaning", word=word, meaning=glossary[word].meaning))
    reaction = Reaction(lesson.line("no-meaning"), must_say=stems(term), explains=term)
    if not all(map(word_level, words(term))):  # A small model explains even a misheard word.
        move = move.after(lesson.line("unknown-word"))
    return replace(move, reaction=reaction)
