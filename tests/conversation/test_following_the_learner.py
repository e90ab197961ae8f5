"""The learner turns a card down, takes something back, or leaves a rehearsal."""

from functools import partial

import pytest

from memory.transcript import Turn
from tests.conversation.classroom import ANSWER, Call, entry, returning
from voice_server.conversation.safety import unfit_as_subject
from voice_server.lesson.requests import find_request
from voice_server.review.reviewer import _one_topic

WITH_A_LOOP = returning(open_loops=[entry("small talk")])
KNOWN = returning(
    pets=["a dog named Bruno"],
    goals=[entry("IELTS", deadline="2027-04-10")],
    recent_topics=[entry("Football")],
)


@pytest.mark.parametrize("has_notes", [True, False])
@pytest.mark.parametrize(
    ("first", "changes"),
    [
        ("Not today. Let's talk about movies instead", [("add", "movies")]),
        ("not today let's talk about movies", [("add", "movies")]),
        ("No, not today.", []),
        ("Yes, let's talk about small talk.", [("add", "small talk"), ("resolve", "small talk")]),
        ("With my boss.", [("add", "small talk"), ("resolve", "small talk")]),
    ],
)
async def test_a_loop_is_closed_only_by_answers_within_it(first, changes, has_notes):
    call = Call(WITH_A_LOOP, topic=None)
    said = [await call.say(text) for text in (first, ANSWER, ANSWER, ANSWER)]
    turns = call.turns if has_notes else [Turn(role=t.role, text=t.text) for t in call.turns]

    found = _one_topic(
        call.briefing.card,
        WITH_A_LOOP.open_loops[0],
        turns,
        [],
        partial(unfit_as_subject, minor=False),
    )

    assert [(change.op, change.value) for change in found] == changes
    assert len(changes) == 2 or "small talk" not in " ".join(said)


async def test_forget_that_withholds_only_what_was_just_said():
    call = Call(KNOWN)
    for said in ("My cat is called Tom.", "My sister is called Mia.", "Forget that."):
        await call.say(said)

    assert "April" in await call.say("When is my IELTS?")
    assert "Bruno" in await call.say("What's my dog's name?")
    assert "Tom" in await call.say("What's my cat's name?")
    assert "Football" in await call.say("What did we talk about last time?")
    assert "any notes" in await call.say("What's my sister's name?")


@pytest.mark.parametrize("said", ["Forget my dog.", "Please forget about Bruno.", "Forget my pets"])
async def test_a_named_item_is_withheld_with_the_topic_that_it_led_to(said):
    call = Call(KNOWN, topic="pets")
    call.turns.append(Turn(role="tutor", text="Hi Ana, how is your day going?"))

    assert "pets" not in await call.say(said)
    assert "Bruno" not in await call.say("What's my dog's name?")
    await call.say()
    assert "IELTS" in call.prompt and "Bruno" not in call.prompt and "pets" not in call.prompt


async def test_everything_can_be_withheld():
    call = Call(KNOWN)
    await call.say("Forget everything about me.")

    assert "April" not in await call.say("When is my IELTS?")
    await call.say()
    assert "Football" not in call.prompt


async def test_an_answer_from_memory_adds_nothing():
    call = Call(KNOWN)
    text = await call.say("What's my dog's name?", model="He is Bruno. He is a French Bulldog.")

    assert "Bruno" in text and "Bulldog" not in text and call.model.requests == []


@pytest.mark.parametrize(
    ("said", "model", "is_spoken"),
    [
        ("I have a dog. His name is Bruno.", "Hello, Bruno!", False),
        ("I have a dog. His name is Bruno.", "Hello, Ana!", True),
        ("My English exam is next month.", "How did you do in your English exam?", False),
        ("I like English.", "How did you do in your English exam?", False),
        ("I had an English exam.", "How did you do in your English exam?", True),
    ],
)
async def test_the_model_keeps_names_and_dates_straight(said, model, is_spoken):
    text = await Call(KNOWN).say(said, model=model)

    assert (model in text) if is_spoken else (model[:5] not in text)


@pytest.mark.parametrize(
    "said",
    [
        "Can we stop the rehearsal please",
        "Let's finish the test.",
        "I want to quit the interview.",
        "Stop the role play.",
    ],
)
async def test_a_rehearsal_can_be_stopped_and_the_call_goes_on(said):
    call = Call(topic="rehearsal-interview")

    assert "just talk" in await call.say(said) and not call.reply.ends_call
    await call.say()
    assert not any(turn.in_role for turn in call.turns[-3:])
    assert "role play" not in call.prompt and "interview" not in call.prompt


@pytest.mark.parametrize("title", ["Job interview rehearsal", "JOB INTERVIEW rehearsal "])
async def test_a_title_selects_its_card(title):
    call = Call(topic=title)
    await call.say("I am a pilot.")

    assert call.briefing.card == "rehearsal-interview" and call.turns[1].in_role
    assert "interview" not in Call(topic=title, minor=True).briefing.title.lower()


@pytest.mark.parametrize(
    "said",
    ["No entiendo nada", "No entiendo.", "Não entendi", "Ich verstehe nichts", "Non capisco"],
)
async def test_another_language_gets_the_question_again(said):
    call = Call()
    await call.say(model="Nice! Was the lake crowded?")
    text = await call.say(said)

    assert "English" in text and text.endswith("Was the lake crowded?")


@pytest.mark.parametrize(
    "said",
    ["Me no like", "Nada", "Juan Carlos Ortega", "Paella, tortilla, gazpacho", "I say gracias"],
)
def test_broken_english_and_names_are_not_another_language(said):
    assert find_request(said) is None
