import math

import pytest

from voice_server.engines.embedded import clarity
from voice_server.engines.embedded.word_evidence import Evidence, WordEvidence
from voice_server.lesson.pronunciation import sentence_score, words_to_retry

CLEAR = WordEvidence(surprise=0.05, rarity=6, sounds=4, sounds_missed=0)
GARBLED = WordEvidence(surprise=12, rarity=6, sounds=4, sounds_missed=3)


def scores(*words):
    return clarity.word_scores(Evidence(list(words), 0.5 * len(words)), clarity.fitted_weights())


def test_the_least_clear_word_comes_first_and_only_once():
    words = ["Three", "thin", "cats,", "three."]

    assert words_to_retry(words, [0.3, 0.2, 0.99, 0.1]) == ["three.", "thin"]


def test_each_garbled_word_lowers_the_sentence():
    words = list("abcd")

    marks = [sentence_score(words, scores(*[GARBLED] * n, *[CLEAR] * (4 - n))) for n in range(5)]

    assert marks == sorted(set(marks), reverse=True)
    assert marks[0] > 0.8
    assert marks[-1] < 0.5


@pytest.mark.parametrize("length", [1, 4, 15])
def test_one_garbled_word_is_picked_out_whatever_the_sentences_length(length):
    words = ["think", *["well"] * (length - 1)]

    assert words_to_retry(words, scores(GARBLED, *[CLEAR] * (length - 1))) == ["think"]
    assert words_to_retry(words, scores(*[CLEAR] * length)) == []


def test_a_skipped_word_is_retried_even_in_a_perfect_sentence():
    skipped = WordEvidence(surprise=9, rarity=11, sounds=3, sounds_missed=3)
    perfect = WordEvidence(surprise=0, rarity=11, sounds=4, sounds_missed=0)

    assert words_to_retry(["big", *["well"] * 9], scores(skipped, *[perfect] * 9)) == ["big"]


def test_the_sentence_score_gives_back_what_the_scorer_fitted():
    evidence = Evidence([CLEAR, WordEvidence(3, 6, 4, 1), CLEAR], seconds=2)
    weights = clarity.fitted_weights()
    log_odds = clarity.sentence_features(evidence) @ weights.sentence

    score = sentence_score(list("abc"), clarity.word_scores(evidence, weights))

    assert score == pytest.approx(1 / (1 + math.exp(-log_odds)), abs=0.005)


def test_silence_and_an_empty_sentence_score_nothing():
    assert sentence_score(["hello"], [0.0]) == sentence_score([], []) == 0


def test_a_missing_score_is_an_error():
    with pytest.raises(ValueError, match="each of 2 words, got 1"):
        sentence_score(["good", "day"], [0.5])
