"""A way into a question for a learner who is stuck: a choice, or the start of an answer."""

import re

from voice_server.lesson.inflection import past
from voice_server.lesson.lesson import Lesson
from voice_server.lesson.moves import Line
from voice_server.lesson.vocabulary import VERB, headwords
from voice_server.lesson.word_lists import wordmap

_CHOICES = {
    "hint-how-often": re.compile(r"how often\b"),
    "hint-how-long": re.compile(r"how long\b"),
    "hint-how-many": re.compile(r"how many\b"),
    "hint-feel": re.compile(r"how do you feel\b|how (?:is|was|are) (?:you|your \w+)\b"),
    "hint-who": re.compile(r"who (?:do|did|would) you\b"),
    "hint-where": re.compile(r"where (?:do|did) you\b"),
}
_ABOUT_YOU = re.compile(
    r"(?:what|which|where|when|how)(?: \w+){0,3}? (?P<helper>do|did|would|can|will) you "
    r"(?P<verb>(?:usually |often |always )?\w+)(?P<to> to \w+)?"
)
_ABOUT_YOURS = re.compile(r"(?:what|who|which)(?: is|'s) (your [\w ]+?)(?: like)?(?:\?|,)")
_AS_MINE = wordmap("your:my you:me")


def hint(lesson: Lesson, question: str) -> tuple[Line, ...]:
    """Always ends in a question."""
    plain = question.lower()
    for key, pattern in _CHOICES.items():
        if pattern.match(plain):
            return (lesson.line(key),)
    start = sentence_start(plain)
    help_ = lesson.line("hint-start", start=start) if start else lesson.line("hint-short")
    return help_, Line(question)


def sentence_start(question: str) -> str | None:
    """ "What did you eat?" gives "I ate"."""
    if yours := _ABOUT_YOURS.match(question):
        return " ".join(_AS_MINE.get(word, word) for word in yours[1].split()).capitalize() + " is"
    match = _ABOUT_YOU.match(question)
    if match is None:
        return None
    helper, verb = match["helper"], match["verb"]
    *adverbs, base = verb.split()
    if base == "do" or VERB not in headwords().get(base, {}):
        return None
    if helper == "did":
        verb = " ".join([*adverbs, past(base)])
    elif helper != "do":
        verb = f"{helper} {verb}"
    return f"I {verb}{match['to'] or ''}"
