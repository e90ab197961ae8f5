"""What a stretch of speech shows about level, leaving out its topic, names and punctuation."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from voice_server.lesson.grammar import analyse, lexicon
from voice_server.lesson.vocabulary import word_level
from voice_server.lesson.word_lists import wordset

LINKERS = wordset("""
    and but so because although though however if unless while whereas since therefore then also
    when after before until which who instead besides otherwise actually finally first whether
""")
_SIMPLE_LINKERS = wordset("and but so then")
_CONTENT = wordset("NOUN NAME ADJ NUM VERB GERUND PARTICIPLE INTJ")
_VERBS = wordset("VERB GERUND PARTICIPLE")
_LIGHT_WORDS = lexicon.AUXILIARIES | lexicon.BE | wordset("get got think know mean guess going")
_VARIETY_SPAN = 25
_FEWEST_DIFFERENT_WORDS = 20
_LEAST_FUNCTION_SHARE = 0.15
_LEADS = wordset("a an the my your our their i he she we they")  # Each needs a noun or a verb.
_CANNOT_FOLLOW = wordset("PREP PRON CONJ TO DET POSS SUB WH")
_MOST_STRANDED = 0.1


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    pos: str
    turn: int
    errors: int  # Whose quote begins at this word.
    sure_errors: int

    @property
    def is_function(self) -> bool:
        return self.pos not in _CONTENT or self.text in _LIGHT_WORDS


def read(turns: Sequence[str]) -> list[Word]:
    """The English words of a learner's turns. A sentence said again adds nothing."""
    spoken = []
    seen: set[str] = set()
    for number, text in enumerate(turns):
        analysis = analyse(text)
        errors = Counter(error.span[0] for error in analysis.errors)
        sure = Counter(error.span[0] for error in analysis.errors if error.sure)
        for sentence in analysis.sentences:
            tokens = [token for token in sentence.tokens if token.pos != "PUNCT"]
            said = " ".join(token.word for token in tokens)
            if said not in seen:
                seen.add(said)
                spoken += [
                    Word(t.word, t.pos, number, errors[t.start], sure[t.start]) for t in tokens
                ]
    return spoken


def is_connected_speech(words: Sequence[Word]) -> bool:
    """False for a chant, a list of words, or words in no order."""
    function_share = fmean(word.is_function for word in words)
    stranded = [
        after.pos in _CANNOT_FOLLOW for word, after in pairwise(words) if word.text in _LEADS
    ]
    return (
        len({word.text for word in words}) >= _FEWEST_DIFFERENT_WORDS
        and function_share >= _LEAST_FUNCTION_SHARE
        and sum(stranded) <= 2 + _MOST_STRANDED * len(stranded)
    )


def advanced_share(words: Sequence[Word]) -> float:
    """Different words from B2 up, per word said."""
    different = {word.text for word in words if word.pos != "NAME"}
    return sum((word_level(text) or 0) >= 4 for text in different) / len(words)


def _variety(texts: Sequence[str]) -> float:
    """The share of different words in a moving span, which does not depend on length."""
    starts = range(max(len(texts) - _VARIETY_SPAN, 0) + 1)
    return fmean(len(set(texts[at : at + _VARIETY_SPAN])) for at in starts) / _VARIETY_SPAN


def signals(words: Sequence[Word]) -> dict[str, float]:
    """Each name starts with the aspect of speaking that it bears on."""

    def rate(count: int) -> float:
        return math.sqrt(count / len(words))

    plain = [word.text for word in words if word.pos not in ("NAME", "INTJ", "NUM")]
    function = [word.text for word in words if word.is_function]
    parts = Counter(word.pos for word in words)
    turns = Counter(word.turn for word in words).values()
    linkers = [text for text in plain if text in LINKERS - _SIMPLE_LINKERS]
    return {
        "range variety": _variety(plain),
        "range function words": rate(len(set(function))),
        "range verbs": rate(len({word.text for word in words if word.pos in _VERBS})),
        "range above A1": rate(len({text for text in plain if (word_level(text) or 0) > 1})),
        "range participles": rate(parts["PARTICIPLE"]),
        "accuracy errors": rate(sum(word.errors for word in words)),
        "accuracy sure errors": rate(sum(word.sure_errors for word in words)),
        "accuracy verbs": rate(parts["VERB"]),  # Speech with no clauses has no errors to find.
        "coherence linkers": rate(len(linkers)),
        "coherence different linkers": rate(len(set(linkers))),
        "coherence subordination": rate(parts["SUB"] + parts["TO"] + parts["WH"]),
        "coherence pronouns": rate(parts["PRON"]),
        "interaction turn length": math.log(fmean(turns)),
        "interaction short turns": fmean(length < 4 for length in turns),
        **{f"part {pos}": rate(count) for pos, count in parts.items() if pos != "INTJ"},
        **{f"word {text}": rate(count) for text, count in Counter(function).items()},
    }
