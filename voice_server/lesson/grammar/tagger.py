"""A small linear part-of-speech tagger, fitted by bench/tagger.py. It ignores case."""

from collections.abc import Sequence
from functools import cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from voice_server.lesson.grammar.tokens import Token
from voice_server.lesson.vocabulary import ADJECTIVE, NOUN, VERB, bases, headwords
from voice_server.lesson.word_lists import DATA

WEIGHTS = DATA / "tagger.npz"
BUCKETS = 1 << 17
PARTS_OF_SPEECH = (
    *("NOUN", "NAME", "VERB", "PARTICIPLE", "GERUND", "MODAL", "ADJ", "ADV", "PREP", "SUB", "TO"),
    *("DET", "PRON", "POSS", "NUM", "CONJ", "WH", "THERE", "INTJ", "PARTICLE", "PUNCT"),
)


@cache
def _weights() -> NDArray[np.int8]:
    with np.load(WEIGHTS) as saved:
        weights: NDArray[np.int8] = saved["weights"]
    return weights


def _possible_classes(word: str) -> str:
    if not word.isalpha():
        return "0" if word[0].isdigit() else "-" if word[0].isalpha() else "."
    inflected = (kind.upper() for kind in (NOUN, VERB, ADJECTIVE) if word in bases(kind))
    return "".join((*headwords().get(word, ()), *inflected))


class Context:
    """The features of each word in a sentence, given the tags of the two before it."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = ["^", "^", *words, "$", "$"]
        self._classes = ["^", "^", *map(_possible_classes, words), "$", "$"]

    def features(self, index: int, second_last: str, last: str) -> list[int]:
        far_left, left, word, right, far_right = self._words[index : index + 5]
        own, next_one, next_two = self._classes[index + 2 : index + 5]
        features = (
            *(f"w {word}", f"l {left}", f"r {right}", f"ll {far_left}", f"rr {far_right}"),
            *(f"lw {left} {word}", f"wr {word} {right}", f"tw {last} {word}"),
            *(f"s2 {word[-2:]} {own}", f"s3 {word[-3:]}", f"rs {right[-3:]}"),
            *(f"c {own}", f"tc {last} {own}", f"lc {left} {own}", f"cr {own} {right}"),
            *(f"cc {own} {next_one}", f"n {next_one} {next_two}", f"wn {word} {next_one}"),
            *(f"t {last}", f"tt {second_last} {last}", f"llc {far_left} {last} {own}"),
        )
        return [crc32(feature.encode(errors="replace")) % BUCKETS for feature in features]


def tag(sentence: Sequence[Token]) -> None:
    context = Context([token.word for token in sentence])
    second_last = last = "^"
    for index, token in enumerate(sentence):
        scores = _weights().take(context.features(index, second_last, last), axis=0).sum(axis=0)
        token.pos = PARTS_OF_SPEECH[scores.argmax()]
        second_last, last = last, token.pos
