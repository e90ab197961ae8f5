"""How long a silence must last before the turn is taken to be over."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from memory.observations import PauseHabits
from voice_server.call.turns.cues import BARELY_BEGUN, Cues, cues_of
from voice_server.call.turns.frames import RATE
from voice_server.call.turns.turn import Turn
from voice_server.call.turns.words import asks_for_a_word, dangles, is_stock_answer, trails_off

PARAMETERS = Path(__file__).with_name("data") / "ending.json"
SHORTEST_WAIT_S, LONGEST_WAIT_S = 0.48, 2.3
EVEN_ODDS_WAIT_S = 1.43
WAIT_GROWTH = 0.41  # The wait is proportional to this power of the odds that more is coming.
DANGLING_WAIT_S = 3.0
WHOLE_PHRASE = -1.2  # "The blue one" reads more finished than this, and "look at" less.
EXPECTED_ANSWER_WAIT_S = 0.4  # The learner's usual pause is added.
PHRASE_WAIT_S, PHRASE_PAUSES = 0.5, 2.0  # So many of their usual pauses are added.

STRANGER_PAUSE_S = 0.3
TURNS_REMEMBERED = 8  # So that today's call soon outweighs the profile.
TELLING_TURN_S = 3.0  # A shorter turn says less about how the learner pauses.
LONGEST_HABIT_S = 3.0
CUT_IN_FADES = 0.7  # Per turn.


@dataclass(frozen=True)
class EndingModel:
    """A logistic regression, fitted by bench/turn_taking.py."""

    weights: Mapping[str, float]
    bias: float

    def log_odds_of_more(self, cues: Cues) -> float:
        return self.bias + sum(self.weights[name] * cue for name, cue in cues._asdict().items())


@cache
def ending_model() -> EndingModel:
    return EndingModel(**json.loads(PARAMETERS.read_bytes()))


class Patience:
    """One learner's waits. It starts from their profile and learns from each turn."""

    def __init__(self, habits: PauseHabits, model: EndingModel | None = None) -> None:
        self._model = model or ending_model()
        self._usual_pause_s, self._evidence = STRANGER_PAUSE_S, 1.0
        self._usual_pause_s, self._evidence = self._with(habits.longest_pause_s, habits.turns)
        self._cut_in_s = 0.0  # A wait that proved too short for this learner.

    def wait_s(self, turn: Turn, tutor_text: str) -> float:
        text = turn.text
        if dangles(text):
            return DANGLING_WAIT_S
        cues = self.cues(turn)
        wait_s = EVEN_ODDS_WAIT_S * math.exp(WAIT_GROWTH * self._model.log_odds_of_more(cues))
        # The model learned from whole sentences, so it takes any short answer for a beginning.
        if not trails_off(text):
            brief = len(turn.frames) < BARELY_BEGUN and not turn.pauses
            phrase = brief and cues.reads_finished > WHOLE_PHRASE
            if is_stock_answer(text) or (phrase and asks_for_a_word(tutor_text)):
                wait_s = min(wait_s, EXPECTED_ANSWER_WAIT_S + self._usual_pause_s)
            elif phrase:
                wait_s = min(wait_s, PHRASE_WAIT_S + PHRASE_PAUSES * self._usual_pause_s)
        floor_s = max(SHORTEST_WAIT_S, self._cut_in_s, turn.cut_in_s)
        return min(max(wait_s, floor_s), LONGEST_WAIT_S)

    def cues(self, turn: Turn) -> Cues:
        return cues_of(turn.text, turn.frames, self._with_turn(turn)[0])

    def learn(self, turn: Turn) -> None:
        self._usual_pause_s, self._evidence = self._with_turn(turn)
        self._cut_in_s = max(self._cut_in_s, min(turn.cut_in_s, LONGEST_WAIT_S)) * CUT_IN_FADES

    def _with_turn(self, turn: Turn) -> tuple[float, float]:
        seconds = (turn.sound_end - turn.start) / RATE
        return self._with(max(turn.pauses, default=0), min(1, seconds / TELLING_TURN_S))

    def _with(self, pause_s: float, turns: float) -> tuple[float, float]:
        """The mean of each turn's longest pause, and its evidence, given some more turns."""
        evidence = self._evidence + turns
        change = (min(pause_s, LONGEST_HABIT_S) - self._usual_pause_s) * turns / evidence
        return self._usual_pause_s + change, min(evidence, TURNS_REMEMBERED)
