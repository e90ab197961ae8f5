"""The gist of a sentence: which of its words carry meaning, and what kind of sentence it is."""

import re

from memory.text import stems
from voice_server.lesson.vocabulary import (
    ADJECTIVE,
    NOUN,
    VERB,
    base_form,
    bases,
    headwords,
    word_level,
    words,
)
from voice_server.lesson.word_lists import wordmap, wordset

_SMALL = wordset("""
    a an the i you he she it we they me him her them my your his its our their this that these those
    be do does did have can could will would should may might not no yes oh wow and or but so if of
    in on at to for with from by about as than then there here what which who when where why how
    very really too also just some any more most much many one like thing kind usually ever else
    other
""")
_SAY_NOTHING = stems(
    " ".join([*_SMALL, "is am are was has name named called please sorry wait okay"])
)
_QUESTION_START = re.compile(
    r"(?:(?:and|so|but|now|well|oh|okay) )*(?:"
    r"what(?! an? | fun\b)|how(?! (?:nice|fun|lovely|sad|cool|\w+ing|\w+ful)$)|where|why|who|which"
    r"|when (?:do|did|is|was|will|are|can|should)"
    r"|(?:do|does|did|are|is|was|were|can|could|will|would|have|has|shall|should)"
    r" (?:i|you|your|it|he|she|they|there|that|the|we))\b"
)
_POINTERS = wordset("it that")
_DETERMINERS = wordset("a an the my our his her another")
_BAD_NEWS = re.compile(
    r"(?<!not )(?<!never )(?<!n't )\b(?:sad|died|dead|passed away|funeral|sick|ill"
    r"|in hospital|accident|lonely|upset|cried|crying|worried|scared|afraid|nervous|stressed"
    r"|unhappy|angry|failed|fired|lost my|i miss|broke up|broke my|divorced?|terrible|awful"
    r"|hurts?)\b(?! (?:music|songs?|films?))"
)
_COMPLAINT = re.compile(
    r"\b(?:hate|can't stand|(?:don't|do not|didn't) (?:like|enjoy)|problems?|difficult|boring|broke"
    r"|not (?:very )?good|too (?:expensive|much|hard|small|long))\b"
)
_TURNED = wordmap("my:your i:you me:you myself:yourself i'm:you're our:your am:are")
_HABIT = re.compile(r"\b(?:i|we) (?:usually |often |always |sometimes |(?:like|love) to )?(\w+)")
_NOT_AN_ACTIVITY = wordset("""
    be have do think want know feel like love hate prefer need hope miss admire believe guess mean
    understand see agree wish live can will get found saw
""")


def content(text: str) -> frozenset[str]:
    return frozenset(base_form(word) for word in words(text) if word not in _SMALL) - _SMALL


def key_stems(text: str) -> frozenset[str]:
    """What a text is about, in the form that memory compares."""
    return stems(text) - _SAY_NOTHING


def opens_question(text: str) -> bool:
    """Whether it is worded as a question, which "Really?" and "Nice, isn't it?" are not."""
    return any(_QUESTION_START.match(" ".join(words(part))) for part in re.split("[,:]", text))


def last_thing(text: str) -> str | None:
    """The thing that a turn ends on, to be said back: "I lost my bag" gives "your bag"."""
    said = words(text[-80:])[-3:]
    if not said or said[-1] in _SMALL or not _is(NOUN, said[-1]):
        return None
    start = len(said) - 1
    while start and said[start - 1] not in _SMALL and _describes(said[start - 1]):
        start -= 1
    if start and said[start - 1] in _DETERMINERS:
        start -= 1
    elif said[-1] not in bases(NOUN) or said[-1] in bases(VERB):
        return None  # Only a sure plural stands without an article.
    return as_yours(" ".join(said[start:]))


def _is(word_class: str, word: str) -> bool:
    return word_class in headwords().get(word, ()) or word in bases(word_class)


def _describes(word: str) -> bool:
    return _is(ADJECTIVE, word) or (_is(NOUN, word) and not _is(VERB, word))


def leans_on_the_last(question: str) -> bool:
    """ "How do you make it?" only makes sense soon after the question before it."""
    return not _POINTERS.isdisjoint(words(question)[2:])


def is_bad_news(text: str) -> bool:
    return bool(_BAD_NEWS.search(text[-300:].lower()))


def is_complaint(text: str) -> bool:
    return bool(_COMPLAINT.search(text[-300:].lower()))


def tells_a_habit(text: str) -> bool:
    """Whether "When did you last do that?" would make sense as the next question."""
    verbs = _HABIT.findall(text[-200:].lower())
    present = (verb for verb in verbs if base_form(verb) == verb and verb not in _NOT_AN_ACTIVITY)
    return any(VERB in headwords().get(verb, ()) for verb in present)


def as_yours(phrase: str) -> str:
    """A title or a learner's phrase as it is said inside one of the tutor's sentences."""
    turned = [_TURNED.get(word.lower(), word) for word in phrase.rstrip(".!?").split()] or [""]
    first = turned[0]
    is_ordinary = word_level(first.strip(",:")) and first.lower() != "english"
    if is_ordinary and first == first.capitalize():
        turned[0] = first.lower()
    return " ".join(turned)
