"""Corrections, planted words, the drill and the shape of a lesson."""

from datetime import timedelta

import pytest

from memory.tags import Tag
from tests.conversation.classroom import ANSWER, NOW, Call, entry, returning
from voice_server.lesson.material import level_of
from voice_server.lesson.observed import observe
from voice_server.lesson.vocabulary import sentences

PAST = "Last week I go to the park."
AGREEMENT = "My sister is kind but she don't swim."


def learner(cadence, level="A2", weaknesses=("past-tense",)):
    return Call(returning(level, weaknesses=weaknesses, style={"wants_correction": cadence}))


async def test_an_immediate_correction_is_a_prompt_that_keeps_the_answer_back():
    call = learner("immediate", "B1")

    text = await call.say(PAST)

    assert "in the past" in text and "went" not in text and text.endswith("?")
    assert call.notes["correction"] == "past-tense" and call.model.requests == []


async def test_an_end_of_turn_correction_follows_the_reaction_and_gives_a_beginner_a_choice():
    text = await learner("end-of-turn").say(PAST, model="Parks are good fun. Was it hot?")

    assert text.startswith("Parks are good fun.") and 'go" or "' in text and "hot" not in text


@pytest.mark.parametrize(
    ("retry", "is_right"), [("I went to the park.", True), ("Went.", True), (PAST, False)]
)
async def test_the_second_try_is_confirmed_or_answered(retry, is_right):
    call = learner("immediate")
    await call.say(PAST)

    text = await call.say(retry)

    assert "I went" in text and ("Good try" not in text) == is_right


async def test_summary_only_waits_for_the_goodbye():
    call = learner("summary-only")

    assert "went" not in await call.say(PAST)
    assert "went" in await call.say("Goodbye.") and call.notes["correction"] == "past-tense"


async def test_of_two_errors_the_weakness_is_taken_up():
    call = learner("immediate", weaknesses=["subject-verb-agreement"])
    await call.say(f"{PAST} {AGREEMENT}")

    assert call.notes["correction"] == "subject-verb-agreement"


@pytest.mark.parametrize(("cadence", "most"), [("immediate", 4), ("end-of-turn", 2)])
async def test_not_every_turn_is_corrected(cadence, most):
    call = learner(cadence)
    for verb in ("go", "eat", "buy", "see", "take", "make", "drink", "write"):
        await call.say(f"Yesterday we {verb} something at the market.")

    assert 1 <= sum("correction" in turn.notes for turn in call.turns) <= most


@pytest.mark.parametrize(
    ("confidence", "weaknesses", "is_corrected"),
    [
        (0.5, ["past-tense"], False),
        (0.9, [], True),
        (None, [], False),
        (None, ["past-tense"], True),
    ],
)
async def test_a_doubtful_transcript_is_not_corrected(confidence, weaknesses, is_corrected):
    call = learner("immediate", weaknesses=weaknesses)
    await call.say(PAST, confidence=confidence)

    assert ("correction" in call.notes) == is_corrected


async def test_a_correction_that_was_not_heard_does_not_count():
    call = learner("end-of-turn")
    await call.open()
    reply = call.begin_reply(PAST, model="Good try.")
    await reply.text()

    turn = reply.turn("Good try.", True)

    assert (turn.text, turn.interrupted) == ("Good try.", True) and "correction" not in turn.notes


async def test_cadence_and_pace_change_at_once_and_reach_the_review():
    call = learner("immediate")
    for said in ("Please don't correct me.", "Slower, please.", "I need more time.", PAST):
        await call.say(said)

    observed = observe(call.turns, call.profile, NOW)

    assert "correction" not in call.notes and observed.more_time
    assert {(change.kind, change.value) for change in observed.changes} == {
        ("wants_correction", "summary-only"),
        ("preferred_pace", "slow"),
    }


async def test_a_weakness_gets_a_question_that_calls_for_it():
    call = learner("end-of-turn")

    replies = [await call.say("I often play tennis with my sister.") for _ in range(4)]

    assert sum("When did you last do that" in reply for reply in replies) == 1


async def test_a_planted_word_is_one_level_up_and_comes_back_later_if_it_was_used():
    call = Call()
    word = await call.talk_until("planted")
    unused = observe(call.turns, call.profile, NOW).words

    assert level_of(word) == 3
    assert f"the word {word}" in await call.say(f"I think it is {word} for me.")
    (used,) = observe(call.turns, call.profile, NOW).words
    assert NOW < unused[0].due < used.due


async def test_a_due_word_is_brought_back_and_one_not_due_is_left():
    card = {"stability": 3, "difficulty": 5, "reviewed_at": NOW - timedelta(days=4)}
    practised = [
        entry("huge", **card, due=NOW + timedelta(days=1)),
        entry("crowded", **card, due=NOW - timedelta(days=1)),
    ]
    call = Call(returning(words_practiced=practised))

    assert await call.talk_until("reviewed") == "crowded"
    await call.say("The bus is crowded.")
    (card,) = observe(call.turns, call.profile, NOW).words
    assert card.word == "crowded" and card.due > NOW + timedelta(days=4)


async def test_words_asked_about_are_kept_unless_private_or_unknown():
    call = Call()
    for word in ("borrowed", "cancer", "blorf"):
        await call.say(f"What does {word} mean?")

    assert [change.value for change in observe(call.turns, call.profile, NOW).changes] == ["borrow"]


async def test_the_drill_retries_unclear_words_once_with_a_hint_and_counts_the_sound():
    call = Call(returning(weaknesses=["sound-th"]))
    sentence = await call.talk_until("repeat", confidence=0.9)
    scores = tuple(0.01 if "th" in word else 0.95 for word in call.reply.floor.words)

    assert "between your teeth" in await call.say(sentence, word_scores=scores)
    assert call.turns[-2].in_role and call.reply.floor.words
    assert (await call.say(sentence, word_scores=scores)).endswith("?") and not call.reply.floor
    sounds = observe(call.turns, call.profile, NOW).sounds
    assert {tag: count.errors for tag, count in sounds.items() if count.errors} == {Tag.SOUND_TH: 3}


async def test_a_typing_learner_gets_no_drill():
    call = Call(returning(weaknesses=["sound-th"]))

    assert "hear your voice" in await call.say("Can we practise pronunciation?")
    with pytest.raises(AssertionError, match="no turn"):
        await call.talk_until("repeat")


async def test_a_lesson_never_repeats_a_question_and_wraps_up_with_its_words():
    call = Call()
    replies = [await call.say(model="Nice! Was it fun?") for _ in range(18)]
    planted = [turn.notes["planted"] for turn in call.turns if "planted" in turn.notes]

    assert len({sentences(reply)[-1] for reply in replies}) == 18
    assert planted and all(word in replies[-1] for word in planted)
    await call.say("Let's stop.")
    assert call.reply.ends_call


async def test_after_the_wrap_up_the_learner_may_go_on():
    call = Call()
    for said in [ANSWER] * 18 + ["I don't want to stop."]:
        text = await call.say(said)

    assert text.endswith("?") and not call.reply.ends_call


async def test_dropping_a_word_counts_as_the_fix():
    call = learner("immediate")
    await call.say("Running is more cheaper than the gym.")

    assert "correction" in call.notes and "Good try" not in await call.say("Cheaper than the gym.")


async def test_the_tense_of_the_question_is_no_ground_for_a_correction():
    call = learner("immediate")
    await call.say(model="Nice! What did you do there?")
    await call.say("I get bored when I lie in the sun.")

    assert "correction" not in call.notes
