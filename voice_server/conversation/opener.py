"""The first sentence of a call. Code words it, so it is instant and can invent nothing."""

import re
from datetime import datetime

from memory import decay
from memory.opener import TopGoal, opener_lines
from memory.profile import Profile
from voice_server.lesson.gist import as_yours
from voice_server.lesson.material import Material
from voice_server.lesson.vocabulary import NOUN, VERB, headwords, words
from voice_server.lesson.word_lists import wordset

LONG_ABSENCE_DAYS = 7
NEAR_DAYS = 14
EVENTS = wordset("""
    exam exams test interview presentation trip meeting talk speech contest competition conference
    audition toefl ielts toeic eiken
""")
_LEAD_IN = re.compile(r"^(?:to )?(?:(?:pass|take|prepare for) )?(?:(?:an?|the|my) )?", re.I)
_VERBS_FIRST = wordset("sound work practice practise study talk move travel order get use present")


def word_opener(
    profile: Profile,
    material: Material,
    *,
    name: str,
    tutor: str,
    at: datetime,
    review_pending: bool,
    is_chosen: bool,
    rehearsal: str | None = None,
) -> tuple[str, str]:
    """The greeting, and the rest. `rehearsal` is the title of one that was chosen."""
    lines = opener_lines(profile, at)
    goal, loop, days = lines.goal, lines.open_loop, lines.days_since
    if review_pending:  # The last call may have closed the loop, or asked about the goal.
        goal, loop, days = None if goal and goal.past else goal, None, 0

    def say(key: str, **values: str) -> str:
        variants = material.lines.get(f"{key}-{lines.register}") or material.lines[key]
        return variants[profile.session_count % len(variants)].format_map(values)

    hello = (
        "hello-first" if days is None else "hello-back" if days >= LONG_ABSENCE_DAYS else "hello"
    )
    greeting = re.sub(r",? ,", ",", say(hello, name=name, tutor=tutor))
    event = _event(goal)
    if goal and goal.past:
        return greeting, say("passed", **event) if event else say("goal-passed", goal=_aim(goal))
    if is_chosen:
        if rehearsal and goal and not _is_rehearsal_for(goal.value, rehearsal):
            event = {}  # A TOEFL date is no reason for an IELTS rehearsal.
        return greeting, say("chosen-event", **event) if event else say("chosen")
    if loop and days is not None:
        is_latest = decay.live_loops(profile, at)[0].confirmed_at == profile.last_session_at
        action = as_yours(loop) if _starts_with_verb(loop) else f"come back to {as_yours(loop)}"
        wish = say("wish-latest" if is_latest else "wish-older", loop=action.removeprefix("to "))
        if event:
            return greeting, say("loop-or-event", wish=wish, **event)
        if not (goal and goal.when):
            return greeting, say("loop", wish=wish)
    if not goal or _can_rest(profile, goal, at):
        return greeting, say("plain")
    return greeting, say("event", **event) if event else say("goal", goal=_aim(goal))


def _can_rest(profile: Profile, goal: TopGoal, at: datetime) -> bool:
    """A far-off goal would open every call the same way, so every third call leaves it out."""
    kept = next(each for each in profile.goals if each.value == goal.value)
    is_near = kept.deadline is not None and (kept.deadline - at.date()).days <= NEAR_DAYS
    was_just_named = kept.confirmed_at >= (profile.last_session_at or kept.confirmed_at)
    return profile.session_count % 3 == 2 and not (is_near or was_just_named)


def _is_rehearsal_for(goal: str, title: str) -> bool:
    return any(event in title.lower() for event in EVENTS.intersection(words(goal)) - {"test"})


def _is_event(goal: str) -> bool:
    name = _LEAD_IN.sub("", goal)
    return not (EVENTS.isdisjoint(words(name)) or _starts_with_verb(name) or "English for" in name)


def _event(goal: TopGoal | None) -> dict[str, str]:
    if goal is None or goal.when is None or not _is_event(goal.value):
        return {}
    return {"event": f"your {as_yours(_LEAD_IN.sub('', goal.value))}", "when": goal.when}


def _aim(goal: TopGoal) -> str:
    aim = as_yours(goal.value)
    aim = f"to {aim.removeprefix('to ')}" if _starts_with_verb(aim) else aim
    return f"{aim} {goal.when}" if goal.when else aim


def _starts_with_verb(phrase: str) -> bool:
    first, *rest = words(phrase) or [""]
    classes = headwords().get(first, {})
    if first == "to" or (VERB in classes and NOUN not in classes):
        return True
    return first in _VERBS_FIRST and bool(rest) and rest[0] not in EVENTS
