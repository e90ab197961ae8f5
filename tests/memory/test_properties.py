import json
from contextlib import suppress
from datetime import date
from typing import get_args

from hypothesis import given, settings
from hypothesis import strategies as st

from memory import edits
from memory.diff import Change, Kind, Op
from memory.observations import TagCount
from memory.profile import Profile
from memory.slice import render_slice
from memory.tags import Tag
from memory.undo import undo
from tests.memory.calls import SECRET, after, call, day, reviewed

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)
FACTS = {
    "goal": ["TOEFL", "TOEFL exam", "job interview", "a trip to Rome"],
    "like": ["mango", "mangoes", "書道", "green tea"],
    "interest": ["chess", "playing chess", "jazz"],
    "family": ["a sister named Ana", "a brother"],
    "open_loop": ["negotiating salary", "small talk"],
    "wants_correction": ["immediate", "summary-only"],
}
RIVALS = {
    "work": ["cashier", "baker", "works as a teacher"],
    "pet": ["a dog", "a dog named Bruno", "a dog named Rocky", "a cat named Miso"],
}
deadlines = st.none() | st.dates(date(2027, 1, 1), date(2028, 1, 1))


def change_of(kind, wordings, ops):
    return st.builds(
        Change,
        op=st.sampled_from(ops),
        kind=st.just(kind),
        value=st.sampled_from(wordings),
        deadline=deadlines,
    )


ordinary_changes = st.one_of(
    *(change_of(*pair, ["add", "reinforce", "resolve", "forget"]) for pair in FACTS.items()),
    *(change_of(*pair, ["add", "reinforce", "correct"]) for pair in RIVALS.items()),
)
observations = st.fixed_dictionaries(
    {
        "speaking": st.none() | st.floats(),
        "learner_words": st.integers(-5, 10**7),
        "tags": st.dictionaries(st.sampled_from(Tag), st.builds(TagCount), max_size=3),
    }
)
texts = st.text(max_size=40) | st.text('😀ж書"\\ ab', min_size=20, max_size=60)
wild_changes = st.builds(
    Change,
    op=st.sampled_from(get_args(Op)),
    kind=st.sampled_from(get_args(Kind)),
    value=texts,
    replaces=st.none() | texts,
    context=st.none() | texts,
    deadline=st.none() | st.dates(),
    confidence=st.floats(),
)


@st.composite
def histories(draw):
    one_call = st.lists(ordinary_changes, max_size=5, unique_by=lambda change: change.kind)
    calls = draw(st.lists(one_call, min_size=2, max_size=5))
    return [call(n, *changes, speaking=draw(st.floats(1, 6))) for n, changes in enumerate(calls)]


def facts(profile):
    """Which of two wordings is shown may depend on one that has been removed since."""
    alike = {"TOEFL exam": "TOEFL", "mangoes": "mango", "playing chess": "chess"}
    listed = sorted((item.kind, alike.get(item.value, item.value)) for item in edits.items(profile))
    return listed, profile.level, profile.style_signals, profile.last_session_at


@quick
@given(histories())
def test_merging_a_diff_again_changes_nothing(calls):
    profile = after(*calls)
    assert after(*calls, profile=profile) == profile


@quick
@given(histories(), st.data())
def test_below_the_caps_any_order_of_reviews_gives_the_same_facts(calls, data):
    assert facts(after(*data.draw(st.permutations(calls)))) == facts(after(*calls))


@quick
@given(histories())
def test_undoing_the_last_call_restores_the_items_before_it(calls):
    kept = [change for change in calls[-1].changes if change.op != "forget"]
    profile, results = reviewed(*calls[:-1], call(9, *kept))
    restored = undo(profile, results[-1].receipt, secret=SECRET)
    assert edits.items(restored) == edits.items(results[-2].profile)


@settings(quick, max_examples=30)
@given(st.data())
def test_no_sequence_of_diffs_edits_and_undos_breaks_a_bound(data):
    profile, receipts = Profile(), []
    for number in data.draw(st.lists(st.integers(0, 50), max_size=6)):
        changes = data.draw(st.lists(wild_changes | ordinary_changes, max_size=12))
        diff = call(number, *changes, **data.draw(observations))
        profile, (result,) = reviewed(diff, profile=profile)
        receipts.append(result.receipt)
        ids = [item.id for item in edits.items(profile)]
        assert len(ids) == len(set(ids))
        item, when = data.draw(st.sampled_from([*ids, "unknown"])), day(number)
        with suppress(edits.BadValue, edits.UnknownItem):
            match data.draw(st.sampled_from(["fix", "forget", "goal", "undo"])):
                case "fix":
                    profile = edits.fix(
                        profile, item, value=data.draw(texts), at=when, secret=SECRET
                    )
                case "forget":
                    profile = edits.forget(profile, item, at=when, secret=SECRET)
                case "goal":
                    profile, _ = edits.add_goal(profile, data.draw(texts), at=when, secret=SECRET)
                case "undo":
                    profile = undo(profile, data.draw(st.sampled_from(receipts)), secret=SECRET)
        stored = json.dumps(profile.model_dump(mode="json"), allow_nan=False)
        assert len(stored) < 16_000
        assert Profile.model_validate_json(stored) == profile
        assert len(render_slice(profile, when).encode()) < 1200


def test_the_longest_values_in_every_list_stay_within_the_size_limit():
    profile = Profile()
    for number in range(12):
        changes = [
            Change(op=op, kind=kind, value=chr(0x1F600 + number + shift) * 24, context="ж" * 40)
            for kind in get_args(Kind)
            for op, shift in (("add", 0), ("add", 20), ("resolve", 40), ("forget", 60))
        ]
        profile = after(call(number, *changes, speaking=3.0), profile=profile)
        assert len(json.dumps(profile.model_dump(mode="json"))) < 16_000
    assert profile.goals
    assert profile.level.speaking == "B1"
