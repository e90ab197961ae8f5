"""Obeys "forget that". Code alone decides this, so no model can erase or keep a memory."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from memory.diff import Change, Kind
from memory.profile import Profile
from memory.verification.clauses import Clause
from memory.verification.text import cue, pattern
from memory.verification.words import gist, stems

_REQUEST = pattern(r"""
    (?:^|, |\b(?:please|and|but|so|just|oh|ok|okay|now|actually|also|sorry|no|wait) |(?:can|could|would|will) you |(?:want|like|need) you to |you (?:can|should|must) )
    (?<!i just )(?<!i also )(?<!i actually )(?<!i now )
    (?:forget|erase|delete|remove|(?:do not|not|never|stop|no need to)(?: ever)? (?:remember|save|store|keep|record|note)(?:ing)?)
    (?: about)?(?P<target> [^,.?!]*?|)(?: from (?:your|my|the) (?:memory|profile|notes))?(?: please| now| too)*(?= ?[,.?!]| (?:because|and i|it is)\b|$)
    |(?:do not want you to|rather you (?:did|do) not) (?:remember|save|store|keep)(?P<unwanted> [^,.?!]*)
    |off the record|between (?:us|you and me)""")
_ABOUT_MYSELF = cue(
    r"(i|we|they|people) (\w+ )?(forget|do not remember|delete|remove|never remember)"
)
_POINTING = (
    "said say told tell just mentioned thing part last stuff information one everything anything"
)
_KINDS: dict[Kind, str] = {
    "pet": "pet animal",
    "family": "family",
    "work": "job",
    "school": "school study",
    "goal": "goal",
    "interest": "hobby interest",
    "like": "like",
}
_NAMELESS = "named called name works like love old"


def forget(clauses: Sequence[Clause], profile: Profile) -> tuple[list[Clause], list[Change]]:
    """The call without what the learner took back, and what must leave the profile."""
    kept = list(clauses)
    changes: dict[tuple[Kind, str], Change] = {}
    for index, target in _requests(clauses):
        request = clauses[index]
        named = stems(target) - stems(_POINTING)
        is_total = bool(cue(r"everything|all").search(target)) and not named - stems("know today")
        if is_total:
            withdrawn = list(range(index))
            doomed = (
                list(_entries(profile))
                if cue(r"me|know").search(target) or target.casefold() == "everything"
                else []
            )
        elif named:
            doomed = list(_named(target, profile))
            words = gist(target, f"{_POINTING} {_NAMELESS}")
            words |= {each for _, value in doomed for each in gist(value, _NAMELESS)}
            withdrawn = [i for i in range(index) if _touches(clauses[i], words, target)]
        else:
            withdrawn, said = _just_said(clauses, index)
            is_idiom = target.casefold() in ("", "it") and "remember" not in request.sentence
            doomed = [] if is_idiom else list(_mentioned(said, profile))
        places = {clauses[i].place for i in withdrawn} | {request.place}
        is_aside = bool(cue(r"off the record|between (us|you and me)").search(request.sentence))
        for i, clause in enumerate(clauses):
            goes_on = (
                clause.place == request.place
                and i > index
                and not is_aside
                and not named & stems(clause.text)
            )
            if clause.place in places and not goes_on:
                kept[i] = replace(clause, text="", lead="", sentence="", prompt="", stance="unreal")
        changes |= {entry: Change(op="forget", kind=entry[0], value=entry[1]) for entry in doomed}
    return kept, list(changes.values())


def _requests(clauses: Sequence[Clause]) -> Iterator[tuple[int, str]]:
    """The clause that makes each request, and what it asks to have forgotten."""
    heard = set()
    for index, clause in enumerate(clauses):
        is_verb = cue(r"forget|erase|delete|remove|remember\w*|save|store|keep|record|note|between")
        if clause.is_acted or clause.place in heard or not is_verb.search(clause.text):
            continue
        heard.add(clause.place)
        request = _REQUEST.search(clause.sentence)
        if not request or _ABOUT_MYSELF.search(clause.sentence):
            continue
        is_quoted = clause.stance == "unreal" and cue(r"said|says|told|if|say|mean").search(
            clause.sentence[: request.start()]
        )
        if not is_quoted and not cue(r"means?").search(clause.sentence[request.end() :]):
            yield index, (request["target"] or request["unwanted"] or "").strip()


def _entries(profile: Profile) -> Iterator[tuple[Kind, str]]:
    return ((kind, entry.value) for kind, entries in profile.lists().items() for entry in entries)


def _named(target: str, profile: Profile) -> Iterator[tuple[Kind, str]]:
    for item in pattern(r" (?:and|or) ").split(target):
        words = gist(item, f"{_POINTING} {_NAMELESS}") or stems(item)
        kinds = {
            kind for kind, names in _KINDS.items() if stems(item) - stems(_POINTING) <= stems(names)
        }
        for kind, value in _entries(profile):
            is_wordier = gist(value, _NAMELESS) and gist(value, _NAMELESS) <= words
            if words and (kind in kinds or words <= stems(value) or is_wordier):
                yield kind, value


def _mentioned(said: str, profile: Profile) -> Iterator[tuple[Kind, str]]:
    heard = stems(said)
    for kind, value in _entries(profile):
        claimed = gist(value, _NAMELESS)
        is_met = claimed & heard if kind in ("pet", "family") else claimed and claimed <= heard
        if is_met and kind not in ("word", "weakness", "strength"):
            yield kind, value


def _touches(clause: Clause, words: frozenset[str], target: str) -> bool:
    whole_kinds = {
        "job": r"work\w*|job|am an?",
        "pet": r"dogs?|cats?|pets?|named|called",
        "family": r"sisters?|brothers?|sons?|daughters?|wife|husband|mother|father|children|kids",
        "school": r"study\w*|student|grade|university|college",
    }
    said = f"{clause.sentence} {clause.text}"
    return bool(words & stems(said)) or any(
        stems(kind) <= stems(target) and cue(marks).search(said)
        for kind, marks in whole_kinds.items()
    )


def _just_said(clauses: Sequence[Clause], index: int) -> tuple[list[int], str]:
    """What "that" means: the rest of this turn, or else the last exchange."""
    request = clauses[index]
    earlier = [
        i
        for i in range(index)
        if clauses[i].turn == request.turn and stems(clauses[i].text) - stems("wait please")
    ]
    if earlier:
        return earlier, " ".join(clauses[i].text for i in earlier)
    last_turn = max(
        (each.turn for each in clauses[:index] if each.turn != request.turn), default=-1
    )
    earlier = [i for i in range(index) if clauses[i].turn == last_turn]
    return earlier, " ".join([request.prompt, *(clauses[i].text for i in earlier)])
