"""A result that closes a goal, though the learner does not say which: "I got seven"."""

from memory.entries import Goal
from memory.verification.clauses import Clause
from memory.verification.goals import with_its_kind
from memory.verification.lexicon import EVENT
from memory.verification.mentions import mentions
from memory.verification.stance import ADVERB
from memory.verification.statements import Statements
from memory.verification.text import cue, pattern
from memory.verification.words import stems

_SCORE = r"(?:\d\S*|four|five|six|seven|eight|nine)(?: point \w+| and (?:a )?half)?"
_OUTCOME = pattern(rf"""
    i (?:have )?{ADVERB}
      (?:(?:passed|failed)(?: it)?|(?:got|scored) (?:an? )?(?:band )?{_SCORE}(?: points)?)
      (?: overall| in total| yesterday| today)?$""")
_HIRED = pattern(rf"""
    (?:i (?:have )?{ADVERB}got|they (?:have )?{ADVERB}(?:offered|gave|given) me)
      (?: the job| the position)(?: yesterday| today| this morning)?$""")
_RESULT_IS_IN = cue(r"""
    (the|my) (results?|scores?) (have |has |finally )*(arrived|came|come|(is|are) (out|here))
    |(got|received) (the|my) results?""")
# With the word that tells "your driving test" from another test.
_AN_EVENT = pattern(rf"(?:(?:(?<=the )|(?<=your )|(?<=my ))\w+ )?{EVENT.pattern}")
_ASKS_HOW_IT_WENT = cue(r"how (did|was)|results?|did you (get|pass)|heard|news")
_HEARS_A_RESULT = cue(r"congratulations|congrats|well done|you (passed|got)|sorry to hear")
# A rehearsal, an earlier attempt, or one that is to be made again.
_IS_NOT_THE_END = cue(r"""
    mock|practi[sc]\w+|trial|sample|app|online|homework|prepar\w+|ready|ago|before|again|re-?take
    |re-?sit|last (time|year)|first time|need|will|next|luck|for (the|your)""")


def results(said: Statements, value: str) -> list[Clause]:
    """The clauses that report how this goal's exam or interview turned out."""
    event = EVENT.search(value)
    if not event:
        return []
    own = with_its_kind(value)
    is_for_a_job = stems("interview") <= own and not stems("visa university school") & own
    return [
        clause
        for clause in said.clauses
        if clause.stance in ("stated", "past")
        and (
            (is_for_a_job and _HIRED.match(clause.text) and len(_goals(said, "interview")) == 1)
            or (_OUTCOME.match(clause.text) and _is_of(event[0], own, clause, said))
        )
    ]


def _is_of(event: str, own: frozenset[str], outcome: Clause, said: Statements) -> bool:
    """The tutor names the event in asking or in congratulating, or no other can be meant."""
    after = next((clause for clause in said.clauses if clause.turn > outcome.turn), None)
    told = " . ".join(clause.text for clause in said.clauses if clause.turn == outcome.turn)
    asked = " ".join(outcome.tutor_turn)
    reply = " ".join(after.tutor_turn) if after else ""
    around = f"{asked} {told} {reply}"
    named = stems(" ".join(each[0] for each in _AN_EVENT.finditer(around)))
    if _IS_NOT_THE_END.search(around) or not named <= own or mentions(told):
        return False
    if _ASKS_HOW_IT_WENT.search(asked) and stems(event) <= stems(asked):
        return True
    if after and cue("no|not").search(after.sentence):
        return False  # The tutor may have guessed wrong.
    if _HEARS_A_RESULT.search(reply) and stems(event) <= stems(reply):
        return True
    exams = _goals(said, "exam")
    is_the_only_exam = stems("exam") <= own and len(exams) == 1 and not _is_ahead(exams[0], said)
    return is_the_only_exam and bool(_RESULT_IS_IN.search(told))


def _goals(said: Statements, event: str) -> list[Goal]:
    return [goal for goal in said.profile.goals if stems(event) <= with_its_kind(goal.value)]


def _is_ahead(goal: Goal, said: Statements) -> bool:
    last_call = said.profile.last_session_at
    return bool(goal.deadline and (not last_call or goal.deadline > last_call.date()))
