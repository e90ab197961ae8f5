"""Lets a learner into a lesson, over the socket or REST, and keeps its briefing at hand."""

from dataclasses import dataclass
from datetime import datetime

from memory.transcript import Turn
from voice_server import clock, metrics
from voice_server.conversation.briefing import Briefing
from voice_server.conversation.tutor import Tutor
from voice_server.errors import Refusal
from voice_server.school import assignments
from voice_server.settings import Settings
from voice_server.store.learners import Learner
from voice_server.store.sessions import Channel, Lease, Session
from voice_server.store.stores import Stores


@dataclass(frozen=True)
class Admitted:
    lease: Lease
    briefing: Briefing
    turns: list[Turn]
    edition: int
    seconds_left: float | None = None  # Of a class's daily limit, counted from now.


def out_of_minutes() -> Refusal:
    return Refusal(403, "daily_limit", "Today's minutes are used up. Come back tomorrow.")


def _no_consent() -> Refusal:
    message = "A parent or guardian must say yes before a call. Ask your teacher."
    return Refusal(403, "consent_needed", message)


class Admission:
    def __init__(self, settings: Settings, stores: Stores, tutor: Tutor) -> None:
        self._barred_to_minors = settings.barred_to_minors()
        self._adults_only = settings.why_adults_only()
        self._stores = stores
        self._tutor = tutor

    async def admit(self, learner_id: str) -> Learner:
        """Loads the learner and their profile, if their words may go to this node's engines."""
        self._stores.budget.check()
        learner = await self._stores.learners.get(learner_id)
        self._check_age(minor=learner.minor)
        if learner.school_class and learner.minor and not learner.consent_at:
            raise _no_consent()
        return learner

    def check_may_enrol(self, *, minor: bool) -> None:
        if minor and self._adults_only:
            raise Refusal(403, "not_for_minors", self._adults_only)

    async def seconds_left(self, learner_id: str) -> float | None:
        """Refuses a pupil who may not go on today. None: there is no limit."""
        allowance = await self._stores.pupils.allowance(learner_id)
        if not allowance.has_consent:
            raise _no_consent()
        if allowance.seconds_left == 0:
            raise out_of_minutes()
        return allowance.seconds_left

    def _check_age(self, *, minor: bool) -> None:
        if minor and self._barred_to_minors:
            raise Refusal(403, "not_for_minors", self._barred_to_minors)

    def brief(self, learner: Learner, topic: str | None, at: datetime | None = None) -> Briefing:
        return self._tutor.brief(
            assignments.profile_for_lesson(learner),
            name=learner.name,
            minor=learner.minor,
            timezone=learner.timezone,
            topic=assignments.topic_for(learner, topic, self._tutor.topics),
            review_pending=learner.review_pending,
            now=at or clock.now(),
        )

    async def begin(self, learner: Learner, channel: Channel, topic: str | None) -> Admitted:
        seconds_left = await self.seconds_left(learner.id) if learner.school_class else None
        topic = assignments.topic_for(learner, topic, self._tutor.topics)
        briefing = self.brief(learner, topic)
        lease = await self._stores.sessions.start(learner.id, channel, briefing.card or topic)
        await self._keep(learner, lease.session_id, briefing)
        metrics.LESSONS.inc()
        return Admitted(lease, briefing, [], learner.edition, seconds_left)

    async def resume(self, learner_id: str, session_id: str) -> Admitted:
        seconds_left = await self.seconds_left(learner_id)
        lease, session, turns = await self._stores.sessions.take_over(session_id, learner_id)
        briefing = await self.briefing_of(session)
        return Admitted(lease, briefing, turns, session.edition, seconds_left)

    async def briefing_of(self, session: Session) -> Briefing:
        """From the cache, unless it was lost or the learner's memory has been edited since."""
        cached = await self._stores.cache.get(session.user_id, session.id) or ""
        edition, _, stored = cached.partition(" ")
        if edition == str(session.edition):
            briefing = Briefing.model_validate_json(stored)
            self._check_age(minor=briefing.minor)
            return briefing
        learner = await self._stores.learners.get(session.user_id)
        self._check_age(minor=learner.minor)
        briefing = self.brief(learner, session.topic, session.started_at)
        await self._keep(learner, session.id, briefing)
        return briefing

    async def _keep(self, learner: Learner, session_id: str, briefing: Briefing) -> None:
        stored = f"{learner.edition} {briefing.model_dump_json()}"
        await self._stores.cache.put(learner.id, session_id, stored)
