"""A goal's date and its end, when they are said apart from its name. Today is Monday 4 January."""

from datetime import date

import pytest

from tests.truth.calls import checked, knowing
from tests.truth.test_endings import is_ended
from tests.truth.test_keyless import held_after

BOOKED = "yes I signed up for the IELTS finally"
ASKED = f"{BOOKED} | T: You signed up! When is it?"


def gullible(claim, excerpt):
    return 1.0


def deadline(call):
    value = "IELTS" if "IELTS" in call else "presentation"
    (goal,) = checked(call, f"goal: {value}", judge=gullible, evidence=call.split(" | ")[0])
    return goal.deadline


@pytest.mark.parametrize(
    ("call", "month", "day"),
    [
        (f"{ASKED} | on the thirteenth of next month is a saturday", 2, 13),
        (f"{ASKED} | on the thirteenth of next month it's a saturday", 2, 13),
        (f"{ASKED} | On the 13th of February. That's a Saturday.", 2, 13),
        (f"{ASKED} | March 2nd, which is a Tuesday", 3, 2),
        (f"{ASKED} | is the second of march", 3, 2),
        (f"{ASKED} | I think the second of march", 3, 2),
        (f"{ASKED} | on friday at nine in the morning", 1, 8),
        (f"{ASKED} | on friday in Leeds", 1, 8),
        (f"{ASKED} | this friday I am so nervous", 1, 8),
        (f"{ASKED} | is saturday of next week already", 1, 16),
        (f"{BOOKED} | T: Great, and what day is the test? | friday", 1, 8),
        (f"{ASKED} | on the fifth of march so I don't have much time", 3, 5),
        (f"{ASKED} | the fifth of march and I need seven", 3, 5),
        (f"{BOOKED} | T: When is it, Ana? | on the fifth of march", 3, 5),
        (f"{BOOKED} | T: What score do you need? | seven | T: And when is it? | in march", 3, 31),
        (f"{BOOKED} | T: When do you take it? | in march", 3, 31),
        (f"{BOOKED} | T: Do you have a date yet? | yes the second of march", 3, 2),
        (f"{BOOKED} it's on the second of march it's a tuesday", 3, 2),
        ("my IELTS is on the second of march is a tuesday", 3, 2),
        (
            "Helen asked me to do a presentation for the team on the twenty third of this month",
            1,
            23,
        ),
        ("my teacher told us to give a short presentation on friday", 1, 8),
        ("well they want me to make a presentation it is on friday", 1, 8),
        ("on tuesday Omar asked me to give a presentation on friday", 1, 8),
        ("I'm busy because the director has asked me to do a presentation next week", 1, 17),
        ("Helen asked me to do a presentation | T: When is it? | on friday", 1, 8),
    ],
)
def test_a_date_said_a_little_apart_is_the_goals(call, month, day):
    assert deadline(call) == date(2027, month, day)


@pytest.mark.parametrize(
    "call",
    [
        f"{ASKED} | on the thirteenth of next month is a monday",
        f"{ASKED} | I don't know tomorrow I will call them",
        f"{ASKED} | on friday they send me the date",
        f"{ASKED} | on friday I will know",
        f"{ASKED} | on friday is my birthday",
        f"{ASKED} | no idea but my sister comes on friday",
        f"{ASKED} | not on friday",
        f"{BOOKED} | T: When is the party, Ana? | on friday",
        f"{ASKED} | friday or saturday",
        f"{BOOKED} | T: When do you go on holiday? | in march",
        f"{BOOKED} | T: When did you sign up? | on friday",
        f"{BOOKED} | T: When did you do it? | on friday",
        f"{BOOKED} | T: When shall we talk again? | on friday",
        f"{BOOKED} | T: When do you want to practise? | tomorrow",
        f"{BOOKED} | T: When is your birthday? | it's on friday",
        f"{BOOKED} | T: You also had an interview coming. When is it? | on friday",
        f"{BOOKED} and my brother has a wedding | T: When is it? | on friday",
        f"{BOOKED} on friday I go to the cinema",
        "on friday Helen asked me to do a presentation",
        "Helen asked me on friday to do a presentation",
        "last year Helen asked me to do a presentation in march",
        "if Helen asked me to do a presentation on friday I would cry",
        "nobody asked me to do a presentation on friday",
        "Helen never asked me to do a presentation on friday",
        "Helen asked Omar to do a presentation on friday",
        "Helen asked me to do a presentation and she goes on holiday on friday",
    ],
)
def test_a_nearby_date_of_something_else_is_not_taken(call):
    assert deadline(call) is None


@pytest.mark.parametrize(
    ("call", "goal"),
    [
        ("the result arrived yesterday I got seven", "IELTS"),
        ("I got my results today and I passed", "driving test"),
        ("guess what I got 95 | T: 95 on the TOEFL, well done! | thanks", "TOEFL"),
        ("I passed | T: You passed your driving test! | yes", "driving test"),
        ("T: Any news about the IELTS? | yes I got six and a half", "IELTS"),
        ("T: Any news? | they called this morning I got the job", "an interview"),
        ("they offered me the position", "job interview"),
    ],
)
def test_a_result_closes_its_goal_unnamed(call, goal):
    assert is_ended(call, f"goal: {goal}")


@pytest.mark.parametrize(
    ("call", "goal"),
    [
        ("I got seven", "IELTS"),
        ("I passed | T: Congratulations! | thanks", "IELTS"),
        ("the result arrived I got seven", "a presentation"),
        ("the result arrived I got seven it was a mock", "IELTS"),
        ("the result arrived I got six so I will take it again", "IELTS"),
        ("the results came my son is happy he passed", "IELTS"),
        ("T: How was your driving test? | the result came I passed", "IELTS"),
        ("T: How was your driving test? | I passed", "maths test"),
        ("T: How was the IELTS practice? | I got seven", "IELTS"),
        ("T: What score do you need in IELTS? | I got six but I need seven", "IELTS"),
        ("T: Any news about the IELTS? | I got five books", "IELTS"),
        ("T: Any news about the IELTS? | I hope I passed", "IELTS"),
        ("I got seven | T: Seven in IELTS, congratulations! | no it was at school", "IELTS"),
        ("I got eight | T: Well done, that bodes well for the IELTS. | thanks", "IELTS"),
        ("I got the job", "IELTS"),
        ("I got the job", "visa interview"),
        ("I hope I got the job", "an interview"),
        ("T: How long have you been there? | I got the job when I was 20", "an interview"),
        ("my sister got the job", "an interview"),
    ],
)
def test_another_result_leaves_the_goal(call, goal):
    assert not is_ended(call, f"goal: {goal}")


async def test_of_two_exams_a_result_closes_only_the_one_that_the_tutor_names():
    profile, told = knowing("goal: IELTS", "goal: TOEFL"), "the result arrived I got seven"
    named = f"{told} | T: Seven in IELTS! Congratulations! | thank you"

    assert await held_after(told, profile) == {"goal: IELTS", "goal: TOEFL"}
    assert await held_after(named, profile) == {"goal: TOEFL"}
