import pytest

from tests.truth.calls import knowing
from tests.truth.test_both_paths import held_after_a_model


def held_after(before, fact):
    return held_after_a_model(fact.split(": ")[1], fact, knowing(before), judge=lambda *_: 1.0)


@pytest.mark.parametrize(
    ("before", "fact"),
    [
        ("family: not married", "family: married"),
        ("family: is not married", "family: a husband named Tom"),
        ("family: single", "family: is married"),
        ("family: single", "family: has a girlfriend"),
        ("family: engaged", "family: just got married"),
        ("family: married", "family: divorced"),
        ("family: married for ten years", "family: not married"),
        ("family: has no children", "family: has children"),
        ("family: does not have kids", "family: a baby daughter"),
        ("family: an only child", "family: a baby brother"),
        ("pet: has no pets", "pet: a dog"),
    ],
)
def test_a_new_fact_replaces_the_status_that_it_rules_out(before, fact):
    assert held_after(before, fact) == {fact}


@pytest.mark.parametrize(
    ("before", "fact"),
    [
        ("family: single", "family: a sister who is married"),
        ("family: single mother", "family: a boyfriend"),
        ("family: married", "family: parents are divorced"),
        ("family: has no children", "family: a baby brother"),
        ("family: an only child", "family: a sister-in-law"),
        ("work: works as a nurse", "work: works full time"),
    ],
)
def test_a_fact_that_fits_beside_a_status_leaves_it(before, fact):
    assert held_after(before, fact) == {before, fact}
