"""Alerts about disclosures, and the log of who has read a learner's data."""

from fastapi import APIRouter
from pydantic import BaseModel

from voice_server.api.access import Staff, TheLearner, ThisNode
from voice_server.limits import Id
from voice_server.store.alerts import Alert
from voice_server.store.reads import Read

router = APIRouter(tags=["Safeguarding"])
_LISTED = 200


class AlertList(BaseModel):
    alerts: list[Alert]


class ReadList(BaseModel):
    reads: list[Read]


@router.get("/alerts")
async def list_alerts(staff: Staff, node: ThisNode) -> AlertList:
    """Those of a teacher's classes, or all for the admin. The open ones come first."""
    alerts = await node.stores.alerts.listed(staff.teacher_id, _LISTED)
    await node.stores.reads.note(staff, "alerts", "user_id", (each.learner_id for each in alerts))
    return AlertList(alerts=alerts)


@router.post("/alerts/{alert_id}/handled", status_code=204)
async def mark_alert_handled(alert_id: Id, staff: Staff, node: ThisNode) -> None:
    await node.stores.alerts.mark_handled(alert_id, staff.teacher_id, staff.name)


@router.get("/learners/{learner_id}/reads")
async def list_reads(learner: TheLearner, node: ThisNode) -> ReadList:
    """The latest; the export has them all."""
    return ReadList(reads=await node.stores.reads.of_learner(learner, _LISTED))
