"""Text to phonemes, a sentence at a time."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from voice_server.engines.embedded.english.accent import NO_MARK, Accent, is_vowel, to_ipa
from voice_server.engines.embedded.english.lexicon import Phones, shared_lexicon, with_s
from voice_server.engines.embedded.english.spoken_form import spoken_form

MAX_PHONEMES = 240  # The voice's memory grows with the length of what it says at once.
_TOKEN = re.compile(r"(?P<word>[A-Za-z]{1,30}(?:'[A-Za-z]{1,5})?)(?P<joined>-)?|[.,;:?!]")
_SENTENCE_END = re.compile(r"(?<=[.?!])'? ")
# A question rises at its end, unless it begins with a question word or offers a choice.
_FALLS = re.compile(
    r"(?:^|[,;:] )'?(?:(?:and|but|so) )?(?:wh(?:at|en|ere|ich|o|om|ose|y)|how)\b| or ", re.I
)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
# Short words take no stress inside a phrase, or only a light one.
_UNSTRESSED = (  # noqa: SIM905
    "a an and are as at be can for from had has have he he's her his i i'd i'll i'm i've if in is "
    "it it's its my of or our she she's than that the their there they they're to was we we're "
    "were will with would you you'll you're you've your "
).split()
_LIGHTLY_STRESSED = (  # noqa: SIM905
    "about been but could him how into me on should some them us what what's when where which "
).split()
_WEAK_AT_THE_END = {"it", "you", "me", "him", "her", "us", "them"}
_WEAK_FORMS = {"a": ["AH0"], "an": ["AH0", "N"], "to": ["T", "AH0"]}
_WEAK_FORMS |= {"and": [f"AE{NO_MARK}", "N", "D"], "of": [f"AA{NO_MARK}", "V"]}
_WEAK_BEFORE_VOWEL = {"the": ["DH", "IH0"], "to": ["T", "UH0"]}
_SPELLED_IN_CAPITALS = {"US", "IT", "AI", "ID", "UN", "LA", "OS", "SAT", "CEFR", "UAE", "ETA"}


@dataclass(frozen=True)
class Sentence:
    phonemes: str
    rises: bool


@dataclass(frozen=True)
class _Word:
    spelling: str
    phones: Phones


class Phonemizer:
    def __init__(self, accent: Accent) -> None:
        self._accent = accent
        self._lexicon = shared_lexicon()

    def sentences(self, text: str) -> Iterator[Sentence]:
        """A very long sentence comes in parts, cut between clauses or else between words."""
        for sentence in _SENTENCE_END.split(spoken_form(text)):
            parts = [""]
            for clause, mark in self._clauses(sentence):
                phonemes = " ".join(self._transcribe(clause, is_complete=bool(mark))) + mark
                if len(parts[-1]) + len(phonemes) <= MAX_PHONEMES:
                    parts[-1] = f"{parts[-1]} {phonemes}".lstrip()
                else:
                    parts += textwrap.wrap(phonemes, MAX_PHONEMES)
            for part in filter(None, parts):
                yield Sentence(part, rises=part.endswith("?") and not _FALLS.search(sentence))

    def _clauses(self, text: str) -> Iterator[tuple[list[_Word], str]]:
        clause: list[_Word] = []
        is_shouted = text.isupper() and " " in text
        for token in _TOKEN.finditer(text):
            if word := token["word"]:
                previous = clause[-1].spelling if clause else "^"
                is_article = word == "A" and not clause and text[token.end() :][:1] == " "
                if is_article or (is_shouted and not token["joined"]):
                    word = word.lower()
                elif word == "a" and token["joined"] and text[token.end() + 1 :][:1] == "-":
                    word = "A"  # As in a-p-p-l-e.
                clause += self._read(word, previous)
            elif clause:
                yield clause, token[0]
                clause = []
        if clause:
            yield clause, ""

    def _read(self, word: str, previous: str) -> list[_Word]:
        spelling = word.lower()
        stem = re.sub("'?s$", "", word)
        if stem.isupper() and self._is_spelled(stem):
            letters = [self._lexicon.letter(letter) for letter in stem.lower()]
            if stem != word:
                letters[-1] = with_s(letters[-1])
            return [_Word("", phones) for phones in letters]
        parts = _CAMEL_HUMP.split(word)
        if len(parts) > 1 and not self._lexicon.known(spelling):
            return [each for part in parts for each in self._read(part, previous)]
        return [_Word(spelling, self._lexicon.pronounce(spelling, previous))]

    def _is_spelled(self, capitals: str) -> bool:
        if not capitals.isalpha() or capitals == "I":
            return False
        if len(capitals) == 1 or capitals in _SPELLED_IN_CAPITALS:
            return True
        return len(capitals) <= 4 and not self._lexicon.known(capitals.lower())

    def _transcribe(self, clause: list[_Word], *, is_complete: bool) -> Iterator[str]:
        for word, following in zip(clause, [*clause[1:], None], strict=True):
            before_vowel = following is not None and is_vowel(following.phones[0])
            is_last = following is None and (is_complete or len(clause) == 1)
            keeps_stress = is_last and (len(clause) == 1 or word.spelling not in _WEAK_AT_THE_END)
            phones = word.phones if keeps_stress else _in_phrase(word, before_vowel)
            yield to_ipa(phones, word.spelling, self._accent, before_vowel=before_vowel)


def _in_phrase(word: _Word, before_vowel: bool) -> Phones:
    if before_vowel and word.spelling in _WEAK_BEFORE_VOWEL:
        return _WEAK_BEFORE_VOWEL[word.spelling]
    if word.spelling in _WEAK_FORMS:
        return _WEAK_FORMS[word.spelling]
    if word.spelling in _UNSTRESSED:
        return [phone.replace("1", NO_MARK) for phone in word.phones]
    if word.spelling in _LIGHTLY_STRESSED:
        return [phone.replace("1", "2") for phone in word.phones]
    return word.phones
