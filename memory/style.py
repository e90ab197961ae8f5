"""The learner's preferences. The latest choice stands, whenever it is merged."""

from datetime import datetime
from typing import get_args

from memory.draft import Draft
from memory.profile import Cadence, Pace, Preference, Register, StyleSignals

CHOICES: dict[str, tuple[object, ...]] = {
    "wants_correction": get_args(Cadence),
    "preferred_pace": get_args(Pace),
    "emotional_register": get_args(Register),
    "more_time": (True, False),
}
PREFERENCES: tuple[Preference, ...] = get_args(Preference)


def choose(draft: Draft, preference: str, value: object, at: datetime) -> None:
    style = dict(draft.style)
    if style["chosen_at"].get(preference, at) <= at:
        chosen_at = dict(sorted({**style["chosen_at"], preference: at}.items()))
        draft.style = StyleSignals.model_validate(
            {**style, preference: value, "chosen_at": chosen_at}
        )
