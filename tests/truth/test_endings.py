"""What the rules end, with a judge that has no say."""

import pytest

from tests.truth.calls import checked, knowing
from tests.truth.test_keyless import held_after


def doubtful(claim, excerpt):
    return 0.0


def is_ended(call, fact, *others):
    return bool(checked(call, fact, profile=knowing(fact, *others), op="resolve", judge=doubtful))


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
