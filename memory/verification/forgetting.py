"""Obeys "forget that" in code, so that no model can overrule the request, or invent one."""

from collections.abc import Iterator, Sequence

from memory.diff import Change, Kind
from memory.profile import Profile
from memory.verification.clauses import Clause
from memory.verification.text import cue, pattern
from memory.verification.words import gist, stems

Entry = tuple[Kind, str]

MOST_REQUESTS = 30

_HINT = cue(r"""
    (out of|from|off) your (memory|notes|records?|mind)|wipe
    |(you|please) (\w+ ){0,3}(forget|forgot|delete|erase|drop)
    |(stop|never|not|quit) (\w+ ){0,3}
      (mention\w*|bring\w* up|remembered|stored|saved|kept|asking (me )?about)
    |(prefer|rather|wish) you (\w+ ){0,2}not (\w+ )?(keep|remember|know|store)""")
_REQUEST = pattern(r"""
    (?:^
      |, |\b
        (?:please|and|but|so|just|oh|ok|okay|now|actually|also|sorry|no|wait) |(?:can|could|would
        |will) you |(?:want|like|need) you to |you (?:can|should|must) )(?<!i just )(?<!i also )
      (?<!i actually )(?<!i now )
      (?:forget|erase|delete|remove
      |(?:do not|not|never|stop|no need to)(?: ever)? (?:remember|save|store|keep|record|note)
        (?:ing)?)(?: about)?(?P<target> [^,.?!]*?
      |)(?: from (?:your|my|the) (?:memory|profile|notes))?(?: please| now| too)*
      (?= ?[,.?!]| (?:because|and i|it is)\b|$)
    |(?:do not want you to|rather you (?:did|do) not) (?:remember|save|store|keep)
      (?P<unwanted> [^,.?!]*)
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
    withdrawn: set[int] = set()
    doomed: list[Entry] = []
    for index, target in list(_requests(clauses))[-MOST_REQUESTS:]:
        earlier, entries = _reach(clauses, index, target, profile)
        doomed += entries
        places = {clauses[each].place for each in earlier} | {clauses[index].place}
        withdrawn |= {
            each
            for each, clause in enumerate(clauses)
            if clause.place in places and not (each > index and _moves_on(clause, target))
        }
    kept = [
        Clause("", "unreal", place=clause.place, turn=clause.turn) if each in withdrawn else clause
        for each, clause in enumerate(clauses)
    ]
    return kept, [
        Change(op="forget", kind=kind, value=value) for kind, value in dict.fromkeys(doomed)
    ]


def hints_at_forgetting(value: str, clauses: Sequence[Clause]) -> bool:
    """A request too loose to obey alone, but enough when a model reads it as one."""
    return any(
        _HINT.search(clause.sentence)
        and not cue(r"(not|never) forget|said|says|told|if").search(clause.sentence)
        and not _ABOUT_MYSELF.search(clause.sentence)
        and gist(value, _NAMELESS) & stems(f"{clause.sentence} {clause.prompt}")
        for clause in clauses
        if not clause.is_acted
    )


def _reach(
    clauses: Sequence[Clause], index: int, target: str, profile: Profile
) -> tuple[list[int], list[Entry]]:
    """The earlier clauses and the remembered entries that one request covers."""
    named = stems(target) - stems(_POINTING)
    if cue(r"everything|all").search(target) and not named - stems("know today"):
        is_only_today = cue(r"said|told|today|just|that|this").search(target)
        return list(range(index)), [] if is_only_today else list(_entries(profile))
    if named:
        doomed = list(_named(target, profile))
        words = gist(target, f"{_POINTING} {_NAMELESS}").union(
            *(gist(value, _NAMELESS) for _, value in doomed)
        )
        return [each for each in range(index) if _touches(clauses[each], words, target)], doomed
    earlier, said = _just_said(clauses, index)
    means_never_mind = (
        target.casefold() in ("", "it") and "forget" in clauses[index].text.casefold()
    )
    return earlier, [] if means_never_mind else list(_mentioned(said, profile))


def _moves_on(clause: Clause, target: str) -> bool:
    """ "Forget that, I like tea" still says something. "Off the record, I like tea" does not."""
    is_aside = cue(r"off the record|between (us|you and me)").search(clause.sentence)
    is_the_target = stems(target) & stems(clause.text) or cue("(this|:) [:,]").search(
        clause.sentence
    )
    return not is_aside and not is_the_target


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


def _entries(profile: Profile) -> Iterator[Entry]:
    return ((kind, entry.value) for kind, entries in profile.lists().items() for entry in entries)


def _named(target: str, profile: Profile) -> Iterator[Entry]:
    for item in pattern(r" (?:and|or) ").split(target):
        words = gist(item, f"{_POINTING} {_NAMELESS}") or stems(item)
        kinds = {
            kind for kind, names in _KINDS.items() if stems(item) - stems(_POINTING) <= stems(names)
        }
        for kind, value in _entries(profile):
            is_wordier = gist(value, _NAMELESS) and gist(value, _NAMELESS) <= words
            if words and (kind in kinds or words <= stems(value) or is_wordier):
                yield kind, value


def _mentioned(said: str, profile: Profile) -> Iterator[Entry]:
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
