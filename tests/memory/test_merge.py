from datetime import date
from itertools import permutations

import pytest
from pydantic import ValidationError

from memory.observations import PauseHabits, TagCount, WordCard
from memory.profile import Profile
from memory.slice import render_slice
from memory.tags import Tag
from tests.memory.calls import add, after, call, change, day, id_of, reviewed, values

BRUNO, ROCKY, MAX = (f"a dog named {name}" for name in ("Bruno", "Rocky", "Max"))


def in_every_order(kind, *diffs):
    outcomes = {tuple(values(after(*order), kind)) for order in permutations(diffs)}
    assert len(outcomes) == 1, outcomes
    return list(outcomes.pop())


def test_m4_there_is_one_current_job_whichever_review_finishes_last():
    monday, friday = call(0, add("work", "works as a cashier")), call(4, add("work", "a baker"))
    assert in_every_order("work", monday, friday) == ["a baker"]


def test_a_job_that_was_left_does_not_bring_back_the_one_before():
    calls = call(0, add("work", "cashier")), call(1, add("work", "baker"))
    assert in_every_order("work", *calls, call(2, change("resolve", "work", "baker"))) == []


def test_a_role_and_a_workplace_said_together_both_stand():
    first = call(0, add("work", "a nurse"), add("work", "works at a clinic"))
    assert len(in_every_order("work", first, call(1, add("work", "works as a nurse")))) == 2


def test_one_chatty_call_leaves_the_likes_that_keep_coming_up():
    earlier = call(0, add("like", "jazz"), add("like", "tea")), call(1, add("like", "jazz"))
    chatty = call(2, *(add("like", f"fruit{number}") for number in range(12)))

    likes = values(after(*earlier, chatty), "like")

    assert (len(likes), "jazz" in likes, "tea" in likes) == (8, True, False)


def test_duties_never_push_out_the_job():
    duties = [call(n, add("work", f"fixes thing{n}", another=True)) for n in range(1, 5)]
    assert "mechanic" in values(after(call(0, add("work", "mechanic")), *duties), "work")


def test_a_side_job_leaves_the_main_one_but_goes_with_a_new_one():
    calls = call(0, add("work", "teacher")), call(1, add("work", "driver", another=True))
    assert in_every_order("work", *calls) == ["driver", "teacher"]
    assert in_every_order("work", *calls, call(2, add("work", "baker"))) == ["baker"]


@pytest.mark.parametrize(
    "rename",
    [
        add("pet", ROCKY),
        change("correct", "pet", ROCKY),
        change("correct", "pet", ROCKY, replaces=BRUNO),
        change("correct", "pet", ROCKY, replaces="Bruno"),
    ],
)
def test_a_renamed_pet_is_one_pet_with_one_id(rename):
    calls = call(0, add("pet", BRUNO)), call(1, rename)
    profile, (first, second) = reviewed(*calls)
    assert in_every_order("pet", *calls, call(2, add("pet", "a dog"))) == [ROCKY]
    assert id_of(profile, ROCKY) == id_of(first.profile, BRUNO)
    assert [(c.op, c.value, c.replaces) for c in second.remembered] == [("correct", ROCKY, BRUNO)]


def test_a_call_that_names_the_old_and_the_new_keeps_the_new():
    rename = change("correct", "pet", ROCKY, replaces=BRUNO)
    both = call(1, rename, change("reinforce", "pet", BRUNO), add("pet", ROCKY))
    assert in_every_order("pet", call(0, add("pet", BRUNO)), both) == [ROCKY]


@pytest.mark.parametrize(
    "calls",
    [
        [call(0, add("pet", BRUNO), add("pet", MAX)), call(1, add("pet", BRUNO))],
        [call(0, add("pet", BRUNO)), call(1, add("pet", MAX, another=True))],
        [call(0, add("pet", BRUNO)), call(1, add("pet", "a cat named Bruno"))],
    ],
)
def test_two_different_pets_are_two(calls):
    assert len(in_every_order("pet", *calls)) == 2


@pytest.mark.parametrize(
    ("kind", "one", "other", "kept"),
    [
        ("pet", "a dog", BRUNO, BRUNO),
        ("pet", "a puppy called Bruno", "dog Bruno", "a puppy called Bruno"),
        ("goal", "TOEFL", "TOEFL exam", "TOEFL exam"),
        ("goal", "job interview", "interview at a bank", "interview at a bank"),
        ("goal", "IELTS 6.5", "IELTS 7", "IELTS 7"),
        ("like", "mango", "mangoes", "mangoes"),
        ("like", "strawberry", "Strawberries", "Strawberries"),
        ("interest", "playing chess", "chess", "playing chess"),
        ("family", "two sisters", "three sisters", "three sisters"),
        ("school", "in fifth grade", "in grade 6", "in grade 6"),
    ],
)
def test_two_wordings_of_one_fact_are_one_item(kind, one, other, kept):
    assert in_every_order(kind, call(0, add(kind, one)), call(1, add(kind, other))) == [kept]


@pytest.mark.parametrize(
    ("kind", "one", "other"),
    [
        ("interest", "tennis", "table tennis"),
        ("interest", "C++", "C#"),
        ("like", "किताब", "कुतुब"),
        ("family", "a sister named Ana", "a sister named Eva"),
        ("family", "mother is a teacher", "father is a teacher"),
    ],
)
def test_different_facts_stay_apart(kind, one, other):
    assert len(in_every_order(kind, call(0, add(kind, one)), call(1, add(kind, other)))) == 2


def test_m5_two_calls_at_once_and_one_of_them_queued_twice():
    one = call(0, add("interest", "chess"), add("goal", "TOEFL"))
    other = call(0.01, add("interest", "Chess"), add("goal", "a trip to Rome"))
    for order in permutations([one, other, one]):
        profile = after(*order)
        assert len(profile.interests) == 1
        assert values(profile, "goal") == ["TOEFL", "a trip to Rome"]
        assert (profile.session_count, profile.last_session_at) == (2, day(0.01))


def test_the_latest_deadline_stands_and_a_bare_mention_keeps_it():
    may, june = date(2027, 5, 31), date(2027, 6, 30)
    calls = [call(n, add("goal", "TOEFL", deadline=d)) for n, d in enumerate((may, june, None))]
    assert {after(*order).goals[0].deadline for order in permutations(calls)} == {june}


def test_the_latest_preference_stands_and_an_invalid_one_is_ignored():
    slow, fast = call(0, add("preferred_pace", "slow")), call(1, add("preferred_pace", "fast"))
    style = after(fast, slow, call(2, add("preferred_pace", "warp"), more_time=True)).style_signals
    assert (style.preferred_pace, style.more_time) == ("fast", True)


def test_m9_non_latin_text_reaches_the_prompt_intact():
    tastes = ("書道", "шахматы", "caf\u00e9", "cafe\u0301")
    profile = after(call(0, add("pet", "a cat named 하윤"), *(add("interest", t) for t in tastes)))
    assert values(profile, "interest") == ["café", "шахматы", "書道"]
    prompt = render_slice(Profile.model_validate_json(profile.model_dump_json()), day(1))
    assert all(text in prompt for text in ("하윤", "書道", "шахматы", "café"))


def test_m9_a_long_summary_is_cut_between_words():
    summary = after(call(0, add("topic", "Art", context="書道👩‍🎨 " * 40))).recent_topics[0].summary
    assert set(summary.split()) == {"書道👩‍🎨"}


def test_m10_trivia_and_oversized_values_push_out_nothing_that_matters():
    profile = after(call(0, add("goal", "TOEFL"), add("pet", BRUNO), speaking=3.0))
    for n in range(1, 60):
        hobbies = (add("interest", f"hobby{n}x{k}") for k in range(5))
        profile = after(call(n, *hobbies, add("like", "long " * 4000)), profile=profile)
    assert (profile.level.speaking, values(profile, "goal")) == ("B1", ["TOEFL"])
    assert (values(profile, "pet"), values(profile, "like")) == ([BRUNO], [])
    assert len(profile.interests) == 8


@pytest.mark.parametrize("spoil", [{"value": "x" * 97}, {"value": "one\ntwo"}, {"id": "x" * 99}])
def test_m10_a_profile_from_outside_is_held_to_the_same_bounds(spoil):
    stored = after(call(0, add("interest", "chess"))).model_dump(mode="json")
    (chess,) = stored["interests"]
    for interests in ([chess | spoil], [chess] * 9):
        with pytest.raises(ValidationError, match="interests"):
            Profile.model_validate(stored | {"interests": interests})


def test_the_public_view_has_the_contracts_shape_and_no_ledger():
    shown = after(call(0, add("topic", "Travel", context="trains"), add("goal", "TOEFL"))).public()
    assert "ledger" not in shown
    topic = {"value": "Travel", "at": "2027-03-01T10:00:00Z", "summary": "trains"}
    assert topic.items() <= shown["recent_topics"][0].items()
    assert {"deadline": None, "confidence": 0.9}.items() <= shown["goals"][0].items()


@pytest.mark.parametrize("usual_calls", [1, 2, 10])
@pytest.mark.parametrize("odd", [1.0, 6.0])
def test_one_odd_call_cannot_swing_the_level(usual_calls, odd):
    level = after(
        *(call(n, speaking=3.0) for n in range(usual_calls)), call(20, speaking=odd)
    ).level
    assert (level.speaking, level.writing) == ("B1", None)
    assert abs(level.score - 3) <= 0.25


def test_the_level_follows_lasting_progress():
    scores = [3.0] * 7 + [4.0] * 4
    assert after(*(call(n, speaking=s) for n, s in enumerate(scores))).level.speaking == "B2"


def tagged(number, **count):
    return call(number, learner_words=200, tags={Tag.ARTICLES: TagCount(**count)})


def test_a_weakness_opens_at_the_second_error_and_closes_after_two_clean_calls():
    calls = [tagged(0, errors=1), tagged(1, errors=1), tagged(2, correct=3), tagged(3, correct=1)]
    history = [values(result.profile, "weakness") for result in reviewed(*calls)[1]]
    assert history == [[], ["articles"], ["articles"], []]


def test_avoiding_a_form_or_slipping_again_keeps_a_weakness_open():
    quiet = [call(n, learner_words=200) for n in range(4, 14)]
    calls = tagged(0, errors=2), tagged(1, correct=1), tagged(2, errors=1), tagged(3, correct=1)
    assert values(after(*calls, *quiet), "weakness") == ["articles"]


def test_weaknesses_are_ranked_by_rate_and_capped():
    tags = {tag: TagCount(errors=n + 2) for n, tag in enumerate(list(Tag)[:13])}
    weaknesses = after(
        call(0, add("weakness", "laziness"), learner_words=200, tags=tags)
    ).weaknesses
    assert [weakness.rate for weakness in weaknesses] == [7.0, 6.5, 6.0, 5.5, 5.0]


def test_likely_errors_rank_a_weakness_but_only_seen_ones_open_it():
    tags = {
        Tag.ARTICLES: TagCount(errors=2, likely=8),
        Tag.PLURALS: TagCount(errors=3),
        Tag.PREPOSITIONS: TagCount(errors=1, likely=9),
    }
    weaknesses = after(call(0, learner_words=200, tags=tags)).weaknesses
    assert [(weak.value, weak.rate) for weak in weaknesses] == [("articles", 4), ("plurals", 1.5)]


def test_a_forgotten_weakness_leaves_no_likely_count():
    forget = call(1, change("forget", "weakness", "articles"))
    assert "articles" not in after(tagged(0, errors=2, likely=8), forget).model_dump_json()


def test_the_latest_word_card_is_stored_as_given():
    old, new = (
        WordCard(word="eager", stability=n + 0.1, difficulty=5, reviewed_at=day(n), due=day(n + 3))
        for n in (0, 4)
    )
    assert after(call(4, words=[new]), call(0, words=[old])).word_cards() == [new]


def test_pause_habits_are_weighted_by_their_turns():
    many, few = PauseHabits(turns=30, longest_pause_s=1), PauseHabits(turns=10, longest_pause_s=3)
    assert after(call(0, pauses=many), call(1, pauses=few)).pauses.longest_pause_s == 1.5
