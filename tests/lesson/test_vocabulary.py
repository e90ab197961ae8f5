import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from voice_server.lesson.vocabulary import (
    base_form,
    inflections,
    sentence_level,
    sentences,
    word_level,
    words,
)


def test_contractions_and_hyphenated_words_stay_whole():
    assert words("I don’t like T-shirts, José!") == ["i", "don't", "like", "t-shirts", "josé"]


def test_a_title_does_not_end_a_sentence():
    assert sentences("Mr. Li is here. Is he? ... Yes") == ["Mr. Li is here.", "Is he?", "Yes"]


@pytest.mark.parametrize(
    ("word", "base"),
    [
        ("went", "go"),
        ("children", "child"),
        ("studies", "study"),
        ("stopped", "stop"),
        ("Making", "make"),
        ("happiest", "happy"),
        ("travelled", "travel"),
        ("isn't", "be"),
        ("Zorblax", "zorblax"),
    ],
)
def test_a_word_leads_back_to_its_base(word, base):
    assert base_form(word) == base


def test_a_verb_has_all_its_forms():
    assert inflections("begin") == {"begin", "begins", "began", "begun", "beginning"}


def test_an_inflected_word_has_the_level_of_its_base():
    assert [word_level(w) for w in ("dogs", "abandoned", "timid", "zorblax")] == [1, 3, 5, None]


def test_a_text_is_as_hard_as_its_hardest_sentence():
    easy, hard = "Do you like dogs?", "Would you reluctantly concede that such scrutiny is futile?"

    assert sentence_level(easy) < 1.5
    assert sentence_level(f"{easy} {hard}") == sentence_level(hard) > 3.5


def test_a_name_makes_a_sentence_no_harder():
    assert sentence_level("Do you like Zorblax?") == sentence_level("Do you like dogs?")


@settings(derandomize=True, max_examples=100)
@given(st.text())
def test_splitting_into_sentences_loses_no_word(text):
    assert [word for sentence in sentences(text) for word in words(sentence)] == words(text)
    assert 1 <= sentence_level(text) <= 6
