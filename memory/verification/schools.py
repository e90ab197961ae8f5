"""Keeps the name of a child's school out of every value."""

from collections.abc import Sequence

from memory.verification.clauses import Clause
from memory.verification.lexicon import PASTIMES, SUBJECTS
from memory.verification.text import pattern
from memory.verification.words import content_words, stem, stems

_PLAIN = stems(" ".join(SUBJECTS | PASTIMES)) | stems("""
    school primary elementary middle junior senior high secondary grade grader year class student
    pupil study go attend kindergarten university college favourite subject new start like love
    club team exam homework teacher friend every day big small bus called named name last next""")
_NAMING = pattern(r"""
    (?:\b(?:at|to|attend|from|in|is) )((?:\S+ ){1,4})
      (?:school|academy|elementary|primary|high|college)\b
    |\bschool(?:'s)? (?:name )?(?:is )?(?:called|named|is)((?: \S+){1,3})
    |\b(?:study at|attend|(?:student|pupil|grade|year \S+) at|school at|go to(?= (?-i:[A-Z])))
      ((?: \S+){1,3})""")


def school_names(clauses: Sequence[Clause]) -> frozenset[str]:
    """The stems of whatever the learner may have called their school."""
    found = (match for clause in clauses for match in _NAMING.finditer(clause.text))
    return frozenset(
        each
        for match in found
        for each in stems(match[match.lastindex or 0])
        if not _is_plain(each)
    )


def without_school_name(value: str) -> str:
    """A school fact in plain words only: "year 6 at Oak Hill" becomes "year 6"."""
    for shorter in (value, pattern(r" (?:at|in|of|called|named) .*|,.*").sub("", value)):
        is_numbered = pattern(r"school (?:no\.? |number )?\d").search(shorter)
        if not is_numbered and all(_is_plain(stem(word)) for word in content_words(shorter)):
            return shorter if stems(shorter) - stems("go attend study") else ""
    return ""


def _is_plain(word_stem: str) -> bool:
    return word_stem in _PLAIN or word_stem.isdigit()
