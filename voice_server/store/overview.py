"""What lists of learners show of a profile. It is stored beside it, so they read no profile."""

from statistics import fmean
from typing import Any, Literal

from memory.profile import Profile

Trend = Literal["up", "steady", "down"]
_CALLS_FOR_A_TREND = 4
_REAL_CHANGE = 0.3  # Of a CEFR level. One call's estimate wanders by about as much.


def overview_columns(profile: Profile) -> dict[str, Any]:
    values = {kind: [entry.value for entry in entries] for kind, entries in profile.lists().items()}
    scores = [sample.speaking for sample in profile.ledger.levels if sample.speaking]
    memory = {
        "personal_facts": {
            "likes": list(dict.fromkeys(values["like"] + values["interest"])),
            "pets": values["pet"],
            "family": values["family"],
            "school": values["school"],
        },
        "coaching_history": {
            "common_errors": values["weakness"],
            "words_practiced": values["word"],
        },
    }
    return {
        "score": profile.level.score,
        "session_count": profile.session_count,
        "last_session_at": profile.last_session_at,
        "overview": {
            "cefr": profile.level.speaking,
            "trend": _trend(scores),
            "persona_memory": memory,
        },
    }


def _trend(scores: list[float]) -> Trend | None:
    """The later half of the last few calls against the earlier half."""
    if len(scores) < _CALLS_FOR_A_TREND:
        return None
    half = len(scores) // 2
    change = fmean(scores[-half:]) - fmean(scores[:half])
    return "steady" if abs(change) < _REAL_CHANGE else "up" if change > 0 else "down"
