"""A lesson held over REST. Any node can take its next turn."""

import hashlib
from itertools import pairwise
from typing import Self

from fastapi import APIRouter
from pydantic import BaseModel, Field, model_validator

from memory.transcript import Turn
from voice_server import clock, limits
from voice_server.api.access import Caller, TheSession, ThisNode, check_reach
from voice_server.api.exchange import ReplyOut, Spoken, deliver, hear, with_audio
from voice_server.api.fields import IdempotencyKey
from voice_server.conversation.briefing import Briefing
from voice_server.errors import Refusal
from voice_server.limits import ClientInput, Id, TopicName, TurnText
from voice_server.node import Node
from voice_server.store.sessions import Session, Status

router = APIRouter(tags=["Lessons"])
_KEY_NOTE = "request_key"


class SessionIn(ClientInput):
    learner_id: Id
    topic: TopicName | None = Field(None, description="A topic card's id, or any subject.")
    speak: bool = Field(False, description="Give the opener as audio too.")


class SessionStarted(ReplyOut):
    session_id: str


class LearnerTurn(Spoken):
    text: TurnText | None = None
    final: bool = Field(False, description="Hang up after the reply.")

    @model_validator(mode="after")
    def _has_one_turn(self) -> Self:
        if (self.text is None) == (self.audio is None):
            raise ValueError("give either `text` or `audio`")
        return self


class SessionEnded(BaseModel):
    session_id: str
    status: Status


@router.post("/session", status_code=201, response_model_exclude_none=True)
async def start_session(body: SessionIn, caller: Caller, node: ThisNode) -> SessionStarted:
    check_reach(caller, body.learner_id)
    learner = await node.admission.admit(body.learner_id)
    admitted = await node.admission.begin(learner, "rest", body.topic)
    opener = node.tutor.opener(admitted.briefing)
    turn, out = await deliver(node, admitted.briefing, opener)
    await node.stores.sessions.append(admitted.lease.session_id, 0, [turn])
    if body.speak:
        out = await with_audio(node, out, opener.speed)
    return SessionStarted(session_id=admitted.lease.session_id, **dict(out))


@router.post("/session/{session_id}/turn", response_model_exclude_none=True)
async def take_turn(
    body: LearnerTurn,
    session: TheSession,
    caller: Caller,
    node: ThisNode,
    idempotency_key: IdempotencyKey = None,
) -> ReplyOut:
    check_reach(caller, session.user_id)
    if session.channel == "socket":
        raise Refusal(409, "wrong_channel", "This call takes its turns on its socket.")
    key = idempotency_key and hashlib.sha256(idempotency_key.encode()).hexdigest()[:32]
    turns = await node.stores.sessions.transcript(session.id)
    out, speed = _earlier_reply(turns, key), 1.0
    if not out and session.status != "live":
        out = await _after_the_end(node, session, key)
    if not out:
        briefing = await node.admission.briefing_of(session)
        out, speed = await _answer(node, session, briefing, turns, body, key)
    return await with_audio(node, out, speed) if body.wants_audio else out


async def _answer(
    node: Node,
    session: Session,
    briefing: Briefing,
    turns: list[Turn],
    body: LearnerTurn,
    key: str | None,
) -> tuple[ReplyOut, float]:
    limits.check_transcript([turn.text for turn in turns])
    is_last = await _is_out_of_time(node, session)
    said = (
        Turn(role="learner", text=body.text) if body.text else await hear(node, body.audio or b"")
    )
    said = node.tutor.mark(briefing, turns, said)
    if key:
        said = said.model_copy(update={"notes": said.notes | {_KEY_NOTE: key}})
    respond = node.tutor.goodbye if is_last and not said.private else node.tutor.reply
    reply = respond(briefing, [*turns, said])
    answer, out = await deliver(node, briefing, reply)
    sessions, final = node.stores.sessions, body.final or reply.ends_call or is_last
    if not await sessions.append(session.id, len(turns), [said, answer], final=final, key=key):
        if twin := _earlier_reply(await sessions.transcript(session.id), key):
            return twin, reply.speed
        message = "Another turn, or the hang-up, came first. Send one turn at a time."
        raise Refusal(409, "turn_conflict", message)
    if final:
        node.stores.review_due.set()
    heard = said.text if said.speech else None
    return out.model_copy(update={"heard": heard, "ended": final or None}), reply.speed


async def _is_out_of_time(node: Node, session: Session) -> bool:
    """A pupil's last turn of the day is still heard, since it may be a disclosure."""
    if not session.class_id:
        return False
    left_s = (await node.stores.pupils.allowance(session.user_id)).seconds_left
    return left_s is not None and left_s <= (clock.now() - session.active_at).total_seconds()


def _earlier_reply(turns: list[Turn], key: str | None) -> ReplyOut | None:
    for said, answer in pairwise(turns):
        if key and said.notes.get(_KEY_NOTE) == key:
            return ReplyOut(reply=answer.text, heard=said.text if said.speech else None)
    return None


async def _after_the_end(node: Node, session: Session, key: str | None) -> ReplyOut:
    """A retry of the last turn may find its reply already erased with the transcript."""
    if not key or key != session.last_turn_key:
        raise Refusal(409, "session_ended", "This call is over. Start another with POST /session.")
    briefing = node.admission.brief(await node.admission.admit(session.user_id), session.topic)
    return ReplyOut(reply=await node.tutor.goodbye(briefing, ()).text(), ended=True)


@router.post("/session/{session_id}/end")
async def end_session(session: TheSession, node: ThisNode) -> SessionEnded:
    """Hangs up, and schedules the review. Doing it twice changes nothing."""
    await node.stores.sessions.end(session.id)
    node.stores.review_due.set()
    status = "reviewing" if session.status == "live" else session.status
    return SessionEnded(session_id=session.id, status=status)
