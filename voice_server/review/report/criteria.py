"""The five criteria of a report, each with the counts behind it, and the strengths they show."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from memory.tags import Tag
from voice_server.lesson.level.estimate import Estimate
from voice_server.lesson.level.signals import LINKERS
from voice_server.lesson.requests import find_request
from voice_server.lesson.vocabulary import base_form, sentences, word_level, words
from voice_server.review.report.errors import Tally
from voice_server.review.report.exchanges import Exchange
from voice_server.review.report.listening import Listening
from voice_server.review.report.schema import Criterion, Report

_FEWEST_TIMED_SECONDS = 20
_SHORTEST_TIMED_TURN = 4  # Words. A bare "Yes" has no pace.
_LONG_PAUSE_S = 1.0
_FEWEST_TURNS = 3
# Set by judgement: no recordings of free speech with levels were at hand to fit them to.
_WORDS_PER_MINUTE = (45, 70, 95, 120, 145)
_LEVEL_AT_THAT_PACE = (1, 2, 3, 4, 5)
_MOST_STRENGTHS = 3


def _aspect(estimate: Estimate | None, name: str) -> float | None:
    return estimate.aspects[name] if estimate else None


def _said(own: Sequence[Exchange]) -> list[str]:
    return [word for exchange in own for word in words(exchange.answer.text)]


def range_of(own: Sequence[Exchange], estimate: Estimate | None) -> Criterion:
    levels = [word_level(base) or 0 for base in set(map(base_form, set(_said(own))))]
    return Criterion.at(
        _aspect(estimate, "range"),
        different_words=len(levels),
        a2_words=levels.count(2),
        b1_words=levels.count(3),
        words_above_b1=sum(level > 3 for level in levels),
    )


def accuracy(counted: Tally, estimate: Estimate | None) -> Criterion:
    return Criterion.at(
        _aspect(estimate, "accuracy"),
        words_checked=counted.words,
        errors=counted.errors.total(),
        errors_per_100_words=counted.per_100_words(counted.errors.total()),
        correct_uses=counted.correct.total(),
    )


def fluency(own: Sequence[Exchange]) -> Criterion:
    timed = [
        (count, speech)
        for exchange in own
        if (speech := exchange.answer.speech)
        and (count := len(words(exchange.answer.text))) >= _SHORTEST_TIMED_TURN
    ]
    seconds = sum(speech.seconds for _, speech in timed)
    if seconds < _FEWEST_TIMED_SECONDS:
        return Criterion()
    spoken = sum(count for count, _ in timed)
    pauses = [pause for _, speech in timed for pause in speech.pauses]
    pace = 60 * spoken / seconds
    return Criterion.at(
        float(np.interp(pace, _WORDS_PER_MINUTE, _LEVEL_AT_THAT_PACE)),
        seconds=round(seconds),
        words_per_minute=round(pace),
        pauses=len(pauses),
        long_pauses=sum(pause >= _LONG_PAUSE_S for pause in pauses),
        words_between_pauses=round(spoken / (len(pauses) + len(timed)), 1),
    )


def interaction(own: Sequence[Exchange], heard: Listening, estimate: Estimate | None) -> Criterion:
    if not own:
        return Criterion()
    texts = [exchange.answer.text for exchange in own]
    questions = (s for text in texts for s in sentences(text) if s.endswith("?") and " " in s)
    return Criterion.at(
        _aspect(estimate, "interaction") if len(own) >= _FEWEST_TURNS else None,
        turns=len(own),
        words_per_turn=round(fmean(len(words(text)) for text in texts), 1),
        questions_asked=sum(find_request(question) is None for question in questions),
        questions_heard=heard.questions,
        questions_followed=len(heard.followed),
        requests_to_repeat=heard.asked_again,
    )


def coherence(own: Sequence[Exchange], estimate: Estimate | None) -> Criterion:
    linkers = [word for word in _said(own) if word in LINKERS]
    return Criterion.at(
        _aspect(estimate, "coherence"),
        linking_words=len(linkers),
        different_linking_words=len(set(linkers)),
        reasons_given=linkers.count("because"),
    )


def strengths(report: Report, counted: Tally) -> tuple[str, ...]:
    if report.level.score is None:
        return ()
    criteria = (report.range, report.fluency, report.interaction, report.coherence)
    counts = {name: count for criterion in criteria for name, count in criterion.counts.items()}
    past_right, past_wrong = counted.correct[Tag.PAST_TENSE], counted.errors[Tag.PAST_TENSE]
    shown = {
        "asks follow-up questions": counts["questions_asked"] >= 2,
        "gives reasons": counts["reasons_given"] >= 2,
        "gives full answers": counts["words_per_turn"] >= 15,
        "talks about the past accurately": past_right >= 5 and not past_wrong,
        "links ideas in varied ways": counts["different_linking_words"] >= 8,
        "uses a wide vocabulary": counts["words_above_b1"] >= max(5, report.words / 50),
        "speaks at a natural pace": counts.get("words_per_minute", 0) >= 120,
    }
    return tuple(name for name, holds in shown.items() if holds)[:_MOST_STRENGTHS]
