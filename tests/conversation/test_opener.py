from datetime import date, timedelta

import pytest

from memory.profile import Profile
from tests.conversation.classroom import LAST_CALL, NOW, Call, entry, returning
from voice_server.conversation.briefing import Briefing
from voice_server.lesson.vocabulary import sentences

EXAM = entry("TOEFL", deadline=date(2027, 3, 5))
LOOP = entry("sound less stiff in my standups")
TONES = ("direct", "warm", "playful")


async def opener(profile, **options):
    call = Call(profile, **{"topic": None, **options})
    text = await call.open()
    assert call.model.requests == []
    return text


async def test_a_first_call_introduces_the_persona_and_claims_no_earlier_one():
    adult, child = await opener(Profile()), await opener(Profile(), minor=True)

    assert "I'm Eli" in adult and "I'm Zoe" in child
    assert not {"last", "back", "again"} & set(adult.lower().split())


@pytest.mark.parametrize("tone", TONES)
async def test_one_sentence_offers_the_open_loop_or_the_coming_exam(tone):
    profile = returning(goals=[EXAM], open_loops=[LOOP], style={"emotional_register": tone})

    text = await opener(profile)

    assert "last time you wanted to sound less stiff in your standups" in text
    assert "your TOEFL on Friday?" in text
    assert len(sentences(text)) == 1


@pytest.mark.parametrize(("days_passed_over", "is_offered"), [(3, True), (10, False)])
async def test_a_loop_that_is_passed_over_leaves_the_opener(days_passed_over, is_offered):
    loop = entry("phone calls", LAST_CALL - timedelta(days=days_passed_over))

    assert ("phone calls" in await opener(returning(open_loops=[loop]))) == is_offered


async def test_wording_changes_with_the_tone_and_from_call_to_call():
    profiles = [
        returning(goals=[EXAM], session_count=calls, style={"emotional_register": tone})
        for tone in TONES
        for calls in (6, 7)
    ]

    assert len({await opener(profile) for profile in profiles}) == len(profiles)


async def test_a_loop_from_an_older_call_is_not_said_to_be_from_last_time():
    older = entry("negotiating salary", at=LAST_CALL - timedelta(days=5))

    text = await opener(returning(open_loops=[older]))

    assert "you wanted to come back to negotiating salary" in text and "last time" not in text


async def test_a_pending_review_leaves_out_last_time_but_not_the_exam():
    call = Call(returning(goals=[EXAM], open_loops=[LOOP]), topic=None, review_pending=True)

    text = await call.open()

    assert "TOEFL" in text and "standups" not in text + call.briefing.title


async def test_a_passed_goal_is_asked_about_in_one_call_only():
    later = NOW + timedelta(days=5)
    first = await opener(returning(goals=[EXAM]), now=later)
    second = await opener(returning(goals=[EXAM], last_session_at=later), now=later)

    assert "your TOEFL was" in first and first.endswith("how did it go?")
    assert "TOEFL" not in second


@pytest.mark.parametrize(
    ("goal", "said"),
    [
        ("pass the IELTS exam", "your IELTS exam is"),
        ("a job interview", "your job interview is"),
        ("study abroad", "is to study abroad on Friday"),
        ("English for work", "is English for work on Friday"),
    ],
)
async def test_a_goal_is_worked_into_the_sentence(goal, said):
    assert said in await opener(returning(goals=[entry(goal, deadline=date(2027, 3, 5))]))


async def test_a_far_off_goal_does_not_open_every_call():
    far_off = entry("TOEFL", LAST_CALL - timedelta(days=9), deadline=date(2027, 12, 31))

    openers = [await opener(returning(goals=[far_off], session_count=n)) for n in (6, 7, 8)]

    assert ["TOEFL" in text for text in openers] == [True, True, False]
    assert "December" in openers[0]


async def test_an_exam_is_named_only_before_its_own_rehearsal():
    profile = returning(goals=[EXAM])

    assert "your TOEFL" in await opener(profile, topic="rehearsal-toefl")
    assert "TOEFL" not in await opener(profile, topic="rehearsal-ielts")


async def test_a_rehearsal_is_never_started_unasked():
    assert Call(returning(goals=[EXAM]), topic=None).briefing.plan.rehearsal is None


async def test_free_text_becomes_the_topic_and_a_stale_card_does_not():
    assert "beekeeping" in await opener(returning(), topic="beekeeping")
    assert "loop-" not in await opener(returning(), topic="loop-12345678")


async def test_a_child_cannot_pick_an_adult_card():
    assert Call(topic="rehearsal-ielts", minor=True).briefing.plan.rehearsal is None


def test_every_topic_gives_a_small_briefing_that_survives_json():
    for card, topic in Call().tutor.topics.items():
        briefing = Call(topic=card, minor=topic.audience == "child", name="하윤 " * 99).briefing
        stored = briefing.model_dump_json()

        assert briefing.card == card
        assert Briefing.model_validate_json(stored) == briefing and len(stored) < 8000
