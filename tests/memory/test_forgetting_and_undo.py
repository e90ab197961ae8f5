from datetime import date

import pytest

from memory import edits
from memory.observations import TagCount
from memory.profile import Profile
from memory.receipt import Receipt
from memory.scrub import Scrubber
from memory.tags import Tag
from memory.undo import undo
from tests.memory.calls import SECRET, add, after, call, change, day, id_of, reviewed, values

BRUNO, ROCKY, MAX = (f"a dog named {name}" for name in ("Bruno", "Rocky", "Max"))
FIRST = call(
    0,
    add("pet", BRUNO),
    add("pet", MAX),
    add("like", "mangoes"),
    add("topic", "Pets", context="walks with Bruno"),
    add("open_loop", "describing Bruno"),
    add("open_loop", "giving directions", context="lost Bruno in the park"),
)


def by_hand(profile):
    return edits.forget(profile, id_of(profile, BRUNO), at=day(2), secret=SECRET)


def in_a_call(profile):
    return after(call(2, change("forget", "pet", "Bruno")), profile=profile)


@pytest.mark.parametrize("forget", [by_hand, in_a_call])
class TestM7:
    def test_no_trace_is_left_and_the_rest_stays(self, forget):
        profile, (first,) = reviewed(FIRST)
        profile = forget(profile)
        scrubber = Scrubber(profile.ledger.forgotten, ended_at=day(0), secret=SECRET)
        held = f"{profile!r} {scrubber.receipt(first.receipt)!r}"
        assert "bruno" not in f"{held} {scrubber.remembered(first.remembered)}".lower()
        assert scrubber.mentions("I walk Bruno yesterday")
        assert not scrubber.mentions("I eat mango")
        assert (values(profile, "pet"), values(profile, "topic")) == ([MAX], ["Pets"])
        assert values(profile, "open_loop") == ["giving directions"]

    @pytest.mark.parametrize("wording", [BRUNO, "a puppy called Bruno", "Bruno the beagle"])
    def test_a_review_in_flight_cannot_bring_it_back(self, forget, wording):
        late = call(
            1, add("pet", wording), add("topic", "Parks", context="Bruno runs"), add("like", "tea")
        )
        profile, (result,) = reviewed(late, profile=forget(after(FIRST)))
        assert "bruno" not in repr(result).lower()
        assert values(profile, "like") == ["mangoes", "tea"]

    def test_saying_it_again_later_does(self, forget):
        profile = after(call(3, add("pet", BRUNO)), profile=forget(after(FIRST)))
        assert values(profile, "pet") == [BRUNO, MAX]


def test_what_is_said_and_taken_back_in_one_call_is_never_kept():
    _, (result,) = reviewed(call(0, change("forget", "pet", BRUNO), add("pet", BRUNO)))
    assert "bruno" not in repr(result).lower()


def test_a_pets_earlier_name_is_forgotten_with_it():
    profile, results = reviewed(call(0, add("pet", BRUNO)), call(1, add("pet", ROCKY)))
    profile = edits.forget(profile, id_of(profile, ROCKY), at=day(2), secret=SECRET)
    scrubber = Scrubber(profile.ledger.forgotten, ended_at=day(1), secret=SECRET)
    assert [scrubber.receipt(result.receipt).steps for result in results] == [(), ()]


def test_more_forgetting_than_the_ledger_holds_still_stays_forgotten():
    profile, (result,) = reviewed(call(1, *(change("forget", "like", f"x{n}") for n in range(30))))
    late = call(0, *(add("like", f"x{n}") for n in range(30)))
    assert values(after(late, profile=profile), "like") == []
    assert len(result.forgotten) == 30


def test_a_fix_keeps_the_id_and_outlasts_an_older_review():
    profile = after(call(0, add("pet", BRUNO), add("goal", "TOEFL", deadline=date(2027, 5, 1))))
    pet, goal = id_of(profile, BRUNO), id_of(profile, "TOEFL")
    profile = edits.fix(profile, pet, value=ROCKY, at=day(2), secret=SECRET)
    profile = edits.fix(profile, goal, deadline=None, at=day(2), secret=SECRET)
    late = call(1, add("pet", BRUNO), add("goal", "TOEFL iBT", deadline=date(2027, 6, 1)))
    kept = [(i.id, i.value, i.deadline) for i in edits.items(after(late, profile=profile))]
    assert kept == [(goal, "TOEFL", None), (pet, ROCKY, None)]


@pytest.mark.parametrize("value", ["", " ?! ", "x" * 97, "has diabetes"])
def test_a_bad_value_is_refused_on_every_path(value):
    profile = after(FIRST)
    with pytest.raises(edits.BadValue, match=r"^value: "):
        edits.fix(profile, id_of(profile, BRUNO), value=value, at=day(1), secret=SECRET)
    with pytest.raises(edits.BadValue, match=r"^value: "):
        edits.add_goal(profile, value, at=day(1), secret=SECRET)


def test_other_bad_edits_name_their_cause():
    profile = after(FIRST)
    with pytest.raises(edits.UnknownItem):
        edits.forget(profile, "nothing", at=day(1), secret=SECRET)
    with pytest.raises(edits.BadValue, match="only a goal"):
        edits.fix(profile, id_of(profile, MAX), deadline=date.max, at=day(1), secret=SECRET)
    with pytest.raises(edits.BadValue, match="slow, normal, fast"):
        edits.set_preferences(profile, at=day(1), preferred_pace="warp")


def test_a_goal_and_a_preference_can_be_set_by_hand():
    profile, goal = edits.add_goal(Profile(), "IELTS", at=day(1), secret=SECRET)
    profile = edits.set_preferences(profile, at=day(1), preferred_pace="slow")
    profile = after(call(0, add("preferred_pace", "fast")), profile=profile)
    assert (edits.items(profile), goal.session_id) == ([goal], None)
    assert profile.style_signals.preferred_pace == "slow"


def undone(profile, *results):
    for result in results:
        logged = Receipt.model_validate_json(result.receipt.model_dump_json())
        profile = undo(profile, logged, secret=SECRET)
    return profile


def test_undo_restores_all_that_a_call_changed():
    usual = call(0, add("pet", BRUNO), add("open_loop", "small talk"), speaking=3.0)
    odd = call(
        1,
        add("pet", ROCKY),
        add("work", "astronaut"),
        add("emotional_register", "direct"),
        change("resolve", "open_loop", "small talk"),
        speaking=6.0,
        writing=6.0,
        tags={Tag.PLURALS: TagCount(errors=9)},
    )
    profile, (first, second) = reviewed(usual, odd)
    counted = {"session_count": 2, "last_session_at": "2027-03-02T10:00:00Z"}
    assert undone(profile, second).public() == first.profile.public() | counted


def test_undo_leaves_what_later_calls_said():
    first = call(0, add("like", "tea"), add("like", "jam"), add("goal", "IELTS", deadline=date.max))
    profile, results = reviewed(first, call(1, add("like", "tea"), add("goal", "IELTS")))
    profile = undone(profile, results[0])
    assert values(profile, "like") == ["tea"]
    assert [(goal.value, goal.deadline) for goal in profile.goals] == [("IELTS", None)]


def test_undo_does_not_restore_from_an_undone_call_or_from_before_a_forgetting():
    profile, results = reviewed(call(0, add("pet", BRUNO)), call(1, add("pet", ROCKY)))
    assert values(undone(profile, *results), "pet") == []
    profile = after(call(2, change("forget", "pet", BRUNO)), profile=profile)
    assert BRUNO not in values(undone(profile, results[1]), "pet")
