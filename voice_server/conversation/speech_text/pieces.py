"""Decides where a run of words is cut for the voice."""

import re

from voice_server.conversation.speech_text.words import CLOSERS
from voice_server.lesson.word_lists import wordset

SHORTEST_PHRASE = 4  # Words. The first piece may end at a phrase break from here on.
LONGEST_FIRST_PIECE = 10
LONGEST_SENTENCE = 40  # A run-on sentence is cut as the first piece is, from here on.

_TITLES = wordset("mr. mrs. ms. mx. dr. prof. rev. capt. sgt. mt. vs. e.g. i.e. cf. approx.")
_ABBREVIATION = re.compile(
    r"(?:[a-z]\.)+|ph\.d\.|(?:etc|st|jr|sr|inc|ltd|co|ave|rd|dept|fig|vol|min|hr|ft|lb|oz|adj|adv"
    r"|jan|feb|apr|aug|sept?|oct|nov|dec|mon|tues?|thurs?|fri)\."
)
_SENTENCE_OPENERS = wordset(
    "i you he she it we they the a an this that these those there what when where who why how "
    "which do does did is are was were can could will would have has let now so and but then tell "
    "try say please my your his her our their if in on at good great well yes no"
)
_DETERMINERS = wordset("a an the my your his our their some any every each another")
_LINKS = wordset(
    "about after at because before between but by during for from if in into on or and since "
    "than to until when where which while who with without"
)
_LEANS_ON_NEXT_WORD = (
    _DETERMINERS
    | _LINKS
    | wordset(
        "of as like such what how very really so too quite more most not just i we they he she "
        "am is are was were be have has had going used want need able it's that's i'm you're"
    )
)


class PieceCutter:
    def __init__(self) -> None:
        self._words: list[str] = []
        self._is_first = True

    def feed(self, words: list[str]) -> list[str]:
        pieces = []
        for word in words:
            if not self._words and not word.startswith(" "):
                continue  # Punctuation whose sentence has already been spoken.
            if self._words and word.startswith(" ") and self._breaks_before(word[1:]):
                pieces += self._cut()
            if word.startswith(" "):
                self._words.append(word)
            else:
                self._words[-1] += word
            if self._breaks_now():
                pieces += self._cut()
        return pieces

    def finish(self) -> list[str]:
        return self._cut()

    def _cut(self) -> list[str]:
        piece = "".join(self._words)
        if not any(map(str.isalnum, piece)):
            return []
        if self._is_first:
            piece = piece.lstrip()
        self._words, self._is_first = [], False
        return [piece]

    @property
    def _last(self) -> str:
        return self._words[-1].lstrip(" \"'“‘(").lower().replace("’", "'")

    @property
    def _words_in_a_hurry(self) -> int:
        """How many words have waited since any break became good enough."""
        return len(self._words) - (0 if self._is_first else LONGEST_SENTENCE)

    def _breaks_now(self) -> bool:
        """Whether the last word ends a piece, whatever follows it."""
        last = self._last
        if last.endswith(("?", "!")):
            return True
        if last.endswith("."):
            doubtful = last in _TITLES or last == "no." or last.endswith("..")
            return not (doubtful or _ABBREVIATION.fullmatch(last))
        return self._words_in_a_hurry > 0 and last.rstrip(CLOSERS).endswith((*",;:—–",))

    def _breaks_before(self, word: str) -> bool:
        last = self._last
        word = word.lstrip("\"'“‘(")
        if last in _TITLES:
            return False
        if last == "no.":
            return not word[:1].isdigit()
        if _ABBREVIATION.fullmatch(last):
            opener = re.split(r"[,'’!?]", word.lower())[0]
            return word[:1].isupper() and opener in _SENTENCE_OPENERS
        if last.rstrip(CLOSERS).endswith((*".?!…",)):
            return word[:1].isupper()
        if self._words_in_a_hurry >= 2 * LONGEST_FIRST_PIECE:
            return True
        if self._words_in_a_hurry < SHORTEST_PHRASE or last in _LEANS_ON_NEXT_WORD:
            return False
        opens_phrase = word in _LINKS or word in _DETERMINERS
        return opens_phrase or self._words_in_a_hurry >= LONGEST_FIRST_PIECE
