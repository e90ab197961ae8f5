"""Reduces a sentence to what survives a learner's grammar and a recogniser's punctuation.

"My Dad, he's hitted to me!" becomes "my dad he hit me": no case, marks, articles, "to", "be",
fillers, repeats or endings. Rules are written in this form.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

_WORD = re.compile(r"[^\W_]+(?:['’*]+[^\W_]+)*")
_CLITIC = re.compile(r"'(?:s|m|re|ve|d)$")
_DROPPED = (
    "a an the to am is are was were be been being um uh er erm eh ah mm hmm very really just so "
    "also please actually even"
)
_SAME_AS = {
    "i": "im ive i'am",
    "not": "no dont don't doesnt doesn't didnt didn't isn't aren't wasn't weren't haven't hasn't",
    "can not": "cant can't cannot couldn't",
    "will not": "wont won't wouldn't",
    "must not": "mustn't shouldn't",
    "i will": "i'll",
    "he will": "he'll she'll they'll",
    "you will": "you'll",
    "will": "would gonna",
    "want": "wanna",
    "myself": "meself",
    "dad": "father fathers daddy papa stepdad stepfather",
    "mom": "mother mothers mum mommy mummy mama stepmom stepmum stepmother",
    "photo": "picture pictures pic pics selfie selfies photograph photographs image images",
    "someone": "somebody",
    "nobody": "noone",
    "anyone": "anybody",
    "everyone": "everybody",
    "man": "men guy guys",
    "die": "dying",
    "knife": "knives",
    "bleed": "bled",
    "wear": "wore",
    "know": "knew",
    "find": "found",
    "use": "using",
    "beat": "beaten",
    "bite": "bitten",
    "break": "broke broken",
    "burn": "burnt",
    "buy": "bought",
    "come": "came",
    "do": "does did doing done",
    "drink": "drank drunk",
    "feel": "felt",
    "get": "got",
    "give": "gave given",
    "go": "goes going went",
    "hang": "hung",
    "have": "has had",
    "hide": "hid hidden",
    "hold": "held",
    "keep": "kept",
    "leave": "left",
    "make": "made",
    "meet": "met",
    "say": "said",
    "see": "saw seen",
    "send": "sent",
    "shake": "shook",
    "shoot": "shot",
    "sleep": "slept",
    "steal": "stole",
    "take": "took taken",
    "tell": "told",
    "think": "thought thoughts",
    "throw": "threw thrown",
    "wake": "woke",
    "write": "wrote written",
}
_JOINED = {
    ("my", "self"): "myself",
    ("any", "more"): "anymore",
    ("any", "longer"): "anymore",
    ("not", "one"): "nobody",
    ("do", "not"): "not",
    ("every", "day"): "everyday",
}
_NOT_INFLECTED = ("thing", "evening", "news", "dating", "wedding", "wining")


@dataclass(frozen=True)
class Word:
    plain: str
    start: int
    end: int


class PlainWords:
    def __init__(self, vocabulary: Iterable[str]) -> None:
        """Endings are taken off only where that gives a word of the vocabulary."""
        known = {*vocabulary, *_NOT_INFLECTED}
        self._plain = {
            form: [word] for word in sorted(known) for form in _forms(word) if form not in known
        }
        for plain, spellings in _SAME_AS.items():
            self._plain |= dict.fromkeys(spellings.split(), plain.split())
        self._plain |= {word: [] for word in _DROPPED.split()}

    def read(self, text: str) -> list[Word]:
        words: list[Word] = []
        for match in _WORD.finditer(text):
            written = _CLITIC.sub("", match[0].lower().replace("’", "'"))
            for plain in self._plain.get(written, [written]):
                last = words[-1].plain if words else ""
                if joined := _JOINED.get((last, plain)):
                    words[-1] = Word(joined, words[-1].start, match.end())
                elif plain != last:
                    words.append(Word(plain, *match.span()))
        return words


def _forms(word: str) -> Iterator[str]:
    """Regular endings, right or wrong: learners say "hitted" and "cuting"."""
    if len(word) < 3:
        return
    yield word + "s"
    stems = [word.removesuffix("e"), word + word[-1]]
    yield from (stem + ending for stem in stems for ending in ("ed", "ing"))
    if word.endswith(("s", "ch", "sh", "x")):
        yield word + "es"
    if word.endswith("y"):
        yield from (word[:-1] + ending for ending in ("ies", "ied"))
