import pytest

from memory.onboarding import (
    SKIP,
    UnknownOption,
    answer,
    match_spoken,
    next_question,
    questions,
    spoken_answers,
)
from memory.profile import Profile
from memory.transcript import Turn
from tests.memory.calls import SECRET, add, after, call, day, values

GOAL, LEVEL, REGISTER = questions(minor=False)


def test_three_taps_seed_the_goal_the_level_and_the_register():
    profile = Profile()
    for option in ("travel", "basic", "playful"):
        profile = answer(profile, next_question(profile), option, at=day(0), secret=SECRET)
    assert (values(profile, "goal"), profile.level.speaking) == (["English for travel"], "A2")
    assert profile.style_signals.emotional_register == "playful"
    assert next_question(profile) is None


def test_what_was_skipped_or_is_known_is_not_asked():
    assert next_question(answer(Profile(), GOAL, SKIP, at=day(0), secret=SECRET)) == LEVEL
    assert next_question(after(call(0, add("goal", "TOEFL"), speaking=3.0))) == REGISTER
    assert next_question(after(*map(call, range(5)))) is None


def test_a_declared_level_gives_way_to_a_measured_one():
    profile = answer(Profile(), LEVEL, "advanced", at=day(0), secret=SECRET)
    assert after(call(1, speaking=2.0), profile=profile).level.speaking == "A2"


def test_an_unknown_option_is_refused():
    with pytest.raises(UnknownOption, match="work, exam, travel, daily, skip"):
        answer(Profile(), GOAL, "school", at=day(0), secret=SECRET)


@pytest.mark.parametrize("question", [*questions(minor=True), GOAL], ids=lambda q: q.text)
def test_each_option_can_be_said_by_its_label(question):
    heard = [match_spoken(question, option.label) for option in question.options]
    assert heard == [option.id for option in question.options]


@pytest.mark.parametrize(
    ("text", "option"),
    [
        ("I need for my job", "work"),
        ("Not for work, for travelling", "travel"),
        ("The second one.", "exam"),
        ("um, number four", "daily"),
        ("I don't know", SKIP),
        ("Work and travel", None),
        ("I have two dogs", None),
    ],
)
def test_a_spoken_answer_picks_one_option_or_none(text, option):
    assert match_spoken(GOAL, text) == option


def test_a_childs_answer_given_aloud_travels_in_the_diff():
    turns = [
        Turn(role="tutor", text="What do you want English for?", notes={"onboarding": "goal"}),
        Turn(role="learner", text="For school"),
    ]
    profile = after(call(0).model_copy(update={"answers": spoken_answers(turns, minor=True)}))
    assert values(profile, "goal") == ["English for school"]
    assert next_question(profile, minor=True) == LEVEL
