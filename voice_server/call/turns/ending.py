"""How long a silence must last before the turn is taken to be over."""

from memory.observations import PauseHabits
from voice_server.call.turns.turn import Turn


class Patience:
    def __init__(self, habits: PauseHabits) -> None:
        self._habits = habits

    def wait_s(self, turn: Turn) -> float:
        return (
            0.5 if turn.text.endswith((".", "?", "!")) else 1.4
        ) + self._habits.longest_pause_s / 2

    def learn(self, turn: Turn) -> None:
        pass
