from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.diff import Diff
from memory.identity import group
from memory.merge import merge
from memory.profile import Profile
from memory.transcript import Turn
from memory.verification.sensitive import is_sensitive
from tests.truth.calls import MONDAY, cases, knowing, turns
from voice_server.prompt_files import PromptFiles
from voice_server.review.extraction import load_extractor


async def reviewed(call, profile=None, minor=False):
    return await load_extractor(None, PromptFiles()).changes(
        turns(call) if isinstance(call, str) else call,
        profile or Profile(),
        ended_at=MONDAY,
        timezone="UTC",
        minor=minor,
        tag_counts={},
    )


async def held_after(call, profile):
    diff = Diff(session_id="later", at=MONDAY, changes=await reviewed(call, profile))
    lists = merge(profile, diff, secret=b"secret").profile.lists()
    return {f"{kind}: {entry.value}" for kind, entries in lists.items() for entry in entries}


@pytest.mark.parametrize(("call", "expected"), cases("keyless.txt"))
async def test_a_call_gives_exactly_its_facts(call, expected):
    found = {(group(c.kind), c.value) for c in await reviewed(call) if c.kind != "topic"}
    facts = [fact.split(": ") for fact in expected.split("; ") if fact]

    assert found == {(group(kind), value) for kind, value in facts}


@pytest.mark.parametrize(
    "call",
    [
        "I have a pet, a cat called Mimi, and I have an exam next month",
        "i have a cat called mimi and an exam next month",
        "I've got a cat. Her name's Mimi. Next month I have an exam.",
        "my pet is a cat her name is mimi and next month i will take an exam",
        "I have one pet. It is cat. Name is Mimi. And I must take exam in next month.",
        "Mimi is my cat. I'm studying for an exam next month.",
        "I own a cat named Mimi, and next month I'm sitting an important exam.",
        "There is a cat in my house, Mimi. There's an exam coming up next month.",
        "T: Any pets? | A cat. | T: What's her name? | Mimi. My exam is next month.",
        "i have a cat her name is mimi i have an exam next month",
        "I have a pet cat, Mimi, and my exam's next month!",
    ],
)
async def test_a_pet_and_a_dated_goal_in_any_ordinary_wording(call):
    found = {(c.kind, c.value, c.deadline) for c in await reviewed(call) if c.kind != "topic"}

    assert found == {("pet", "a cat named Mimi", None), ("goal", "an exam", date(2027, 2, 28))}


@pytest.mark.parametrize(
    ("before", "call", "after"),
    [
        ("pet: a dog named Bruno", "We call him Rocky now", ["pet: a dog named Rocky"]),
        ("pet: a dog named Bruno", "I changed my dog's name to Rocky", ["pet: a dog named Rocky"]),
        (
            "pet: a dog named Bruno",
            "T: How is Bruno? | Actually his name is Rocky now.",
            ["pet: a dog named Rocky"],
        ),
        (
            "pet: a dog named Bruno",
            "I got another dog, his name is Max",
            ["pet: a dog named Bruno", "pet: a dog named Max"],
        ),
        (
            "pet: a dog named Bruno",
            "my dog is not Bruno anymore now he is called Rocky | he never answered to Bruno",
            ["pet: a dog named Rocky"],
        ),
        ("pet: a dog named Bruno", "The dog in the photo is not Bruno", ["pet: a dog named Bruno"]),
        ("pet: a dog named Bruno", "My dog is sleeping", ["pet: a dog named Bruno"]),
        ("pet: a dog", "My dog is called Bruno", ["pet: a dog named Bruno"]),
        ("pet: a dog named Bruno", "Bruno died last week", []),
        (
            "work: works as a cashier",
            "I left that job, I am a baker now",
            ["work: works as a baker"],
        ),
        ("work: works as a cashier", "I'm a baker now, I quit my job", ["work: works as a baker"]),
        ("like: jazz", "I don't like jazz any more", []),
        ("like: coffee", "T: Got your coffee? | no I stopped with coffee completely", []),
        ("like: coffee", "I spilled my coffee this morning", ["like: coffee"]),
        ("goal: TOEFL", "I passed the TOEFL last week", []),
    ],
)
async def test_m4_news_updates_the_profile(before, call, after):
    assert await held_after(call, knowing(before)) == set(after)


DOG, JAZZ, JOB = "pet: a dog named Bruno", "like: jazz", "work: works as a nurse"


@pytest.mark.parametrize(
    ("call", "left"),
    [
        ("Please forget my dog.", {JAZZ, JOB}),
        ("Can you forget about Bruno?", {JAZZ, JOB}),
        ("Forget that I have a dog", {JAZZ, JOB}),
        ("T: How is Bruno? | Please don't remember that.", {JAZZ, JOB}),
        ("I don't want you to remember my job", {DOG, JAZZ}),
        ("Forget that I like jazz", {DOG, JOB}),
        ("Delete what I said about my work", {DOG, JAZZ}),
        ("Forget everything about me", set()),
        ("I have a cat named Mimi. Forget that.", {DOG, JAZZ, JOB}),
        ("I have a cat named Mimi. | T: Lovely! | Don't remember that.", {DOG, JAZZ, JOB}),
        ("I have a cat named Mimi. | I like tea. | Forget my cat.", {DOG, JAZZ, JOB, "like: tea"}),
        ("I have a cat. | Forget that. I like tea.", {DOG, JAZZ, JOB, "like: tea"}),
        ("I forget my dog's birthday every year", {DOG, JAZZ, JOB}),
        ("Sorry, forget my dog's birthday is hard", {DOG, JAZZ, JOB}),
        ("T: How is Bruno? | I don't remember that.", {DOG, JAZZ, JOB}),
        ("T: How is Bruno? | Oh, forget it.", {DOG, JAZZ, JOB}),
        ("I will never forget my dog", {DOG, JAZZ, JOB}),
        ("Don't forget that I like jazz", {DOG, JAZZ, JOB}),
        ("My boss said forget my job", {DOG, JAZZ, JOB}),
        ("What does forget everything about me mean?", {DOG, JAZZ, JOB}),
        ("Let's pretend I am a spy. | Forget everything about me.", {DOG, JAZZ, JOB}),
    ],
)
async def test_forgetting_takes_what_was_asked_and_nothing_else(call, left):
    assert await held_after(call, knowing(DOG, JAZZ, JOB)) == left


async def test_forgetting_a_private_turn_leaves_the_turn_before_it():
    call = [
        Turn(role="learner", text="I like tea"),
        Turn(role="learner", text="something private", private=True),
        Turn(role="learner", text="Please forget that"),
    ]

    assert [change.value for change in await reviewed(call)] == ["tea"]


async def test_a_childs_school_name_is_left_out():
    changes = await reviewed("I am a Greenwood student. I'm in year 6.", minor=True)

    assert [change.value for change in changes] == ["in year 6"]


WORDS = """I my we he she it and but not no a the have like love am is work as study want to dog cat
    sister named Bruno jazz nurse exam next week , . ? " if forget that mean sorry two visa 's"""


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), max_size=16))
async def test_any_words_give_changes_that_merge(words):
    profile = knowing(DOG, JAZZ, JOB)

    changes = await reviewed([Turn(role="learner", text=" ".join(words))], profile)

    merge(profile, Diff(session_id="later", at=MONDAY, changes=changes), secret=b"secret")
    assert not any(is_sensitive(change.value) for change in changes)
