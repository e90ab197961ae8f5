"""Plants a few words, brings back the ones that are due, and notices when they are used."""

from collections import Counter

from memory.text import stems
from memory.transcript import Turn
from voice_server.lesson import notes
from voice_server.lesson.lesson import RECENT_TURNS, Lesson
from voice_server.lesson.moves import Line
from voice_server.lesson.plan import Subject
from voice_server.lesson.vocabulary import inflections, words

WORDS_PER_LESSON = 3
ANSWERS_PER_WORD = 4
GOOD_FIT = 2  # One main cue, or two others.


def uses(text: str, word: str) -> bool:
    said = f" {' '.join(words(text))} "
    return any(f" {form} " in said for form in inflections(word))


def find_uses(lesson: Lesson, turn: Turn) -> dict[str, str]:
    used = [word for word in {*taught(lesson), *lesson.plan.due_words} if uses(turn.text, word)]
    return {notes.USED: min(used)} if used else {}


def taught(lesson: Lesson) -> list[str]:
    """The words that this call has planted or brought back."""
    glossary, plan = lesson.material.glossary, lesson.plan
    if any(turn.notes for turn in lesson.tutor_turns[1:]):  # Some clients keep no notes.
        return lesson.noted(notes.REVIEWED) + lesson.noted(notes.PLANTED)
    listed = [word for word in plan.new_words if word in glossary]
    return [word for word in plan.due_words if lesson.has_said(question_for(lesson, word))] + [
        word for word in listed if lesson.has_said(glossary[word].question)
    ]


def when_due(lesson: Lesson, subject: Subject) -> tuple[Line, ...]:
    done = taught(lesson)
    if len(done) >= WORDS_PER_LESSON or len(lesson.answers) < (len(done) + 1) * ANSWERS_PER_WORD:
        return ()
    lately = " ".join(turn.text for turn in lesson.tutor_turns[-ANSWERS_PER_WORD + 1 :])
    if notes.USED in lesson.last_learner.notes or any(word in lately for word in done):
        return ()  # The last word is still in play.
    used = {turn.notes.get(notes.USED) for turn in lesson.answers}
    due = [word for word in lesson.plan.due_words if word not in done and word not in used]
    if due and len(done) != 1:  # A new word comes between two old ones.
        question = Line(question_for(lesson, due[0]), {notes.REVIEWED: due[0]}, is_talk=True)
        return lesson.line("review", word=due[0]), question
    word = _best_fit(lesson, subject, done)
    if word is None:
        return ()
    entry = lesson.material.glossary[word]
    plant = lesson.line("plant", word=word, meaning=entry.meaning).noting(planted=word)
    return plant, Line(entry.question, is_talk=True)


def praise(lesson: Lesson) -> tuple[Line, ...]:
    """Once for each word."""
    word = lesson.last_learner.notes.get(notes.USED)
    if not word or any(turn.notes.get(notes.USED) == word for turn in lesson.learner_turns[:-1]):
        return ()
    return (lesson.line("word-used", word=word),)


def reminder(lesson: Lesson) -> tuple[Line, ...]:
    done = taught(lesson)
    line = lesson.line("wrap-up-words", words=", ".join(sorted(done)))
    return (line,) if done and not lesson.has_said(line.text) else ()


def question_for(lesson: Lesson, word: str) -> str:
    entry = lesson.material.glossary.get(word)
    return entry.question if entry else lesson.line("review-question", word=word).text


def _best_fit(lesson: Lesson, subject: Subject, done: list[str]) -> str | None:
    """A word that belongs to the subject, and if possible to what was just said. Else none."""
    mentions = Counter(stem for question in subject.questions for stem in stems(question))
    about = stems(f"{subject.title} {subject.keywords}")
    about |= {stem for stem, count in mentions.items() if count > 1}
    just_now = stems(lesson.last_learner.text[-300:])
    said = " ".join(turn.text[-300:] for turn in lesson.learner_turns[-RECENT_TURNS:]).lower()
    fits = {}
    for word in lesson.plan.new_words:
        entry = lesson.material.glossary.get(word)
        if entry and word not in done and word not in said:
            cues = entry.cue_weights
            to_subject = sum(cues[cue] for cue in cues.keys() & about)
            fits[word] = to_subject and to_subject + sum(cues[c] for c in cues.keys() & just_now)
    return max((w for w in fits if fits[w] >= GOOD_FIT), key=fits.__getitem__, default=None)
