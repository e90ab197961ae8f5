"""The four lines that an opener may draw on. Anything else in it would be invented."""

import calendar
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from memory import decay
from memory.profile import Profile, Register

# Counted to the last call, so a break does not use it up. The loop keeps its card.
LOOP_OFFERED_FOR = timedelta(days=7)


@dataclass(frozen=True)
class TopGoal:
    value: str
    when: str | None  # "tomorrow", "on Friday", "in May", "last week".
    past: bool  # Its date has passed since the last call: ask how it went.


@dataclass(frozen=True)
class OpenerLines:
    goal: TopGoal | None
    open_loop: str | None
    days_since: int | None  # None before the first call.
    register: Register


def opener_lines(profile: Profile, at: datetime) -> OpenerLines:
    """`at` is in the learner's time zone. A past goal appears once, in the call after its date."""
    last_call = profile.last_session_at
    loops = [
        loop
        for loop in decay.live_loops(profile, at)
        if not last_call or last_call - loop.confirmed_at < LOOP_OFFERED_FOR
    ]
    days = (at.date() - last_call.astimezone(at.tzinfo).date()).days if last_call else None
    return OpenerLines(
        goal=_top_goal(profile, at),
        open_loop=loops[0].value if loops else None,
        days_since=None if days is None else max(0, days),
        register=profile.style_signals.emotional_register,
    )


def _top_goal(profile: Profile, at: datetime) -> TopGoal | None:
    coming = (goal for goal in decay.live_goals(profile, at) if not decay.is_past(goal, at))
    goal = decay.goal_to_ask_about(profile, at) or next(coming, None)
    if goal is None:
        return None
    when = say_when(goal.deadline, at.date()) if goal.deadline else None
    return TopGoal(goal.value, when, decay.is_past(goal, at))


def say_when(day: date, today: date) -> str:
    """A date as a person would say it, and no more exactly than the learner may have."""
    days = (day - today).days
    weeks = (days + today.weekday()) // 7
    months = (day.year - today.year) * 12 + day.month - today.month
    # "In May" is stored as 31 May, and "next week" as its Sunday, so those days stay vague.
    ends_month = day.day == calendar.monthrange(day.year, day.month)[1]
    ends_week = day.weekday() == calendar.SUNDAY
    if ends_month and day.month == 12 and months > 0 and day.year - today.year in (0, 1):
        # The learner said either "in December" or a year, and these are true of both.
        return "before the end of December" if day.year == today.year else "next year"
    if not ends_month and not ends_week:
        if abs(days) <= 1:
            return ("yesterday", "today", "tomorrow")[days + 1]
        if abs(days) < 7:
            return f"on {day:%A}"
    if not ends_month and abs(weeks) <= 1:
        return ("last week", "this week", "next week")[weeks + 1]
    if months == 0:
        return "this month"
    return f"in {day:%B}" if abs(months) < 12 else f"in {day:%B} {day.year}"
