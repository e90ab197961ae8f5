"""Kinds of utterance that matter to turn-taking."""

import re

WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")
SOUND_LABEL = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|\*[^*]*\*")  # As in "[cough]".
FILLER = re.compile(r"u+[hm]+|e+r+m*|e+[hm]+|a+h+m*|h*m+|ahem|ugh")
LISTENING = frozenset(
    {"mhm", "mmhm", "mmhmm", "huh", "oh", "aha", "yeah", "yes", "yep", "ok", "okay", "right"}
)
SHORTEST_ECHO = 3  # Fewer words may be the learner choosing between the tutor's "tea or coffee".


def words_of(text: str) -> list[str]:
    return WORD.findall(SOUND_LABEL.sub(" ", text).lower().replace("’", "'"))


def is_filler(word: str) -> bool:
    return FILLER.fullmatch(word) is not None


def says_nothing(text: str) -> bool:
    """True of noise and of a lone "um", but not of "mm-hm", which can answer a question."""
    words = words_of(text)
    agrees = len(words) == 2 and words[0].startswith("m") and words[1].startswith("h")
    return all(map(is_filler, words)) and not agrees


def only_listening(text: str) -> bool:
    """True of the sounds that a listener makes without wanting the floor."""
    return all(word in LISTENING or is_filler(word) for word in words_of(text))


def repeats(text: str, tutor_text: str) -> bool:
    words = words_of(text)
    said = " ".join(words_of(tutor_text))
    return len(words) >= SHORTEST_ECHO and f" {' '.join(words)} " in f" {said} "
