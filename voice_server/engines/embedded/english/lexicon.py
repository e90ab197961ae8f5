"""How each word is pronounced, in ARPAbet."""

import gzip
from bisect import bisect_left
from functools import cache
from importlib.resources import files

from voice_server.engines.embedded.english.letter_to_sound import guess

Phones = list[str]

# Words that the dictionary lacks, or whose first entry is not the one that a tutor means.
_PREFERRED = {
    "ielts": "AY1 EH0 L T S",
    "toefl": "T OW1 F AH0 L",
    "toeic": "T OW1 IH0 K",
    "because": "B IH0 K AH1 Z",
    "sometimes": "S AH1 M T AY2 M Z",
    "every": "EH1 V R IY0",
    "cafe": "K AE0 F EY1",
    "covid": "K OW1 V IH0 D",
    "emoji": "IH0 M OW1 JH IY0",
    "hmm": "HH AH1 M",
    "lead": "L IY1 D",
    "ok": "OW2 K EY1",
    "okay": "OW2 K EY1",
    "what": "W AA1 T",
    "what's": "W AA1 T S",
    "wind": "W IH1 N D",
    "winds": "W IH1 N D Z",
    "wound": "W UW1 N D",
    "tears": "T IH1 R Z",
}
# Words said in two ways: the usual one, the other, and the words that come before the other.
_NOUN_CUES = "a an the my your his her its our their this that no some any of good new world"
_VERB_CUES = "to i you we they please will can could should would must don't let's i'll not"
_HOMOGRAPHS = {
    "read": (
        "R IY1 D",
        "R EH1 D",
        "have has had i've you've we've was were been ever already he she",
    ),
    "live": ("L IH1 V", "L AY1 V", "a the is was it's went see watch watching like love enjoy of"),
    "lives": ("L IH1 V Z", "L AY1 V Z", "our their your the many people's daily save saves nine"),
    "close": ("K L OW1 S", "K L OW1 Z", f"{_VERB_CUES} ^ now and it shop store"),
    "use": ("Y UW1 Z", "Y UW1 S", "a the no any of its their good in for"),
    "excuse": ("IH0 K S K Y UW1 Z", "IH0 K S K Y UW1 S", _NOUN_CUES),
    "present": ("P R EH1 Z AH0 N T", "P R IH0 Z EH1 N T", _VERB_CUES),
    "record": ("R EH1 K ER0 D", "R IH0 K AO1 R D", _VERB_CUES),
    "object": ("AA1 B JH EH0 K T", "AH0 B JH EH1 K T", _VERB_CUES),
    "produce": ("P R AH0 D UW1 S", "P R OW1 D UW0 S", "fresh local the"),
    "perfect": ("P ER1 F IH0 K T", "P ER0 F EH1 K T", "to"),
    "subject": ("S AH1 B JH IH0 K T", "S AH0 B JH EH1 K T", "to"),
    "content": ("K AA1 N T EH0 N T", "K AH0 N T EH1 N T", "am is are feel i'm very"),
    "tear": ("T EH1 R", "T IH1 R", "a"),
}
_HISSES = {"S", "Z", "SH", "ZH", "CH", "JH"}
_VOICELESS = {"P", "T", "K", "F", "TH", "S", "SH", "CH"}
_PLAIN_ENDINGS = {
    "'ll": "AH0 L",
    "'ve": "AH0 V",
    "'re": "ER0",
    "'d": "D",
    "ing": "IH0 NG",
    "ness": "N AH0 S",
    "less": "L AH0 S",
    "ful": "F AH0 L",
    "ly": "L IY0",
}
_SHORTEST_PART = 4  # Shorter words turn up inside names by chance.


class SortedTable:
    """Lines of "key phones…", searched in place: a dict would take three times the memory."""

    def __init__(self, name: str) -> None:
        packed = files(__package__).joinpath(name).read_bytes()
        self._lines = sorted(gzip.decompress(packed).splitlines())

    def get(self, key: str) -> Phones | None:
        prefix = f"{key} ".encode()
        index = bisect_left(self._lines, prefix)
        if index == len(self._lines) or not self._lines[index].startswith(prefix):
            return None
        return self._lines[index][len(prefix) :].decode().partition("#")[0].split()


class Lexicon:
    def __init__(self) -> None:
        self._dictionary = SortedTable("cmudict.dict.gz")
        self._rules = SortedTable("letter_rules.txt.gz")

    def pronounce(self, word: str, previous: str = "^") -> Phones:
        """`word` is in lower case, and `previous` is the one before it, or ^ if there is none."""
        if word in _HOMOGRAPHS:
            usual, other, cues = _HOMOGRAPHS[word]
            return (other if previous in cues.split() else usual).split()
        return self.known(word) or self._derived(word) or self._guessed(word)

    def known(self, word: str) -> Phones | None:
        return _PREFERRED[word].split() if word in _PREFERRED else self._dictionary.get(word)

    def letter(self, letter: str) -> Phones:
        """The name of a lower-case letter."""
        return ["EY1"] if letter == "a" else self.pronounce(letter)

    def _derived(self, word: str) -> Phones | None:
        """A known word with an ending, or two known words joined."""
        if word.endswith("'s"):
            return with_s(self._guessed_unless_known(word[:-2]))
        if word.endswith("s") and (phones := self.known(word[:-1])):
            return with_s(phones)
        if word.endswith("ed") and (phones := self.known(word[:-2]) or self.known(word[:-1])):
            return _with_ed(phones)
        for ending, sound in _PLAIN_ENDINGS.items():
            if word.endswith(ending) and (phones := self.known(word.removesuffix(ending))):
                return phones + sound.split()
        for cut in range(len(word) - _SHORTEST_PART, _SHORTEST_PART - 1, -1):
            if (first := self.known(word[:cut])) and (second := self.known(word[cut:])):
                return first + [phone.replace("1", "2") for phone in second]
        return None

    def _guessed_unless_known(self, word: str) -> Phones:
        return self.known(word) or self._guessed(word)

    def _guessed(self, word: str) -> Phones:
        letters = word.replace("'", "")
        phones = guess(letters, self._rules.get)
        if any(phone[-1].isdigit() for phone in phones):
            return phones
        return [phone for letter in letters for phone in self.letter(letter)]  # No vowel: spell it.


@cache
def shared_lexicon() -> Lexicon:
    return Lexicon()


def with_s(phones: Phones) -> Phones:
    if phones[-1] in _HISSES:
        return [*phones, "IH0", "Z"]
    return [*phones, "S" if phones[-1] in _VOICELESS else "Z"]


def _with_ed(phones: Phones) -> Phones:
    if phones[-1] in ("T", "D"):
        return [*phones, "IH0", "D"]
    return [*phones, "T" if phones[-1] in _VOICELESS else "D"]
