"""Puts typed and recognised English into one shape: spaced tokens, with no contractions."""

import re
import unicodedata
from functools import cache
from itertools import groupby

LONGEST_SENTENCE = 120  # Tokens. Only the start of a longer run is read, so time stays linear.


@cache
def pattern(source: str) -> re.Pattern[str]:
    """A case-blind pattern that may be written over several lines."""
    return re.compile(re.sub(r"\s*\n\s*", "", source), re.IGNORECASE)


def cue(source: str) -> re.Pattern[str]:
    """A pattern that matches whole tokens only."""
    return pattern(rf"(?<![^ ])(?:{source})(?![^ ])")


def one_of(words: frozenset[str]) -> str:
    return f"(?:{'|'.join(sorted(words, key=lambda word: (-len(word), word)))})"


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_TOKEN = re.compile(r"""\d+[.:]\d+|[^\s.,!?;:"()\[\]{}<>*_/\\|=`]+|[.,!?;:"(){}]""")
_MARKS = str.maketrans(
    {"’": "'", "‘": "'", "“": '"', "”": '"', "—": ",", "–": ",", "。": ".", "、": ",", "&": " and "}
)
_SPELLED_OUT = re.compile(r"\b[A-HJ-Z](?: (?!I [a-z])[A-Z]\b(?!'))+")  # "T O E I C"
_FILLER = pattern(r"u+[mh]+|e+r+m*|e+h+|a+h+|h+m+|m{2,}|lol|ll|ugh|omg|tbh|(ha){2,}h?")
_REWRITES = tuple(
    (pattern(source), replacement)
    for source, replacement in (
        (r"\b(mr|mrs|ms|dr|st)\.", r"\1"),
        (r"\b([ap])\.m\.", r"\1m"),
        (r" - ", " , "),
        (r" '(s|m|re|ve|ll|d)\b", r"'\1"),
        (r"(?<!\w)'(?=\w)|(?<=[^\Ws])'(?!\w)", ' " '),
        (r"\b(can'?t|cannot)\b", "can not"),
        (r"\bwon'?t\b", "will not"),
        (r"\bain'?t\b", "am not"),
        (r"\b(do|does|did|is|are|was|were|have|has|had|would|could|should)n'?t\b", r"\1 not"),
        (r"\b(i)'?m\b", r"\1 am"),
        (r"\b(i)ve\b", r"\1 have"),
        (r"\b(it|he|she|that|what|there|who|where|when|how|here|name)'s\b", r"\1 is"),
        (r"\b(that|what|who|she|he)s\b", r"\1 is"),
        (r"\bits(?= (a|an|my|not|on|in|next|the|called|so|very|fun|great)\b)", "it is"),
        (r"(?<=\w)'s(?= (a|an|on|in|next|this|tomorrow|called|named|not|coming)\b)", " is"),
        (r"\b(my \w+)s(?= name (is|was)\b)", r"\1's"),
        (r"\balot\b", "a lot"),
        (r"\baswell\b", "as well"),
        (r"\bsales (person|man|woman)\b", r"sales\1"),
        (r"\bmy jobs (in|at)\b", r"my job is \1"),
        (r"\blet'?s\b", "let us"),
        (r"'re\b", " are"),
        (r"'ve\b", " have"),
        (r"'ll\b", " will"),
        (r"'d\b", " would"),
        (r"\bwanna\b", "want to"),
        (r"\bgonna\b", "going to"),
        (r"\bgotta\b", "have to"),
        (r"\banymore\b", "any more"),
        (r"\b(favorite|fave?)\b", "favourite"),
    )
)


def tidy(text: str) -> str:
    """The text as spaced tokens, in its own case, without fillers and stammered repeats."""
    text = unicodedata.normalize("NFKC", text).translate(_MARKS).replace("\n", " . ")
    text = _SPELLED_OUT.sub(lambda letters: letters[0].replace(" ", ""), text)
    for source, replacement in _REWRITES:
        text = source.sub(replacement, text)
    tokens = (token for token in _TOKEN.findall(text) if not _FILLER.fullmatch(token))
    return " ".join(next(same) for _, same in groupby(tokens, str.casefold))


def sentences(text: str) -> list[str]:
    found = re.findall(r"(?:\d\.\d|[^.!?])+[.!?]?", tidy(text))
    kept = (" ".join(each.split()[:LONGEST_SENTENCE]) for each in found)
    return [sentence for sentence in kept if sentence.strip(' .!?"')]
