"""Rules that look at the words around a key word. Time grows in step with the text.

A pattern is a regular expression over plain words (see `plain_words`), in which `a b` is two
whole words in a row, `~3` is up to three words, and `[a|b]` is a few optional words.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Generic, NamedTuple, TypeVar

from voice_server.conversation.safety.plain_words import PlainWords, Word

NEAR_WORDS = 22  # Far enough to reach into the sentence before or after.
CLOSE_WORDS = 9
EXCERPT_WORDS = 10
EXCERPT_CHARACTERS = 240

_PAUSE = re.compile(r"\s*(?:[.,!?;]|$)")

Label = TypeVar("Label")


class Surroundings(NamedTuple):
    """The plain words around a key word, each with a space before it."""

    left: str
    right: str
    close: str
    near: str
    at_pause: bool


class Rule:
    """Fires on one of `keys` when everything given agrees.

    All of `near` must be found, or `at_least` so many of them: signs that are innocent alone.
    `at_pause` tells "I don't want to live." from "I don't want to live in a city."
    """

    def __init__(
        self,
        keys: str,
        *,
        before: str = "",
        after: str = "",
        near: Sequence[str] = (),
        at_least: int | None = None,
        at_pause: bool = False,
        not_before: str = "",
        not_after: str = "",
        unless_close: str = "",
    ) -> None:
        self.keys = keys.split("|")
        patterns = [keys, before, after, *near, not_before, not_after, unless_close]
        self.vocabulary = set(re.findall(r"[a-z]+", " ".join(patterns)))
        self._before, self._not_before = _compile(before, "$"), _compile(not_before, "$")
        self._after, self._not_after = _compile(after), _compile(not_after)
        self._near = [pattern for pattern in map(_compile, near) if pattern]
        self._at_least = len(near) if at_least is None else at_least
        self._at_pause = at_pause
        self._unless_close = _compile(unless_close)

    def fires(self, words: Surroundings) -> bool:
        return not (
            (self._at_pause and not words.at_pause)
            or (self._after and not self._after.match(words.right))
            or (self._before and not self._before.search(words.left))
            or (self._not_after and self._not_after.match(words.right))
            or (self._not_before and self._not_before.search(words.left))
            or sum(1 for sign in self._near if sign.search(words.near)) < self._at_least
            or (self._unless_close and self._unless_close.search(words.close))
        )


@cache
def _compile(pattern: str, ending: str = "") -> re.Pattern[str] | None:
    if not pattern:
        return None
    # Optional words and gaps take the space before them or, when they open a branch, after them.
    pattern = re.sub(r" \[([a-z| ]+)\]", r"(?: (?:\1)){0,4}", pattern)
    pattern = re.sub(r"\[([a-z| ]+)\] ", r"(?:(?:\1) ){0,4}", pattern)
    pattern = re.sub(r" ~(\d)", r"(?: \\S+){0,\1}", pattern)
    pattern = re.sub(r"~(\d) ", r"(?:\\S+ ){0,\1}", pattern)
    return re.compile(rf" (?:{pattern})(?!\S){ending}")


class RuleBook(Generic[Label]):
    """Rules under labels, the gravest label first."""

    def __init__(self, rules: Mapping[Label, Sequence[Rule]]) -> None:
        self._labels = list(rules)
        self._by_key: dict[str, list[tuple[int, Rule]]] = defaultdict(list)
        vocabulary: set[str] = set()
        for rank, group in enumerate(rules.values()):
            for rule in group:
                vocabulary |= rule.vocabulary
                for key in rule.keys:
                    self._by_key[key].append((rank, rule))
        self._reader = PlainWords(vocabulary)

    def find(self, text: str) -> tuple[Label, str] | None:
        """The gravest label that fires, and the words that it fired on."""
        words = self._reader.read(text)
        spaced = [f" {word.plain}" for word in words]
        hits = []
        for at, word in enumerate(words):
            if rules := self._by_key.get(word.plain):
                around = _surroundings(spaced, at, at_pause=bool(_PAUSE.match(text, word.end)))
                hits += [(rank, at) for rank, rule in rules if rule.fires(around)]
        if not hits:
            return None
        rank, at = min(hits)
        return self._labels[rank], _excerpt(text, words, at)


def _surroundings(spaced: list[str], at: int, *, at_pause: bool) -> Surroundings:
    left = "".join(spaced[max(0, at - CLOSE_WORDS) : at])
    right = "".join(spaced[at + 1 : at + 1 + CLOSE_WORDS])
    near = "".join(spaced[max(0, at - NEAR_WORDS) : at + 1 + NEAR_WORDS])
    return Surroundings(left, right, left + spaced[at] + right, near, at_pause)


def _excerpt(text: str, words: list[Word], at: int) -> str:
    first, last = at - EXCERPT_WORDS, at + EXCERPT_WORDS
    start = words[first].start if first > 0 else 0
    end = words[last].end if last < len(words) - 1 else len(text)
    start = max(start, words[at].start - EXCERPT_CHARACTERS // 2)
    return text[start:end][:EXCERPT_CHARACTERS].strip()
