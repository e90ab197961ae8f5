"""The plain ways in which a learner says that a fact no longer holds."""

from collections.abc import Sequence

from memory.diff import Kind
from memory.identity import name
from memory.text import stem
from memory.verification import goals
from memory.verification.beings import is_a
from memory.verification.clauses import Clause
from memory.verification.coursework import is_settled
from memory.verification.mentions import mentions
from memory.verification.names import lost_name
from memory.verification.results import results
from memory.verification.stance import ADVERB, LEARNER
from memory.verification.statements import Statements
from memory.verification.text import cue, pattern, tidy
from memory.verification.words import follows, gist, stems

_LIKE_FRAME = """like love enjoy adore prefer fan favourite interest hobby passion passionate crazy
    keen fond big free spare time fun kind type lot regularly pastime avid enthusiast lover"""
_LIKE_VAGUE = """music food game sport play watch listen eat drink read go book genre team colour
    band support fruit video"""
_ACTIVITIES = stems("play watch listen eat drink read cook make write")
_GONE_OFF = pattern(rf"""
    {LEARNER}
      (?:(?:(?:do|am|can) {ADVERB})?(?:not|no longer|no|never) {ADVERB}
        (?:like|love|enjoy|play|do|watch|stand|into|go|listen to|eat
        |(?:(?:a|big|huge|such) )*(?:fan of|interested in|keen on|crazy about|fond of))
      |hate|dislike|used to (?:like|love|enjoy|play)
      |(?:have )?(?:stopped(?: with)?|quit|gave up|given up
        |lost (?:my )?interest in|gone off|went off)
      |(?:am|got) {ADVERB}(?:tired|bored|sick) (?:of|with))
      (?: (?P<what>.+)|$)""")
_WHEN_OR_HOW = cue(r"any more|now|these days|last \w+|\w+ \w+ ago|at all|completely|altogether")
_POINTS_BACK = pattern(r"(?:(?:it|them|him|her$|that|this|those|doing (?:it|that))\b.*|)$")

_WORK_FRAME = """works job employed employee living staff new field industry current does
    professional sector experience role position responsible serves"""
_SCHOOL_FRAME = """studies student goes attends major pupil enrolled taking doing subject year
    candidate"""
_SCHOOL_VAGUE = "school university degree class"
_LEFT_WORK = pattern(rf"""
    {LEARNER}
      (?:(?:have |had )?{ADVERB}
        (?:quit|left|lost|resigned(?: from)?|changed|stopped(?: working| being)?|retired)
      |(?:was|got|have been|am) {ADVERB}(?:fired|laid off|sacked|retired|unemployed|made redundant)
      |(?:am (?:not|no longer)|used to (?:be|work)
        |(?:do not|no longer|am not) (?:work|working|have)))(?P<what> .*
      |$)""")
_LEFT_SCHOOL = pattern(rf"""
    {LEARNER}
      (?:(?:have )?{ADVERB}(?:graduated|finished|left|quit|dropped(?: out)?|stopped|changed)
      |am (?:not|no longer)|used to|do not|no longer)
      (?P<what> .*|$)""")
_WHENEVER = "more longer last week month year ago yesterday finally there"
# The learner's own state, unlike "works with retired people".
_HAS_LEFT_ALREADY = pattern(r"""
    (?:^|(?:^|[,(] |and |but |who )(?:is|has|was) |[,(] |and |but )
      (?:(?:an?|currently|recently|now|just|already) )*
      (?P<state>unemployed|retired|jobless|out of work|between jobs|graduated|dropped out
      |(?:finished|left|quit|lost) (?:\w+ )?(?:job|work|school|university|college)
      |(?:no (?:job|work)|(?:does )?not (?:work|working|have a job))(?= now| any more|$))\b""")
_TELLS_OF_AN_ENDING = cue(r"no|not|never|changed|finished|left|quit|stopped|retired|graduated")
_HAS_NONE = pattern(
    rf"{LEARNER}(?:(?:do not|no longer) (?:\w+ )?(?:have|own)|have (?:got )?no"
    rf"|have not got) (?:an? |any |my )?$"
)


def endings(said: Statements, kind: Kind, value: str, *, by_name: bool = False) -> list[Clause]:
    """The clauses that end this fact. Without `by_name`, "I quit my job" ends any job."""
    clauses = said.clauses
    match kind:
        case "like" | "interest":
            return [c for index, c in enumerate(clauses) if _has_gone_off(value, clauses, index)]
        case "work" | "school":
            return [clause for clause in clauses if _has_left(kind, value, clause, by_name)]
        case "pet" | "family" if not _is_an_absence(value):
            known = said.being_known_as(value)
            lost = known.clauses if known and known.is_gone else []
            return lost + [
                c for c in clauses if _has_none(value, c) or _has_lost_its_name(value, c)
            ]
        case "goal":
            return [c for c in clauses if goals.is_over(value, c)] + results(said, value)
        case "open_loop":
            return [clause for clause in clauses if is_settled(value, clause)]
    return []


def _has_gone_off(value: str, clauses: Sequence[Clause], index: int) -> bool:
    """Disliking horror films is not going off films."""
    clause = clauses[index]
    gone_off = _GONE_OFF.match(clause.text)
    if not gone_off or clause.stance in ("unreal", "guessed", "asked", "intended"):
        return False
    what = _WHEN_OR_HOW.sub("", gone_off["what"] or "")
    if _POINTS_BACK.match(what.strip()):
        return follows(value, _antecedent(clauses, index), _LIKE_FRAME, _LIKE_VAGUE)
    return any(
        gist(item, _LIKE_FRAME, _LIKE_VAGUE) == gist(value, _LIKE_FRAME, _LIKE_VAGUE)
        and (
            stems(item) & _ACTIVITIES <= stems(value)
            or "any more" in clause.text
            or "like" not in clause.text
        )
        for item in pattern(r" (?:,|and|or) ").split(what)
    )


def _antecedent(clauses: Sequence[Clause], index: int) -> str:
    clause, before = clauses[index], clauses[max(index - 3, 0) : index]
    earlier = [each.text for each in before if each.turn == clause.turn and stems(each.text)]
    if earlier:
        return earlier[-1]
    return clause.prompt if cue(r"you|your|\?").search(clause.prompt) else ""


def _has_left(kind: Kind, value: str, clause: Clause, by_name: bool) -> bool:
    left = (_LEFT_WORK if kind == "work" else _LEFT_SCHOOL).match(clause.text)
    if not left or clause.stance in ("unreal", "guessed", "asked"):
        return False
    what = stems(left["what"]) - stems(_WHENEVER)
    if _restates(tidy(value), clause, what):
        return False
    named = what - stems(_WORK_FRAME if kind == "work" else _SCHOOL_FRAME)
    if named and named <= stems(value):
        return True
    if by_name or (named - stems(_SCHOOL_VAGUE) if kind == "school" else named):
        return False
    ends = cue(r"quit|resigned|fired|laid off|sacked|retired|unemployed|redundant")
    if kind == "school":
        ends = cue(
            r"graduated|dropped out|(finished|left|quit) (school|university|college)(?= last|$)"
        )
    is_whole = cue(r"(my|that|the|a) job|jobs|student|any more|no longer").search(clause.text)
    return bool(ends.search(clause.text) or (is_whole and (what or "work" in clause.text)))


def _restates(value: str, clause: Clause, what: frozenset[str]) -> bool:
    """ "I lost my job" only bears out "unemployed". "I am no longer unemployed" ends it."""
    if already := _HAS_LEFT_ALREADY.search(value):
        return not cue(rf"(not|no longer|used to be) (an? )?{already['state']}").search(clause.text)
    ending = _TELLS_OF_AN_ENDING.search(value)  # "Does not work nights."
    if not ending or not stems(ending[0]) <= stems(clause.text):
        return False
    return bool(what) and what <= stems(value[ending.end() :])


def _is_an_absence(value: str) -> bool:
    """ "Has no children" has nobody to lose, unlike "a husband who has no job"."""
    return any(
        cue("no|not|never").search(f"{each.before} {each.phrase}")
        for each in mentions(tidy(value))[:1]
    )


def _has_lost_its_name(value: str, clause: Clause) -> bool:
    old = lost_name(clause.text) if clause.stance == "denied" else ""
    return bool(old) and stem(old.casefold()) == name("pet", value)


def _has_none(value: str, clause: Clause) -> bool:
    """ "I don't have a dog", but not "I don't have a big dog"."""
    if clause.stance != "denied":
        return False
    return any(
        _HAS_NONE.match(
            f"{denied.before} {'no ' if denied.phrase.casefold().startswith('no ') else ''}"
        )
        and len(denied.phrase.casefold().removeprefix("no ").split()) == 1
        and denied.after in ("", "any more", "now", "at all")
        and is_a(own.noun, denied.noun)
        for denied in mentions(clause.text)
        for own in mentions(tidy(value))[:1]
    )
