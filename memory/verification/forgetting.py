"""Obeys "forget that" in code, so that no model can overrule the request, or invent one."""

from collections.abc import Iterator, Sequence

from memory.diff import Change
from memory.verification.clauses import Clause
from memory.verification.statements import Statements
from memory.verification.subjects import (
    NAMELESS,
    POINTING,
    Entry,
    entries_named,
    entries_of,
    subject_of,
    touches,
)
from memory.verification.text import cue, pattern
from memory.verification.words import gist, stems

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
_ACKNOWLEDGING = "wait please thanks thank right correct true exactly good great fine no yes hmm"
_ABOUT_MYSELF = cue(
    r"(i|we|they|people) (\w+ )?(forget|do not remember|delete|remove|never remember)"
)


def forget(heard: Statements) -> tuple[set[int], list[Change]]:
    """Which of the clauses the learner took back, and what must leave the profile."""
    clauses = heard.clauses
    withdrawn: set[int] = set()
    doomed: list[Entry] = []
    for index, target in list(_requests(clauses))[-MOST_REQUESTS:]:
        earlier, entries = _reach(heard, index, target)
        doomed += entries
        places = {clauses[each].place for each in earlier} | {clauses[index].place}
        withdrawn |= {
            each
            for each, clause in enumerate(clauses)
            if clause.place in places and not (each > index and _moves_on(clause, target))
        }
    return withdrawn, [
        Change(op="forget", kind=kind, value=value) for kind, value in dict.fromkeys(doomed)
    ]


def hints_at_forgetting(value: str, clauses: Sequence[Clause]) -> bool:
    """A request too loose to obey alone, but enough when a model reads it as one."""
    return any(
        _HINT.search(clause.sentence)
        and not cue(r"(not|never) forget|said|says|told|if").search(clause.sentence)
        and not _ABOUT_MYSELF.search(clause.sentence)
        and gist(value, NAMELESS) & stems(f"{clause.sentence} {clause.prompt}")
        for clause in clauses
        if not clause.is_acted
    )


def _reach(heard: Statements, index: int, target: str) -> tuple[list[int], list[Entry]]:
    """The earlier clauses and the remembered entries that one request covers."""
    clauses, profile = heard.clauses, heard.profile
    named = stems(target) - stems(POINTING)
    if cue(r"everything|all").search(target) and not named - stems("know today"):
        is_only_today = cue(r"said|told|today|just|that|this").search(target)
        return list(range(index)), [] if is_only_today else list(entries_of(profile))
    if named:
        doomed = list(entries_named(target, profile))
        words = gist(target, f"{POINTING} {NAMELESS}").union(
            *(gist(value, NAMELESS) for _, value in doomed)
        )
        return [each for each in range(index) if touches(clauses[each], words, target)], doomed
    exchange = _last_exchange(clauses, index)
    if target.casefold() in ("", "it") and "forget" in clauses[index].text.casefold():
        return exchange, []  # It only means "never mind".
    said, entries = subject_of(
        [clauses[each] for each in exchange], clauses[index], heard.within(clauses[:index])
    )
    return [*exchange, *(each for each in range(index) if clauses[each] in said)], entries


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


def _last_exchange(clauses: Sequence[Clause], index: int) -> list[int]:
    """What "that" means: the rest of this turn, or else the learner's turn before."""
    turn = clauses[index].turn
    this_turn = [
        i
        for i in range(index)
        if clauses[i].turn == turn and stems(clauses[i].text) - stems(_ACKNOWLEDGING)
    ]
    last_turn = max((each.turn for each in clauses[:index] if each.turn != turn), default=-1)
    return this_turn or [i for i in range(index) if clauses[i].turn == last_turn]
