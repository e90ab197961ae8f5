"""Kinds of utterance that matter to turn-taking."""

import re

WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")
SOUND_LABEL = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|\*[^*]*\*")  # As in "[cough]".
FILLER = re.compile(r"u+[hm]+|e+r+m*|e+[hm]+|a+h+m*|h*m+|ahem|ugh")
LISTENING = frozenset(
    {"mhm", "mmhm", "mmhmm", "huh", "oh", "aha", "yeah", "yes", "yep", "ok", "okay", "right"}
)
DANGLING = frozenset(
    {"and", "but", "or", "because", "if", "than", "the", "an", "my", "your", "our", "their", "very"}
)
STOCK_ANSWER = re.compile(
    r"(?:(?:yes|yeah|yep|no|nope|ok|okay|sure|right|ready|fine|good|great|hello|hi|bye|goodbye|"
    r"sorry|pardon|please|stop|thanks|thank you|of course|not really|not yet|i don't know|me too|"
    r"mm hmm?|mhm|uh huh) )+"
)
SENTENCE_END = re.compile(r"(?<!\.)[.?!] ")
NARROW_QUESTION = re.compile(
    r"^(?:(?:and|so) )?(?:wh(?:ich|o|ere|en)|how (?:old|many|much|long|often)|"
    r"what(?:'s| is| was) (?:your|his|her|its)|what (?:time|day|colou?r|kind))\b|\bor\b"
)
SHORTEST_ECHO = 3  # Fewer words may be the learner choosing between the tutor's "tea or coffee".


def words_of(text: str) -> list[str]:
    return WORD.findall(SOUND_LABEL.sub(" ", text).lower().replace("’", "'"))


def is_filler(word: str) -> bool:
    return FILLER.fullmatch(word) is not None


def says_nothing(text: str) -> bool:
    """True of noise and of a lone "um", but not of "mm-hm", which can answer a question."""
    return all(map(is_filler, words_of(text))) and not is_stock_answer(text)


def punctuated(text: str) -> bool:
    return text.rstrip("\"'”’").endswith((".", "?", "!")) and not text.endswith("..")


def last_sentence(text: str) -> list[str]:
    words = words_of(SENTENCE_END.split(text)[-1]) or words_of(text)
    return [word for word in words if not is_filler(word)] or words


def dangles(text: str) -> bool:
    """True where no sentence ends, whatever stop the recogniser wrote."""
    last = "".join(words_of(text)[-1:])
    return (last in DANGLING or is_filler(last)) and not is_stock_answer(text)


def trails_off(text: str) -> bool:
    return text.endswith(("..", "…", ",", "-"))


def asks_for_a_word(tutor_text: str) -> bool:
    """True where the tutor's last question is one that a word or two would answer."""
    question = SENTENCE_END.split(tutor_text.strip())[-1]
    return question.endswith("?") and bool(NARROW_QUESTION.search(" ".join(words_of(question))))


def is_stock_answer(text: str) -> bool:
    return STOCK_ANSWER.fullmatch(" ".join([*words_of(text), ""])) is not None


def only_listening(text: str) -> bool:
    """True of the sounds that a listener makes without wanting the floor."""
    return all(word in LISTENING or is_filler(word) for word in words_of(text))


def repeats(text: str, tutor_text: str) -> bool:
    words = words_of(text)
    said = " ".join(words_of(tutor_text))
    return len(words) >= SHORTEST_ECHO and f" {' '.join(words)} " in f" {said} "
