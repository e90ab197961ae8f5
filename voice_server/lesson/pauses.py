"""How a learner pauses, summed up for their profile."""

from collections.abc import Iterable
from statistics import fmean

from memory.observations import PauseHabits
from memory.transcript import Turn

SHORTEST_TURN_S = 1.0  # A one-word answer has no room for a pause, so it shows no habit.
LONGEST_COUNTED_PAUSE_S = 4.0  # Beyond this the learner was thinking, not looking for a word.
MOST_TURNS = 1000


def pause_habits(turns: Iterable[Turn]) -> PauseHabits:
    """With no spoken turn to go by, the result has `turns == 0`."""
    speeches = (turn.speech for turn in turns if turn.role == "learner" and turn.speech)
    telling = [speech for speech in speeches if speech.seconds >= SHORTEST_TURN_S]
    if not telling:
        return PauseHabits()
    longest = (max(speech.pauses, default=0) for speech in telling)
    return PauseHabits(
        turns=min(len(telling), MOST_TURNS),
        longest_pause_s=fmean(min(pause, LONGEST_COUNTED_PAUSE_S) for pause in longest),
    )
