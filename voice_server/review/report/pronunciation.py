"""How clearly the learner said the sentences that they were asked to repeat."""

from collections.abc import Sequence
from statistics import fmean

from voice_server.lesson import notes
from voice_server.lesson.drill import unclear_words
from voice_server.lesson.pronunciation import sentence_score
from voice_server.lesson.vocabulary import words
from voice_server.review.report.exchanges import Exchange


def pronunciation(paired: Sequence[Exchange]) -> float | None:
    """From 0 to 1. Only scored first tries count: the second comes after a hint."""
    marks = []
    for exchange in paired:
        asked, speech = exchange.prompt.notes, exchange.answer.speech
        sentence = asked.get(notes.REPEAT)
        if not (sentence and speech and exchange.first) or notes.RETRY in asked:
            continue
        expected = words(sentence)
        is_a_try = unclear_words(sentence, exchange.answer) is not None
        if is_a_try and len(speech.word_scores) == len(expected):
            marks.append(sentence_score(expected, speech.word_scores))
    return round(fmean(marks), 2) if marks else None
