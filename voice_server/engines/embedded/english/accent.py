"""ARPAbet to the IPA spelling that a voice was trained on.

The dictionary is American, but many Piper voices, even of American speakers, learned from British
transcriptions. Those tell "lot" from "palm" and drop an r that no vowel follows.
"""

import re
from typing import Literal

Accent = Literal["british", "american"]


def _table(pairs: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in pairs.split())


_CONSONANTS = _table("CH=tʃ DH=ð G=ɡ HH=h JH=dʒ NG=ŋ R=ɹ SH=ʃ TH=θ Y=j ZH=ʒ")
_SHARED_VOWELS = _table(
    "AA=ɑː AH=ʌ AH0=ə AO=ɔː AW=aʊ AY=aɪ EH=ɛ ER=ɜː EY=eɪ IH=ɪ IY=iː IY0=i OY=ɔɪ UH=ʊ UW=uː"
)
_VOWELS = {
    "british": _SHARED_VOWELS | _table("AE=a ER0=ə OW=əʊ"),
    "american": _SHARED_VOWELS | _table("AE=æ ER0=ɚ OW=oʊ"),
}
_BRITISH_BEFORE_R = _table("EH=eə IH=iə IY=iə UH=ʊə")
NO_MARK = "3"  # In place of a stress digit: a full vowel that takes no stress.
_STRESS_MARKS = {"0": "", "1": "ˈ", "2": "ˌ", NO_MARK: ""}
_VOWEL_LETTERS = re.compile("[aeiouy]+")


def is_vowel(phone: str) -> bool:
    return phone[-1:].isdigit()


def to_ipa(phones: list[str], spelling: str, accent: Accent, *, before_vowel: bool) -> str:
    """Transcribe a word. `before_vowel` says that the next word begins with one."""
    vowels = [index for index, phone in enumerate(phones) if is_vowel(phone)]
    letters = dict(zip(vowels, _VOWEL_LETTERS.findall(spelling), strict=False))
    padded = ["", *phones, "", ""]
    sounds = []
    for index, phone in enumerate(phones):
        previous, _, following, then = padded[index : index + 4]
        vowel_follows = is_vowel(following) if following else before_vowel
        if not is_vowel(phone):
            is_silent = phone == "R" and accent == "british" and not vowel_follows
            sounds.append("" if is_silent else _CONSONANTS.get(phone, phone.lower()))
            continue
        spelled = letters.get(index, "")
        sound = _VOWELS[accent].get(phone) or _VOWELS[accent][phone[:-1]]
        if phone == "AH0":
            sound = _weak_vowel(spelled, previous, following, then)
        elif phone == "IY0" and following and following != "Z":
            sound = "ɪ"
        elif accent == "british":
            sound = _british_vowel(phone[:-1], spelled, previous, following, then) or sound
        if phone.startswith("ER") and vowel_follows:
            sound += "ɹ"
        sounds.append(_STRESS_MARKS[_stress(index, phones, vowels)] + sound)
    return "".join(sounds)


def _stress(index: int, phones: list[str], vowels: list[int]) -> str:
    """The voices know a second stress only two or more syllables from the main one."""
    stress = phones[index][-1]
    place = vowels.index(index)
    neighbours = vowels[max(0, place - 1) : place + 2]
    return NO_MARK if stress == "2" and any(phones[n][-1] == "1" for n in neighbours) else stress


def _weak_vowel(spelled: str, previous: str, following: str, then: str) -> str:
    if not previous and spelled == "a":
        return "ɐ"
    if spelled in ("i", "y") and following != "L":
        return "ɪ"
    is_syllabic = following in ("L", "N", "M") and not is_vowel(then)
    return "ɪ" if spelled == "e" and not is_syllabic else "ə"


def _british_vowel(
    vowel: str, spelled: str, previous: str, following: str, then: str
) -> str | None:
    if following == "R" and not is_vowel(then):
        return _BRITISH_BEFORE_R.get(vowel)
    if vowel == "AA" and ("a" not in spelled or previous == "W"):
        return "ɒ"
    if vowel == "AO" and spelled == "o" and following != "R":
        return "ɒ"
    if vowel == "EH" and following == "R" and "a" in spelled:
        return "eə"
    return None
