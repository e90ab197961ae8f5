"""For clients that keep their own history, and for conversations that were held elsewhere."""

import asyncio
from datetime import datetime, timedelta
from time import monotonic

from fastapi import APIRouter
from pydantic import BaseModel, Field, field_validator

from voice_server import clock, limits
from voice_server.api.access import Caller, ThisNode, check_reach
from voice_server.api.exchange import ReplyOut, Spoken, TurnIn, deliver, hear, marked, with_audio
from voice_server.api.fields import IdempotencyKey, Time
from voice_server.errors import Refusal
from voice_server.limits import Id, TopicName
from voice_server.review.report.schema import Report

router = APIRouter(prefix="/llm", tags=["Lessons"])
_JUDGE_WAIT_S = 25  # Hosts cut a request off at 30 s.


class Conversation(BaseModel):
    learner_id: Id
    turns: list[TurnIn] = Field(max_length=limits.TURNS_PER_CALL)
    topic: TopicName | None = None


class ConversationSoFar(Conversation, Spoken):
    pass


class FinishedConversation(Conversation):
    turns: list[TurnIn] = Field(min_length=1, max_length=limits.TURNS_PER_CALL)
    ended_at: Time | None = Field(None, description="Dates are counted from it. Default: now.")

    @field_validator("ended_at")
    @classmethod
    def _is_not_far_ahead(cls, ended_at: datetime | None) -> datetime | None:
        """Until that time, its facts would outrank every real call's."""
        if ended_at and ended_at > clock.now() + timedelta(days=366):
            raise ValueError("it is over a year in the future")
        return ended_at


class Scheduled(BaseModel):
    session_id: str


class Judged(Report):
    session_id: str


@router.post("/conversation-turn", response_model_exclude_none=True)
async def conversation_turn(body: ConversationSoFar, caller: Caller, node: ThisNode) -> ReplyOut:
    """The reply to the last turn, or the opener if there are no turns. Stores only alerts."""
    check_reach(caller, body.learner_id)
    learner = await node.admission.admit(body.learner_id)
    if learner.school_class and learner.school_class.daily_minutes:
        message = "This class has a daily limit, which this route cannot count. Use POST /session."
        raise Refusal(403, "daily_limit", message)
    briefing = node.admission.brief(learner, body.topic)
    turns = await asyncio.to_thread(marked, node, briefing, body.turns)
    heard = None if body.audio is None else await hear(node, body.audio)
    if heard:
        turns.append(node.tutor.mark(briefing, turns, heard))
    await node.stores.alerts.raise_unstored(learner.id, turns)
    if turns and turns[-1].role != "learner":
        raise Refusal(422, "invalid_request", "turns: the last one must be the learner's.")
    reply = node.tutor.reply(briefing, turns) if turns else node.tutor.opener(briefing)
    _, out = await deliver(node, briefing, reply)
    out.heard = heard.text if heard else None
    return await with_audio(node, out, reply.speed) if body.wants_audio else out


@router.post("/session-analysis", status_code=202)
async def session_analysis(
    body: FinishedConversation,
    caller: Caller,
    node: ThisNode,
    idempotency_key: IdempotencyKey = None,
) -> Scheduled:
    """Schedules the review of a finished conversation. Poll `GET /session/{id}` for it."""
    check_reach(caller, body.learner_id)
    briefing = node.admission.brief(await node.admission.admit(body.learner_id), body.topic)
    session_id = await node.stores.sessions.submit(
        body.learner_id,
        await asyncio.to_thread(marked, node, briefing, body.turns),
        ended_at=body.ended_at or clock.now(),
        topic=body.topic and (briefing.card or body.topic),
        request_key=idempotency_key and f"client {idempotency_key}",
    )
    node.stores.review_due.set()
    return Scheduled(session_id=session_id)


@router.post("/judge")
async def judge(
    body: FinishedConversation,
    caller: Caller,
    node: ThisNode,
    idempotency_key: IdempotencyKey = None,
) -> Judged:
    """The same as `session-analysis`, but waits for the report."""
    session_id = (await session_analysis(body, caller, node, idempotency_key)).session_id
    asked_at = monotonic()
    while (waited_s := monotonic() - asked_at) < _JUDGE_WAIT_S:
        await asyncio.sleep(min(0.01 + waited_s / 4, 0.5))
        session = await node.stores.sessions.get(session_id)
        if session.report is not None:
            return Judged(session_id=session_id, **session.report)
        if session.status == "failed":
            raise Refusal(502, "review_failed", f"Session {session_id}: {session.failure}")
    message = f"The review is not done yet. Poll GET /session/{session_id} for its report."
    raise Refusal(504, "review_pending", message, retry_after=5)
