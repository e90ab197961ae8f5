"""How finished a transcript reads, from its words alone. Fitted by bench/turn_reading.py."""

import gzip
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

PARAMETERS = Path(__file__).with_name("data") / "reading.json.gz"
WORDS_READ = 20
VERBS = frozenset({"VERB", "MODAL"})
CLAUSE_OPENERS = frozenset({"SUB", "WH", "CONJ"})


def word_class(word: str, classes: Mapping[str, str]) -> str:
    if word in classes:
        return classes[word]
    if word[0].isdigit():
        return "NUM"
    stem, _, suffix = word.partition("'")
    if suffix:
        owner = suffix == "s" and classes.get(stem, "NAME") in ("NAME", "NOUN")
        return "POSS" if owner else "MODAL"
    return "GERUND" if word.endswith("ing") else "RARE"


def features(words: Sequence[str], classes: Mapping[str, str]) -> list[str]:
    """The last words of a sentence and its shape so far. Its length is left out on purpose."""
    words = words[-WORDS_READ:]
    tags = [word_class(word, classes) for word in words]
    verbs = [i for i, tag in enumerate(tags) if tag in VERBS]
    openers = [i for i, tag in enumerate(tags) if tag in CLAUSE_OPENERS]
    last_verb, last_opener = max(verbs, default=-1), max(openers, default=-1)
    verb = words[last_verb] if verbs else "none"
    opener = words[last_opener] if openers else "none"
    clause_has_verb = last_verb > last_opener
    since_verb = " ".join(tags[last_verb + 1 :][:4])
    w3, w2, w1 = ["^", "^", *words][-3:]
    t4, t3, t2, t1 = ["^", "^", "^", *tags][-4:]
    return [
        *(f"w {w1}", f"ww {w2} {w1}", f"www {w3} {w2} {w1}", f"tw {t2} {w1}", f"wt {w2} {t1}"),
        *(f"t {t1}", f"tt {t2} {t1}", f"ttt {t3} {t2} {t1}", f"tttt {t4} {t3} {t2} {t1}"),
        *(f"wtt {w3} {t2} {t1}", f"ending {w1[-2:]} {t1}"),
        *(f"first {words[0]} {min(len(verbs), 2)}", f"opener {opener} {clause_has_verb}"),
        *(f"verb {verb} {since_verb}", f"since {bool(verbs)} {since_verb}"),
        *(f"clause {clause_has_verb} {bool(verbs)} {t1}", f"verbed {bool(verbs)} {w1}"),
    ]


@dataclass(frozen=True)
class Reader:
    classes: Mapping[str, str]  # Each common word's usual part of speech.
    weights: Mapping[str, float]

    def log_odds(self, words: Sequence[str]) -> float:
        """That a sentence ends after these words."""
        return sum(self.weights.get(name, 0) for name in ("bias", *features(words, self.classes)))


@cache
def reader() -> Reader:
    return Reader(**json.loads(gzip.decompress(PARAMETERS.read_bytes())))
