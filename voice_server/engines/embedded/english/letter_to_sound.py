"""Guesses how an unknown word sounds, from rules that were learned from the dictionary."""

import re
from collections.abc import Callable, Iterator

# How many letters a rule sees to the left and to the right, from the most general rule on.
CONTEXTS = ((0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 3), (3, 3), (3, 4), (4, 4))
_EDGE = "#" * 4
_LAST_E = "$"  # It lengthens the vowel before it, as no other e does.


def rule_keys(word: str, position: int) -> Iterator[str]:
    """The key of each rule that could apply to a letter, such as "nIf$" for the i of "knife"."""
    marked = re.sub("e(?=[sd]?$)", _LAST_E, word)
    before, after = _EDGE + word[:position], marked[position + 1 :] + _EDGE
    for left, right in CONTEXTS:
        yield before[len(before) - left :] + word[position].upper() + after[:right]


def guess(word: str, rule: Callable[[str], list[str] | None]) -> list[str]:
    """ARPAbet phones for lower-case letters, with one main stress. The most specific rule wins."""
    phones: list[str] = []
    for position in range(len(word)):
        sounds = map(rule, reversed(list(rule_keys(word, position))))
        phones += next((sound for sound in sounds if sound is not None), [])
    vowels = [index for index, phone in enumerate(phones) if phone[-1].isdigit()]
    if vowels:
        main = min(vowels, key=lambda index: "120".index(phones[index][-1]))
        phones = [phone.replace("1", "2") for phone in phones]
        phones[main] = phones[main][:-1] + "1"
    return phones
