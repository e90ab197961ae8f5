import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.speakers import ADVANCED, BASIC, INTERMEDIATE
from voice_server.lesson.level.bands import Band, indicative_band
from voice_server.lesson.level.estimate import Estimate, estimate_level, spans

WORDS = " ".join(INTERMEDIATE + ADVANCED).replace(".", "").split()
SPANISH = "Me llamo Juan y vivo en Madrid con mi familia, y a veces voy al cine con mi hermana"


def test_basic_intermediate_and_advanced_speech_come_out_as_such():
    assert estimate_level(BASIC).score < 1.8
    assert 2.5 < estimate_level(INTERMEDIATE).score < 3.5
    assert estimate_level(ADVANCED).score > 4.5


def test_more_speech_narrows_the_range():
    short, long = estimate_level(INTERMEDIATE[:3]), estimate_level(INTERMEDIATE + BASIC + ADVANCED)

    assert long.high - long.low < short.high - short.low


def test_capitals_and_the_length_of_turns_hardly_move_the_level():
    as_one = " ".join(INTERMEDIATE).lower()

    assert estimate_level([as_one]).score == pytest.approx(
        estimate_level(INTERMEDIATE).score, abs=0.25
    )


@pytest.mark.parametrize(
    "turns",
    [
        pytest.param([], id="silence"),
        pytest.param(["Yes.", "I like pizza.", "No."], id="too little"),
        pytest.param(INTERMEDIATE[:2] * 20, id="the same sentences again"),
        pytest.param(["I like pizza and " * 100], id="a chant"),
        pytest.param([f"{SPANISH} {n}." for n in range(9)], id="another language"),
    ],
)
def test_there_is_no_level_without_real_english_speech(turns):
    assert estimate_level(turns) is None


def test_words_in_no_order_seldom_get_a_level():
    shuffles = [random.Random(seed).sample(WORDS, len(WORDS)) for seed in range(40)]

    assert sum(estimate_level([" ".join(words)]) is None for words in shuffles) >= 30


@settings(derandomize=True, max_examples=50)
@given(st.integers(1, 50), st.integers(0, 200))
def test_spans_of_one_length_cover_every_word(length, more):
    words = range(length + more)

    assert {len(span) for span in spans(words, length)} == {length}
    assert set().union(*spans(words, length)) == set(words)


@pytest.mark.parametrize(
    ("rehearsal", "band"),
    [
        ("ielts", Band(scale="ielts", low="4.5", high="6.0")),
        ("toefl", Band(scale="toefl", low="3.0", high="4.0")),
        ("interview", Band(scale="cefr", low="B1", high="B2")),
    ],
)
def test_a_band_is_on_the_rehearsals_own_scale(rehearsal, band):
    assert indicative_band(Estimate(3.5, 3.0, 4.0, {}), rehearsal) == band
