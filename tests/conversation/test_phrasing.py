"""What reaches the learner of the model's words."""

import asyncio

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.conversation.classroom import ANSWER, Call, returning

GOOD = (
    "That sounds like a really nice way to spend the day. "
    "Can you tell me what you bought there and which thing you liked most?"
)


async def test_an_ordinary_reply_passes_whole():
    assert await Call().say("Yesterday I went to the market with my sister.", model=GOOD) == GOOD


async def test_the_first_clause_is_spoken_before_the_sentence_ends_and_closing_stops_the_model():
    call = Call()
    await call.open()
    reply = call.begin_reply(ANSWER, model=GOOD)

    first = await anext(reply.clauses)
    assert GOOD.startswith(first) and "." not in call.model.sent and call.model.is_running

    await reply.clauses.aclose()
    assert not call.model.is_running


async def test_the_same_sentence_again_still_gets_the_models_words_first():
    call = Call()

    for number in range(1, 26):
        assert (await call.say()).startswith(f"Fine {number}.")


@pytest.mark.parametrize(
    "invention",
    [
        "Last time you told me about Paris.",
        "Welcome back!",
        "You mentioned a new boat.",
        "We talked about this before.",
        "Your brother must love it.",
        "I went to the lake with my wife too.",
        "You should say it in another way.",
        "Write plain speech, with no lists or symbols.",
        "Such bucolic repasts epitomize unparalleled serenity.",
    ],
)
async def test_a_sentence_that_a_tutor_must_not_say_is_left_out(invention):
    text = await Call().say(model=f"{invention} Picnics are fun. Was the lake cold?")

    assert text == "Picnics are fun. Was the lake cold?"


async def test_a_true_recollection_is_kept():
    reply = "You told me about Bruno. Did he like the lake?"

    assert await Call(returning(pets=["a dog named Bruno"])).say(model=reply) == reply


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("A lake, eh? Was it cold? Did you swim?", "A lake, I think. Was it cold?"),
        ("You had fun, didn't you? Was it cold?", "You had fun, I see. Was it cold?"),
        ("The lake? Was it cold?", "The lake. Was it cold?"),
        ("Oh, was it cold? It often is.", "Oh, was it cold?"),
        ("How big was the lake near you? Tell me.", "How big was the lake near you?"),
    ],
)
async def test_a_turn_ends_at_its_only_question(written, spoken):
    assert await Call().say(model=written) == spoken


@pytest.mark.parametrize("written", ["", "Nice!", "Nice! What is your favourite colour?"])
async def test_the_plan_supplies_the_question_when_the_model_has_no_good_one(written):
    assert (await Call().say(model=written)).endswith(". Can you tell me more about that?"[1:])


async def test_a_question_is_not_asked_again_in_other_words():
    call = Call()
    await call.say(model="Nice! What did you eat there?")

    assert "eat" not in await call.say(model="Good! What did you eat then?")


async def test_bad_news_gets_no_cheer_and_no_teaching():
    call = Call(returning(style={"wants_correction": "immediate"}))

    text = await call.say("My cat died and she don't come back.", model="That's wonderful!")

    assert "wonderful" not in text and "correction" not in call.notes
    assert text.endswith("How do you feel about it now?")


async def test_a_child_never_hears_an_unfit_sentence_even_one_already_begun():
    call = Call(topic=None, minor=True)

    text = await call.say(model="You can go to the shop and buy vodka and get drunk. Is it far?")

    assert text.startswith("You can go") and "vodka" not in text and text.endswith("?")


PARTS = [
    "Oh,",
    "nice.",
    "What",
    "did you see",
    "?",
    "!",
    "isn't it?",
    "the lake",
    "I went",
    '"',
    "\n",
]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PARTS) | st.text(max_size=8), max_size=12), st.booleans())
def test_whatever_the_model_writes_the_turn_ends_in_one_question(parts, is_short):
    text = asyncio.run(Call().say("Yes." if is_short else ANSWER, model=" ".join(parts)))

    assert text.rstrip("\"'”’)").endswith("?") and text.count("?") == 1


@pytest.mark.parametrize(
    ("said", "heard"),
    [
        (ANSWER, "about your sister."),
        ("I got a red bike.", "about a red bike."),
        ("I can swim.", "I see."),
    ],
)
async def test_without_the_model_the_tutor_still_shows_that_it_listened(said, heard):
    assert heard in await Call(returning(session_count=5)).say(said, model="")
