"""Outcomes that must not depend on whether the reader or a hosted model proposes."""

import pytest

from memory.diff import Diff
from memory.merge import merge
from tests.truth.calls import MONDAY, checked, knowing
from tests.truth.test_keyless import DOG, JAZZ, JOB, held_after

ROCKY = "pet: a dog named Rocky"


def held_after_a_model(call, fact, profile, **fields):
    diff = Diff(
        session_id="later", at=MONDAY, changes=checked(call, fact, profile=profile, **fields)
    )
    lists = merge(profile, diff, secret=b"secret").profile.lists()
    return {f"{kind}: {entry.value}" for kind, entries in lists.items() for entry in entries}


@pytest.mark.parametrize("is_stored", [False, True])
@pytest.mark.parametrize(
    ("fact", "statement", "exchange"),
    [
        (DOG, "I have a dog named Bruno.", "What's my dog's name? | T: You said Bruno. Is he big?"),
        (DOG, "I have a dog. | His name is Bruno.", "Do you remember my pet? | T: Yes, Bruno!"),
        (DOG, "I have a dog named Bruno.", "What did I tell you? | T: You have a dog, Bruno."),
        (DOG, "I have a dog named Bruno.", "My dog is called Bruno. | T: I know."),
        (JOB, "I'm a nurse.", "What's my job? | T: You're a nurse. Do you enjoy it?"),
        (DOG, "I have a dog named Bruno.", "Who is Bruno? | T: Your dog."),
        (DOG, "I have a dog named Bruno.", "Hello. | T: You told me you have a dog named Bruno."),
        (JOB, "I'm a nurse.", "What do I do? | T: You're a nurse."),
        (JAZZ, "I love jazz.", "What music do I like? | T: You like jazz."),
        (JAZZ, "I love jazz.", "I really like jazz. | T: Great."),
    ],
)
async def test_forget_that_reaches_wherever_the_fact_came_from(
    fact, statement, exchange, is_stored
):
    call = f"{statement} | T: Nice. | I like tea. | T: Good. | {exchange} | Right. Forget that."
    profile = knowing(*[fact] * is_stored)

    assert await held_after(call, profile) == {"like: tea"}
    assert held_after_a_model(call, fact, profile) == set()


@pytest.mark.parametrize(
    "exchange",
    [
        "I walked my dog this morning and met my ex.",
        "I walked my dog this morning and met my ex. | T: Oh! How was Bruno on the walk?",
        "I walked my dog Bruno and met my ex. | T: Oh.",
        "My dog is sick.",
        "What do I say to my ex? | T: Say you like jazz.",
        "I met my ex. | T: Sorry. You still have Bruno!",
        "What do I feed my dog? | T: Meat.",
        "I have a dog named Max.",
        "I met my ex at a jazz club.",
        "A nurse shouted at me.",
        "Can I take my dog on a plane? | T: Yes, Bruno can fly.",
    ],
)
async def test_forget_that_spares_what_was_only_mentioned(exchange):
    call, profile = f"{exchange} | Forget that.", knowing(DOG, JAZZ, JOB)

    assert await held_after(call, profile) == {DOG, JAZZ, JOB}
    assert held_after_a_model(call, DOG, profile, op="forget") == {DOG, JAZZ, JOB}


@pytest.mark.parametrize(
    "reply",
    [
        "Yes, you called him Bruno. Did you know he's a French Bulldog?",
        "Yes, Bruno. Does he chase cats?",
        "Of course. Is he afraid of horses?",
    ],
)
@pytest.mark.parametrize(
    "news", ["Actually we renamed him. His name is Rocky now.", "We call him Rocky now."]
)
async def test_a_rename_outlasts_the_tutors_other_animals(reply, news):
    call, profile = f"Do you remember my dog's name? | T: {reply} | {news}", knowing(DOG)
    correction = {"op": "correct", "replaces": "a dog named Bruno"}

    assert await held_after(call, profile) == {ROCKY}
    assert held_after_a_model(call, ROCKY, profile, **correction) == {ROCKY}


async def test_another_animals_new_name_is_not_the_dogs():
    call = "My dog is asleep. | T: Good old Bruno. How is your cat? | We call him Rocky now."

    assert ROCKY not in await held_after(call, knowing(DOG))


@pytest.mark.parametrize(
    "call",
    [
        "I start at the bakery in June",
        "I start a new job at the bakery in June",
        "I'm starting at the bakery in June.",
        "I will start working at the bakery in June.",
        "In June I start at the bakery.",
        "I'm going to start my new job at the bakery in June.",
    ],
)
async def test_v1_a_job_about_to_start_is_a_fact(call):
    assert await held_after(call, knowing()) == {"work: has a new job at the bakery"}
    for value in (
        "bakery",
        "starts at the bakery in June",
        "works at a bakery from June",
        "is going to begin work at a bakery",
    ):
        assert held_after_a_model(call, f"work: {value}", knowing()) == {f"work: {value}"}


@pytest.mark.parametrize(
    "call",
    [
        "I want to start at the bakery in June",
        "Maybe I will start at the bakery in June",
        "I will start a new job at the bakery if I pass",
        "My sister starts at the bakery in June",
        "I start at the bakery and walk to the park",
        "I don't start at the bakery in June",
    ],
)
async def test_a_job_that_is_not_settled_is_no_fact(call):
    assert not any(each.startswith("work") for each in await held_after(call, knowing()))
    assert checked(call, "work: bakery") == ()


async def test_a_coming_job_is_kept_apart_from_the_present_one():
    call = "I work as a nurse. I start at the bakery in June."

    assert await held_after(call, knowing()) == {JOB, "work: has a new job at the bakery"}
    assert checked(call, "work: works as a nurse at the bakery") == ()
    assert checked(call, "work: baker") == ()


async def test_a_coming_job_leaves_the_remembered_one():
    diff = Diff(session_id="first", at=MONDAY, changes=checked("I work as a nurse", JOB))
    profile = merge(knowing(), diff, secret=b"secret").profile

    assert JOB in await held_after("I start at the bakery in June", profile)


def test_m8_a_field_of_study_is_an_interest():
    assert checked("I am studying nursing", "interest: nursing")
    assert not checked("My sister is studying nursing", "interest: nursing")
