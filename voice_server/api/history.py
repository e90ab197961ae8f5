"""A learner's past calls: reports, progress and the export."""

from datetime import datetime
from typing import Annotated, Any, Self

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from memory.transcript import Turn
from voice_server.api.access import TheLearner, TheSession, ThisNode
from voice_server.api.learners import LearnerOut
from voice_server.review.report import ProgressPoint, Report, progress_point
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

    @classmethod
    def of(cls, session: Session) -> Self:
        return cls.model_validate(
            vars(session)
            | {
                "session_id": session.id,
                "ended_at": None if session.status == "live" else session.active_at,
                "failure": session.failure if session.status == "failed" else None,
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


class Export(BaseModel):
    learner: LearnerOut
    profile: dict[str, Any]
    sessions: list[ExportedSession]


@router.get("/session/{session_id}")
async def get_session(session: TheSession) -> SessionOut:
    return SessionOut.of(session)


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
async def export_learner(learner: TheLearner, node: ThisNode, response: Response) -> Export:
    """Everything that is held about a learner."""
    stores = node.stores
    diffs = await stores.profiles.receipts(learner.id)
    turns = await stores.sessions.transcripts_of(learner.id)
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
            for session in await stores.sessions.of_learner(learner.id)
        ],
    )
