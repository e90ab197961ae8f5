"""Words, their base forms and their levels, from 1 (A1) to 6 (C2). Credits: data/README.md."""

import math
import re
from functools import cache

from voice_server.lesson import inflection
from voice_server.lesson.word_lists import DATA, wordmap

NOUN, VERB, ADJECTIVE, ADVERB = "n", "v", "j", "r"

WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])(?<!\bMr\.)(?<!\bMs\.)(?<!\bDr\.)(?<!\bMrs\.)\s+|\n")
_CLITIC = re.compile(r"(?:n't|'(?:s|m|re|ve|ll|d))$")
_SPECIAL_FORMS = wordmap("""
    am:be is:be are:be was:be were:be been:be being:be can't:can cannot:can won't:will
    gonna:go wanna:want gotta:get learnt:learn burnt:burn dreamt:dream okay:ok
""")
EASIEST_SENTENCE = 1.4  # Fixed, not fitted: the rated sentences hold no short spoken ones.
_SHORT_SENTENCE = 6
_UNLISTED_LEVEL = 4  # A word on neither list is rarely an easy one.


def words(text: str) -> list[str]:
    """The words in lower case. Contractions and hyphenated words stay whole."""
    return WORD.findall(text.lower().replace("’", "'"))


def sentences(text: str) -> list[str]:
    return [part.strip() for part in _SENTENCE_BREAK.split(text) if WORD.search(part)]


@cache
def headwords() -> dict[str, dict[str, int]]:
    """Each listed base form, with its level in each word class ("x" for the closed classes)."""
    listed: dict[str, dict[str, int]] = {}
    for name in ("cefr-j-words.txt", "octanove-words.txt"):
        for line in (DATA / name).read_text(encoding="utf-8").splitlines():
            word, *entries = line.split()
            for word_class, level in entries:  # type: ignore[str-unpack]
                listed.setdefault(word, {}).setdefault(word_class, int(level))
    for verb in ("be", "do", "have", "need"):
        listed[verb][VERB] = 1
    return listed


def _inflect(base: str, word_class: str) -> tuple[str, ...]:
    if word_class == NOUN:
        return (inflection.plural(base),)
    if word_class == ADJECTIVE:
        return inflection.degrees(base)
    if word_class != VERB:
        return ()
    endings = (inflection.third_person, inflection.past, inflection.participle, inflection.gerund)
    british = (base + "led", base + "ling") if base.endswith("el") else ()
    return (*(ending(base) for ending in endings), *british)


@cache
def bases(word_class: str) -> dict[str, str]:
    """The base of every inflected form in a word class."""
    levels = {word: entry[word_class] for word, entry in headwords().items() if word_class in entry}
    easiest_last = sorted(levels, key=levels.__getitem__, reverse=True)
    return {form: base for base in easiest_last for form in _inflect(base, word_class)}


def _readings(word: str) -> list[tuple[int, str]]:
    """Each (level, base form) that a word may stand for, the word itself first."""
    word = word.lower().replace("’", "'")
    word = _SPECIAL_FORMS.get(word) or _CLITIC.sub("", word)
    word = _SPECIAL_FORMS.get(word, word)
    listed = headwords()
    readings = [(min(listed[word].values()), word)] if word in listed else []
    for word_class in (VERB, NOUN, ADJECTIVE):
        if base := bases(word_class).get(word):
            readings.append((listed[base][word_class], base))
    return readings


def base_form(word: str) -> str:
    """The dictionary form of a word's easiest reading: "went" gives "go"."""
    readings = _readings(word)
    return min(readings, key=lambda reading: reading[0])[1] if readings else word.lower()


def inflections(base: str) -> frozenset[str]:
    """A word and its forms. An unlisted word gets those of a noun and of a verb."""
    base = base.lower()
    classes = headwords().get(base) or (NOUN, VERB)
    return frozenset({base}.union(*(_inflect(base, word_class) for word_class in classes)))


def word_level(word: str) -> int | None:
    """The level of a word's easiest reading, or None when it is on neither list."""
    return min((level for level, _ in _readings(word)), default=None)


def difficulty_signals(sentence: str) -> tuple[float, float, float]:
    """A sentence's length, and how far its hardest and all of its words lie above A1."""
    found = WORD.findall(sentence)
    above = []
    for position, word in enumerate(found):
        is_name = position > 0 and word[0].isupper()
        if not is_name and not word[0].isdigit():
            parts = word.split("-")
            level = word_level(word) or max(word_level(part) or _UNLISTED_LEVEL for part in parts)
            above.append(level - 1)
    return (
        math.sqrt(max(len(found) - _SHORT_SENTENCE, 0)),
        max(above, default=0),
        math.sqrt(sum(above)),
    )


def sentence_level(text: str) -> float:
    """How hard the hardest sentence of a text is to follow, from 1.0 to 6.0."""
    scores = (
        EASIEST_SENTENCE + 0.01 * length + 0.11 * hardest + 0.58 * load  # bench/vocabulary.py
        for length, hardest, load in map(difficulty_signals, sentences(text))
    )
    return min(max([1.0, *scores]), 6.0)
