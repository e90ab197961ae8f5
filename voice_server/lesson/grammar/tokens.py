"""Split speech or typing into sentences of tokens, without its fillers and stutters."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from voice_server.lesson.vocabulary import WORD
from voice_server.lesson.word_lists import wordmap, wordset

FILLERS = wordset("um umm uh uhm uhh er erm err hmm hm mm mmm ah eh")
_SPELLED = r"\b[B-HJ-Z](?: [A-Z]\b(?!['’]))+"  # "T V"
_TOKEN = re.compile(rf"{_SPELLED}|\d+(?:[.,:]\d+)+|{WORD.pattern}|[.!?]+|[^\w\s]|\n")
_CONTRACTION = re.compile(r"(.+?)(n't|'(?:s|m|re|ve|ll|d))")
_SPLIT_AT = {  # Where a word with no apostrophe holds two.
    word: int(at)
    for word, at in wordmap("""
        dont:2 doesnt:4 didnt:3 isnt:2 arent:3 wasnt:3 werent:4 havent:4 hasnt:3 couldnt:5
        wouldnt:5 shouldnt:6 cant:2 wont:2 cannot:3 im:1 ive:1 youre:3 theyre:4 thats:4 whats:4
        hes:2 shes:3 theres:5 gonna:3 wanna:3 gotta:3
    """).items()
}
_IN_FULL = wordmap("""
    n't:not nt:not 'm:am m:am 're:are re:are 've:have ve:have 'll:will 'd:would s:'s ca:can wo:will
    gon:going wan:want na:to ta:to
""")


@dataclass(slots=True)
class Token:
    word: str  # In lower case, with contractions in full.
    start: int
    end: int
    capital: bool = False
    pos: str = ""


def _pieces(word: str) -> tuple[str, ...]:
    if word in _SPLIT_AT:
        return word[: _SPLIT_AT[word]], word[_SPLIT_AT[word] :]
    contraction = _CONTRACTION.fullmatch(word)
    return contraction.groups() if contraction else (word,)


def _tokens(match: re.Match[str]) -> Iterator[Token]:
    word = match[0].lower().replace("’", "'").replace(" ", "")
    capital = match[0][0].isupper() and word[:2] not in ("i", "i'")
    pieces = _pieces(word)
    if len(pieces) == 1:
        yield Token(word, match.start(), match.end(), capital)
        return
    first, second = pieces
    middle = match.end() - len(second)
    yield Token(_IN_FULL.get(first, first), match.start(), middle, capital)
    yield Token(_IN_FULL.get(second, second), middle, match.end())


def tokenise(text: str) -> Iterator[list[Token]]:
    sentence: list[Token] = []
    after_filler = False
    for match in _TOKEN.finditer(text):
        word = match[0].lower()
        skip = word in FILLERS or (after_filler and word == ",")
        after_filler = word in FILLERS
        if after_filler and sentence and sentence[-1].word == ",":
            sentence.pop()
        if skip:
            continue
        if sentence and sentence[-1].word == word:
            sentence.pop()
        sentence.extend(_tokens(match))
        if word[0] in ".!?\n" and not word.startswith(".."):
            yield sentence
            sentence = []
    if sentence:
        yield sentence
