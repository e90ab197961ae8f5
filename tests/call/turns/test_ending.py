import pytest

from tests.call.turns.script import FLUENT, HESITANT, Script
from voice_server.call.turns.actions import Discard, EndTurn, Interrupt, Prepare, Transcribe
from voice_server.call.turns.frames import RATE
from voice_server.call.turns.reading import reader

SENTENCE = "Yesterday I went to the market with my sister."


def wait_after(words, seconds=2.0, habits=None, question="Tell me more.", **options):
    script = Script(habits, **options).tutor_speaks(question)
    script.taker.tutor_finished()
    ended = script.say(words, seconds).now
    return script.wait(8).when(EndTurn) - ended


def test_a_finished_sentence_is_transcribed_and_prepared_before_it_is_answered():
    script = Script().wait(1).say(SENTENCE)
    ended = script.now
    script.wait(1)

    assert [type(action) for _, action in script.log] == [Transcribe, Prepare, EndTurn]
    assert script.when(Transcribe) - ended < 0.1
    assert script.when(Prepare) - ended < 0.25
    assert script.when(EndTurn) - ended < 0.58
    assert script.all(EndTurn)[0].text == script.all(Prepare)[0].text == SENTENCE


@pytest.mark.parametrize(
    "words", ["I like it because", "I went there and.", "I bought, um...", "We saw the"]
)
def test_a_dangling_word_gets_a_long_wait_whatever_the_punctuation(words):
    assert wait_after(words, habits=FLUENT) >= 2.9


def test_an_unfinished_clause_gets_longer_than_a_finished_one_without_punctuation():
    assert wait_after("last week we wanted to") > 1.3 * wait_after("last week we went home")


@pytest.mark.parametrize("words", ["Yes.", "no", "Thank you.", "Mm-hmm.", "I don't know."])
def test_a_stock_answer_gets_a_quick_reply(words):
    assert wait_after(words, 0.4) < 0.75


@pytest.mark.parametrize("words", ["Pizza", "In Tokyo.", "The blue one."])
def test_a_short_phrase_is_answered_soonest_when_the_question_asked_for_one(words):
    assert wait_after(words, 0.6, question="Nice! Which is your favourite?") < 0.75
    assert wait_after(words, 0.6) < 1.2


def test_the_first_words_of_a_sentence_are_no_short_answer():
    assert wait_after("I was", 0.6, question="Where were you?") > 1.5


def test_a_learner_known_to_hesitate_gets_longer_from_the_first_turn():
    words = "my brother likes football"
    assert wait_after(words, habits=HESITANT) > 1.4 * wait_after(words, habits=FLUENT)


def test_more_time_adds_at_least_a_second():
    assert wait_after(SENTENCE, more_time=True) > wait_after(SENTENCE) + 1


def test_pauses_earlier_in_the_call_lengthen_later_waits():
    script = Script()
    for _ in range(3):
        script.say("I went to the").wait(2).say("market.").wait(4).taker.tutor_finished()
    script.log.clear()
    ended = script.say("my brother likes football").now

    assert script.wait(4).when(EndTurn) - ended > 1.3 * wait_after("my brother likes football")


def test_a_prepared_reply_is_discarded_when_the_learner_goes_on():
    script = Script().say("I have a dog.")
    stopped = script.now
    paused = script.until(Prepare).now - stopped
    script.say("He is brown.").wait(2)

    [turn] = script.all(EndTurn)
    assert len(script.all(Discard)) == 1
    assert turn.text == "I have a dog. He is brown."
    assert turn.speech.pauses == pytest.approx([paused])
    assert turn.speech.seconds == pytest.approx(4 + paused, abs=0.05)


def test_sentences_with_um_between_them_are_one_turn():
    script = Script().say("I have a dog.").wait(0.3).say("Um.", 0.4).wait(2).say("He is brown.")

    assert [turn.text for turn in script.wait(3).all(EndTurn)] == ["I have a dog. Um. He is brown."]


def test_a_tutor_who_began_too_early_yields_and_both_halves_are_one_turn():
    script = Script().say("I have a dog.").until(EndTurn).tutor_speaks().wait(0.3)
    script.say("He is brown.").wait(3)

    first, whole = script.all(EndTurn)
    assert len(script.all(Interrupt)) == 1
    assert (whole.text, whole.continues) == ("I have a dog. He is brown.", True)
    assert whole.start == first.start


def test_the_tutor_does_not_cut_in_on_the_same_pause_twice():
    script = Script().say("I have a dog.").until(EndTurn).tutor_speaks().wait(0.3)
    script.say("He is brown.").wait(0.9).say("I love him.").wait(3)

    assert len(script.all(Interrupt)) == 1


def test_speech_well_into_the_reply_is_a_new_turn():
    script = Script().say("I have a dog.").until(EndTurn).tutor_speaks().wait(3)

    turn = script.say("Can you repeat that?").wait(3).all(EndTurn)[-1]
    assert (turn.text, turn.continues) == ("Can you repeat that?", False)


def test_a_short_yes_with_a_slow_transcript_is_one_turn_with_its_start_intact():
    script = Script(transcript_s=0.7).wait(1)
    began = script.now

    [turn] = script.say("Yes", 0.15).wait(3).all(EndTurn)
    assert turn.text == "Yes"
    assert turn.start / RATE < began - 0.2


@pytest.mark.parametrize("heard", ["", " ... ", "[cough]", "(fan noise)", "Um."])
def test_a_sound_with_no_words_is_no_turn(heard):
    script = Script().say(heard, 0.5).wait(5)

    assert not script.all(Prepare)
    assert [turn.text for turn in script.say("Thank you.").wait(2).all(EndTurn)] == ["Thank you."]


def test_an_older_transcript_that_comes_last_does_not_win():
    script = Script(transcript_s=99).say("").wait(0.2).say("").wait(0.2)
    older, newer = script.all(Transcribe)
    script.follow(script.taker.transcribed(newer.request, "I have a dog."))
    script.follow(script.taker.transcribed(older.request, "I have"))

    assert script.wait(3).all(EndTurn)[0].text == "I have a dog."


def test_endless_speech_is_answered_after_two_minutes_and_the_reply_is_not_cut_off():
    script = Script()
    for _ in range(65):
        script.say("and then we went on")

    assert script.when(EndTurn) == pytest.approx(120, abs=0.5)
    assert not script.all(Interrupt)
    assert max(asked.end - asked.start for asked in script.all(Transcribe)) < 30 * RATE


def test_transcription_grows_linearly_with_a_turn_of_many_pauses():
    def transcribed(stretches):
        script = Script()
        for _ in range(stretches):
            script.say("and", 0.6).wait(0.4)
        assert script.wait(4).all(EndTurn)[0].text.split() == ["and"] * stretches
        return sum(asked.end - asked.start for asked in script.all(Transcribe))

    assert transcribed(100) < 6 * transcribed(20)


@pytest.mark.parametrize(
    ("unfinished", "finished"),
    [
        ("i want to", "i want to go home"),
        ("my sister", "my sister is a nurse"),
        ("it is a", "it is"),
    ],
)
def test_a_whole_sentence_reads_more_finished_than_a_fragment(unfinished, finished):
    assert reader().log_odds(finished.split()) > reader().log_odds(unfinished.split())


@pytest.mark.parametrize("transcript_s", [0.1, 999])
def test_audio_is_let_go_when_an_engine_never_answers(transcript_s):
    taker = Script(transcript_s=transcript_s).say(SENTENCE).wait(65).taker

    assert taker.now - taker.keep_from < RATE
