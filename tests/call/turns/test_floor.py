"""Who has the floor: interruptions, echo, silence, push-to-talk and long answers."""

import numpy as np
import pytest

from tests.call.turns.script import HUM, QUIET, VOWEL, Script, count
from voice_server.call.turns.actions import Discard, EndTurn, Goodbye, Interrupt, Nudge, Prepare
from voice_server.call.turns.frames import Frame

COUGH = [Frame(0.8, -12 - 3 * i, 250 * (i > 6), -2) for i in range(9)]
TUTOR = np.random.default_rng(0).choice([-18, -20, -24, -40, -60], 30).repeat(3).tolist()


def echo(delay_s, gain_db):
    frames = [VOWEL._replace(level=level + gain_db) if level > -50 else QUIET for level in TUTOR]
    return [QUIET] * count(delay_s) + frames


def test_speech_stops_the_tutor_within_300_ms():
    script = Script().tutor_speaks(levels=TUTOR).wait(1)
    began = script.now

    assert script.say("Can you repeat that?").when(Interrupt) - began <= 0.3
    assert script.wait(2).all(EndTurn)[0].text == "Can you repeat that?"


@pytest.mark.parametrize(
    ("sound", "heard"),
    [(COUGH, ""), (COUGH, "Thanks for watching."), ([HUM] * 15, "Mm-hmm."), ([HUM] * 15, "Mom.")],
)
def test_a_cough_or_a_hum_neither_stops_the_tutor_nor_becomes_a_turn(sound, heard):
    script = Script().tutor_speaks().wait(1).hear(sound, heard).wait(2)
    script.taker.tutor_finished()

    assert not script.wait(3).all((Interrupt, EndTurn))


def test_a_murmur_is_no_turn_when_its_transcript_outlasts_the_reply():
    script = Script(transcript_s=3).tutor_speaks().hear([HUM] * 15, "Mm-hmm.").wait(2)
    script.taker.tutor_finished()

    assert not script.wait(4).all(EndTurn)


def test_a_word_too_short_to_stop_the_tutor_by_its_sound_does_so_by_its_transcript():
    script = Script().tutor_speaks().say("Wait!", 0.1).wait(2)

    assert script.all(Interrupt)
    assert script.all(EndTurn)[0].text == "Wait!"


@pytest.mark.parametrize("seconds", [0.1, 0.15, 0.3])
def test_yes_over_the_tutors_last_syllables_is_a_turn(seconds):
    script = Script().tutor_speaks("Ready?").wait(1).say("Yes.", seconds).wait(0.3)
    script.taker.tutor_finished()

    assert [turn.text for turn in script.wait(2).all(EndTurn)] == ["Yes."]


@pytest.mark.parametrize("delay_s", [0.05, 0.15, 0.4])
@pytest.mark.parametrize("gain_db", [-6, -20])
def test_the_tutors_echo_is_ignored_but_a_repetition_afterwards_counts(delay_s, gain_db):
    frames, question = echo(delay_s, gain_db), "What did you cook yesterday?"
    script = Script().tutor_speaks(question, TUTOR).hear(frames[: len(TUTOR)], question)
    script.taker.tutor_finished()
    assert not script.hear(frames[len(TUTOR) :]).wait(1).log

    assert [turn.text for turn in script.say(question).wait(2).all(EndTurn)] == [question]


def test_the_learner_can_interrupt_through_an_echo():
    script = Script().tutor_speaks(levels=TUTOR).hear(echo(0.15, -15)[:50])
    began = script.now

    assert script.say("Wait a moment.").when(Interrupt) - began <= 0.3


def test_a_reply_played_while_the_microphone_was_off_does_not_mask_the_answer():
    script = Script().tutor_speaks(levels=[-15] * 100)
    script.taker.tutor_finished()

    assert script.say("Yes.", 0.3).wait(2).all(EndTurn)


def test_long_silence_gets_one_prompt_and_then_a_goodbye():
    script = Script().until(Nudge)
    script.taker.tutor_announces()
    script.tutor_speaks("Take your time.").wait(2).taker.tutor_finished()

    assert [action for _, action in script.wait(200).log] == [Nudge(), Goodbye()]


def test_an_answer_to_the_prompt_calls_off_the_goodbye():
    script = Script().wait(16).say("Sorry, I am here.").wait(2)
    script.taker.tutor_finished()

    assert script.wait(16).all((Nudge, Goodbye)) == [Nudge(), Nudge()]


def test_a_tutor_stopped_by_a_wordless_sound_soon_speaks_again():
    assert Script().tutor_speaks().say("", 0.5).wait(5).all(Nudge)


def test_push_to_talk_ends_a_turn_only_on_commit():
    script = Script(push_to_talk=True).say("I have a dog.").wait(10).say("He is brown.")
    assert not script.all((Prepare, EndTurn))

    script.follow(script.taker.commit())
    assert script.wait(0.2).all(EndTurn)[0].text == "I have a dog. He is brown."


def test_commit_skips_the_wait_in_automatic_mode():
    script = Script().say("I like it because").wait(0.3)

    assert [type(action) for action in script.taker.commit()] == [EndTurn]


def test_commit_with_nothing_said_is_no_turn():
    assert Script(push_to_talk=True).wait(1).taker.commit() == []


def test_typing_replaces_the_speech_in_progress():
    script = Script().say("I have a dog.").wait(0.3)

    assert script.taker.typed() == [Discard()]
    assert not script.wait(3).all(EndTurn)


def test_a_long_answer_allows_thinking_and_long_pauses():
    script = Script()
    script.taker.allow(think_s=60, speak_s=120)
    script.say("Okay.", 0.4).wait(60).say("I will talk about my town.").wait(4).say("It is small.")
    assert not script.all((Nudge, EndTurn))

    assert script.wait(6).all(EndTurn)[0].text == "I will talk about my town. It is small."


def test_a_long_answer_ends_at_its_time_limit():
    script = Script()
    script.taker.allow(think_s=5, speak_s=20)

    assert script.wait(3).say("My town is small", 25).when(EndTurn) == pytest.approx(23, abs=0.3)
