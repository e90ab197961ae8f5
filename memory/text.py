"""Short strings: how they are cleaned, bounded and reduced to the words that matter."""

import re
import unicodedata

# Control characters, lone surrogates and direction overrides. Joiners stay: scripts need them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_LATIN_ACCENT = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_CLITIC = re.compile(r"['’](?:s|m|ve|re|ll|d)\b")
# Anything beyond ASCII but punctuation is part of a word: `\w` would cut Hindi at each vowel.
_WORD = re.compile(r"\d+\.\d+|(?:[a-z0-9+#]|[^\x00-\xbf\u2000-\u206f\u3000-\u3003])+")
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)$")


def clean(text: str) -> str:
    """One printable line, with its accents composed."""
    return " ".join(unicodedata.normalize("NFC", _UNPRINTABLE.sub(" ", text)).split())


def fits(text: str, limit: int) -> bool:
    """Limits are in UTF-8 bytes, since that is what a profile costs to store and to prompt."""
    return len(text.encode()) <= limit


def shorten(text: str, limit: int) -> str:
    """Cut at a space, so that no character is split. A single overlong word leaves nothing."""
    text = clean(text)
    if fits(text, limit):
        return text
    return text.encode()[: limit + 1].rpartition(b" ")[0].decode().rstrip(",;: ")


def words(text: str) -> list[str]:
    """The words of a text, without case or Latin accents."""
    folded = _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return _WORD.findall(_CLITIC.sub("", folded))


def stem(word: str) -> str:
    """Undo English endings lightly: "mangoes" and "mango" agree, "baker" and "baking" do not."""
    word = _ORDINAL.sub("", word)
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    if len(word) > 5 and word.endswith("ing"):
        word = word[:-3]
    elif len(word) > 3 and word.endswith("e"):
        word = word[:-1]
    if len(word) > 3 and word.endswith("y"):
        return word[:-1] + "i"
    if len(word) > 3 and word[-1] == word[-2] and word[-1] in "bdglmnprt":
        return word[:-1]
    return word


def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, words(text)))
