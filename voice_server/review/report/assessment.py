"""Assess a finished call in code alone: the same turns always give the same report."""

from collections.abc import Iterable, Sequence

from memory.observations import Observations
from memory.tags import Tag
from memory.transcript import Turn
from voice_server.lesson.level.bands import indicative_band
from voice_server.lesson.level.estimate import Estimate, estimate_level
from voice_server.lesson.vocabulary import words
from voice_server.review.report import criteria
from voice_server.review.report.errors import choose_corrections, tally
from voice_server.review.report.exchanges import Exchange, exchanges
from voice_server.review.report.listening import listening
from voice_server.review.report.pronunciation import pronunciation
from voice_server.review.report.schema import (
    Correction,
    ErrorCount,
    Level,
    Report,
    Skills,
)
from voice_server.review.report.weaknesses import tag_counts, top_weaknesses


def assess(
    turns: Sequence[Turn], *, weaknesses: Sequence[Tag] = (), rehearsal: str | None = None
) -> tuple[Report, Observations]:
    """`weaknesses` come first among the corrections; `rehearsal` names the scale for a band."""
    paired = exchanges(turns)
    own = [exchange for exchange in paired if not exchange.repeats_the_tutor]
    overall = _level(own)
    typed = [exchange for exchange in own if exchange.typed]
    speaking = Level.of(_level(e for e in own if not e.typed) if typed else overall)
    counted, heard = tally(own), listening(paired)
    learner_words = sum(len(words(exchange.answer.text)) for exchange in paired)
    all_words = sum(len(words(turn.text)) for turn in turns if not turn.private)
    seconds = sum(e.answer.speech.seconds for e in paired if e.answer.speech)

    report = Report(
        level=Level.of(overall),
        skills=Skills(
            speaking=speaking,
            listening=Level.at(heard.score(speaking.score)),
            writing=Level.of(_level(typed)),
        ),
        band=indicative_band(overall, rehearsal) if overall and rehearsal else None,
        range=criteria.range_of(own, overall),
        accuracy=criteria.accuracy(counted, overall if counted.words else None),
        fluency=criteria.fluency(own),
        interaction=criteria.interaction(own, heard, overall),
        coherence=criteria.coherence(own, overall),
        pronunciation=pronunciation(paired),
        errors=tuple(
            ErrorCount(tag=tag, count=count, per_100_words=counted.per_100_words(count))
            for tag, count in counted.errors.most_common()
        ),
        corrections=tuple(
            Correction(said=shown.error.said, better=shown.error.better, tag=shown.error.tag)
            for shown in choose_corrections(counted, weaknesses)
        ),
        weaknesses=top_weaknesses(counted),
        words=learner_words,
        talk_share=round(learner_words / all_words, 2) if all_words else None,
        minutes_spoken=round(seconds / 60, 2),
    )
    strengths = criteria.strengths(report, counted)
    observations = Observations(
        learner_words=counted.words,
        speaking=report.skills.speaking.score,
        listening=report.skills.listening.score,
        writing=report.skills.writing.score,
        tags=tag_counts(counted),
        strengths=strengths,
    )
    return report.model_copy(update={"strengths": strengths}), observations


def _level(own: Iterable[Exchange]) -> Estimate | None:
    return estimate_level([exchange.answer.text for exchange in own])
