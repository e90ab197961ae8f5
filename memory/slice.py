"""The few lines of a profile that go into the tutor's prompt."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import zip_longest

from memory import decay
from memory.diff import Kind
from memory.opener import say_when
from memory.profile import Profile

TOKEN_BUDGET = 290
NOTHING_KNOWN = "Nothing is known about the learner yet."
_PERSONAL: dict[Kind, str] = {
    "pet": "The learner's pets",
    "work": "The learner's work",
    "family": "The learner's family",
    "school": "The learner's studies",
    "interest": "The learner likes",
    "like": "The learner likes",
}
# What could close the quotes around a value, or pass for a chat template's or a prompt's markup.
_MARKUP = str.maketrans({'"': "'", **dict.fromkeys("<>{}[]|`\\", " ")})
# Any tokenizer has these pairs; every other byte is counted as a token of its own.
_PAIR = re.compile(r" [A-Za-z]|[bcdfghlmnprstvw][aeio]|[aeio][nrst]")
_OUR_TOKEN = re.compile(r"[a-z]{1,7}|\S", re.IGNORECASE)

Fact = tuple[str, str, str]  # Our heading, the learner's value, and our remark after it.


def render_slice(profile: Profile, at: datetime, *, serious: bool = False) -> str:
    """`serious` leaves out what has no place in an exam answer or an interview."""
    level = profile.level.speaking
    opening = [f"The learner's English level: {level}."] if level else []
    lines: dict[str, list[str]] = {}
    room = TOKEN_BUDGET - sum(map(_our_tokens, opening))
    for heading, value, remark in _by_importance(profile, at, serious):
        quoted = f'"{" ".join(value.translate(_MARKUP).split())}"{remark}'
        if quoted in lines.get(heading, ()):
            continue
        cost = _most_tokens(value) + 3 + _our_tokens(remark)
        cost += 0 if heading in lines else _our_tokens(heading) + 2
        if cost <= room:
            room -= cost
            lines.setdefault(heading, []).append(quoted)
    facts = [f"{heading}: {', '.join(values)}." for heading, values in lines.items()]
    return "\n".join([*opening, *facts]) or NOTHING_KNOWN


def _by_importance(profile: Profile, at: datetime, serious: bool) -> Iterator[Fact]:
    """The first fact of each kind, then the second of each, so that no kind crowds out another."""
    lists = profile.lists()
    kinds: list[list[Fact]] = [
        list(_goals(profile, at)),
        *(
            [(heading, entry.value, "") for entry in lists[kind]]
            for kind, heading in _PERSONAL.items()
            if not serious or kind in ("work", "school")
        ),
        [("Often gets wrong", weakness.value, "") for weakness in profile.weaknesses[:3]],
        [("Good at", strength.value, "") for strength in profile.strengths[:1]],
    ]
    if not serious:
        loops = decay.live_loops(profile, at)[:2]
        kinds.append([("Wants to come back to", loop.value, "") for loop in loops])
        kinds.append([("Last topic", topic.value, "") for topic in profile.recent_topics[:1]])
    return (fact for row in zip_longest(*kinds) for fact in row if fact)


def _goals(profile: Profile, at: datetime) -> Iterator[Fact]:
    for goal in decay.live_goals(profile, at):
        when = say_when(goal.deadline, at.date()) if goal.deadline else ""
        if decay.is_past(goal, at):
            yield "Already in the past", goal.value, f" (it was {when})"
        else:
            yield "The learner's goals", goal.value, f" ({when})" if when else ""


def _most_tokens(value: str) -> int:
    return len(_PAIR.sub(".", value).encode())


def _our_tokens(text: str) -> int:
    return len(_OUR_TOKEN.findall(text))
