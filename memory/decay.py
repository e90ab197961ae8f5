"""How much a goal or an open loop still weighs. Nothing stored changes as time passes.

Days are counted in the time zone of `at`, so pass it in the learner's own.
"""

from datetime import date, datetime, timedelta

from memory.entries import Goal, OpenLoop
from memory.profile import Profile

PASSED_HALF_LIFE_DAYS = 20
UNDATED_HALF_LIFE_DAYS = 60
FADED = 0.15  # Below this, a goal is no longer brought up.
LOOP_LIFE = timedelta(days=90)
# A goal that is taken up again this long after its date is a new attempt, not yet dated.
NEW_ATTEMPT = timedelta(days=21)


def as_of(profile: Profile, at: datetime) -> Profile:
    """The profile as it reads at a time. For showing only: store and pass on the original."""
    return profile.model_copy(update={"goals": _weighed_goals(profile, at)})


def is_past(goal: Goal, at: datetime) -> bool:
    return goal.deadline is not None and goal.deadline < at.date()


def live_goals(profile: Profile, at: datetime) -> list[Goal]:
    """The goals that still count, the weightiest first."""
    return [goal for goal in _weighed_goals(profile, at) if goal.confidence >= FADED]


def goal_to_ask_about(profile: Profile, at: datetime) -> Goal | None:
    """A goal whose date has passed since the last call, so that the tutor asks only once."""
    last_call = profile.last_session_at
    passed = [
        goal
        for goal in _weighed_goals(profile, at)
        if is_past(goal, at) and not (last_call and is_past(goal, last_call.astimezone(at.tzinfo)))
    ]
    return passed[0] if passed else None


def live_loops(profile: Profile, at: datetime) -> list[OpenLoop]:
    return [loop for loop in profile.open_loops if at - loop.confirmed_at < LOOP_LIFE]


def _weighed_goals(profile: Profile, at: datetime) -> tuple[Goal, ...]:
    goals = (_weighed(goal, at) for goal in profile.goals)
    return tuple(sorted(goals, key=lambda goal: (-goal.confidence, goal.deadline or date.max)))


def _weighed(goal: Goal, at: datetime) -> Goal:
    deadline = goal.deadline
    said_at = goal.repeated_at
    if (
        deadline
        and said_at
        and said_at != goal.dated_at
        and said_at.date() - deadline > NEW_ATTEMPT
    ):
        deadline = None
    if deadline is None:
        days = max(0, (at - goal.confirmed_at).days)
        confidence = goal.confidence * 0.5 ** (days / UNDATED_HALF_LIFE_DAYS)
    else:
        confidence = 0.5 ** (max(0, (at.date() - deadline).days) / PASSED_HALF_LIFE_DAYS)
    return goal.model_copy(update={"deadline": deadline, "confidence": round(confidence, 2)})
