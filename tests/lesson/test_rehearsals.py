import re

import pytest

from tests.conversation.classroom import Call, returning

SPEECH = [
    "I have lived in this city for six years, and I work in a small office near the station.",
    "Last year I decided to learn to swim because my children wanted to go to the sea with me.",
    "At first it was difficult, but my teacher was patient and she showed me how to breathe.",
    "In my opinion people give up when they cannot see that they are getting any better.",
    "If schools gave students more time, I think that they would enjoy their subjects more.",
    "My friends usually cook at home, although we sometimes try a new place at the weekend.",
    "When I was a child we travelled by train, which took much longer than it does today.",
]
CARDS = {topic.rehearsal: topic.id for topic in Call().tutor.topics.values() if topic.rehearsal}


async def rehearse(name, answer=lambda number: SPEECH[number % len(SPEECH)], calls=6):
    """The call, each floor that the learner was given, and the tutor's last words."""
    call = Call(
        returning("B1", session_count=calls, style={"wants_correction": "immediate"}),
        topic=CARDS[name],
    )
    text, floors = await call.open(), []
    while call.turns[-1].in_role:
        floors.append(call.reply.floor)
        text = await call.say(call.notes.get("repeat") or answer(len(floors)))
    return call, floors, text


async def test_ielts_has_a_minute_to_think_and_ends_with_a_band_range():
    call, floors, last = await rehearse("ielts")

    assert [(f.think_s, f.speak_s) for f in floors] == [(0, 30)] * 6 + [(60, 120)] + [(0, 60)] * 4
    assert re.search(r"band \d\.\d to \d\.\d", last) and call.model.requests == []


async def test_toefl_has_seven_repeats_and_four_timed_answers():
    _, floors, _ = await rehearse("toefl")

    assert [bool(floor.words) for floor in floors] == [True] * 7 + [False] * 4
    assert [floor.speak_s for floor in floors[7:]] == [45] * 4


@pytest.mark.parametrize("name", CARDS)
async def test_everything_is_in_role_nothing_is_corrected_and_little_speech_gets_no_band(name):
    call, _, last = await rehearse(name, lambda _: "Yesterday I go there.")

    assert all(turn.in_role and "correction" not in turn.notes for turn in call.turns[:-1])
    assert "didn't hear enough" in last
    await call.say("I have a dog.")
    assert not call.turns[-2].in_role


async def test_in_a_role_play_the_model_reacts_and_the_script_asks():
    call = Call(topic=CARDS["role-restaurant"])

    text = await call.say("A table for two.", model="I have a table here. Smoking or not?")

    assert text == "I have a table here. What would you like to drink?" and "waiter" in call.prompt


async def test_a_question_said_again_keeps_its_timing():
    call = Call(topic=CARDS["ielts"])
    question = (await call.say()).removeprefix("Thank you. ").split(". ")[-1]

    assert (await call.say("Pardon?")).endswith(question) and call.reply.floor.speak_s == 30


async def test_leaving_early_still_gives_the_result():
    call = Call(topic=CARDS["interview"])
    for first, second in zip(SPEECH[:3], SPEECH[3:], strict=False):
        await call.say(f"{first} {second}")

    assert re.search(r"around [ABC]\d", await call.say("I have to go. Goodbye."))


@pytest.mark.parametrize("name", CARDS)
@pytest.mark.parametrize("calls", [6, 7, 8])
async def test_every_step_is_asked_even_if_an_answer_sounds_like_a_request(name, calls):
    call, floors, _ = await rehearse(name, lambda _: "I'd like to talk about my pay.", calls)

    assert len(floors) == len(call.briefing.plan.rehearsal.steps)
