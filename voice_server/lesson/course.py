"""Chooses how an ordinary turn ends: warm-up, practice, wrap-up."""

from dataclasses import replace

from memory import onboarding
from voice_server.lesson import correction, drill, notes, planted_words
from voice_server.lesson.gist import (
    as_yours,
    is_bad_news,
    last_thing,
    leans_on_the_last,
    tells_a_habit,
)
from voice_server.lesson.lesson import Lesson, heard_part
from voice_server.lesson.moves import Line, ModelMayAsk, Move, Reaction
from voice_server.lesson.plan import MOST_QUESTIONS, Subject
from voice_server.lesson.requests import Ask
from voice_server.lesson.vocabulary import words

WARM_UP_ANSWERS = 2
LESSON_ANSWERS = 18  # Then the tutor sums up and offers to stop.
CHANCE_EVERY = 5  # Answers between questions that call for a weak point of grammar.
SHORT_ANSWER, LONG_ANSWER = 2, 7  # Words.
MOST_FOLLOW_UPS = 3


def ordinary_move(lesson: Lesson) -> Move:
    """The model reacts. Then one thing happens: the first of these that is due."""
    if is_bad_news(lesson.last_learner.text):
        caring = lesson.unsaid(lesson.wordings("care"))
        closing = (Line(caring, is_talk=True),) if caring else next_question(lesson)
        reaction = Reaction(lesson.line("sympathy").as_talk(), ModelMayAsk.ALWAYS)
        return Move(reaction, closing=closing)
    if teaching := (
        correction.after_the_turn(lesson)
        or _onboarding(lesson)
        or _wrap_up(lesson)
        or drill.when_due(lesson)
        or _draw_out(lesson)
    ):
        move, may_ask = teaching, ModelMayAsk.NEVER
    else:
        move, may_ask = _converse(lesson)
    move = move.after(*planted_words.praise(lesson)) if not move.remarks else move
    return replace(move, reaction=Reaction(_plain_reaction(lesson), may_ask))


def next_question(lesson: Lesson) -> tuple[Line, ...]:
    """The plan's next question, and what introduces a new subject."""
    every = subjects(lesson)
    lately = " ".join(turn.text for turn in lesson.tutor_turns[-2:])
    for subject in every:
        is_new = not any(map(lesson.has_said, subject.questions))
        has_digressed = not is_new and not any(q in lately for q in subject.questions)
        fitting = (q for q in subject.questions if not (has_digressed and leans_on_the_last(q)))
        if question := lesson.unsaid(fitting):
            intro = (_introduce(lesson, subject),) if is_new else ()
            return (*intro, Line(question, is_talk=True))
    return (Line(lesson.oldest(q for subject in every for q in subject.questions), is_talk=True),)


def subjects(lesson: Lesson) -> list[Subject]:
    """The subjects still wanted, the current one first."""
    wanted = list(lesson.plan.subjects)
    for request in lesson.requests:
        if request.ask is Ask.NEW_TOPIC:
            begun = [s for s in wanted if any(map(lesson.has_said, s.questions[:1]))]
            is_offered = wanted[0].is_loop  # By the opener, before any of its questions.
            dropped = begun[:1] if request.term and not is_offered else wanted[:1]
            wanted = [subject for subject in wanted if subject not in dropped] or wanted
            if request.term:
                title = as_yours(request.term)
                wanted.insert(0, Subject(title=title, questions=_open(lesson, title)))
    kept = [s for s in wanted if not lesson.touches_withheld(f"{s.title} {s.keywords}")]
    return kept or [Subject(title="Everyday life", questions=_open(lesson, "everyday life"))]


def _open(lesson: Lesson, title: str) -> tuple[str, ...]:
    return tuple(lesson.wordings("open-questions", title=title)[:MOST_QUESTIONS])


def was_offered_to_stop(lesson: Lesson) -> bool:
    return any(heard_part(q) in lesson.last_tutor.text for q in lesson.wordings("go-on"))


def summing_up(lesson: Lesson) -> tuple[Line, ...]:
    """One thing to take away: a correction that was saved for now, or else the new words."""
    return correction.summary(lesson) or planted_words.reminder(lesson)


def _plain_reaction(lesson: Lesson) -> Line:
    """It shows that the tutor listened, unless it would say an error back."""
    turn = lesson.last_learner
    thing = None if notes.SLIP in turn.notes else last_thing(turn.text)
    return lesson.line("echo", thing=thing).as_talk() if thing else lesson.line("reaction")


def _introduce(lesson: Lesson, subject: Subject) -> Line:
    is_first = subject == lesson.plan.subjects[0]
    key = "loop-topic" if subject.is_loop else "first-topic" if is_first else "next-topic"
    return lesson.line(key, title=subject.title)


def _converse(lesson: Lesson) -> tuple[Move, ModelMayAsk]:
    """Follow the learner for a turn or two, the longer the more they have to say."""
    followed = _follow_ups(lesson)
    length = len(words(lesson.last_learner.text))
    closing = next_question(lesson)
    follow_up = lesson.unsaid(lesson.material.practice.follow_ups)
    subject = _current_subject(lesson)
    if len(closing) == 1:  # No new word on top of a new subject.
        closing = planted_words.when_due(lesson, subject) or closing
    elif (
        follow_up
        and closing[-1].text not in subject.questions
        and len(lesson.answers) < LESSON_ANSWERS
    ):
        # The subject's own questions have run out, but it is too soon to leave it.
        return Move(closing=(Line(follow_up, is_talk=True),)), ModelMayAsk.ALWAYS
    if followed >= MOST_FOLLOW_UPS:
        return Move(closing=closing), ModelMayAsk.NEVER
    if followed > (length >= LONG_ANSWER):
        return Move(closing=closing), ModelMayAsk.IF_IT_ASKS_FIRST
    if chance := _chance(lesson):
        return Move(closing=chance), ModelMayAsk.IF_IT_ASKS_FIRST
    if follow_up and length >= LONG_ANSWER and not followed:
        closing = (Line(follow_up, is_talk=True),)
    return Move(closing=closing), ModelMayAsk.ALWAYS


def _current_subject(lesson: Lesson) -> Subject:
    every = subjects(lesson)
    return next((s for s in reversed(every) if any(map(lesson.has_said, s.questions))), every[0])


def _follow_ups(lesson: Lesson) -> int:
    """How many turns have passed since the opener or one of the plan's questions."""
    planned = [heard_part(q) for subject in subjects(lesson) for q in subject.questions]
    planned += [planted_words.question_for(lesson, word) for word in planted_words.taught(lesson)]
    recent = lesson.tutor_turns[1:][-MOST_FOLLOW_UPS:]
    for count, turn in enumerate(reversed(recent)):
        if any(question in turn.text for question in planned):
            return count
    return len(recent)


def _chance(lesson: Lesson) -> tuple[Line, ...]:
    chances = lesson.material.practice.chances
    by_weakness = [chances[tag] for tag in lesson.plan.weaknesses if tag in chances]
    asked = sum(lesson.has_said(question) for questions in by_weakness for question in questions)
    is_due = by_weakness and len(lesson.answers) >= WARM_UP_ANSWERS + asked * CHANCE_EVERY
    if not (is_due and tells_a_habit(lesson.last_learner.text)):
        return ()
    question = lesson.unsaid(by_weakness[asked % len(by_weakness)])
    return (Line(question, is_talk=True),) if question else ()


def _onboarding(lesson: Lesson) -> Move | None:
    if lesson.plan.onboarding is None or len(lesson.answers) != WARM_UP_ANSWERS:
        return None
    offered = onboarding.questions(minor=lesson.plan.minor)
    question = next(question for question in offered if question.id == lesson.plan.onboarding)
    has_named_a_goal = question.id == "goal" and any(
        onboarding.match_spoken(question, turn.text) == "exam" for turn in lesson.answers
    )
    if has_named_a_goal or lesson.has_said(question.spoken):
        return None
    return Move(closing=(Line(question.spoken, {notes.ONBOARDING: question.id}),))


def _wrap_up(lesson: Lesson) -> Move | None:
    offers = lesson.wordings("go-on")
    made = sum(map(lesson.has_said, offers))
    if made == len(offers) or len(lesson.answers) < (made + 1) * LESSON_ANSWERS:
        return None
    remarks = summing_up(lesson) or (lesson.line("wrap-up"),)
    return Move(remarks=remarks, closing=(lesson.line("go-on"),))


def _draw_out(lesson: Lesson) -> Move | None:
    """After three very short answers in a row, ask for more, but do not nag."""
    lengths = [len(words(turn.text)) for turn in lesson.answers[-3:]]
    urged = lesson.wordings("say-more")
    if len(lengths) < 3 or max(lengths) > SHORT_ANSWER or not lesson.unsaid(urged):
        return None
    if any(line in turn.text for turn in lesson.tutor_turns[-4:] for line in urged):
        return None
    *intro, question = next_question(lesson)
    return Move(remarks=(*intro, lesson.line("say-more")), closing=(question,))
