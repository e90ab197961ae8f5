"""A remembered status that a new fact rules out: "single" by "a wife", "no pets" by "a dog"."""

from memory.diff import Kind
from memory.verification.text import pattern

_OWN = r"(?:(?:is|has|got|does|have|now|just|recently|newly|happily|still) )*+"
_SOME = r"(?!no |not )(?:(?:an?|one|two|three|four|\d|new|little|baby|young\w*|older|twin) )*"
_UNMARRIED = r"(?:not|never) married|unmarried|single(?! \w)"
_PARTED = r"divorced|separated|widowed|a widow(?:er)?"

# The kind, how the remembered value begins, and how the new one does.
_RULED_OUT: tuple[tuple[Kind, str, str], ...] = (
    ("family", rf"{_UNMARRIED}|{_PARTED}|engaged", rf"married|{_SOME}(?:wife|husband)"),
    ("family", r"married|engaged", rf"{_UNMARRIED}|{_PARTED}"),
    ("family", r"single(?! \w)", rf"engaged|{_SOME}(?:(?:boy|girl)friend|partner|fianc\w+)"),
    (
        "family",
        r"(?:no|not have(?: any)?) (?:children|kids)",
        rf"{_SOME}(?:sons?|daughters?|child|children|kids?|baby|twins)(?! brother| sister)",
    ),
    ("family", r"(?:an )?only child|no siblings", rf"{_SOME}(?:brother|sister)s?(?![- ]in[- ]law)"),
    ("pet", r"(?:no|not have(?: any| a)?) pets?", rf"{_SOME}\w+"),
)


def rules_out(kind: Kind, new: str, old: str) -> bool:
    return any(
        kind == own and _begins(old, before) and _begins(new, after)
        for own, before, after in _RULED_OUT
    )


def _begins(value: str, words: str) -> bool:
    return bool(pattern(rf"{_OWN}(?:{words})\b").match(value))
