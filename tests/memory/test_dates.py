from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.dates import find_expression, resolve_deadline
from memory.diff import Diff
from memory.opener import opener_lines
from tests.memory.calls import add, after

WEDNESDAY = datetime(2027, 1, 6, 10, tzinfo=UTC)
quick = settings(max_examples=200, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("in May", "2027-05-31"),
        ("in January", "2027-01-31"),
        ("before May", "2027-04-30"),
        ("before early May", "2027-04-30"),
        ("on Friday", "2027-01-08"),
        ("next Thursday morning", "2027-01-14"),
        ("a week on Friday", "2027-01-15"),
        ("tomorrow at 3 pm", "2027-01-07"),
        ("end of next month", "2027-02-28"),
        ("in next month", "2027-02-28"),
        ("after two week", "2027-01-20"),
        ("next next week", "2027-01-24"),
        ("3 days later", "2027-01-09"),
        ("on twenty-first of May", "2027-05-21"),
        ("May twenty twenty eight", "2028-05-31"),
        ("next year in March", "2028-03-31"),
        ("on the 5th", "2027-02-05"),
        ("February 29", "2028-02-29"),
        ("the first half of next year", "2028-06-30"),
        ("the last Friday of March", "2027-03-26"),
        ("two weeks before Easter", "2027-03-14"),
        ("the weekend of Easter Monday", "2027-03-28"),
        ("2027-05-31", "2027-05-31"),
    ],
)
def test_a_date_is_resolved_to_its_last_day(words, expected):
    assert resolve_deadline(words, said_at=WEDNESDAY) == date.fromisoformat(expected)


@pytest.mark.parametrize(
    "words",
    [
        *("", "soon", "in a few months", "last Friday", "two weeks ago", "in 2020", "in 99 years"),
        *("February 30", "Monday 15 January", "after next week", "May or June", "4/5"),
        *("the Friday before my birthday", "sports day of next year", "every Friday"),
    ],
)
def test_a_past_or_unclear_date_gives_no_deadline(words):
    assert resolve_deadline(words, said_at=WEDNESDAY) is None


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        ("I will take IELTS in may i think", "in may"),
        ("Today I want to practise for my interview on Friday.", "on Friday"),
        ("Yesterday I heard my TOEFL is next Thursday", "next Thursday"),
        ("It is not on Monday, it is on Friday", "on Friday"),
        ("I need 7 in June", "in June"),
        ("I am going to London next month for a conference", "next month"),
        ("I go there in May for two weeks", "in May"),
        ("I fly in May for the first time", "in May"),
        ("It is next month on the second floor", "next month"),
        ("In June 3 friends visit me", "In June"),
        ("Next month one of my exams starts", "Next month"),
        ("I have an exam in May and a party too", "in May"),
        ("My interview is on Friday at 10", "on Friday"),
        ("I take level 2 next month", "next month"),
        ("I have a March exam in a big hall on March 3", "on March 3"),
        ("It is on June the second probably", "on June the second"),
        ("I start next month", "next month"),
        ("On May 5 I have a test", "On May 5"),
        ("It is next month on the 5th", "next month on the 5th"),
        ("My test is in a week and a day", "in a week and a day"),
        ("I may go. May I ask something?", None),
        ("My sister April sat in the sun on the second floor", None),
        ("I play tennis on Fridays, and have done for 3 years", None),
        ("My exam is in May and my trip is in June", None),
    ],
)
def test_the_date_words_of_a_sentence_are_found(sentence, words):
    assert find_expression(sentence) == words


def test_seasons_follow_the_learners_hemisphere():
    zones = ("Europe/Rome", "Australia/Sydney")
    ends = [resolve_deadline("this summer", said_at=WEDNESDAY, timezone=zone) for zone in zones]
    assert ends == [date(2027, 8, 31), date(2027, 2, 28)]


def test_m6_tomorrow_is_counted_from_the_call_in_the_learners_zone():
    hung_up = datetime(2027, 3, 10, 4, 30, tzinfo=UTC)
    deadline = resolve_deadline("tomorrow", said_at=hung_up, timezone="America/Lima")
    changes = [add("goal", "interview", deadline=deadline)]
    profile = after(Diff(session_id="a", at=hung_up, changes=changes))
    goal = opener_lines(profile, datetime(2027, 3, 15, tzinfo=ZoneInfo("America/Lima"))).goal
    assert (deadline, goal.past, goal.when) == (date(2027, 3, 10), True, "on Wednesday")


@quick
@given(st.dates(date(2027, 1, 6), date(2036, 1, 1)), st.sampled_from(["%B %d %Y", "%A %d %b, %Y"]))
def test_any_full_date_is_read_back(day, layout):
    assert resolve_deadline(f"It is on {day:{layout}}.", said_at=WEDNESDAY) == day


VOCABULARY = (
    "the of in by next last this end mid after before from week month year day half quarter 0 2 31 "
    "999 2028 twenty first 0th fifth friday may february easter winter weekend ago later tomorrow"
)


@quick
@given(st.lists(st.sampled_from(VOCABULARY.split()), max_size=8).map(" ".join) | st.text())
def test_any_words_give_a_day_ahead_or_nothing(words):
    deadline = resolve_deadline(words, said_at=WEDNESDAY)
    assert deadline is None or deadline >= WEDNESDAY.date()
    assert (find_expression(words) or "") in words
