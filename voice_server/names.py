"""Names as people type them: case, accents, spaces and punctuation make no difference."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")  # Not the marks of other scripts, which are their vowels.
# Letters that Unicode does not take apart, as they are typed on an English keyboard.
_PLAIN = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "ħ": "h", "æ": "ae", "œ": "oe", "þ": "th"}
)


def fold(name: str) -> str:
    letters = _ACCENTS.sub("", unicodedata.normalize("NFKD", name).casefold()).translate(_PLAIN)
    return "".join(each for each in letters if unicodedata.category(each)[0] in "LMN")


def folded_words(name: str) -> list[str]:
    return [word for word in map(fold, name.split()) if word]
