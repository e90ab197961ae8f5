"""ARPAbet to the IPA spelling that a voice was trained on.

The dictionary is American, but many Piper voices, even of American speakers, learned from British
transcriptions. Those tell "lot" from "palm" and drop an r that no vowel follows.
"""

import re
from typing import Literal, NamedTuple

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


class _Place(NamedTuple):
    """A vowel's likely letters, the phone before it and the two after it."""

    spelled: str
    previous: str
    following: str
    then: str


def is_vowel(phone: str) -> bool:
    return phone[-1:].isdigit()


def to_ipa(phones: list[str], spelling: str, accent: Accent, *, before_vowel: bool) -> str:
    """Transcribe a word. `before_vowel` says that the next word begins with one."""
    phones = _restressed(phones)
    letters = iter(_VOWEL_LETTERS.findall(spelling))
    padded = ["", *phones, "", ""]
    sounds = []
    for index, phone in enumerate(phones):
        previous, _, following, then = padded[index : index + 4]
        vowel_follows = is_vowel(following) if following else before_vowel
        if is_vowel(phone):
            place = _Place(next(letters, ""), previous, following, then)
            if accent == "british" and phone.startswith("UW") and _takes_y(place):
                sounds.append("j")
            sounds += [_STRESS_MARKS[phone[-1]], _vowel(phone, place, accent)]
            if phone.startswith("ER") and vowel_follows:
                sounds.append("ɹ")
        elif phone == "N" and following in ("K", "G"):
            sounds.append("ŋ")
        elif phone != "R" or vowel_follows or accent == "american":
            sounds.append(_CONSONANTS.get(phone, phone.lower()))
    return "".join(sounds)


def _restressed(phones: list[str]) -> list[str]:
    """The voices know one main stress, and a second only two or more syllables away from it."""
    vowels = [index for index, phone in enumerate(phones) if is_vowel(phone)]
    main = max((n for n, index in enumerate(vowels) if phones[index][-1] == "1"), default=None)
    result = list(phones)
    for syllable, index in enumerate(vowels):
        if main not in (None, syllable) and phones[index][-1] in "12":
            is_beside_main = main in (syllable - 1, syllable + 1)
            result[index] = phones[index][:-1] + (NO_MARK if is_beside_main else "2")
    if main is not None and result[-1] in ("IY2", f"IY{NO_MARK}"):
        result[-1] = "IY0"
    return result


def _vowel(phone: str, place: _Place, accent: Accent) -> str:
    if phone == "AH0":
        return _weak_vowel(place)
    if phone == "IY0" and place.following not in ("", "Z", "D") and not is_vowel(place.following):
        return "ɪ"
    if accent == "british" and (sound := _british_vowel(phone[:-1], place)):
        return sound
    return _VOWELS[accent].get(phone) or _VOWELS[accent][phone[:-1]]


def _takes_y(place: _Place) -> bool:
    """As in "new" and "student"."""
    return place.previous in ("N", "T", "D") and place.spelled in ("e", "u", "ue")


def _weak_vowel(place: _Place) -> str:
    """The dictionary has one weak vowel, where the voices follow the spelling."""
    if not place.previous:
        return {"a": "ɐ", "u": "ʌ"}.get(place.spelled, "ə")
    if not place.following or is_vowel(place.previous):
        return "ə"
    if place.spelled == "u" and place.previous == "Y":
        return "ʊ"
    if place.following in ("L", "N", "M") and not is_vowel(place.then):
        return "ə"
    return "ɪ" if place.following == "JH" or place.spelled in ("e", "i", "y") else "ə"


def _british_vowel(vowel: str, place: _Place) -> str | None:
    if place.following == "R" and vowel in _BRITISH_BEFORE_R:
        is_short = is_vowel(place.then) and (vowel, place.spelled) in (("EH", "e"), ("IH", "i"))
        return None if is_short else _BRITISH_BEFORE_R[vowel]
    if place.following == "R" and not is_vowel(place.then):
        return None
    if vowel == "AA" and ("a" not in place.spelled or place.previous == "W"):
        return "ɒ"
    if vowel == "AO" and place.spelled == "o" and place.following != "R":
        return "ɒ"
    return None
