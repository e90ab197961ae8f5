"""Finds what a pet or relative is called, in text that may have no capitals."""

import re
from collections.abc import Sequence

from memory.verification.lexicon import ANIMALS
from memory.verification.mentions import Mention
from memory.verification.text import cue, pattern, word_set
from memory.verification.words import FUNCTION_WORDS, stems

_NAME = r"(?P<name>[^\s,:;\"()]+(?: (?:, |and |, and )(?:(?-i:[A-Z])\S*|\S+(?=$| ,)))*)"
_CAPITALISED = rf"(?-i:(?=[^\Wa-z\d])){_NAME}"
NAMING = pattern(rf"""
    \b
      (?:(?:call|named?|renamed?|called) (?P<object>him|her|it|them)(?: to| as)?|named|called
      |goes by|(?:name|names(?= (?:now|are|is|:|(?-i:[A-Z]))))
        (?: (?:now )?(?:is|are)| :)?(?: changed)?(?: from \S+)?(?: to)?
      |renamed?(?: \S+)?? to)
      (?: now| actually| really| ,| ")* {_NAME}""")
_OLD_NAME = pattern(
    r"\bis (?:no longer (?:called |named )?(?P<former>\w+)(?: now)?$"
    r"|not (?:called |named )?(?P<name>\w+) any more)"
)
_BESIDE = pattern(
    rf"(?:(?:at home|in (?:my|our) \w+) , |[,:(] |(?:is|are) (?:now )?)?{_CAPITALISED}"
)
_BESIDE_IN_LOWER_CASE = pattern(r"""
    (?:, )?(?P<name>[^\W\d]+)(?<!ing)(?<!ly)(?<!ed)
      (?= (?:is|kept|keeps|loves|likes|has|hates|would|will)\b)""")
_AFTER_A_COMMA = pattern(r", (?P<name>[^\W\d]+)(?<!ing)(?<!ly)(?<!ed)$")
_IN_FRONT = pattern(
    r"(?:(?:this|that|it) is (?=\S+ ,))?(?P<name>\S+)(?: is| ,) (?:the name of )?(?:my|our)$"
)
_ALONE = pattern(r"(?!look|good|nice|right|see|wait|here|oops)(?P<name>(?-i:[A-Z])\w+)$")
_SAID_TO_BE = pattern(rf"(?:he|she|it|one|the other(?: one)?) is (?:now )?{_CAPITALISED}")
_MAY_COME_BETWEEN = "year month old new change other real home cute little black white brown now"
_NOT_A_NAME = FUNCTION_WORDS | word_set("""
    not no yes yesterday today tomorrow here there home again last next every yet together alone
    outside inside anyway please name names something nothing means well ok okay myself sometimes
    though tho thanks sorry right anyways dude man haha
    one two easy difficult long short cute funny strange same different secret old young small big
    japanese chinese korean english american french german spanish italian indian brazilian
    russian british persian turkish polish monday tuesday wednesday thursday friday saturday
    sunday""")


def names_in(mention: Mention, lead: str = "") -> list[str]:
    """The names given with a mention. The lead is the name in "Bruno, he is my dog"."""
    is_introduced = cue(r"(he|she|it|that) is my$").match(mention.before)
    in_front = _ALONE.match(lead) if is_introduced else _IN_FRONT.match(mention.before)
    named = _naming(mention.after) or _BESIDE.match(mention.after) or in_front
    if not named and mention.noun in ANIMALS and "'" not in mention.phrase:
        named = _BESIDE_IN_LOWER_CASE.match(mention.after) or _AFTER_A_COMMA.match(mention.after)
    return _listed(named)[: mention.count]


def later_names(clause: str, known: Sequence[str], *, is_expected: bool) -> list[str]:
    """The names in a clause that only points back. "He is Rocky" counts if a name is expected."""
    return _listed(_naming(clause, known) or (_SAID_TO_BE.match(clause) if is_expected else None))


def lost_name(text: str) -> str:
    """The "Bruno" of "is not Bruno any more", or nothing."""
    old = _OLD_NAME.search(text)
    return old[old.lastindex or 0] if old else ""


def _naming(text: str, known: Sequence[str] = ()) -> re.Match[str] | None:
    """A naming with no other noun before it, unlike "works for a company named Stifel"."""
    named = NAMING.search(text)
    if not named or named["object"]:
        return named
    between = stems(text[: named.start()]) - stems(" ".join([_MAY_COME_BETWEEN, *known]))
    return named if all(each.isdecimal() for each in between) else None


def _listed(named: re.Match[str] | None) -> list[str]:
    if not named:
        return []
    first, *others = named["name"].split()
    goes_on = pattern(r" (?:to|than|name|one)\b").match(named.string, named.end())
    if first.casefold() in _NOT_A_NAME or (first.islower() and goes_on):
        return []  # "Her name is easy to spell."
    return [first, *(name for name in others if name.casefold() not in _NOT_A_NAME | {","})]
