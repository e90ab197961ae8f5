"""What a class needs next, from its pupils' profiles and no transcript."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from voice_server.store.results import Needs

QUIET_AFTER = timedelta(days=7)
_DUE_WITHIN = timedelta(days=1)
_MOST_WEAKNESSES = 5
_MOST_WORDS = 12


@dataclass(frozen=True)
class Who:
    id: str
    name: str
    last_session_at: datetime | None


@dataclass(frozen=True)
class Shared:
    value: str
    pupils: list[Who]


@dataclass(frozen=True)
class NextLesson:
    pupils: int
    weaknesses: list[Shared]
    words_due: list[Shared]
    quiet: list[Who]


def plan_next_lesson(pupils: Sequence[Needs], now: datetime) -> NextLesson:
    def words_due(pupil: Needs) -> Iterable[str]:
        for word in pupil.words:
            if datetime.fromisoformat(word.get("due") or word["learned_at"]) <= now + _DUE_WITHIN:
                yield word["value"]

    quiet = [p for p in pupils if not p.last_session_at or now - p.last_session_at > QUIET_AFTER]
    weaknesses = _commonest(pupils, lambda pupil: (weak["value"] for weak in pupil.weaknesses))
    return NextLesson(
        pupils=len(pupils),
        weaknesses=weaknesses[:_MOST_WEAKNESSES],
        words_due=_commonest(pupils, words_due)[:_MOST_WORDS],
        quiet=[_who(pupil) for pupil in sorted(quiet, key=lambda p: p.last_session_at or now)],
    )


def _commonest(pupils: Sequence[Needs], values: Callable[[Needs], Iterable[str]]) -> list[Shared]:
    sharing = defaultdict(list)
    for pupil in pupils:
        for value in values(pupil):
            sharing[value].append(_who(pupil))
    shared = (Shared(value, who) for value, who in sharing.items())
    return sorted(shared, key=lambda each: (-len(each.pupils), each.value))


def _who(pupil: Needs) -> Who:
    return Who(pupil.id, pupil.name, pupil.last_session_at)
