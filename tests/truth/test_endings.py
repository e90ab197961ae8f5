"""What the rules end, with a judge that has no say."""

import pytest

from tests.truth.calls import checked, knowing
from tests.truth.test_keyless import held_after


def doubtful(claim, excerpt):
    return 0.0


def is_ended(call, fact):
    return any(
        checked(call, fact, profile=knowing(fact), op="resolve", judge=doubtful, evidence=turn)
        for turn in call.split(" | ")
    )


@pytest.mark.parametrize(
    ("call", "fact"),
    [
        ("My husband died last month", "family: a husband who is retired"),
        ("My husband died last month", "family: a husband who has no job"),
        ("We gave our dog away", "pet: a dog with no tail"),
        ("I don't have a dog any more", "pet: a dog that does not bark"),
        ("I quit my job", "work: works with retired people"),
        ("I retired last year", "work: works with retired people"),
        ("I quit my job", "work: a nurse who does not work nights"),
        ("I quit my job", "work: changed jobs"),
        ("I am not unemployed any more", "work: unemployed"),
        ("I'm no longer retired", "work: is retired"),
        ("I graduated last month", "school: studies law and has not finished"),
        ("I don't like coffee with no sugar any more", "like: coffee with no sugar"),
        ("I finished my thesis", "goal: get the thesis finished"),
    ],
)
def test_a_fact_ends_though_its_wording_holds_an_ending(call, fact):
    assert is_ended(call, fact)


@pytest.mark.parametrize(
    ("call", "fact"),
    [
        ("I'm unemployed", "work: unemployed"),
        ("I lost my job", "work: is currently unemployed"),
        ("I don't have a job", "work: jobless"),
        ("I don't have a job", "work: has no job"),
        ("I don't work any more", "work: does not work"),
        ("I am retired", "work: retired"),
        ("I don't work any more", "work: a retired teacher"),
        ("I retired last year", "work: teacher, now retired"),
        ("I don't work nights", "work: a nurse who does not work nights"),
        ("I changed jobs", "work: changed jobs"),
        ("I graduated last year", "school: graduated in law"),
        ("I'm not a student any more", "school: finished high school"),
        ("We have no kids", "family: has no children"),
        ("I don't have children", "family: doesn't have children"),
        ("My dog died", "pet: has no dog"),
        ("I don't want to freeze in meetings", "goal: not freeze in meetings"),
    ],
)
def test_saying_a_fact_again_does_not_end_it(call, fact):
    assert not is_ended(call, fact)


async def test_a_retired_husbands_death_is_heard_with_no_key():
    profile = knowing("family: a husband who is retired")

    assert await held_after("My husband died last month", profile) == set()


BRUNO, ROCKY, MAX = (f"pet: a dog named {name}" for name in ("Bruno", "Rocky", "Max"))


@pytest.mark.parametrize(
    "call",
    [
        "the dog is not Bruno anymore now he is called Rocky",
        "good and we have a news the dog is not bruno anymore now he is called rocky",
        "the dog is no longer Bruno we call him Rocky",
        "the dog is not Bruno anymore | T: What is he called now? | Rocky",
        "the dog is called Rocky now",
        "we renamed the dog he is Rocky now",
        "we changed the dog's name to Rocky",
    ],
)
async def test_the_dog_with_a_new_name_is_the_remembered_one(call):
    correction = {"op": "correct", "replaces": "a dog named Bruno", "judge": doubtful}

    kept = checked(call, ROCKY, profile=knowing(BRUNO), evidence=call.split(" | ")[0], **correction)

    assert [change.op for change in kept] == ["correct"]
    assert await held_after(call, knowing(BRUNO)) == {ROCKY}


@pytest.mark.parametrize("whose", ["the", "my"])
async def test_the_old_name_says_which_dog_has_a_new_one(whose):
    call = f"{whose} dog is not Bruno any more his name is Rocky"

    assert await held_after(call, knowing(BRUNO, MAX)) == {ROCKY, MAX}


async def test_a_dog_whose_new_name_is_not_said_is_still_a_dog():
    assert await held_after("the dog is not Bruno any more", knowing(BRUNO)) == {"pet: a dog"}


@pytest.mark.parametrize(
    "call",
    [
        "my neighbour has a puppy the dog is called Rocky now",
        "the dog in the film is called Rocky now",
        "T: Tell me about your neighbour's dog. | the dog is called Rocky now",
        "T: What was the film about? | the dog is called Rocky and now he is lost",
        "the dog is not hungry any more",
    ],
)
async def test_another_dogs_name_leaves_the_remembered_one(call):
    assert BRUNO in await held_after(call, knowing(BRUNO))


def test_the_rest_of_a_sentence_does_not_revive_a_lost_name():
    call = "the dog is not bruno anymore now he is rocky"

    def sure_of_the_dog(claim, excerpt):
        return float(claim == BRUNO)

    assert checked(call, BRUNO, profile=knowing(BRUNO), op="resolve", judge=sure_of_the_dog)
