"""What "forget that" covers for the rest of the call. The review does the erasing."""

import re
from collections.abc import Sequence

from memory.diff import Kind
from memory.text import stems
from voice_server.conversation.briefing import Fact
from voice_server.lesson import notes
from voice_server.lesson.gist import key_stems
from voice_server.lesson.lesson import Lesson

KIND_CUES: dict[Kind, frozenset[str]] = {
    "pet": stems("pet animal"),
    "family": stems("family"),
    "work": stems("job work profession"),
    "school": stems("study major"),
    "like": stems("like love favourite favorite"),
    "interest": stems("like love hobby hobbies interest"),
    "goal": stems("goal exam test preparing taking"),
}
_REQUEST = re.compile(
    r"\b(?:forget|delete|erase|remove|(?:n't|not|to) (?:remember|save|keep|store)|off the record)\b"
    r"(?P<target>[^,.!?]*)"
)
_POINTING = stems("""
    said say told tell mentioned part last now today information memory notes everything all know
""")
_EVERYTHING = re.compile(r"(?!.*\b(?:said|today|just|that|this)\b).*\b(?:everything|all)\b")


def to_withhold(facts: Sequence[Fact], lesson: Lesson, request: str) -> str:
    """The note for a request: the stems of what it names, and of the facts that it covers."""
    text = request[-600:].lower().replace("’", "'")
    found = _REQUEST.search(text)
    before, target = (text[: found.start()], found["target"]) if found else (text, "")
    named = key_stems(target) - _POINTING
    if named:
        covered = [f for f in facts if named & (key_stems(f.value) | KIND_CUES[f.kind])]
    elif _EVERYTHING.match(target):
        covered, named = list(facts), frozenset({notes.EVERYTHING})
    else:
        exchange = f"{lesson.last_learner.text[-600:]} {lesson.last_tutor.text}"
        said = key_stems(before) if len(key_stems(before)) > 1 else key_stems(exchange)
        covered = [fact for fact in facts if _is_mentioned(fact, said)]
    return " ".join(sorted(named.union(*(key_stems(fact.value) for fact in covered))))


def still_known(facts: Sequence[Fact], lesson: Lesson) -> list[Fact]:
    if not lesson.withheld:
        return list(facts)
    return [fact for fact in facts if not key_stems(fact.value) <= lesson.withheld]


def _is_mentioned(fact: Fact, said: frozenset[str]) -> bool:
    claimed = key_stems(fact.value)
    return bool(claimed & said) if fact.kind in ("pet", "family") else claimed <= said
