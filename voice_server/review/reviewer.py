"""Works out one call's diff and report. It changes nothing."""

import asyncio
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial

from memory import onboarding
from memory.diff import Change, Diff
from memory.entries import OpenLoop
from memory.observations import Observations
from memory.tags import Tag
from memory.topics import LOOP_PREFIX, Pool, Topic, find_card, practised, title_of
from memory.transcript import Turn
from memory.verification.sensitive import is_sensitive
from voice_server.lesson.departure import stay_on
from voice_server.lesson.observed import Observed, observe
from voice_server.lesson.pauses import pause_habits
from voice_server.review.extraction import Extractor
from voice_server.review.report.assessment import assess
from voice_server.review.report.schema import Report
from voice_server.store.learners import Learner
from voice_server.store.reviews import Job


class Reviewer:
    def __init__(self, extractor: Extractor, topics: Pool, is_unfit: Callable[..., bool]) -> None:
        """`is_unfit(subject, minor=…)` is the check that the tutor makes of a subject."""
        self._is_unfit = is_unfit
        self._extractor = extractor
        self._topics = topics

    async def review(
        self, job: Job, learner: Learner, turns: Sequence[Turn]
    ) -> tuple[Diff | None, Report]:
        """There is no diff if the learner said nothing: such a call does not count."""
        if not any(turn.role == "learner" for turn in turns):
            return None, Report()
        card = find_card(learner.profile, self._topics, job.topic or "", minor=learner.minor)
        report, observations, lesson = await asyncio.to_thread(
            _measure, turns, learner, card, job.ended_at
        )
        found = await self._extractor.changes(
            turns,
            learner.profile,
            ended_at=job.ended_at,
            timezone=learner.timezone,
            minor=learner.minor,
            tag_counts=observations.tags,
        )
        facts = [change for change in found if change.kind != "topic"]
        topic = _one_topic(
            job.topic, card, turns, found, partial(self._is_unfit, minor=learner.minor)
        )
        diff = Diff(
            session_id=job.lease.session_id,
            at=job.ended_at,
            changes=(*facts, *lesson.changes, *topic),
            observations=observations,
            answers=onboarding.spoken_answers(turns, minor=learner.minor),
        )
        return diff, report


def _one_topic(
    named: str | None,
    card: Topic | OpenLoop | None,
    turns: Sequence[Turn],
    found: Sequence[Change],
    is_unfit: Callable[[str], bool],
) -> Sequence[Change]:
    """The call's card or subject, or the one that the learner left it for, with a summary."""
    theme = next((change for change in found if change.kind == "topic"), None)
    answers = sum(turn.role == "learner" for turn in turns)
    summary = theme.context or theme.value if theme else f"answers given: {answers}"
    cues = card.interests if isinstance(card, Topic) else ()
    subject = " ".join([title_of(card), *cues]) if card else named or ""
    stay = stay_on(subject, turns, is_offer=isinstance(card, OpenLoop))
    if stay.has_left:
        named = None if is_unfit(stay.wanted) else stay.wanted
    elif card:
        return practised(card, stay.answers, summary)
    if named and not named.startswith(LOOP_PREFIX) and not is_sensitive(named):
        return [Change(op="add", kind="topic", value=named, context=summary)]
    return [theme.model_copy(update={"context": summary})] if theme else []


def _measure(
    turns: Sequence[Turn], learner: Learner, card: Topic | OpenLoop | None, ended_at: datetime
) -> tuple[Report, Observations, Observed]:
    weaknesses = [Tag(weakness.value) for weakness in learner.profile.weaknesses]
    rehearsal = card.rehearsal if isinstance(card, Topic) else None
    report, measured = assess(turns, weaknesses=weaknesses, rehearsal=rehearsal)
    lesson = observe(turns, learner.profile, ended_at)
    habits = pause_habits(turns)
    observations = measured.model_copy(
        update={
            "tags": measured.tags | lesson.sounds,
            "words": lesson.words,
            "more_time": lesson.more_time,
            "pauses": habits if habits.turns else None,
        }
    )
    return report, observations, lesson
