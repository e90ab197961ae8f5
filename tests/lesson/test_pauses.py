import pytest

from memory.observations import PauseHabits
from memory.transcript import Speech, Turn
from voice_server.lesson.pauses import pause_habits


def spoken(seconds, *pauses):
    return Turn(role="learner", text="Words.", speech=Speech(seconds=seconds, pauses=pauses))


def test_habits_are_the_mean_of_each_turns_longest():
    habits = pause_habits([spoken(6, 0.4, 1.2), spoken(4)])

    assert habits == PauseHabits(turns=2, longest_pause_s=0.6)


def test_typed_turns_and_one_word_answers_show_no_habit():
    assert pause_habits([Turn(role="learner", text="Typed."), spoken(0.3)]).turns == 0


def test_one_very_long_silence_does_not_define_the_learner():
    assert pause_habits([spoken(100, 90), *[spoken(3)] * 9]).longest_pause_s == pytest.approx(0.4)
