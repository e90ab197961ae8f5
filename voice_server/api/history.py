"""A learner's past calls: reports, progress and the export."""

from datetime import datetime
from typing import Annotated, Any, Self

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from memory.transcript import Turn
from voice_server.api.access import Caller, TheLearner, TheSession, ThisNode
from voice_server.api.learners import LearnerOut
from voice_server.errors import NotFound
from voice_server.review.report.progress import ProgressPoint, progress_point
from voice_server.review.report.schema import Report
from voice_server.store.reads import Read
from voice_server.store.sessions import Session, Status

router = APIRouter(tags=["History"])
Limit = Annotated[int, Query(ge=1, le=1000, description="How many of the latest calls.")]


class SessionOut(BaseModel):
    session_id: str
    status: Status
    topic: str | None
    started_at: datetime
    ended_at: datetime | None
    report: Report | None
    failure: str | None = Field(description="Why the review failed.")
    transcript_until: datetime | None = Field(description="Set while the class retains it.")

    @classmethod
    def of(cls, session: Session) -> Self:
        return cls.model_validate(
            vars(session)
            | {
                "session_id": session.id,
                "ended_at": None if session.status == "live" else session.active_at,
                "failure": session.failure if session.status == "failed" else None,
                "transcript_until": session.retained_until,
            }
        )


class SessionList(BaseModel):
    sessions: list[SessionOut]


class CallProgress(ProgressPoint):
    session_id: str
    at: datetime


class Progress(BaseModel):
    calls: list[CallProgress]


class ExportedSession(SessionOut):
    diff: dict[str, Any] | None
    turns: list[Turn] = Field(description="Empty once the transcript has been erased.")


class ExportedAlert(BaseModel):
    kind: str
    excerpt: str
    created_at: datetime
    expires_at: datetime
    handled_at: datetime | None
    handled_by: str | None


class Export(BaseModel):
    learner: LearnerOut
    profile: dict[str, Any]
    sessions: list[ExportedSession]
    alerts: list[ExportedAlert]
    reads: list[Read]


class Transcript(BaseModel):
    turns: list[Turn]
    until: datetime


@router.get("/session/{session_id}")
async def get_session(session: TheSession) -> SessionOut:
    return SessionOut.of(session)


@router.get("/session/{session_id}/transcript")
async def get_transcript(session: TheSession, node: ThisNode) -> Transcript:
    """Only where the learner's class has a retention period."""
    if not (until := session.retained_until):
        raise NotFound("transcript")
    return Transcript(turns=await node.stores.sessions.transcript(session.id), until=until)


@router.get("/learners/{learner_id}/sessions")
async def list_sessions(learner: TheLearner, node: ThisNode, limit: Limit = 20) -> SessionList:
    """Newest first."""
    sessions = await node.stores.sessions.of_learner(learner.id, limit)
    return SessionList(sessions=[SessionOut.of(session) for session in sessions])


@router.get("/learners/{learner_id}/progress")
async def get_progress(learner: TheLearner, node: ThisNode, limit: Limit = 100) -> Progress:
    """Level, error rates, words and minutes spoken, by call, oldest first."""
    sessions = await node.stores.sessions.of_learner(learner.id, limit)
    reports = [(s, Report.model_validate(s.report)) for s in reversed(sessions) if s.report]
    return Progress(
        calls=[
            CallProgress(
                session_id=session.id, at=session.active_at, **dict(progress_point(report))
            )
            for session, report in reports
            if report.words
        ]
    )


@router.get("/learners/{learner_id}/export")
async def export_learner(
    learner: TheLearner, caller: Caller, node: ThisNode, response: Response
) -> Export:
    """Everything that is held about a learner. A teacher gets only retained transcripts."""
    stores = node.stores
    diffs = await stores.profiles.receipts(learner.id)
    turns = await stores.sessions.transcripts_of(learner.id)
    sessions = await stores.sessions.of_learner(learner.id)
    if caller.teacher_id:
        turns = {s.id: turns.get(s.id, []) for s in sessions if s.retained_until}
    response.headers["Content-Disposition"] = 'attachment; filename="voice-tutor-export.json"'
    return Export(
        learner=LearnerOut.of(learner),
        profile=learner.profile.model_dump(mode="json"),
        sessions=[
            ExportedSession(
                **dict(SessionOut.of(session)),
                diff=diffs.get(session.id),
                turns=turns.get(session.id, []),
            )
            for session in sessions
        ],
        alerts=[ExportedAlert(**vars(a)) for a in await stores.alerts.of_learner(learner.id)],
        reads=await stores.reads.of_learner(learner),
    )
